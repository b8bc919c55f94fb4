package schema

import (
	"fmt"
	"strings"
	"testing"
)

func TestQueriesOnABuiltinKind(t *testing.T) {
	containers := Builtin(Kind{"v1", "Pod"}).Field("spec").Field("containers")
	container := containers.Item(0)
	protocol, _ := container.Field("ports").Item(0).Field("protocol").Default()
	expect(t, "a list's type", containers.TypeName(), "[]Container")
	expect(t, "a map's type", container.Field("resources").Field("limits").TypeName(), "map[string]Quantity")
	expect(t, "a default", protocol, any("TCP"))
	expect(t, "a description", strings.Contains(container.Field("image").Description(), "image name"), true)
	expect(t, "an absent field", container.Field("absent").Item(0).Types(), Any)
}

func TestQueriesSeeThroughReferencesAndAlternatives(t *testing.T) {
	s := compiled(t, `{"allOf": [{"$ref": "#/$defs/named"}], "oneOf": [
			{"properties": {"kind": {"const": "circle", "description": "Round."}, "radius": {"type": "number"}}, "required": ["kind", "radius"]},
			{"properties": {"kind": {"const": "box"}, "side": {"type": "integer"}}, "required": ["kind"]}],
		"$defs": {"named": {"description": "A shape.", "properties": {"name": {"type": "string"}}}}}`)
	fields := func(s *Schema) (text string) {
		for _, field := range s.Fields() {
			text += fmt.Sprintf("%s:%v ", field.Name, field.Required)
		}
		return text
	}
	expect(t, "fields", fields(s), "kind:true name:false radius:false side:false ")
	expect(t, "values", fmt.Sprint(s.Field("kind").Values()), "[{circle Round.} {box }]")
	expect(t, "description", s.Description(), "A shape.")
	circle := s.Narrow(treeOf(decoded(t, `{"kind": "circle"}`)), 0)
	expect(t, "narrowed fields", fields(circle), "kind:true name:false radius:true ")
	expect(t, "a narrowed type", circle.Field("radius").Types(), Number)
}

package schema

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestProblemsNameTheLikelyMistake(t *testing.T) {
	const shapes = `{"oneOf": [
		{"properties": {"kind": {"const": "circle"}, "radius": {"type": "number"}}, "additionalProperties": false},
		{"properties": {"kind": {"const": "box"}, "side": {"type": "number"}}, "additionalProperties": false}]}`
	for _, c := range []struct{ schema, value, want string }{
		{shapes, `{"kind": "box", "side": "wide"}`, "/side type number"},
		{shapes, `{"kind": "box", "radius": 1}`, "/radius unknown"},
		{shapes, `{"kind": "star"}`, `/kind unlisted "circle" or "box"`},
		{`{"anyOf": [{"type": "string"}, {"type": "array"}]}`, `1`, "type string or array"},
		{`{"oneOf": [{"required": ["run"]}, {"required": ["uses"]}]}`, `{}`, "missing run|uses"},
		{`{"oneOf": [{"required": ["run"]}, {"required": ["uses"]}]}`, `{"run": 1, "uses": 1}`, "invalid must have only one of run and uses"},
		{`{"not": {"required": ["a", "b"]}}`, `{"a": 1, "b": 1}`, "invalid must not have a together with b"},
		{`{"items": {"maximum": 5}, "uniqueItems": true}`, `[6, 1, 1]`, "/2 invalid repeats item 1, and the items must differ; /0 invalid must be at most 5"},
		{`{"propertyNames": {"maxLength": 1}}`, `{"a": 1, "bc": 1}`, "/bc invalid must have at most 1 character"},
		{`{"pattern": "^(?!tmp)"}`, `"tmp-1"`, "invalid must match the pattern ^(?!tmp)"},
		{`{"properties": {"a": {"deprecationMessage": "Use b."}}}`, `{"a": 1}`, "/a deprecated Use b."},
	} {
		expect(t, c.value+" against "+c.schema, problemsOf(compiled(t, c.schema), decoded(t, c.value)), c.want)
	}
}

func TestNothingRestsOnAnUnknownValue(t *testing.T) {
	for _, c := range []struct{ schema, value string }{
		{`{"type": "integer"}`, `"?"`},
		{`{"not": {"type": "integer"}}`, `"?"`},
		{`{"enum": ["a"]}`, `"b…"`},
		{`{"pattern": "^a$", "maxLength": 1}`, `"b…"`},
		{`{"const": {"a": 1}}`, `{"a": "?"}`},
		{`{"uniqueItems": true}`, `["?", "?"]`},
		{`{"contains": {"type": "integer"}, "maxContains": 1}`, `["?", "?"]`},
		{`{"oneOf": [{"items": {"type": "integer"}}, {"items": {"type": "string"}}]}`, `["?"]`},
		{`{"if": {"properties": {"a": {"const": 1}}}, "then": false, "else": false}`, `{"a": "?"}`},
		{`{"pattern": "(unclosed"}`, `"a"`},
	} {
		expect(t, c.value+" against "+c.schema, problemsOf(compiled(t, c.schema), decoded(t, c.value)), "")
	}
}

func TestCompileSaysWhyItFails(t *testing.T) {
	for text, want := range map[string]string{
		`[1]`:                        "it holds a list, and a schema is a map",
		`{"$ref": "#/$defs/absent"}`: `the reference "#/$defs/absent" points to nothing`,
		`{"$ref": "other.json"}`:     "there is nothing at https://example.com/other.json",
		`{"$ref": "http://[bad"}`:    `the reference "http://[bad" is not a URI`,
	} {
		_, err := compileAlone(decoded(t, text))
		expect(t, text, fmt.Sprint(err), want)
	}
	_, err := Compile(rootURI, func(string) (any, error) { return map[string]any{"$ref": "next/schema.json"}, nil })
	expect(t, "an endless chain", fmt.Sprint(err), "it refers to more than 1000 documents")
}

// The tests below would not end in any time if their limit were missing.

// askEverything runs each query on a schema, and on what is below it to a depth.
func askEverything(s *Schema, depth int) {
	s.Values()
	s.Default()
	s.Snippets()
	_ = s.Description() + s.Markdown() + s.Deprecation() + s.Format() + s.TypeName()
	if fields := s.Fields(); depth > 0 {
		askEverything(s.Item(0), depth-1)
		for _, field := range fields[:min(len(fields), 3)] {
			askEverything(field.Schema, depth-1)
		}
	}
}

func TestCyclicReferences(t *testing.T) {
	for text, want := range map[string]string{
		`{"$ref": "#"}`: "",
		`{"allOf": [{"$ref": "#"}, {"required": ["b"]}]}`:                                      "missing b",
		`{"anyOf": [{"$ref": "#"}, {"$ref": "#"}], "not": {"$ref": "#"}, "if": {"$ref": "#"}}`: "",
		`{"$ref": "#/$defs/a", "$defs": {"a": {"$ref": "#/$defs/b"}, "b": {"$ref": "#"}}}`:     "",
		`{"$dynamicAnchor": "x", "$dynamicRef": "#x"}`:                                         "",
		`{"type": "object", "properties": {"a": {"$ref": "#"}}}`:                               "/a/a type object",
	} {
		s, value := compiled(t, text), decoded(t, `{"a": {"a": 1}}`)
		expect(t, text, problemsOf(s, value), want)
		askEverything(s.Narrow(treeOf(value), 0), 3)
	}
}

// chain returns a schema of many definitions, where NEXT in each refers to the next.
func chain(length int, link, last string) string {
	var text strings.Builder
	for i := range length {
		fmt.Fprintf(&text, `"d%d": %s,`, i, strings.ReplaceAll(link, "NEXT", fmt.Sprintf(`{"$ref": "#/$defs/d%d"}`, i+1)))
	}
	return fmt.Sprintf(`{"$ref": "#/$defs/d0", "$defs": {%s "d%d": %s}}`, &text, length, last)
}

func TestReferencesThatMultiply(t *testing.T) {
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		s := compiled(t, chain(60, `{"`+keyword+`": [NEXT, NEXT]}`, `{"type": "string", "properties": {"a": {}}}`))
		if got := problemsOf(s, 1.0); !strings.HasSuffix(got, "too complex") {
			t.Errorf("%s: got %.80s", keyword, got)
		}
		askEverything(s.Narrow(treeOf(decoded(t, `{"a": 1}`)), 0), 2)
	}
}

func TestRecursiveAlternativesStayLinear(t *testing.T) {
	s := compiled(t, `{"anyOf": [
		{"type": "object", "properties": {"a": {"$ref": "#"}}, "allOf": [{"required": ["b"]}]},
		{"type": "object", "properties": {"a": {"$ref": "#"}}}]}`)
	const depth = 200
	expect(t, "problems", problemsOf(s, decoded(t, strings.Repeat(`{"a": `, depth)+"{}"+strings.Repeat("}", depth))), "")
}

func TestHugeSchema(t *testing.T) {
	s := compiled(t, chain(50_000, `{"type": "object", "properties": {"a": NEXT}}`, "{}"))
	expect(t, "a deep schema", problemsOf(s, decoded(t, `{"a": {"a": 1}}`)), "/a/a type object")
	s = compiled(t, chain(50_000, "NEXT", "{}"))
	expect(t, "a long chain", problemsOf(s, 1.0), "")
	askEverything(s, 1)
}

func TestSlowPatterns(t *testing.T) {
	const count = 5000
	text := strings.Repeat("a", 60) + "!"
	patterns := make([]any, count)
	for i := range patterns {
		patterns[i] = map[string]any{"pattern": fmt.Sprintf("^(?=a)(a+)+%d$", i)}
	}
	s, err := compileAlone(map[string]any{"allOf": append(patterns, map[string]any{"pattern": "^b"})})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "many that backtrack", problemsOf(s, text), "invalid must match the pattern ^b")
	expect(t, "one that Go's engine takes", problemsOf(compiled(t, `{"pattern": "^(a+)+$"}`), text), "invalid must match the pattern ^(a+)+$")
	wide := compiled(t, `{"pattern": "`+strings.Repeat("[ab]{1000}", 100)+`c"}`)
	expect(t, "a wide one on a long text", problemsOf(wide, strings.Repeat("a", 16<<20)), "")
}

// FuzzSchema takes any JSON as a JSON Schema and as a CRD's, and any JSON as a value.
func FuzzSchema(f *testing.F) {
	for _, text := range []string{
		`{"type": "object", "properties": {"a": {"$ref": "#"}, "b": {"enum": [1, "x", [null]]}}, "required": ["a"], "additionalProperties": false}`,
		`{"$schema": "https://json-schema.org/draft/2020-12/schema", "$dynamicAnchor": "n", "prefixItems": [{"$dynamicRef": "#n"}], "unevaluatedItems": false, "contains": {}}`,
		`{"$schema": "http://json-schema.org/draft-04/schema#", "id": "a.json", "items": [{"id": "#x"}], "dependencies": {"a": ["b"]}, "not": {"$ref": "#x"}}`,
		`{"oneOf": [{"patternProperties": {"^(?!a)": {"multipleOf": 0.1}}}, {"if": {"const": 1}, "then": false}], "propertyNames": {"pattern": "b"}, "unevaluatedProperties": {"uniqueItems": true}}`,
		`{"properties": {"a": {"x-kubernetes-embedded-resource": true, "default": {}}, "b": {"x-kubernetes-int-or-string": true, "format": "byte"}}, "anyOf": [{"minProperties": 3}]}`,
		`{"$ref": "http://json-schema.org/draft-07/schema#/definitions/schemaArray", "defaultSnippets": [{"body": 1}], "enumDescriptions": ["a"]}`,
	} {
		f.Add(text, `{"a": {"a": [1, 1.5, "?"], "b": "x…"}, "b": [null, true, {}]}`)
		f.Add(text, `[[], {"b": 2}, "a"]`)
	}
	f.Fuzz(func(t *testing.T, schemaText, valueText string) {
		var document, value any
		if json.Unmarshal([]byte(schemaText), &document) != nil || json.Unmarshal([]byte(valueText), &value) != nil {
			return
		}
		schemas := []*Schema{CustomResource(map[string]any{"spec": map[string]any{"validation": map[string]any{"openAPIV3Schema": document}}}, "v1")}
		if s, err := compileAlone(document); err == nil {
			schemas = append(schemas, s)
		}
		tree := treeOf(value)
		for _, s := range schemas {
			for _, p := range s.Validate(tree, 0) {
				if int(p.Node) >= tree.Size() || (p.Fault == UnknownField || p.Fault == MissingField) && len(p.Names) == 0 || p.Fault == InvalidValue && p.Detail == "" {
					t.Errorf("the problem %+v cannot be reported", p)
				}
			}
			expect(t, "an unknown value", problemsOf(s, "?"), "")
			askEverything(s.Narrow(tree, 0), 2)
		}
	})
}

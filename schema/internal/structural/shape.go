// Package structural holds what a CRD's schema says beyond JSON Schema: defaults,
// list types, embedded objects and rules in CEL.
package structural

import (
	"maps"
	"slices"

	"github.com/kyaml/kyaml/schema/internal/verdict"
)

// A Shape is one place of a CRD's schema. The nil Shape is a place that it says nothing of.
type Shape struct {
	Type, Format string
	Fields       map[string]*Shape
	Element      *Shape // of a list, or of a map that takes any key
	Nullable     bool
	Embedded     bool     // it is a Kubernetes object of its own
	ListType     string   // "set", "map", or else one with no keys
	Keys         []string // of a list of the type "map"
	Rules        []Rule

	defaults   []verdict.Default
	hasDefault bool
}

// A Rule is an entry of x-kubernetes-validations.
type Rule struct {
	Source, Message, MessageExpression, FieldPath string
	OptionalOldSelf                               bool
}

func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

// Read returns the shape of a schema, given as decoded JSON.
func Read(schema any) *Shape {
	k := as[map[string]any](schema)
	if k == nil {
		return nil
	}
	s := &Shape{
		Type: as[string](k["type"]), Format: as[string](k["format"]), Nullable: k["nullable"] == true, hasDefault: k["default"] != nil,
		Embedded: k["x-kubernetes-embedded-resource"] == true, ListType: as[string](k["x-kubernetes-list-type"]),
	}
	if s.Element = Read(k["items"]); s.Element == nil {
		s.Element = Read(k["additionalProperties"])
	}
	if properties := as[map[string]any](k["properties"]); properties != nil {
		s.Fields = make(map[string]*Shape, len(properties))
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			s.Fields[name] = Read(properties[name])
			if value := as[map[string]any](properties[name])["default"]; value != nil {
				s.defaults = append(s.defaults, verdict.Default{Name: name, Value: value})
			}
		}
	}
	for _, key := range as[[]any](k["x-kubernetes-list-map-keys"]) {
		s.Keys = append(s.Keys, as[string](key))
	}
	for _, item := range as[[]any](k["x-kubernetes-validations"]) {
		r := as[map[string]any](item)
		s.Rules = append(s.Rules, Rule{
			as[string](r["rule"]), as[string](r["message"]), as[string](r["messageExpression"]), as[string](r["fieldPath"]), r["optionalOldSelf"] == true,
		})
	}
	return s
}

// Child returns the shape of an entry or an item.
func (s *Shape) Child(name string) *Shape {
	if s == nil {
		return nil
	}
	if field := s.Fields[name]; field != nil {
		return field
	}
	return s.Element
}

// RefusesNull reports whether null is of the wrong type for an item of this shape.
func (s *Shape) RefusesNull() bool { return s != nil && s.Type != "" && !s.Nullable && !s.hasDefault }

// Complete gives a value its defaults, as the server does before it validates.
// A null with a default gives way to that.
func (s *Shape) Complete(v verdict.Value) {
	if s == nil || v.Peek() < verdict.Map {
		return
	}
	if v.Peek() == verdict.Map && s.defaults != nil {
		v.Complete(func(entry verdict.Value) bool {
			return s.Drops(entry) && s.Child(entry.Name()).hasDefault
		}, s.defaults)
	}
	for id, end := v.Span(); id < end; id++ {
		if child := v.At(id); child.Peek() >= verdict.Map {
			s.Child(child.Name()).Complete(child)
		}
	}
}

// Drops reports whether an entry of a map of this shape is a null that the server discards.
func (s *Shape) Drops(entry verdict.Value) bool {
	if entry.Peek() != verdict.Null {
		return false
	}
	child := s.Child(entry.Name())
	return child != nil && !child.Nullable && !entry.IsVague()
}

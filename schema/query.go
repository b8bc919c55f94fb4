package schema

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// A query visits at most this many schemas, whatever their references do.
const maxQuerySteps = 2000

// A folder reduces a schema and those that it applies in place to one answer.
type folder[T any] struct {
	own          func(*Schema) T
	both, either func(T, T) T
	unknown      T
	path         []*Schema
	steps        int
}

func (f *folder[T]) fold(s *Schema) T {
	if f.steps++; s == nil || f.steps > maxQuerySteps || slices.Contains(f.path, s) {
		return f.unknown
	}
	answer, l := f.own(s), s.logic
	if l == nil {
		return answer
	}
	f.path = append(f.path, s)
	for _, part := range l.allOf {
		answer = f.both(answer, f.fold(part))
	}
	choices := [][]*Schema{l.anyOf, l.oneOf}
	if l.when != nil {
		choices = append(choices, []*Schema{l.then, l.otherwise})
	}
	if l.dynamicRef != nil {
		choices = append(choices, []*Schema{l.dynamicRef})
	}
	for _, d := range l.dependents {
		choices = append(choices, []*Schema{d.schema, nil})
	}
	for _, branches := range choices {
		if len(branches) == 0 {
			continue
		}
		choice := f.fold(branches[0])
		for _, branch := range branches[1:] {
			choice = f.either(choice, f.fold(branch))
		}
		answer = f.both(answer, choice)
	}
	f.path = f.path[:len(f.path)-1]
	return answer
}

// gather joins what own finds in s and in each schema that s may apply in place.
func gather[T any](s *Schema, own func(*Schema) []T) []T {
	join := func(a, b []T) []T { return append(slices.Clip(a), b...) }
	return (&folder[[]T]{own: own, both: join, either: join}).fold(s)
}

// first returns the outermost text that own finds.
func first(s *Schema, own func(*Schema) string) string {
	or := func(a, b string) string { return cmp.Or(a, b) }
	return (&folder[string]{own: own, both: or, either: or}).fold(s)
}

// Types returns the types that a value may have: [Any] if nothing is known.
// Kubernetes takes null for any field, which is not counted here.
func (s *Schema) Types() Types {
	if s.isSimple() {
		return s.ownTypes()
	}
	return (&folder[Types]{
		own:     (*Schema).ownTypes,
		both:    func(a, b Types) Types { return a & b },
		either:  func(a, b Types) Types { return a | b },
		unknown: Any,
	}).fold(s)
}

func (s *Schema) ownTypes() Types {
	if s.enum == nil {
		return Any &^ s.rejected
	}
	var listed Types
	for _, value := range s.enum {
		listed |= TypeOf(value)
	}
	return listed &^ s.rejected
}

// Field returns the place of a map's value, or nil if the schema does not
// describe or does not allow that key.
func (s *Schema) Field(name string) *Schema {
	if s.isSimple() {
		return allowed(s.field(name))
	}
	return s.child(func(s *Schema) *Schema { return s.field(name) })
}

// isSimple reports whether a schema applies no other in place, as most do not.
func (s *Schema) isSimple() bool { return s != nil && s.logic == nil }

func (s *Schema) field(name string) *Schema {
	o := s.entries()
	if s.rejected.Has(Object) {
		return nothing
	} else if o == nil {
		return nil
	}
	found := o.property(name)
	for _, p := range o.patterns {
		if matched, _ := p.pattern.match(name); matched {
			found = allOf(found, p.schema)
		}
	}
	return cmp.Or(found, o.additional)
}

// Item returns the place of a list's item.
func (s *Schema) Item(index int) *Schema {
	if s.isSimple() {
		return allowed(s.item(index))
	}
	return s.child(func(s *Schema) *Schema { return s.item(index) })
}

func (s *Schema) item(index int) *Schema {
	if s.rejected.Has(Array) {
		return nothing
	}
	if s.limits != nil && index >= 0 && index < len(s.limits.prefix) {
		return s.limits.prefix[index]
	}
	return s.items
}

func (s *Schema) child(own func(*Schema) *Schema) *Schema {
	return allowed((&folder[*Schema]{own: own, both: allOf, either: anyOf}).fold(s))
}

func allowed(s *Schema) *Schema {
	if s == nothing {
		return nil
	}
	return s
}

func allOf(a, b *Schema) *Schema {
	switch {
	case a == nothing || b == nothing:
		return nothing
	case a == nil || a == b:
		return b
	case b == nil:
		return a
	}
	return &Schema{logic: &logic{allOf: []*Schema{a, b}}}
}

func anyOf(a, b *Schema) *Schema {
	switch {
	case a == nothing || a == b:
		return b
	case b == nothing:
		return a
	}
	return &Schema{logic: &logic{anyOf: []*Schema{cmp.Or(a, anything), cmp.Or(b, anything)}}}
}

// A Field is a key that a schema names.
type Field struct {
	Name     string
	Required bool
	Schema   *Schema
}

// Fields lists the keys that the schema names, in alphabetical order.
func (s *Schema) Fields() []Field {
	required := s.required()
	var fields []Field
	for _, name := range s.FieldNames() {
		if place := s.Field(name); place != nil {
			fields = append(fields, Field{name, slices.Contains(required, name), place})
		}
	}
	return fields
}

// FieldNames is a cheaper [Schema.Fields] that gives the names alone.
func (s *Schema) FieldNames() []string {
	names := gather(s, func(s *Schema) []string {
		if o := s.entries(); o != nil {
			return slices.Collect(maps.Keys(o.properties))
		}
		return nil
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// Names reports whether the schema names the key, rather than taking any key.
func (s *Schema) Names(key string) bool {
	or := func(a, b bool) bool { return a || b }
	own := func(s *Schema) bool {
		o := s.entries()
		return o != nil && o.properties[key] != nil && o.properties[key] != nothing
	}
	return (&folder[bool]{own: own, both: or, either: or}).fold(s)
}

func (s *Schema) required() []string {
	return (&folder[[]string]{
		own: func(s *Schema) []string {
			if o := s.entries(); o != nil {
				return o.required
			}
			return nil
		},
		both: func(a, b []string) []string { return slices.Concat(a, b) },
		either: func(a, b []string) []string {
			return slices.DeleteFunc(slices.Clone(a), func(name string) bool { return !slices.Contains(b, name) })
		},
	}).fold(s)
}

// A Value is one that a schema lists or suggests, as decoded JSON.
type Value struct {
	Value       any
	Description string
}

// Values lists the schema's enum and const values, or else its examples.
func (s *Schema) Values() []Value {
	values := gather(s, func(s *Schema) []Value {
		var own []Value
		for i, value := range s.enum {
			own = append(own, Value{Value: value})
			if i < len(s.enumNotes) {
				own[i].Description, _ = s.enumNotes[i].(string)
			} else if len(s.enum) == 1 {
				own[i].Description = s.description
			}
		}
		if s.enum == nil {
			for _, value := range s.examples {
				own = append(own, Value{Value: value})
			}
		}
		return own
	})
	seen := map[string]bool{}
	return slices.DeleteFunc(values, func(v Value) bool {
		text := jsonText(v.Value)
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

// Default returns the value that an absent field takes, as decoded JSON.
func (s *Schema) Default() (value any, found bool) {
	defaults := gather(s, func(s *Schema) []any {
		if s.hasDefault {
			return []any{s.defaultsTo}
		}
		return nil
	})
	if len(defaults) == 0 {
		return nil, false
	}
	return defaults[0], true
}

// Description returns the schema's prose as plain text.
func (s *Schema) Description() string {
	return first(s, func(s *Schema) string {
		text := s.description
		if text == "" && s.owner != nil {
			text = goDescription(s.owner, s.name)
		}
		if text == "" && s.object != nil && s.object.goType != nil {
			text = goDescription(s.object.goType, "")
		}
		return text
	})
}

// Markdown returns the schema's markdownDescription, or "".
func (s *Schema) Markdown() string { return first(s, func(s *Schema) string { return s.markdown }) }

func goDescription(t reflect.Type, field string) string {
	if documented, ok := reflect.Zero(t).Interface().(interface{ SwaggerDoc() map[string]string }); ok {
		return documented.SwaggerDoc()[field]
	}
	return ""
}

// Deprecation returns a notice if the place should no longer be used, or "".
func (s *Schema) Deprecation() string {
	if s != nil && s.owner != nil {
		// Kubernetes marks a field only in its prose.
		text := goDescription(s.owner, s.name)
		if at := max(strings.Index(text, "Deprecated:"), strings.Index(text, "DEPRECATED")); at >= 0 {
			return text[at:]
		}
	}
	return (&folder[string]{
		own:    func(s *Schema) string { return s.deprecation },
		both:   func(a, b string) string { return cmp.Or(a, b) },
		either: func(a, b string) string { return min(a, b) },
	}).fold(s)
}

// Format returns the kind of string or number, such as "date-time", "int32",
// "quantity" or "int-or-string", or "".
func (s *Schema) Format() string { return first(s, func(s *Schema) string { return s.format }) }

// TypeName names the type for people: "string", "PodSpec", "[]Container",
// "map[string]Quantity", "string or array".
func (s *Schema) TypeName() string { return s.typeName(3) }

func (s *Schema) typeName(depth int) string {
	types := s.Types()
	switch {
	case s == nil || depth == 0:
	case s.kubernetes && s.title != "":
		return s.title
	case types == Array && s.Item(0).Types() != Any:
		if item := s.Item(0).typeName(depth - 1); !strings.Contains(item, " ") {
			return "[]" + item
		}
	case types == Object && s.kubernetes && s.object.isFreeForm():
		return "map[string]" + s.object.additional.typeName(depth-1)
	}
	return types.String()
}

// isFreeForm reports whether any key is taken and none is named.
func (o *object) isFreeForm() bool {
	return o != nil && o.goType == nil && o.properties == nil && o.additional != nil && o.additional != nothing
}

// A Snippet is an entry of a schema's defaultSnippets. Body is decoded JSON whose
// strings may hold tab stops; where it is nil, BodyText is inserted as it is.
type Snippet struct {
	Label, Description string
	Body               any
	BodyText           string
}

// Snippets lists the schema's defaultSnippets.
func (s *Schema) Snippets() []Snippet {
	return gather(s, func(s *Schema) []Snippet {
		var own []Snippet
		for _, entry := range s.snippets {
			if k, ok := entry.(map[string]any); ok {
				k := keywords(k)
				own = append(own, Snippet{k.text("label"), cmp.Or(k.text("markdownDescription"), k.text("description")), k["body"], k.text("bodyText")})
			}
		}
		return own
	})
}

package schema

import (
	"cmp"
	"math"
)

// keywords is a schema as decoded JSON. Its methods take a keyword whose value
// has the wrong type as absent.
type keywords map[string]any

func asKeywords(value any) keywords {
	k, _ := value.(map[string]any)
	return k
}

func (k keywords) has(name string) bool {
	_, found := k[name]
	return found
}

func (k keywords) isTrue(name string) bool { return k[name] == true }

func (k keywords) child(name string) keywords { return asKeywords(k[name]) }

func (k keywords) text(name string) string {
	text, _ := k[name].(string)
	return text
}

func (k keywords) list(name string) []any {
	list, _ := k[name].([]any)
	return list
}

func (k keywords) texts(name string) (texts []string) {
	for _, item := range k.list(name) {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func (k keywords) number(name string) *float64 {
	if number, ok := k[name].(float64); ok {
		return &number
	}
	return nil
}

func (k keywords) count(least, most string) (c count) {
	if n := k.number(least); n != nil {
		c.least = int(min(*n, math.MaxInt32))
	}
	if n := k.number(most); n != nil {
		c.most, c.capped = int(min(*n, math.MaxInt32)), true
	}
	return c
}

func (s *Schema) withObject() *object {
	if s.object == nil {
		s.object = &object{}
	}
	return s.object
}

func (s *Schema) withLimits() *limits {
	if s.limits == nil {
		s.limits = &limits{}
	}
	return s.limits
}

func (s *Schema) withLogic() *logic {
	if s.logic == nil {
		s.logic = &logic{}
	}
	return s.logic
}

func (s *Schema) readNotes(k keywords) {
	s.title = k.text("title")
	s.markdown = k.text("markdownDescription")
	s.description = cmp.Or(k.text("description"), s.markdown, s.title)
	if s.deprecation = k.text("deprecationMessage"); s.deprecation == "" && k.isTrue("deprecated") {
		s.deprecation = "Deprecated."
	}
	s.defaultsTo, s.hasDefault = k["default"]
	s.examples, s.snippets = k.list("examples"), k.list("defaultSnippets")
	if s.enumNotes = k.list("markdownEnumDescriptions"); s.enumNotes == nil {
		s.enumNotes = k.list("enumDescriptions")
	}
}

// readValidation reads the keywords that hold no schema.
func (s *Schema) readValidation(k keywords, d draft, watch *stopwatch) {
	allowed := typeNamed(k.text("type"))
	for _, name := range k.texts("type") {
		allowed |= typeNamed(name)
	}
	if allowed != 0 {
		s.rejected = Any &^ allowed
	}
	s.enum = k.list("enum")
	if value, found := k["const"]; found && d > draft4 {
		if s.enum != nil {
			s.withLogic().allOf = []*Schema{{enum: s.enum}}
		}
		s.enum = []any{value}
	}
	if required := k.texts("required"); required != nil {
		s.withObject().required = required
	}
	l := limits{
		minimum: k.number("minimum"), maximum: k.number("maximum"),
		above: k.number("exclusiveMinimum"), below: k.number("exclusiveMaximum"),
		multipleOf: k.number("multipleOf"),
		length:     k.count("minLength", "maxLength"),
		items:      k.count("minItems", "maxItems"),
		entries:    k.count("minProperties", "maxProperties"),
		unique:     k.isTrue("uniqueItems"),
	}
	// In draft 4 these two are flags on minimum and maximum.
	if k.isTrue("exclusiveMinimum") {
		l.above, l.minimum = l.minimum, nil
	}
	if k.isTrue("exclusiveMaximum") {
		l.below, l.maximum = l.maximum, nil
	}
	if source := k.text("pattern"); source != "" {
		l.pattern = &pattern{source: source, watch: watch}
	}
	if cmp.Or(l.minimum, l.maximum, l.above, l.below, l.multipleOf) != nil || cmp.Or(l.length, l.items, l.entries) != (count{}) || l.unique || l.pattern != nil {
		s.limits = new(l)
	}
}

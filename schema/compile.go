package schema

import (
	"errors"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"
)

const maxDocuments = 1000

// Compile returns the JSON Schema at an absolute URI, which may have a fragment.
// It takes drafts 4, 6, 7, 2019-09 and 2020-12. load returns the decoded JSON at
// a URI; it is called for the schema and for each document that it refers to.
//
// After a redirect, load may return a value whose method Redirected() (string, any)
// gives the final URI, which references then start from, and the document.
func Compile(uri string, load func(uri string) (any, error)) (*Schema, error) {
	c := compiler{
		load:     load,
		units:    map[string]*unit{},
		embedded: map[uintptr]*unit{},
		dialects: map[string]dialect{},
		compiled: map[uintptr]*Schema{},
		watch:    new(stopwatch),
	}
	root, err := c.follow(uri, &unit{base: &url.URL{}, dialect: dialect{draft: undeclared}})
	if err != nil {
		return nil, err
	}
	s := c.schemaOf(root.value, root.unit)
	if s == nil {
		return nil, errors.New("it holds " + TypeOf(root.value).Phrase() + ", and a schema is a map")
	}
	for len(c.queue) > 0 && c.err == nil {
		next := c.queue[0]
		c.queue = c.queue[1:]
		c.fill(c.compiled[identity(asKeywords(next.value))], asKeywords(next.value), next.unit)
	}
	if c.err != nil {
		return nil, c.err
	}
	return s, nil
}

// A compiler works through a queue, so that no chain of references deepens the
// stack, and it compiles only what the root can reach.
type compiler struct {
	load     func(uri string) (any, error)
	fetched  int
	units    map[string]*unit  // by URI
	embedded map[uintptr]*unit // by the identity of their root
	dialects map[string]dialect
	compiled map[uintptr]*Schema
	queue    []located
	watch    *stopwatch
	err      error
}

// identity tells apart the maps of decoded documents, which the units keep alive.
func identity(k keywords) uintptr { return reflect.ValueOf(k).Pointer() }

// schemaOf returns the schema for a value, to be filled in later, or nil if the
// value is none.
func (c *compiler) schemaOf(value any, u *unit) *Schema {
	if allows, ok := value.(bool); ok && allows {
		return anything
	} else if ok {
		return nothing
	}
	k := asKeywords(value)
	if k == nil {
		return nil
	}
	s := c.compiled[identity(k)]
	if s == nil {
		if own := c.embedded[identity(k)]; own != nil {
			u = own
		}
		s = &Schema{}
		c.compiled[identity(k)], c.queue = s, append(c.queue, located{value, u})
	}
	return s
}

func (c *compiler) schemasOf(list []any, u *unit) (all []*Schema) {
	for _, value := range list {
		s := c.schemaOf(value, u)
		if s == nil {
			s = anything
		}
		all = append(all, s)
	}
	return all
}

func (c *compiler) fill(s *Schema, k keywords, u *unit) {
	d := u.dialect.draft
	s.readNotes(k)
	s.format, s.scope = k.text("format"), c.scopeOf(u)
	// Up to draft 7, a $ref hides the keywords beside it.
	if d > draft7 || k.text("$ref") == "" {
		if !u.dialect.noValidation {
			s.readValidation(k, d, c.watch)
		}
		c.readEntries(s, k, u)
		c.readItems(s, k, u)
		c.readLogic(s, k, u)
		c.readDependencies(s, k, u)
	}
	if reference, ok := k["$ref"].(string); ok {
		if target, _ := c.reference(reference, u); target != nil {
			s.withLogic().allOf = append(s.withLogic().allOf, target)
		}
	}
	if reference := k.text("$dynamicRef") + k.text("$recursiveRef"); reference != "" && d > draft7 {
		target, home := c.reference(reference, u)
		_, name, _ := strings.Cut(reference, "#")
		if l := s.withLogic(); target != nil && slices.Contains(home.dynamic, name) {
			l.dynamicRef, l.dynamicAnchor = target, name
		} else if target != nil {
			l.allOf = append(l.allOf, target)
		}
	}
}

func (c *compiler) reference(reference string, from *unit) (*Schema, *unit) {
	target, err := c.follow(reference, from)
	if err != nil {
		c.err = err
		return nil, nil
	}
	return c.schemaOf(target.value, target.unit), target.unit
}

func (c *compiler) scopeOf(u *unit) *scope {
	if u.scope == nil && len(u.dynamic) > 0 {
		u.scope = &scope{map[string]*Schema{}}
		for _, name := range u.dynamic {
			u.scope.dynamicAnchors[name] = c.schemaOf(u.anchors[name], u)
		}
	}
	return u.scope
}

func (c *compiler) readEntries(s *Schema, k keywords, u *unit) {
	if properties := k.child("properties"); properties != nil {
		o := s.withObject()
		o.properties = make(map[string]*Schema, len(properties))
		// In order, so that the same broken reference is named on every run.
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			o.properties[name] = c.schemaOf(properties[name], u)
		}
	}
	patterns := k.child("patternProperties")
	for _, source := range slices.Sorted(maps.Keys(patterns)) {
		if value := c.schemaOf(patterns[source], u); value != nil {
			s.withObject().patterns = append(s.withObject().patterns, patternProperty{&pattern{source: source, watch: c.watch}, value})
		}
	}
	if additional := c.schemaOf(k["additionalProperties"], u); additional != nil {
		s.withObject().additional = additional
	}
	if k.has("propertyNames") && u.dialect.draft > draft4 {
		s.withLimits().names = c.schemaOf(k["propertyNames"], u)
	}
	if k.has("unevaluatedProperties") && u.dialect.draft > draft7 {
		s.withLimits().restOfEntries = c.schemaOf(k["unevaluatedProperties"], u)
	}
}

func (c *compiler) readItems(s *Schema, k keywords, u *unit) {
	d := u.dialect.draft
	s.items = c.schemaOf(k["items"], u)
	if tuple := k.list("items"); tuple != nil {
		s.withLimits().prefix, s.items = c.schemasOf(tuple, u), c.schemaOf(k["additionalItems"], u)
	} else if k.has("prefixItems") && (d == draft2020 || d == undeclared) {
		s.withLimits().prefix = c.schemasOf(k.list("prefixItems"), u)
	}
	if k.has("contains") && d > draft4 {
		l := s.withLimits()
		l.contains, l.containsEvaluates = c.schemaOf(k["contains"], u), d != draft2019
		if d > draft7 {
			l.matches = k.count("minContains", "maxContains")
		}
		if d <= draft7 || !k.has("minContains") {
			l.matches.least = 1
		}
	}
	if k.has("unevaluatedItems") && d > draft7 {
		s.withLimits().restOfItems = c.schemaOf(k["unevaluatedItems"], u)
	}
}

func (c *compiler) readLogic(s *Schema, k keywords, u *unit) {
	if k.has("allOf") || k.has("anyOf") || k.has("oneOf") || k.has("not") {
		l := s.withLogic()
		l.allOf = append(l.allOf, c.schemasOf(k.list("allOf"), u)...)
		l.anyOf, l.oneOf, l.not = c.schemasOf(k.list("anyOf"), u), c.schemasOf(k.list("oneOf"), u), c.schemaOf(k["not"], u)
	}
	if k.has("if") && u.dialect.draft > draft6 {
		l := s.withLogic()
		l.when, l.then, l.otherwise = c.schemaOf(k["if"], u), c.schemaOf(k["then"], u), c.schemaOf(k["else"], u)
	}
}

func (c *compiler) readDependencies(s *Schema, k keywords, u *unit) {
	names := []string{"dependencies", "dependentRequired", "dependentSchemas"}
	if u.dialect.draft <= draft7 {
		names = names[:1]
	}
	for _, keyword := range names {
		all := k.child(keyword)
		for _, name := range slices.Sorted(maps.Keys(all)) {
			d := dependency{name, c.schemaOf(all[name], u)}
			if required := all.texts(name); required != nil {
				d.schema = &Schema{object: &object{required: required}}
			}
			if d.schema != nil {
				s.withLogic().dependents = append(s.withLogic().dependents, d)
			}
		}
	}
}

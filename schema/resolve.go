package schema

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

type draft uint8

const (
	draft4 draft = iota
	draft6
	draft7
	// undeclared takes the keywords of every draft, for a schema with no $schema.
	undeclared
	draft2019
	draft2020
)

// A dialect is a draft with its vocabularies.
type dialect struct {
	draft        draft
	noValidation bool
}

// A unit is a part of a schema document that has a URI of its own.
type unit struct {
	base    *url.URL
	dialect dialect
	root    any
	anchors map[string]any
	dynamic []string // the anchors that are dynamic; "" is $recursiveAnchor
	scope   *scope
}

// A located is a schema as decoded JSON, with the unit that holds it.
type located struct {
	value any
	unit  *unit
}

const officialHost = "://json-schema.org/"

// draftAt returns the draft that a URI belongs to, and its name there.
func draftAt(uri string) (draft, string) {
	for d, name := range [...]string{draft4: "draft-04", draft6: "draft-06", draft7: "draft-07", draft2019: "draft/2019-09", draft2020: "draft/2020-12"} {
		if name != "" && strings.Contains(uri, officialHost+name) {
			return draft(d), name
		}
	}
	return undeclared, ""
}

func (c *compiler) dialectOf(k keywords, inherited dialect) dialect {
	uri := k.text("$schema")
	if uri == "" {
		return inherited
	}
	if strings.Contains(uri, officialHost) {
		d, _ := draftAt(uri)
		return dialect{draft: d}
	}
	// A metaschema of the author's own. One that cannot be read changes nothing.
	uri = strings.TrimSuffix(uri, "#")
	if known, seen := c.dialects[uri]; seen {
		return known
	}
	c.dialects[uri] = inherited
	if meta, _, err := c.fetch(uri); err == nil {
		d := c.dialectOf(asKeywords(meta), inherited)
		if vocabulary := asKeywords(meta).child("$vocabulary"); vocabulary != nil {
			d.noValidation = !vocabulary.has("https://json-schema.org/draft/2019-09/vocab/validation") &&
				!vocabulary.has("https://json-schema.org/draft/2020-12/vocab/validation")
		}
		c.dialects[uri] = d
	}
	return c.dialects[uri]
}

// fetch also returns the URI that the document was found at.
func (c *compiler) fetch(uri string) (value any, at string, err error) {
	if c.fetched++; c.fetched > maxDocuments {
		return nil, uri, fmt.Errorf("it refers to more than %d documents", maxDocuments)
	}
	value, err = c.load(uri)
	if redirected, is := value.(interface{ Redirected() (string, any) }); is {
		uri, value = redirected.Redirected()
	}
	if err != nil {
		if standIn := standInMetaschema(uri); standIn != nil {
			return standIn, uri, nil
		}
	}
	return value, uri, err
}

// document returns the unit at a URI with no fragment, and loads it if need be.
func (c *compiler) document(uri *url.URL, inherited dialect) (*unit, error) {
	if u := c.units[uri.String()]; u != nil {
		return u, nil
	}
	root, at, err := c.fetch(uri.String())
	if err != nil {
		return nil, err
	}
	base, err := url.Parse(at)
	if err != nil {
		return nil, err
	}
	u := &unit{base: base, dialect: c.dialectOf(asKeywords(root), inherited), root: root, anchors: map[string]any{}}
	c.units[uri.String()], c.units[at] = u, u
	c.index(root, u, true)
	return u, nil
}

// index records the identifiers and anchors in a schema and below it.
func (c *compiler) index(value any, u *unit, isRoot bool) {
	if list, ok := value.([]any); ok {
		for _, item := range list {
			c.index(item, u, false)
		}
	}
	k := asKeywords(value)
	if k == nil {
		return
	}
	u = c.identify(k, u, isRoot)
	for name, child := range k {
		switch name {
		case "properties", "patternProperties", "definitions", "$defs", "dependencies", "dependentSchemas":
			for _, entry := range asKeywords(child) {
				c.index(entry, u, false)
			}
		case "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "items", "prefixItems", "additionalItems", "contains",
			"additionalProperties", "propertyNames", "unevaluatedItems", "unevaluatedProperties", "contentSchema":
			c.index(child, u, false)
		}
	}
}

// identify records the names that a schema gives itself, and returns its unit.
func (c *compiler) identify(k keywords, u *unit, isRoot bool) *unit {
	id := k.text("$id")
	if u.dialect.draft == draft4 {
		id = k.text("id")
	}
	if parsed, err := url.Parse(id); id != "" && err == nil && (u.dialect.draft > draft7 || !k.has("$ref")) {
		if id[0] != '#' {
			base := resolve(u.base, parsed)
			if !isRoot {
				u = &unit{dialect: c.dialectOf(k, u.dialect), root: map[string]any(k), anchors: map[string]any{}}
				c.embedded[identity(k)] = u
			}
			if u.base = base; c.units[base.String()] == nil {
				c.units[base.String()] = u
			}
		}
		if parsed.Fragment != "" {
			u.anchors[parsed.Fragment] = map[string]any(k)
		}
	}
	if name := k.text("$anchor"); name != "" {
		u.anchors[name] = map[string]any(k)
	}
	if name := k.text("$dynamicAnchor"); name != "" || k.isTrue("$recursiveAnchor") && identity(k) == identity(asKeywords(u.root)) {
		u.anchors[name], u.dynamic = map[string]any(k), append(u.dynamic, name)
	}
	return u
}

// resolve returns the URI of the document that a reference names.
func resolve(base, reference *url.URL) *url.URL {
	target := new(*base)
	if reference.Scheme != "" || reference.Host != "" || reference.Path != "" || reference.RawQuery != "" {
		target = base.ResolveReference(reference)
	}
	target.Fragment, target.RawFragment = "", ""
	return target
}

// follow finds what a reference in a unit points to.
func (c *compiler) follow(reference string, from *unit) (located, error) {
	// Fragments are often left unescaped, which url.Parse may refuse.
	address, fragment, _ := strings.Cut(reference, "#")
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	u := from
	if address != "" {
		parsed, err := url.Parse(address)
		if err != nil {
			return located{}, fmt.Errorf("the reference %q is not a URI", reference)
		}
		if u, err = c.document(resolve(from.base, parsed), from.dialect); err != nil {
			return located{}, err
		}
	}
	found := located{u.root, u}
	if strings.HasPrefix(fragment, "/") {
		found = c.point(found, fragment)
	} else if fragment != "" {
		found.value = u.anchors[fragment]
	}
	if found.value == nil {
		return found, fmt.Errorf("the reference %q points to nothing", reference)
	}
	return found, nil
}

// point follows a JSON pointer.
func (c *compiler) point(at located, pointer string) located {
	for token := range strings.SplitSeq(pointer[1:], "/") {
		token = strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")
		list, _ := at.value.([]any)
		if index, err := strconv.Atoi(token); err == nil && index >= 0 && index < len(list) {
			at.value = list[index]
		} else {
			at.value = asKeywords(at.value)[token]
		}
		if u := c.embedded[identity(asKeywords(at.value))]; u != nil {
			at.unit = u
		}
	}
	return at
}

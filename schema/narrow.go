package schema

import "slices"

// Narrow returns s without the alternatives that a collection rules out, judging
// by its type, its keys and the scalars in it. It forgives what is missing, since
// the collection may be half written.
func (s *Schema) Narrow(tree Tree, n Node) *Schema {
	if s == nil || s.logic == nil || !tree.Type(n).Has(Object|Array) {
		return s
	}
	v := newValidator(tree)
	narrowed := v.narrow(s, n)
	v.release()
	return narrowed
}

func (v *validator) narrow(s *Schema, n Node) *Schema {
	if v.steps--; s == nil || s.logic == nil || v.steps < 0 || len(v.applying) > maxInPlace || slices.Contains(v.applying, s) {
		return s
	}
	each := func(parts []*Schema) (narrowed []*Schema) {
		v.applying = append(v.applying, s)
		v.base = len(v.applying)
		for _, part := range parts {
			narrowed = append(narrowed, v.narrow(part, n))
		}
		v.applying = v.applying[:len(v.applying)-1]
		v.base = len(v.applying)
		return narrowed
	}
	l := *s.logic
	l.allOf, l.anyOf, l.oneOf = each(l.allOf), each(v.likely(l.anyOf, n)), each(v.likely(l.oneOf, n))
	if l.when != nil {
		if result := v.try(l.when, n, nil); result != mayPass {
			chosen := l.otherwise
			if result == passes {
				chosen = l.then
			}
			l.allOf, l.when = append(l.allOf, each([]*Schema{chosen})...), nil
		}
	}
	narrowed := *s
	narrowed.logic = &l
	return &narrowed
}

// likely keeps the branches that the value's children speak for the most. What
// fits no branch, such as a half-typed word, counts against none.
func (v *validator) likely(branches []*Schema, n Node) []*Schema {
	const mostEntries = 64
	var entries []Child
	if len(branches) > 0 && v.tree.Type(n) == Object {
		entries = v.tree.AppendChildren(nil, n)
		entries = entries[:min(len(entries), mostEntries)]
	}
	var kept []*Schema
	best := 0
	for _, branch := range branches {
		if !branch.Types().Has(v.tree.Type(n)) {
			continue
		}
		score := 0
		for _, entry := range entries {
			if v.steps--; !branch.Names(entry.Name) {
				continue
			}
			score++
			if field := branch.Field(entry.Name); field.isEnum() && v.try(field, entry.Value, nil) == passes {
				score += mostEntries // a listed value is how branches are told apart
			}
		}
		if score > best {
			kept, best = nil, score
		}
		if score == best {
			kept = append(kept, branch)
		}
	}
	if kept == nil {
		return branches
	}
	return kept
}

func (s *Schema) isEnum() bool {
	return (&folder[bool]{
		own:    func(s *Schema) bool { return s.enum != nil },
		both:   func(a, b bool) bool { return a || b },
		either: func(a, b bool) bool { return a && b },
	}).fold(s)
}

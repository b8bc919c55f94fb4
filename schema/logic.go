package schema

import (
	"cmp"
	"slices"
)

type outcome uint8

const (
	fails outcome = iota
	passes
	mayPass
)

type probe struct {
	schema *Schema
	node   Node
}

// try finds whether a value fits, and reports nothing. What a fitting schema
// evaluates is added to evaluated.
func (v *validator) try(s *Schema, n Node, evaluated marks) outcome {
	// Without this memory, recursive alternatives take exponential time.
	remember := evaluated == nil && len(v.scopes) == 0 && v.levels < 0 && !v.dropped && v.tree.Type(n).Has(Object|Array)
	if known, found := v.probes[probe{s, n}]; found && remember {
		if known == mayPass {
			v.doubts++
		}
		return known
	}
	var own marks
	if evaluated != nil {
		own = make(marks, len(evaluated))
	}
	quiet, doubts := v.quiet, v.doubts
	v.quiet = true
	result := fails
	switch ok := v.check(s, n, own); {
	case ok && v.doubts == doubts:
		result = passes
	case ok:
		result = mayPass
	default:
		v.doubts = doubts
	}
	v.quiet = quiet
	if result != fails {
		evaluated.add(own)
	}
	if remember {
		if v.probes == nil {
			v.probes = map[probe]outcome{}
		}
		v.probes[probe{s, n}] = result
	}
	return result
}

func (v *validator) checkLogic(s *Schema, n Node, children []Child, evaluated marks) bool {
	// A cycle of references that never descends into the value adds nothing.
	if open := v.applying[v.base:]; len(open) > maxInPlace || slices.Contains(open, s) {
		return v.doubt()
	}
	v.applying = append(v.applying, s)
	l, ok := s.logic, true
	apply := func(part *Schema) { ok = v.going(ok) && v.check(part, n, evaluated) && ok }
	for _, part := range l.allOf {
		apply(part)
	}
	if l.dynamicRef != nil {
		apply(v.dynamicTarget(l))
	}
	for _, d := range l.dependents {
		if v.tree.Type(n) == Object && indexOfName(children, d.name) >= 0 {
			apply(d.schema)
		}
	}
	if l.when != nil && v.going(ok) {
		known := len(v.problems)
		switch v.try(l.when, n, evaluated) {
		case passes:
			apply(l.then)
		case fails:
			apply(l.otherwise)
		}
		v.restOnAbsence(known, n)
	}
	if l.anyOf != nil && v.going(ok) {
		ok = v.checkChoice(s, l.anyOf, false, n, evaluated) && ok
	}
	if l.oneOf != nil && v.going(ok) {
		ok = v.checkChoice(s, l.oneOf, true, n, evaluated) && ok
	}
	if l.not != nil && ok && v.try(l.not, n, nil) == passes {
		known := len(v.problems)
		if ok = v.invalid(s, n, "%s", forbidden(l.not)); len(l.not.required()) == 0 {
			v.restOnAbsence(known, n)
		}
	}
	v.applying = v.applying[:len(v.applying)-1]
	return ok
}

// restOnAbsence marks the problems from an index on as those of a test of a map's
// fields. An absent field passes any such test, so the whole value may not have them.
func (v *validator) restOnAbsence(from int, n Node) {
	for i := from; i < len(v.problems) && v.tree.Type(n) == Object; i++ {
		if fault := v.problems[i].Fault; fault == InvalidValue || fault == NotListed {
			v.problems[i].Incomplete = true
		}
	}
}

func forbidden(not *Schema) string {
	switch {
	case not.object != nil && len(not.object.required) > 0:
		return "must not have " + joinWords(not.object.required, " together with ")
	case not.enum != nil:
		return "must not be " + ListValues(not.Values())
	}
	return "matches a form that the schema forbids"
}

func (v *validator) dynamicTarget(l *logic) *Schema {
	for _, outer := range v.scopes {
		if target := outer.dynamicAnchors[l.dynamicAnchor]; target != nil {
			return target
		}
	}
	return l.dynamicRef
}

func (v *validator) checkChoice(s *Schema, branches []*Schema, justOne bool, n Node, evaluated marks) bool {
	var counts [mayPass + 1]int
	for _, branch := range branches {
		counts[v.try(branch, n, evaluated)]++
		if counts[passes] > 0 && !justOne && evaluated == nil {
			break
		}
	}
	switch {
	case justOne && counts[passes] > 1:
		if names := soleRequirements(branches); names != nil {
			return v.invalid(s, n, "must have only one of %s", joinWords(names, " and "))
		}
		return v.invalid(s, n, "matches %d of the schema's alternatives, and must match just one", counts[passes])
	case counts[passes]+counts[mayPass] > 0:
		return true
	case !v.quiet:
		v.explainChoice(branches, n)
	}
	return false
}

// soleRequirements returns the field that each branch requires, if each requires one.
func soleRequirements(branches []*Schema) (names []string) {
	for _, branch := range branches {
		required := branch.required()
		if len(required) != 1 || slices.Contains(names, required[0]) {
			return nil
		}
		names = append(names, required[0])
	}
	return names
}

// A rating says how far a value's top levels are from a branch.
type rating struct {
	branch    *Schema
	wrongType bool
	// unlisted counts values outside an enum, which is how branches are told apart.
	unlisted, unknown int
	problems          []Problem
}

func (r rating) compare(other rating) int {
	return cmp.Or(cmp.Compare(r.unlisted, other.unlisted), cmp.Compare(r.unknown, other.unknown), cmp.Compare(len(r.problems), len(other.problems)))
}

// rate returns the ratings of the branches that take the value's type, best first.
func (v *validator) rate(branches []*Schema, n Node) []rating {
	var ratings []rating
	problems, levels := v.problems, v.levels
	if levels != 0 {
		v.levels = 1
	}
	for _, branch := range branches {
		v.problems = nil
		v.check(branch, n, nil)
		r := rating{branch: branch, problems: slices.DeleteFunc(v.problems, func(p Problem) bool { return p.Fault >= Swallowed })}
		for _, p := range r.problems {
			switch p.Fault {
			case WrongType:
				r.wrongType = r.wrongType || p.Node == n
			case NotListed:
				r.unlisted++
			case UnknownField:
				r.unknown++
			}
		}
		if !r.wrongType {
			ratings = append(ratings, r)
		}
	}
	v.problems, v.levels = problems, levels
	slices.SortStableFunc(ratings, rating.compare)
	return ratings
}

// explainChoice reports why no branch fits, by the branch that was most likely meant.
func (v *validator) explainChoice(branches []*Schema, n Node) {
	ratings := v.rate(branches, n)
	if len(ratings) == 0 {
		v.fail(Problem{Fault: WrongType, Node: n, Schema: &Schema{logic: &logic{anyOf: branches}}})
		return
	}
	start := len(v.problems)
	v.check(ratings[0].branch, n, nil)
	for i := start; i < len(v.problems); i++ {
		widen(&v.problems[i], ratings)
	}
}

// widen adds what the other branches would take in place of a problem's value or field.
func widen(p *Problem, ratings []rating) {
	listed := []*Schema{p.Schema}
	for _, r := range ratings[1:] {
		for _, other := range r.problems {
			switch {
			case other.Fault != p.Fault || other.Node != p.Node:
			case p.Fault == NotListed:
				listed = append(listed, other.Schema)
			case p.Fault == MissingField && len(r.problems) == 1 && len(ratings[0].problems) == 1 && !slices.Contains(p.Names, other.Names[0]):
				p.Names = slices.Concat(p.Names, other.Names)
			}
		}
	}
	if len(listed) > 1 {
		p.Schema = &Schema{logic: &logic{anyOf: listed}}
	}
}

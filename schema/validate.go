package schema

import (
	"slices"
	"sync"
)

// Validation may take this many steps, so that neither aliases nor references
// can make it run long.
const (
	baseSteps    = 100_000
	stepsPerNode = 500
	maxInPlace   = 200 // schemas applied one within another to a single value
)

type validator struct {
	tree     Tree
	problems []Problem
	children []Child   // a stack of the open collections' children
	scopes   []*scope  // outermost first
	applying []*Schema // the schemas whose logic is open; from base on, for the current value
	base     int
	holder   *object // the keywords of the map that holds the current value
	steps    int
	// doubts rises whenever a verdict rests on something unknown. Such a verdict
	// is a pass, which not, oneOf and if must not turn into a failure.
	doubts  int
	quiet   bool // only the verdict is wanted
	dropped bool // see Schema.dropped
	levels  int  // how much deeper to look; negative for no limit
	probes  map[probe]outcome
}

var validators = sync.Pool{New: func() any { return new(validator) }}

func newValidator(tree Tree) *validator {
	v := validators.Get().(*validator)
	v.tree, v.steps, v.levels = tree, baseSteps+stepsPerNode*tree.Size(), -1
	return v
}

func (v *validator) release() {
	// The names would keep a document's text alive.
	clear(v.children[:cap(v.children)])
	if cap(v.children) > 1<<10 {
		v.children = nil
	}
	*v = validator{children: v.children[:0]}
	validators.Put(v)
}

// Validate returns the problems of a value. It allocates only for those.
func (s *Schema) Validate(tree Tree, n Node) []Problem {
	v := newValidator(tree)
	v.check(s, n, nil)
	problems := v.problems
	if v.steps < 0 {
		problems = append(problems, Problem{Fault: TooComplex, Node: n})
	}
	v.release()
	return problems
}

// fail records a problem and returns the verdict.
func (v *validator) fail(p Problem) bool {
	if v.steps < 0 || v.dropped && p.Fault != WrongType && p.Fault != UnknownField {
		return v.doubt()
	}
	v.note(p)
	return false
}

func (v *validator) note(p Problem) {
	if !v.quiet {
		v.problems = append(v.problems, p)
	}
}

func (v *validator) doubt() bool {
	v.doubts++
	return true
}

// going reports whether there is any point in checking further.
func (v *validator) going(ok bool) bool { return ok || !v.quiet }

// marks says which children of the current value have been evaluated. It is nil
// unless an unevaluatedProperties or unevaluatedItems needs it.
type marks []bool

func (m marks) set(i int) {
	if m != nil {
		m[i] = true
	}
}

func (m marks) add(other marks) {
	for i, marked := range other {
		m[i] = m[i] || marked
	}
}

func (v *validator) check(s *Schema, n Node, evaluated marks) bool {
	if s == nil {
		return true
	}
	t := v.tree.Type(n)
	if v.steps--; t == Any || v.steps < 0 {
		return v.doubt()
	}
	if t == Null && s.kubernetes {
		return true
	}
	if s.rejected.Has(t) {
		return v.fail(Problem{Fault: WrongType, Node: n, Schema: s})
	}
	if s.deprecation != "" {
		v.note(Problem{Fault: Deprecated, Node: n, Detail: s.deprecation})
	}
	if s.scope != nil {
		v.scopes = append(v.scopes, s.scope)
	}
	ok := s.enum == nil || v.checkEnum(s, n, t)
	if t.Has(Object | Array) {
		ok = ok && v.checkCollection(s, n, t, evaluated)
	} else {
		ok = ok && (s.limits == nil && s.format == "" || v.checkScalar(s, n, t))
		ok = ok && (s.logic == nil || v.checkLogic(s, n, nil, nil))
	}
	if s.scope != nil {
		v.scopes = v.scopes[:len(v.scopes)-1]
	}
	return ok
}

func (v *validator) checkCollection(s *Schema, n Node, t Types, outer marks) bool {
	if t == Object && s.entries() == nil && s.limits == nil && s.logic == nil {
		return true
	}
	start := len(v.children)
	v.children = v.tree.AppendChildren(v.children, n)
	children := v.children[start:]
	v.steps -= len(children)

	var rest *Schema
	if s.limits != nil {
		if rest = s.limits.restOfItems; t == Object {
			rest = s.limits.restOfEntries
		}
	}
	evaluated, doubts := outer, v.doubts
	if rest != nil {
		evaluated = make(marks, len(children))
	}
	ok := s.limits == nil || v.checkChildren(s, n, t, children, evaluated)
	if v.going(ok) && t == Object {
		ok = v.checkEntries(s, n, children, evaluated) && ok
	} else if v.going(ok) {
		ok = v.checkItems(s, children, evaluated) && ok
	}
	if v.going(ok) && s.logic != nil {
		doubts = v.doubts
		ok = v.checkLogic(s, n, children, evaluated) && ok
	}
	// After a failure, or a branch that may or may not apply, what is left over means little.
	if rest != nil && ok && (s.logic == nil || v.doubts == doubts) {
		for i, child := range children {
			if !evaluated[i] {
				ok = v.checkChild(s, rest, child, t) && ok
			}
		}
	}
	for i := 0; rest != nil && i < len(outer); i++ {
		outer[i] = true
	}
	v.children = v.children[:start]
	return ok
}

// checkChild checks an entry or an item of a collection of type t against s.
func (v *validator) checkChild(holder, s *Schema, child Child, t Types) bool {
	if s == nothing && t == Object {
		return v.fail(Problem{Fault: UnknownField, Node: child.Key, Schema: holder, Names: []string{child.Name}})
	}
	if v.levels == 0 {
		return true
	}
	// Most values are scalars of which only the type is asked.
	if s.enum == nil && s.limits == nil && s.logic == nil && s.format == "" && s.deprecation == "" && s.rejected&(Object|Array) == Object|Array {
		if !s.rejected.Has(v.tree.Type(child.Value)) {
			return true
		}
	}
	base, outer, dropped := v.base, v.holder, v.dropped
	v.base, v.holder, v.dropped = len(v.applying), holder.object, dropped || s.dropped
	v.levels--
	ok := v.check(s, child.Value, nil)
	v.levels++
	v.base, v.holder, v.dropped = base, outer, dropped
	return ok
}

func (v *validator) checkEntries(s *Schema, n Node, entries []Child, evaluated marks) bool {
	o := s.entries()
	if o == nil {
		return true
	}
	ok := v.checkRequired(s, n, entries)
	// Where the values are maps, as under a CRD's properties, any name is meant.
	swallows := s.kubernetes && o.isFreeForm() && o.additional.rejected.Has(Object) && v.holder != nil
	for i := 0; i < len(entries) && v.going(ok); i++ {
		entry, named := entries[i], false
		if property := o.property(entry.Name); property != nil {
			ok, named = v.checkChild(s, property, entry, Object) && ok, true
		}
		for _, p := range o.patterns {
			v.steps--
			if matched, sure := p.pattern.match(entry.Name); matched {
				ok, named = v.checkChild(s, p.schema, entry, Object) && ok, true
			} else if !sure {
				named = v.doubt()
			}
		}
		if !named && o.additional != nil {
			fits := v.checkChild(s, o.additional, entry, Object)
			if fits && swallows && v.holder.property(entry.Name) != nil {
				v.note(Problem{Fault: Swallowed, Node: entry.Key})
			}
			ok, named = ok && fits, true
		}
		if named {
			evaluated.set(i)
		}
	}
	return ok
}

func (v *validator) checkRequired(s *Schema, n Node, entries []Child) bool {
	ok := true
	for i, name := range s.object.required {
		v.steps -= len(entries) / 16
		at := indexOfName(entries, name)
		if at >= 0 {
			field := s.object.property(name)
			if !s.kubernetes || field == nil || field.nullable || v.tree.Type(entries[at].Value) != Null {
				continue
			}
		}
		if v.tree.IsVague(n) {
			return v.doubt()
		}
		if ok = v.fail(Problem{Fault: MissingField, Node: n, Schema: s, Names: s.object.required[i : i+1 : i+1]}) && ok; !v.going(ok) || v.steps < 0 {
			break
		}
	}
	return ok
}

func indexOfName(entries []Child, name string) int {
	return slices.IndexFunc(entries, func(c Child) bool { return c.Name == name })
}

func (v *validator) checkItems(s *Schema, items []Child, evaluated marks) bool {
	ok := true
	for i := 0; i < len(items) && v.going(ok); i++ {
		if item := s.item(i); item != nil {
			ok = v.checkChild(s, item, items[i], Array) && ok
			evaluated.set(i)
		}
	}
	return ok
}

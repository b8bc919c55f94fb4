package template

import (
	"iter"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// The keys that make a map conditional, and the one for a value that stands in the map's place.
const ifKey, unlessKey, thenKey = "$if", "$unless", "$then"

// IsCondition reports whether a key is $if or $unless with a placeholder as its value.
// The map that holds it is left out, or loses the key, when the template is filled.
func IsCondition(key syntax.Node) bool {
	if name := key.Value(); name != ifKey && name != unlessKey || !key.IsKey() {
		return false
	}
	_, whole := Whole(key.Parent().After(key).Value())
	return whole
}

// Then returns the value that a conditional map stands for, if it holds only
// conditions and $then. That is how a scalar or a list is made conditional.
func Then(m syntax.Node) (value syntax.Node) {
	conditional := false
	for key, entry := range m.Entries() {
		switch {
		case IsCondition(key):
			conditional = true
		case key.Value() == thenKey:
			value = entry
		default:
			return syntax.Node{}
		}
	}
	if !conditional {
		return syntax.Node{}
	}
	return value
}

// Satisfies reports whether a value of p meets the condition of a key. Only an empty value and
// false count as off, so that a country NO does not.
func (p *Parameter) Satisfies(key syntax.Node, value string) bool {
	if literal, err := p.Type.Literal(value); err == nil {
		value = literal
	}
	return (value != "" && !strings.EqualFold(value, "false")) == (key.Value() == ifKey)
}

// MergeFaults yields a fault for each merge key that brings in a condition, which would
// then decide on the whole map and not on the merged entries.
func (t *Template) MergeFaults() iter.Seq2[syntax.Placed, Fault] {
	const message = "`<<` cannot merge a map that has `$if` or `$unless`, since the condition would remove the whole map: " +
		"give each entry its own, as in `KEY: {$if: \"${NAME}\", $then: value}`"
	return func(yield func(syntax.Placed, Fault) bool) {
		var last *syntax.Document
		for d, use := range t.AllUses() {
			if d.Document == last || !t.decides(conditionOf(use)) {
				continue
			}
			last = d.Document
			for n := range d.Nodes() {
				if n.IsKey() && n.IsMergeKey() && t.bringsCondition(n.Parent().After(n).Resolve()) &&
					!yield(d, Fault{Span: n.Content(), Gravity: Fatal, Message: message}) {
					return
				}
			}
		}
	}
}

// conditionOf spares most uses the search for their key, which is the node before them if there is one.
func conditionOf(use Use) syntax.Node { return use.Node.Document().Node(use.Node.ID() - 1) }

// decides reports whether a key is a condition on a declared parameter.
func (t *Template) decides(key syntax.Node) bool {
	if !IsCondition(key) {
		return false
	}
	for p := range Placeholders(key.Parent().After(key).Value()) {
		if t.Lookup(p.Name) != nil {
			return true
		}
	}
	return false
}

func (t *Template) bringsCondition(merged syntax.Node) bool {
	sources := []syntax.Node{merged}
	if merged.Kind() == syntax.Seq {
		sources = slices.Collect(merged.Items())
	}
	for _, source := range sources {
		for key := range source.Resolve().Entries() {
			if t.decides(key) {
				return true
			}
		}
	}
	return false
}

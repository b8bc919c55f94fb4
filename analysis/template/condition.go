package template

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// The keys that make a map conditional, and the one for a value that stands in the map's place.
const ifKey, unlessKey, thenKey = "$if", "$unless", "$then"

// IsCondition reports whether a key is $if or $unless with a placeholder as its value.
// The map that holds it is left out, or loses the key, when the template is filled.
func IsCondition(key syntax.Node) bool {
	if name := key.Value(); !key.Exists() || !key.IsKey() || name != ifKey && name != unlessKey {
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

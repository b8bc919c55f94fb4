package completion

import (
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/fragment"
	"github.com/kyaml/kyaml/analysis/internal/helmvalues"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// withChartKeys adds, to the keys that a schema gives a map of a chart's values, those that have a default.
func withChartKeys(p probe, n syntax.Node, keys []keyChoice) []keyChoice {
	owner, found := helmvalues.At(p.file, n)
	if !found {
		return keys
	}
	for _, name := range owner.Keys() {
		slot := owner.Key(name)
		if i := slices.IndexFunc(keys, func(k keyChoice) bool { return k.Name == name }); i >= 0 {
			keys[i].about = slot.Describe
			continue
		}
		value, _ := slot.Default()
		key := givenKey(name, holeFor(value), helmvalues.Summary(value))
		key.about = slot.Describe
		keys = append(keys, key)
	}
	return keys
}

func holeFor(value any) fragment.Node {
	switch value.(type) {
	case map[string]any:
		return fragment.Node{Kind: fragment.MapHole}
	case []any:
		return fragment.Node{Kind: fragment.ListHole}
	case string:
		return fragment.Node{Kind: fragment.StringHole}
	}
	return fragment.Node{Kind: fragment.AnyHole}
}

// chartDefault returns the scalar that a chart has in a slot of its values.
func chartDefault(s slot) (any, bool) {
	if place, found := helmvalues.At(s.probe.file, s.node); found && s.node.Kind() == syntax.Scalar && s.node.Key().Exists() {
		switch value, found := place.Default(); value.(type) {
		case string, bool, float64:
			return value, found && value != ""
		}
	}
	return nil, false
}

package helmbuild

import (
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/chart"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

// Defaults are the values that a chart has before any are given: with those of
// its subcharts, what it imports from them, and what its parents give it.
type Defaults struct {
	root   *chart.Instance
	values map[string]any
	prefix []any
}

var defaults = store.Query[string, Defaults]{Compute: func(r *store.Reader, dir string) Defaults {
	root, _ := Chart(r, Top(r, dir)).Instances() // past the limit, it has the first ones
	d := Defaults{root: root, values: root.AllDefaults()}
	if i := slices.IndexFunc(root.All(), func(in *chart.Instance) bool { return in.Dir == dir }); i >= 0 {
		d.prefix = root.All()[i].Path
	}
	return d
}}

// DefaultsOf returns those of the chart in a folder.
func DefaultsOf(r *store.Reader, dir string) Defaults { return defaults.Get(r, dir) }

// At returns the default at a path of keys and indexes.
func (d Defaults) At(path []any) (any, bool) {
	return chart.At(d.values, slices.Concat(d.prefix, path))
}

// IsSubchart reports whether the values at a path are those of a subchart.
func (d Defaults) IsSubchart(path []any) bool {
	path = slices.Concat(d.prefix, path)
	return len(path) > len(d.prefix) && len(d.root.Owner(path).Path) == len(path)
}

// A Declaration is where a default is written.
type Declaration struct {
	Key, Value chart.Node // a chart's whole values and an item have no key
	File       chart.File
	Chart      string // the name of the chart that reads the value
}

// Declarations lists the entries that give the default at a path, the strongest first.
func (d Defaults) Declarations(path []any) (all []Declaration) {
	path = slices.Concat(d.prefix, path)
	for _, offer := range d.root.Offers(nil, path) {
		if key, value, found := offer.Layer.Find(offer.Path); found {
			all = append(all, Declaration{key, value, offer.Layer.File, d.root.Owner(path).Name})
		}
	}
	return all
}

package helm

import (
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/chart"
	"github.com/kyaml/kyaml/analysis/internal/typo"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// An index finds the entries of one map by name. It lasts as long as its document.
type index struct {
	entries map[string][][2]syntax.Node // keys and values
	fields  func() *typo.Names
	// commented holds the keys that comments in or after the map spell out.
	commented func() map[string]bool
}

var indexes syntax.Cache[struct{}, *sync.Map] // of *index, by the map and its key

func (v Value) index() *index {
	if v.Kind() != syntax.Map {
		return newIndex(v)
	}
	all, _ := indexes.Get(v.Document(), struct{}{}, func(*syntax.Document) (*sync.Map, bool) { return &sync.Map{}, true })
	id := [2]syntax.Node{v.Node, v.Key}
	known, found := all.Load(id)
	if !found {
		known, _ = all.LoadOrStore(id, newIndex(Value{Node: v.Node, Key: v.Key}))
	}
	return known.(*index)
}

func newIndex(v Value) *index {
	entries := make(map[string][][2]syntax.Node, v.Len())
	for key, value := range v.MergedEntries() {
		entries[key.Value()] = append(entries[key.Value()], [2]syntax.Node{key, value.Resolve()})
	}
	commented := func() map[string]bool { return chart.CommentedKeys(v.Key, v.Node) }
	return &index{entries, sync.OnceValue(v.fieldNames), sync.OnceValue(commented)}
}

func (v Value) fieldNames() *typo.Names {
	var names []string
	for key := range v.MergedEntries() {
		if IsFieldName(key.Value()) {
			names = append(names, key.Value())
		}
	}
	return typo.NewNames(names)
}

// Misspelt returns the key, of any of some maps, that a name misspells, unless a comment there has the name as a key.
func Misspelt(owners []Value, name string) (string, bool) {
	if len(owners) == 0 {
		return "", false
	}
	var nearest []string
	for _, v := range owners {
		if near, _ := v.index().fields().Nearest(name); near != "" {
			nearest = append(nearest, near)
		}
	}
	near, found := typo.Nearest(name, nearest)
	for _, v := range owners {
		found = found && !v.index().commented()[name]
	}
	return near, found
}

package helm

import (
	"strings"
	"sync"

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
	return &index{entries, sync.OnceValue(v.fieldNames), sync.OnceValue(v.commentedKeys)}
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

func (v Value) commentedKeys() map[string]bool {
	doc, span := v.Document(), v.Span()
	span.End = doc.SkipGap(span.End)
	if v.Key.Exists() {
		span.Start = min(span.Start, v.Key.Span().Start)
	} else if v.Node == doc.Root() {
		span.Start = 0
	}
	keys := map[string]bool{}
	for line := range strings.Lines(span.In(doc.Text())) {
		_, comment, _ := strings.Cut(line, "#")
		if key, _, found := strings.Cut(strings.TrimLeft(comment, "#- \t"), ":"); found {
			keys[key] = true
		}
	}
	return keys
}

// Misspelt returns the key, of any of some maps, that a name misspells, unless a comment there has the name as a key.
func Misspelt(owners []Value, name string) (string, bool) {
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

package meaning

import (
	"hash/maphash"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Resolver sees through aliases and merge keys as one reader does. Measure a
// document with [Expansion] first: the work grows with its expanded size.
type Resolver struct {
	reader  scalar.Reader
	entries map[syntax.Node][]Entry
}

// An Entry is a key and its value.
type Entry struct{ Key, Value syntax.Node }

// NewResolver returns a resolver for one reader.
func NewResolver(reader scalar.Reader) *Resolver {
	return &Resolver{reader, map[syntax.Node][]Entry{}}
}

// Value is [syntax.Node.Value] for one reader. kubectl ends a file's last line
// before it reads it. go-yaml and PyYAML do not, so there a block scalar lacks it.
func Value(n syntax.Node, reader scalar.Reader) string {
	if isBlockScalar(n) && !endsLastLine(reader) {
		if text := n.Document().Text(); n.Span().End == len(text) && !strings.ContainsAny(text[len(text)-1:], "\r\n") {
			return strings.TrimSuffix(n.Value(), "\n")
		}
	}
	return n.Value()
}

func endsLastLine(reader scalar.Reader) bool {
	return reader != scalar.GoYAML3 && reader != scalar.YAML11
}

func isBlockScalar(n syntax.Node) bool {
	return n.Style() == syntax.Literal || n.Style() == syntax.Folded
}

// Read returns what the reader gets from a scalar, its tag aside.
func Read(n syntax.Node, reader scalar.Reader, asKey bool) scalar.Reading {
	value := Value(n, reader)
	if !n.IsPlain() || n.HasProperties() && n.ResolvedTag() == stringTag {
		return scalar.Reading{Type: scalar.String, Text: value}
	}
	reading := reader.Value(value)
	if asKey {
		reading = reader.Key(value)
	}
	if reading.Type == scalar.Invalid && reader.TypeOf(value) != scalar.Null {
		reading.Text = value
	}
	return reading
}

// Merges reports whether an entry is a merge key with only maps to merge.
func Merges(key, value syntax.Node) bool {
	if !key.IsMergeKey() {
		return false
	}
	value = value.Resolve()
	for item := range value.Items() {
		if item.Resolve().Kind() != syntax.Map {
			return false
		}
	}
	return value.IsCollection()
}

// Entries returns the entries that the reader gets from a map, each key once.
func (r *Resolver) Entries(n syntax.Node) []Entry {
	if entries, found := r.entries[n]; found {
		return entries
	}
	type place struct {
		index int
		merge syntax.Node // the key that brought the entry in, if any
	}
	var entries []Entry
	places := map[scalar.Reading]place{}
	put := func(entry Entry, merge syntax.Node) {
		key := entry.Key.Resolve()
		name := Read(key, r.reader, true)
		old, found := places[name]
		switch {
		case !found || key.IsCollection():
			places[name] = place{len(entries), merge}
			entries = append(entries, entry)
		// In a list of merges the first wins. Only Kubernetes lets one override earlier keys.
		case !merge.Exists() || r.reader == scalar.Kubernetes && old.merge != merge:
			places[name] = place{old.index, merge}
			entries[old.index] = entry
		}
	}
	for key, value := range n.Entries() {
		if !Merges(key, value) {
			put(Entry{key, value}, syntax.Node{})
			continue
		}
		for source := range value.MergeSources() {
			for _, entry := range r.Entries(source) {
				put(entry, key)
			}
		}
	}
	r.entries[n] = entries
	return entries
}

// A Size measures a node with its aliases expanded.
type Size struct{ Nodes, Bytes int }

// Plus adds two sizes. The sum stops growing long before it overflows.
func (s Size) Plus(o Size) Size {
	const ceiling = 1 << 29
	return Size{min(s.Nodes+o.Nodes, ceiling), min(s.Bytes+o.Bytes, ceiling)}
}

// Expansion returns what expanding the document's aliases would add to it. If an
// alias has no finite expansion, it returns that alias instead.
func Expansion(doc *syntax.Document) (added Size, endless syntax.Node) {
	sizes := map[syntax.Node]Size{}
	var measure func(n syntax.Node) Size
	measure = func(n syntax.Node) Size {
		size := Size{Nodes: 1}
		switch n.Kind() {
		case syntax.Alias:
			var found bool
			if size, found = sizes[n.Target()]; !found && !endless.Exists() {
				endless = n
			}
			added = added.Plus(size)
		case syntax.Scalar:
			size.Bytes = n.Span().Len()
		}
		for child := range n.Children() {
			size = size.Plus(measure(child))
		}
		if n.HasProperties() {
			sizes[n] = size
		}
		return size
	}
	measure(doc.Root())
	return added, endless
}

// Equivalent reports whether two documents have the same comments and values,
// whatever their order and anchors. With a resolver, merges are applied too.
func Equivalent(a, b *syntax.Document, reader scalar.Reader, resolver *Resolver) bool {
	d := digester{reader, resolver, maphash.MakeSeed(), map[syntax.Node]uint64{}}
	return d.digest(a.Root(), false) == d.digest(b.Root(), false) && sameComments(a, b)
}

type digester struct {
	reader   scalar.Reader
	resolver *Resolver
	seed     maphash.Seed
	anchored map[syntax.Node]uint64
}

func (d *digester) digest(n syntax.Node, asKey bool) uint64 {
	type parts struct {
		kind     syntax.Kind
		tag      string
		reading  scalar.Reading
		children uint64
	}
	n = n.Resolve()
	sum := parts{kind: n.Kind(), tag: n.ResolvedTag()}
	if !n.IsCollection() {
		sum.reading = Read(n, d.reader, asKey)
		return maphash.Comparable(d.seed, sum)
	}
	if digest, found := d.anchored[n]; found {
		return digest
	}
	for item := range n.Items() {
		sum.children = d.pair(sum.children, d.digest(item, false))
	}
	if d.resolver != nil {
		for _, entry := range d.resolver.Entries(n) {
			sum.children += d.pair(d.digest(entry.Key, true), d.digest(entry.Value, false))
		}
	} else {
		for key, value := range n.Entries() {
			sum.children += d.pair(d.digest(key, true), d.digest(value, false))
		}
	}
	digest := maphash.Comparable(d.seed, sum)
	if n.HasProperties() {
		d.anchored[n] = digest
	}
	return digest
}

func (d *digester) pair(a, b uint64) uint64 { return maphash.Comparable(d.seed, [2]uint64{a, b}) }

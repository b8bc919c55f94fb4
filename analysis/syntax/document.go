package syntax

import (
	"encoding/json"
	"errors"
	"io"
	"iter"
	"sort"
	"strings"
	"sync/atomic"
)

// A Document is one document of a file with the text around it: whole lines,
// from its --- up to the next. The comments and directives above a --- belong
// to the document below only at the start of the file or after a "...".
type Document struct {
	text     string
	src      string // what the parser reads: text, with any Helm actions masked
	nodes    []record
	problems []Problem
	place    place
	helm     *helmText

	startMarker, endMarker int32 // offsets, or -1
	breaks                 int32
	cleanBytes             bool // the text is UTF-8 without control characters

	links    atomic.Pointer[[]link]
	searched atomic.Int32 // steps taken for want of links
	searches atomic.Pointer[[]search]
	targets  atomic.Pointer[map[int32]int32]
	lines    atomic.Pointer[[]lineMark]
	units    atomic.Pointer[[]unitMark]
	memo     memo

	strictJSON atomic.Pointer[bool]
	unfinished atomic.Pointer[[]Problem]
}

// A place is all that the parse of a document takes from the rest of its file.
type place struct {
	dialect    Dialect
	first      bool
	openBlocks int32 // Helm's if, with, range and define that are open at its start
}

// lazily returns the value in slot, which it builds on first use. Two callers
// may both build it; they get equal values.
func lazily[T any](slot *atomic.Pointer[T], build func() T) T {
	if value := slot.Load(); value != nil {
		return *value
	}
	value := build()
	slot.Store(&value)
	return value
}

// Text returns the document's text.
func (d *Document) Text() string { return d.text }

// Dialect returns the dialect that the document was parsed in.
func (d *Document) Dialect() Dialect { return d.place.dialect }

// IsFirst reports whether the document opens its file.
func (d *Document) IsFirst() bool { return d.place.first }

// StartMarker returns the offset of the document's ---, or -1.
func (d *Document) StartMarker() int { return int(d.startMarker) }

// EndMarker returns the offset of the document's "...", or -1.
func (d *Document) EndMarker() int { return int(d.endMarker) }

// Root returns the root node. A document of nothing but comments has none,
// unless it has a ---: then its root is empty.
func (d *Document) Root() Node { return d.Node(0) }

// Node returns the node with the given ID.
func (d *Document) Node(id int) Node {
	if id < 0 || id >= len(d.nodes) {
		return Node{}
	}
	return Node{d, int32(id)}
}

// Roots yields the root, then any nodes that wrongly follow it.
func (d *Document) Roots() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for id := int32(0); int(id) < len(d.nodes); id += d.nodes[id].size {
			if !yield(Node{d, id}) {
				return
			}
		}
	}
}

// Nodes yields every node in the order of the text, parents first.
func (d *Document) Nodes() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for id := range d.nodes {
			if !yield(Node{d, int32(id)}) {
				return
			}
		}
	}
}

// NodeAt returns the innermost node whose span holds a cursor at offset.
func (d *Document) NodeAt(offset int) Node {
	n := d.NodeBefore(offset)
	// A key without a colon and its empty value end at the same offset.
	if n.Span().Len() == 0 && n.Indicator() < 0 && n.Key().Exists() {
		n = n.Key()
	}
	for n.Exists() && !n.Span().Holds(offset) {
		n = n.Parent()
	}
	return n
}

// NodeBefore returns the last node that starts at or before offset.
func (d *Document) NodeBefore(offset int) Node {
	const nearby = 63
	from, to := 0, len(d.nodes)
	if d.helm != nil {
		if last := int(d.helm.lastFound.Load()); last+nearby < to && int(d.nodes[last].start) <= offset && offset < int(d.nodes[last+nearby].start) {
			from, to = last, last+nearby
		}
	}
	nodes := d.nodes[from:to]
	id := from + sort.Search(len(nodes), func(i int) bool { return int(nodes[i].start) > offset }) - 1
	if d.helm != nil && id > from {
		d.helm.lastFound.Store(int32(id))
	}
	return d.Node(id)
}

// Problems returns the document's mistakes in the order of the text. The caller
// must not change them.
func (d *Document) Problems() []Problem { return d.problems }

// Sound reports whether the tree is what a reader gets from the whole text:
// there is no problem, or only [Nonstandard] ones.
func (d *Document) Sound() bool {
	for _, problem := range d.problems {
		if problem.Class != Nonstandard {
			return false
		}
	}
	return true
}

// IsJSON reports whether the root is a map or a list in strict JSON.
func (d *Document) IsJSON() bool {
	root := d.Root()
	if root.Style() != Flow || root.HasProperties() || root.Kind() == Map && root.First().IsPlain() {
		return false // spares KYAML the copy below
	}
	return lazily(&d.strictJSON, func() bool { return json.Valid([]byte(root.Text())) })
}

// IsJSONStream reports whether the document opens its file and is several JSON
// objects in a row. That is not YAML, but kubectl reads them all.
func (d *Document) IsJSONStream() bool {
	if len(d.problems) == 0 || d.problems[0].Class != Dropped || !d.IsFirst() {
		return false
	}
	objects := json.NewDecoder(strings.NewReader(strings.TrimPrefix(d.text, "\ufeff")))
	for {
		var object json.RawMessage
		if err := objects.Decode(&object); err != nil || object[0] != '{' {
			return errors.Is(err, io.EOF)
		}
	}
}

// IsTemplateText reports whether the document has a [TemplateText] problem.
func (d *Document) IsTemplateText() bool {
	for _, problem := range d.problems {
		if problem.Class == TemplateText {
			return true
		}
	}
	return false
}

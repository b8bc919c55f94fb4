package layers

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Place is a span of a file.
type Place = build.Place

// A Node is a node that knows its file, even from inside an inline patch.
type Node struct {
	syntax.Node
	in *source
}

// A source is one document, of a file or of the text in a scalar.
type source struct {
	path   string
	offset int
	host   Node // the scalar, for inline text
}

// Documents returns the root of each document of a file.
func Documents(path string, file *syntax.File) []Node { return roots(file, source{path: path}) }

// RootOf returns the root of one document of a file.
func RootOf(path string, d syntax.Placed) Node {
	return Node{d.Root(), &source{path: path, offset: d.Offset}}
}

// Inline returns the root of each document in a scalar's text.
func (n Node) Inline() []Node {
	return roots(syntax.Parse(n.Value(), syntax.YAML), source{path: n.Path(), host: n})
}

func roots(file *syntax.File, in source) []Node {
	nodes := make([]Node, 0, file.NumDocuments())
	for d := range file.Documents() {
		nodes = append(nodes, Node{d.Root(), &source{in.path, d.Offset, in.host}})
	}
	return nodes
}

// With returns another node of n's document.
func (n Node) With(other syntax.Node) Node { return Node{other, n.in} }

// Path returns the file that n is written in.
func (n Node) Path() string {
	if n.in == nil {
		return ""
	}
	return n.in.path
}

// Host returns the scalar whose text n is part of, if there is one.
func (n Node) Host() Node {
	if n.in == nil {
		return Node{}
	}
	return n.in.host
}

// Field follows the names of Kustomize's own settings, which have any letter case.
func (n Node) Field(names ...string) Node { return n.With(kustomization.Field(n.Node, names...)) }

// List returns the items of the list at [Node.Field].
func (n Node) List(names ...string) []Node {
	var items []Node
	for _, item := range kustomization.Items(n.Node, names...) {
		items = append(items, n.With(item))
	}
	return items
}

// Get follows the keys of an object.
func (n Node) Get(keys ...string) Node {
	for _, key := range keys {
		n.Node = n.Lookup(key).Resolve()
	}
	return n
}

// Or returns n if it exists, and otherwise the other node.
func (n Node) Or(other Node) Node {
	if n.Exists() {
		return n
	}
	return other
}

// IsNull reports whether n is written, and is null.
func (n Node) IsNull() bool {
	return n.IsPlain() && (n.IsEmpty() || n.Value() == "~" || strings.EqualFold(n.Value(), "null"))
}

// At returns the scalar under n that a cursor is on.
func (n Node) At(cursor Place) Node {
	if !n.Exists() || n.Path() != cursor.Path || !n.PlaceOf(n.Span()).Holds(cursor.Start) {
		return Node{}
	}
	for inner := range n.Subtree() {
		if !inner.IsCollection() && n.PlaceOf(inner.Span()).Holds(cursor.Start) {
			return n.With(inner)
		}
	}
	return Node{}
}

// Place returns what to underline for n: the first line of a scalar, and
// otherwise its key or its first line.
func (n Node) Place() Place {
	if !n.Exists() {
		return Place{Path: n.Path()}
	}
	shown := n.Node
	if (shown.IsCollection() || shown.IsEmpty()) && shown.Key().Exists() {
		shown = shown.Key()
	}
	span := shown.Content()
	span.End = min(span.End, n.Document().Line(span.Start).End)
	return n.PlaceOf(span)
}

// PlaceOf returns the place of a span of n's document.
func (n Node) PlaceOf(span syntax.Span) Place {
	span = span.Shift(n.in.offset)
	host := n.in.host
	if !host.Exists() {
		return Place{Path: n.in.path, Span: span}
	}
	first, last := written(host.Node, span.Start), written(host.Node, span.End-1)
	return host.PlaceOf(syntax.Span{Start: first.Start, End: max(first.Start, last.End)})
}

// written returns where the byte at an offset of a scalar's value is
// written. Spacing differs between the two, so it counts the other bytes.
func written(n syntax.Node, offset int) syntax.Span {
	const spacing = " \t\r\n"
	value, text, span := n.Value(), n.Document().Text(), n.Content()
	before := 0
	for _, c := range []byte(value[:min(max(offset, 0), len(value))]) {
		if strings.IndexByte(spacing, c) < 0 {
			before++
		}
	}
	at, style := span.Start, n.Style()
	switch style {
	case syntax.Literal, syntax.Folded:
		at = n.Document().Line(at).End
	case syntax.SingleQuoted, syntax.DoubleQuoted:
		at++
	}
	for ; at < span.End; at++ {
		c, start := text[at], at
		if at+1 < span.End && (style == syntax.DoubleQuoted && c == '\\' || style == syntax.SingleQuoted && c == '\'') {
			at++
			if c = text[at]; c == 'n' || c == 't' || c == 'r' {
				continue
			}
		}
		if strings.IndexByte(spacing, c) < 0 {
			if before == 0 {
				return syntax.Span{Start: start, End: at + 1}
			}
			before--
		}
	}
	return syntax.Span{Start: span.End, End: span.End}
}

// Reader takes scalars as Kustomize does in an object or a strategic merge patch.
var Reader = decode.Decoder{Reader: scalar.Kustomize}

// IsBareNonString reports whether Kustomize takes a scalar for a number or a boolean.
func IsBareNonString(n syntax.Node) bool {
	if !n.IsPlain() || n.HasProperties() {
		return false
	}
	kind := Reader.Scalar(n).Type
	return kind == scalar.Int || kind == scalar.Float || kind == scalar.Bool
}

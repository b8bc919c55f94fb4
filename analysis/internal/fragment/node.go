// Package fragment writes a piece of YAML into a document, in the style of the
// text around it: block YAML, KYAML or JSON. Fixes, refactorings and completion
// all write through it. Its edits count from the start of the node's document.
package fragment

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Node is something to write, in no notation yet.
type Node struct {
	Kind Kind
	Text string // of a scalar; for a collection, what goes before its bracket
	// Children holds a list's items, or a map's keys and values in turn. A last key
	// without a value is a whole entry, as [Verbatim] text.
	Children []Node
	Comment  string // ends the node's last line, with the blanks before it
}

// A Kind is what a [Node] is.
type Kind uint8

// The kinds of node. A hole is a tab stop for the user to fill.
const (
	AnyHole Kind = iota
	StringHole
	MapHole
	ListHole
	Text     // a string
	Pattern  // a scalar in snippet syntax
	Verbatim // never quoted; its later lines move with its first
	Mapping
	Sequence
)

// TextOf returns the node of a string.
func TextOf(text string) Node { return Node{Kind: Text, Text: text} }

// ListOf returns a list of one item.
func ListOf(item Node) Node { return Node{Kind: Sequence, Children: []Node{item}} }

// MapOf returns a map of one entry.
func MapOf(key string, value Node) Node { return Node{}.With(key, value) }

// With returns the map n with one more entry.
func (n Node) With(key string, value Node) Node {
	return Node{Kind: Mapping, Children: append(n.Children, TextOf(key), value)}
}

// Source returns a span of a document as it is written, less the indentation of
// the collection that holds it.
func Source(span syntax.Span, in syntax.Node) Node {
	doc, column := in.Document(), in.Indent()
	if in.Style() != syntax.Block {
		column = len(doc.Margin(span.Start))
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(span.In(doc.Text()))
	return Node{Kind: Verbatim, Text: syntax.Reindent(text, column, "")}
}

// Entries returns a map of the entries that a span of the map in holds, as they are written.
func Entries(span syntax.Span, in syntax.Node) Node {
	return Node{Kind: Mapping, Children: []Node{Source(span, in)}}
}

func (n Node) isHole() bool { return n.Kind <= ListHole }

func (n Node) isList() bool { return n.Kind == Sequence || n.Kind == ListHole }

func (n Node) isCollection() bool { return n.isList() || n.Kind == Mapping || n.Kind == MapHole }

func (n Node) hasContent() bool { return n.isCollection() && (n.isHole() || len(n.Children) > 0) }

func (n Node) holes() (count int) {
	if n.isHole() {
		return 1
	}
	for _, child := range n.Children {
		count += child.holes()
	}
	return count
}

// A Value is a [String], a [Literal], a [Map] or a [List].
type Value interface{ node() Node }

// A String is written with quotes where the style or its text needs them.
type String string

// A Literal is a number, boolean or null, and is written as it is.
type Literal string

// A Map is entries, in order.
type Map []Entry

// A List is items, in order.
type List []Value

// An Entry is a key with its value.
type Entry struct {
	Key   string
	Value Value
}

func (n Node) node() Node    { return n }
func (s String) node() Node  { return TextOf(string(s)) }
func (l Literal) node() Node { return Node{Kind: Verbatim, Text: string(l)} }

func (m Map) node() Node {
	n := Node{Kind: Mapping}
	for _, entry := range m {
		n = n.With(entry.Key, entry.Value.node())
	}
	return n
}

func (l List) node() Node {
	n := Node{Kind: Sequence}
	for _, item := range l {
		n.Children = append(n.Children, item.node())
	}
	return n
}

// Copy returns what n stands for, without aliases, anchors, merge keys and comments.
func Copy(d decode.Decoder, n syntax.Node) Node {
	n = n.Resolve()
	tag, _ := n.Tag()
	if tag != "" {
		tag += " "
	}
	copied := Node{Kind: Verbatim}
	switch value := n.Value(); {
	case n.Kind() == syntax.Map:
		copied = CopyEntries(d, d.Entries(n))
	case n.Kind() == syntax.Seq:
		copied.Kind = Sequence
		for item := range n.Items() {
			copied.Children = append(copied.Children, Copy(d, item))
		}
	case n.IsEmpty() && tag == "":
		copied.Text = "null"
	case n.IsMergeKey(), n.IsPlain() && d.Reader.TypeOf(value) != scalar.String:
		copied.Text = value
	case tag == "":
		return TextOf(value)
	default:
		copied.Text = scalar.Quote(value)
	}
	copied.Text = tag + copied.Text
	return copied
}

// CopyEntries is [Copy] for a map of these entries.
func CopyEntries(d decode.Decoder, entries []decode.Entry) Node {
	copied := Node{Kind: Mapping, Children: make([]Node, 0, 2*len(entries))}
	for _, entry := range entries {
		copied.Children = append(copied.Children, Copy(d, entry.Key), Copy(d, entry.Value))
	}
	return copied
}

// Package feature is what the editor features of each language share: the cursor, and the results.
package feature

import (
	"context"
	"iter"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Source adds what it knows of one language inside YAML, such as template
// placeholders, to the features. Any field may be nil. What a source returns is
// in offsets of the file.
type Source struct {
	// Complete reports true if the cursor is in its language, even with nothing
	// to offer: no other source is then asked.
	Complete func(c Cursor) ([]Completion, bool)
	Hover    func(c Cursor) (Tooltip, bool)
	// Name serves definition, references, highlights and rename.
	Name func(ctx context.Context, c Cursor) (Name, bool)
	// Tokens may come in any order but must not overlap. They are cut out of
	// the tokens of the scalars that hold them.
	Tokens func(part Part) []Token
	Hints  func(part Part, options HintOptions) []InlayHint
}

// A Cursor is a place in a file.
type Cursor struct {
	File *workspace.File
	Doc  syntax.Placed
	At   int // within Doc
}

// CursorAt returns the cursor at an offset of the file, or at its nearer end.
func CursorAt(file *workspace.File, offset int) Cursor {
	offset = min(max(offset, 0), file.Len())
	doc := file.DocumentAt(offset)
	return Cursor{file, doc, offset - doc.Offset}
}

// Offset returns the cursor's offset in the file.
func (c Cursor) Offset() int { return c.Doc.Offset + c.At }

// InFile turns a span of the cursor's document into one of the file.
func (c Cursor) InFile(span syntax.Span) syntax.Span { return span.Shift(c.Doc.Offset) }

// A Part is the part of one document that an editor shows. What a source
// returns outside it is dropped.
type Part struct {
	File *workspace.File
	Doc  syntax.Placed
	Span syntax.Span // within Doc
}

// PartOf returns what a span of the file covers of one document.
func PartOf(file *workspace.File, doc syntax.Placed, span syntax.Span) Part {
	span = span.Shift(-doc.Offset)
	return Part{file, doc, syntax.Span{Start: max(span.Start, 0), End: min(span.End, len(doc.Text()))}}
}

// Nodes yields the scalars and aliases that touch a part, and the collections
// that start in it.
func (p Part) Nodes() iter.Seq[syntax.Node] {
	return func(yield func(syntax.Node) bool) {
		for id := p.Doc.NodeBefore(p.Span.Start - 1).ID(); ; id++ {
			n := p.Doc.Node(id)
			if !n.Exists() || n.Span().Start > p.Span.End || !yield(n) {
				return
			}
		}
	}
}

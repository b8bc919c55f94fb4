// Package printer writes one parsed document as KYAML, block YAML or JSON.
//
// Comments are not attached to nodes. The printer has one cursor that moves
// forward through them, and writes those that it passes whenever it starts a
// line, so they come out in the order that they went in.
//
// The document must be sound, and have LF line ends and no byte order mark.
package printer

import (
	"errors"
	"slices"
	"sync"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Layout is a way to print a document.
type Layout uint8

// The layouts.
const (
	Tidy  Layout = iota // every node in its own style, with even spacing
	Block               // like Tidy, without brackets and needless quotes
	KYAML
	JSON // for a document that is strict JSON already
)

// Options are the choices of [Document] and [Node].
type Options struct {
	Layout Layout
	Reader scalar.Reader
	// Indentation is for block collections, where the document has no example.
	Indentation edit.Indentation
	// AsIndented leaves every block collection in its column.
	AsIndented bool
	// DropMarker leaves out a --- that opens the text and is not needed.
	DropMarker bool
	// EmptyNulls writes a null that comes out of brackets as a key with no value.
	EmptyNulls bool
	// SingleQuotes prefers them for a string out of brackets that needs quotes,
	// unless it looks like another type.
	SingleQuotes bool
	// Generated folds and quotes the strings that come out of brackets as Go's
	// YAML libraries do.
	Generated bool
	// FinalNewline ends the last line even if the document does not.
	FinalNewline bool
	// Keeps, if set, names the scalars that neither gain nor lose quotes, and the nulls that stay written out.
	Keeps func(syntax.Node) bool
}

func (o Options) keeps(n syntax.Node) bool { return o.Keeps != nil && o.Keeps(n) }

// Output is a printed document.
type Output struct {
	Text string
	// BlankTail reports whether Text ends in a blank line that means nothing.
	BlankTail bool
	// Misread holds the IDs of the scalars that went into KYAML without quotes,
	// although the reader gets something else from them than they seem to say.
	Misread []int
}

var errTooLarge = errors.New("the result would be larger than the limit of 64 MiB")

// A KeyError is a key that KYAML cannot hold.
type KeyError struct{ ID int }

// Error returns the cause.
func (KeyError) Error() string { return "KYAML has no form for a key that is a map or a list" }

type printer struct {
	Options
	doc *syntax.Document
	src string
	out []byte
	pad byte // what indentation is made of

	comments []syntax.Span
	next     int // the first comment not yet written
	trailing []trailingComment
	// floor is the offset above which a blank line may be looked for: what lies
	// before it is a block scalar's text, or has been written already.
	floor int
	line  lineState

	misread []int
	err     error
}

var printers = sync.Pool{New: func() any { return new(printer) }}

func newPrinter(doc *syntax.Document, options Options) *printer {
	p := printers.Get().(*printer)
	src := doc.Text()
	*p = printer{
		Options:  options,
		doc:      doc,
		src:      src,
		out:      slices.Grow(p.out[:0], len(src)+len(src)/4),
		pad:      ' ',
		comments: slices.AppendSeq(p.comments[:0], doc.Comments()),
		trailing: p.trailing[:0],
	}
	return p
}

func (p *printer) release() {
	p.doc, p.src = nil, ""
	printers.Put(p)
}

// Document prints a document. It fails with a [KeyError], or on output past [syntax.MaxFileSize].
func Document(doc *syntax.Document, options Options) (Output, error) {
	p := newPrinter(doc, options)
	defer p.release()
	p.opening()
	p.root(doc.Root())
	blankTail := p.closing()
	p.alignComments()
	if p.err != nil {
		return Output{}, p.err
	}
	output := Output{Text: p.src, BlankTail: blankTail, Misread: p.misread}
	if string(p.out) != p.src {
		output.Text = string(p.out)
	}
	return output, nil
}

// Node returns the edit that prints n alone anew, as Block or KYAML. It must be
// an item or a value of a block collection.
func Node(n syntax.Node, options Options) (syntax.Edit, error) {
	options.AsIndented = true
	p := newPrinter(n.Document(), options)
	defer p.release()
	p.adoptIndentation()

	start := n.Indicator() + 1
	p.out = append(p.out, p.src[p.doc.Line(start).Start:start]...)
	kept := len(p.out)
	p.next, p.floor = p.commentFrom(start), start
	column := n.Parent().Indent()
	parent, afterKey := level{column, column}, n.Key().Exists() && n.Key().Indicator() < 0
	if p.Layout == Block {
		p.blockValue(n, parent, afterKey)
	} else {
		p.space()
		p.kyamlNode(n, column+kyamlWidth, column) // YAML wants even the closing bracket deeper than the key
	}
	end := n.Span().End
	if p.commentEndsLine(end) {
		p.comment(fixed(column))
	}
	if p.line.inScalar { // what followed n must not become part of its text
		if p.reaches(p.passed(end), p.next, anySpaces) {
			p.comment(fixed(column))
		}
		end = p.doc.Line(end).End
	}
	p.alignComments()
	return syntax.Edit{Span: syntax.Span{Start: start, End: p.passed(end)}, Text: string(p.out[kept:])}, p.err
}

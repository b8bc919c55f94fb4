package format

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/format/internal/printer"
)

// selected returns the collection that a selection stands for: the value of the
// one entry that it covers, or else the innermost around it. A cursor, or a
// selection within one scalar, stands for none.
func selected(doc *syntax.Document, span syntax.Span) syntax.Node {
	text := span.In(doc.Text())
	span.Start += len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	span.End -= len(text) - len(strings.TrimRight(text, " \t\r\n,"))
	if span.Len() <= 0 {
		return syntax.Node{}
	}
	// Comments at either end select nothing.
	first, last := doc.NodeBefore(span.Start-1), doc.NodeBefore(span.End-1)
	if !first.Exists() {
		first = doc.Root()
	} else if first.IsCollection() || first.Span().End <= span.Start {
		first = doc.Node(first.ID() + 1)
	}
	if !first.Exists() || !last.Exists() || first.ID() > last.ID() {
		return syntax.Node{}
	}
	for first.Style() == syntax.Block && !first.HasProperties() {
		first = first.First()
	}
	if value := first.Parent().After(first); first.IsKey() && value.IsCollection() && holds(value, last) {
		if 1+first.Size()+value.Size() == doc.Root().Size() {
			return doc.Root()
		}
		return value
	}
	if first == last && !first.IsCollection() {
		return syntax.Node{}
	}
	for !holds(first, last) && first.Exists() {
		first = first.Parent()
	}
	return first
}

func holds(n, inner syntax.Node) bool { return n.ID() <= inner.ID() && inner.ID() < n.ID()+n.Size() }

// convertible returns the node to print for converting n alone, or none if that
// takes the whole document. Block style cannot stand inside brackets, so it is
// always the outermost in brackets.
func convertible(n syntax.Node) syntax.Node {
	for n.InFlow() {
		n = n.Parent()
	}
	if !n.Parent().Exists() || n.IsKey() {
		return syntax.Node{}
	}
	return n
}

// printNode returns n's document with n alone printed anew.
func (j job) printNode(n syntax.Node, options printer.Options) outcome {
	form, bare := formOf(n.Document(), j.lineBreak)
	edit, err := printer.Node(bare.Node(n.ID()), options)
	if err != nil {
		return refused(n.Span(), err.Error())
	}
	text := form.restore(syntax.Apply(bare.Text(), []syntax.Edit{edit}))
	if j.verify(n.Document(), text) != nil {
		return refused(n.Span(), "this cannot be converted apart from the lines around it; convert the whole document")
	}
	return outcome{text: text}
}

package fragment

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// Remove returns the edit that deletes the entry or item that n is the key,
// value or item of, with the comments inside it and on its last line.
func Remove(n syntax.Node) syntax.Edit {
	if key := n.Key(); key.Exists() {
		n = key
	}
	parent, doc, span := n.Parent(), n.Document(), n.EntrySpan()
	if n.InFlow() && span.Start == parent.Content().Start {
		return syntax.Edit{Span: span, Text: "{}"} // a map without braces, as in [a: b]
	}
	if n.InFlow() {
		return syntax.Edit{Span: flowExtent(n)}
	}
	if isOnly := n == parent.First() && span.End == parent.Span().End; isOnly && parent.Indicator() >= 0 {
		empty := " {}"
		if parent.Kind() == syntax.Seq {
			empty = " []"
		}
		start := parent.Indicator() + 1
		_, anchor := parent.Anchor()
		_, tag := parent.Tag()
		start = max(start, anchor.End, tag.End)
		if end := doc.Line(start).End; end < span.Start {
			empty += strings.TrimRight(doc.Text()[start:end], " \t") // a comment beside the key
		}
		return syntax.Edit{Span: syntax.Span{Start: start, End: doc.Line(span.End).End}, Text: empty}
	}
	if lines, ok := wholeLines(doc, span); ok {
		return syntax.Edit{Span: lines}
	}
	// The entry shares its line with a dash, which what follows moves up to.
	rest := doc.Text()[doc.Line(span.End).End:]
	span.End = len(doc.Text()) - len(strings.TrimLeft(rest, " \t\r\n"))
	return syntax.Edit{Span: span}
}

func flowExtent(first syntax.Node) syntax.Span {
	doc, span := first.Document(), first.EntrySpan()
	comma := doc.SkipGap(span.End)
	found := strings.HasPrefix(doc.Text()[comma:], ",")
	if previous := first.Previous(); !found && previous.Exists() {
		if gap := doc.Text()[previous.Span().End:span.Start]; !strings.Contains(gap, "#") {
			return syntax.Span{Start: previous.Span().End, End: span.End}
		}
	}
	if found {
		span.End = comma + 1
	}
	if lines, ok := wholeLines(doc, span); ok {
		return lines
	}
	span.End = len(doc.Text()) - len(strings.TrimLeft(doc.Text()[span.End:], " \t"))
	if strings.HasPrefix(doc.Text()[span.End:], "#") {
		span.End = doc.Line(span.End).End
	}
	return span
}

// wholeLines widens span to its lines, if they hold nothing else but a comment.
func wholeLines(doc *syntax.Document, span syntax.Span) (syntax.Span, bool) {
	after := strings.TrimLeft(doc.Text()[span.End:doc.Line(span.End).End], " \t")
	lines := syntax.Span{Start: span.Start - doc.Column(span.Start), End: doc.NextLine(span.End)}
	return lines, doc.OpensLine(span.Start) && (after == "" || after[0] == '#')
}

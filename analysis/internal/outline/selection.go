package outline

import (
	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// SelectionRanges returns ever larger spans around offset, ending with the file.
func SelectionRanges(file *workspace.File, offset int) []syntax.Span {
	c := feature.CursorAt(file, offset)
	var spans []syntax.Span
	inner := syntax.Span{Start: c.Offset(), End: c.Offset()}
	grow := func(span syntax.Span) {
		if span != inner && span.Holds(inner.Start) && span.Holds(inner.End) {
			spans, inner = append(spans, span), span
		}
	}
	for n := entryAt(c.Doc.Document, c.At); n.Exists(); n = n.Parent() {
		grow(c.InFile(feature.UnquotedSpan(n)))
		grow(c.InFile(n.Span()))
		grow(c.InFile(n.EntrySpan()))
	}
	grow(c.Doc.Span())
	grow(syntax.Span{End: file.Len()})
	if len(spans) == 0 {
		return []syntax.Span{inner}
	}
	return spans
}

// KeyPath returns the way from the root of its document to the entry at offset,
// as in spec.ports[0].name, or "" outside any entry.
func KeyPath(file *workspace.File, offset int) string {
	c := feature.CursorAt(file, offset)
	return entryAt(c.Doc.Document, c.At).Path()
}

// entryAt returns the innermost node at offset, counting the indentation, the
// dash, the comma and the comment of a line as part of what the line holds.
func entryAt(doc *syntax.Document, offset int) syntax.Node {
	n := doc.NodeAt(offset)
	if n.Exists() && !n.IsCollection() {
		return n
	}
	line, before := doc.Line(offset), doc.NodeBefore(offset)
	if before.Exists() && !before.IsCollection() && before.Span().End > line.Start {
		return before
	}
	after := doc.Root()
	if before.Exists() {
		after = doc.Node(before.ID() + 1)
	}
	for after.Style() == syntax.Block {
		after = after.First()
	}
	if after.Exists() && after.Span().Start <= line.End {
		return after
	}
	return n
}

package format

import (
	"cmp"
	"context"
	"slices"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format/internal/diff"
)

// Range formats the lines that span touches, in the style that they have. Only
// their own documents need be free of errors.
func Range(ctx context.Context, f *workspace.File, span syntax.Span) (Result, error) {
	return unlessFrozen(f, func() (Result, error) { return formatRange(ctx, f, span) })
}

func formatRange(ctx context.Context, f *workspace.File, span syntax.Span) (Result, error) {
	off, err := documentsStartingOff(ctx, f.File)
	if err != nil {
		return Result{}, err
	}
	j, result := newJob(f, Keep).forBuilds(f), Result{file: f.File}
	for d := range f.DocumentsIn(span) {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		lines := wholeLines(d.Document, within(d, span))
		if err := result.add(d, sparingPlaceholders(f, d, j.formatLines(d.Document, lines, off.has(d.Index)))); err != nil {
			return Result{}, err
		}
	}
	return result, nil
}

// within returns the part of a file's span that lies in d, in d's offsets.
func within(d syntax.Placed, span syntax.Span) syntax.Span {
	clamp := func(offset int) int { return min(max(offset-d.Offset, 0), len(d.Text())) }
	return syntax.Span{Start: clamp(span.Start), End: clamp(span.End)}
}

// wholeLines widens a span to whole scalars and lines, without the last break.
func wholeLines(doc *syntax.Document, span syntax.Span) syntax.Span {
	if text := doc.Text(); span.Len() > 0 && span.End < len(text) && isBreak(text[span.End-1]) {
		span.End = max(span.Start, span.End-lastBreakLen(text[:span.End]))
	}
	span = syntax.Span{Start: doc.Line(span.Start).Start, End: doc.Line(span.End).End}
	if n := doc.NodeAt(span.Start); n.Kind() == syntax.Scalar {
		span.Start = doc.Line(n.Span().Start).Start
	}
	if n := doc.NodeAt(span.End); n.Kind() == syntax.Scalar {
		span.End = doc.Line(n.Span().End).End
	}
	return span
}

// formatLines makes those edits of formatting the document that lie in lines. If
// they cannot stand alone, it takes in the collections around them, one by one.
func (j job) formatLines(doc *syntax.Document, lines syntax.Span, startsOff bool) outcome {
	const mostTries = 4 // each formats the whole document
	wider, n := lines, cmp.Or(doc.NodeBefore(lines.Start), doc.Root())
	for range mostTries {
		if o, fits := j.formatOnly(doc, wider, startsOff); fits {
			return o
		}
		for tried := wider; wider == tried && n.Exists(); n = n.Parent() {
			wider = wholeLines(doc, syntax.Span{Start: min(wider.Start, n.Span().Start), End: max(wider.End, n.Span().End)})
		}
	}
	return refused(lines, "these lines cannot be formatted apart from those around them; select more, or format the file")
}

// formatOnly keeps the old indentation if the new one does not fit the other lines.
func (j job) formatOnly(doc *syntax.Document, lines syntax.Span, startsOff bool) (o outcome, fits bool) {
	for _, j.asIndented = range []bool{false, true} {
		o = j.format(doc, togglesOf(doc), startsOff)
		if o.refusal != nil || lines.Len() == len(doc.Text()) {
			return o, true
		}
		edits := slices.DeleteFunc(diff.Edits(doc.Text(), o.text), func(edit syntax.Edit) bool {
			return edit.Start < lines.Start || edit.End > lines.End
		})
		text := syntax.Apply(doc.Text(), edits)
		if len(edits) == 0 || j.verify(doc, text) == nil {
			notices := slices.DeleteFunc(o.notices, func(n Notice) bool { return n.Kind != Skipped && !n.Touches(lines) })
			return outcome{text: text, notices: notices}, true
		}
	}
	return outcome{}, false
}

package lint

import (
	"context"
	"slices"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Boldness says which preferred fixes [FixAll] applies.
type Boldness uint8

// The degrees of boldness.
const (
	SafeFixes   Boldness = iota
	UnsafeFixes          // the safe ones, and those that guess at intent
)

// A fix may uncover another finding, or overlap another fix and have to wait.
// The cap ends a run in which two fixes undo each other.
const mostFixPasses = 10

// Fixed is the outcome of [FixAll].
type Fixed struct {
	File  *workspace.File
	Count int           // of the fixes applied
	Edits []syntax.Edit // in order; they turn the original text into File's
}

// FixAll applies the findings' preferred fixes, again and again until none is
// left. A document that had no syntax error never gains one. The only error is
// the context's.
func FixAll(ctx context.Context, f *workspace.File, boldness Boldness) (Fixed, error) {
	fixed := Fixed{File: f}
	for range mostFixPasses {
		batches, err := planFixes(ctx, fixed.File, boldness)
		if err != nil {
			return Fixed{File: f}, err
		}
		var edits []syntax.Edit
		count := fixed.Count
		for _, b := range batches {
			if b.keepsDocumentSound() {
				edits = append(edits, b.edits...)
				fixed.Count += b.fixes
			}
		}
		if len(edits) == 0 || f.RoleForRewrite().IsFrozen() {
			fixed.Count = count
			break
		}
		text := syntax.Apply(fixed.File.Text(), edits)
		fixed.File, fixed.Edits = fixed.File.WithText(text), compose(fixed.Edits, edits, text)
	}
	return fixed, nil
}

// A batch holds fixes that start in one document and do not touch each other.
type batch struct {
	doc   syntax.Placed
	edits []syntax.Edit // in order
	fixes int
}

func planFixes(ctx context.Context, f *workspace.File, boldness Boldness) ([]batch, error) {
	findings, err := Findings(ctx, f)
	if err != nil {
		return nil, err
	}
	var fixes [][]syntax.Edit
	for finding := range findings {
		if fix, found := finding.Preferred(); found && (fix.Safe || boldness == UnsafeFixes) {
			if edits := finding.Edits(fix); len(edits) > 0 {
				slices.SortStableFunc(edits, func(a, b syntax.Edit) int { return a.Start - b.Start })
				fixes = append(fixes, edits)
			}
		}
	}
	slices.SortStableFunc(fixes, func(a, b []syntax.Edit) int { return a[0].Start - b[0].Start })
	var batches []batch
	done := -1
	for _, edits := range fixes {
		if edits[0].Start <= done {
			continue
		}
		if len(batches) == 0 || edits[0].Start >= batches[len(batches)-1].doc.Span().End {
			batches = append(batches, batch{doc: f.DocumentAt(edits[0].Start)})
		}
		b := &batches[len(batches)-1]
		b.edits, b.fixes, done = append(b.edits, edits...), b.fixes+1, edits[len(edits)-1].End
	}
	return batches, ctx.Err()
}

// keepsDocumentSound tries the edits that fall in the batch's document.
func (b batch) keepsDocumentSound() bool {
	if !b.doc.Sound() {
		return true
	}
	var own []syntax.Edit
	for _, edit := range b.edits {
		if edit.End <= b.doc.Span().End {
			own = append(own, syntax.Edit{Span: edit.Shift(-b.doc.Offset), Text: edit.Text})
		}
	}
	// Out of its file, a document of a Helm template may lack an if or an end.
	errors := countErrors(syntax.Apply(b.doc.Text(), own), b.doc.Dialect())
	return errors == 0 || errors <= countErrors(b.doc.Text(), b.doc.Dialect())
}

func countErrors(text string, dialect syntax.Dialect) int {
	count := 0
	for doc := range syntax.Parse(text, dialect).Documents() {
		for _, problem := range doc.Problems() {
			if problem.Class != syntax.Nonstandard {
				count++
			}
		}
	}
	return count
}

// compose returns edits with the effect of first and then second, both in
// order, which gave the result.
func compose(first, second []syntax.Edit, result string) []syntax.Edit {
	var joined []syntax.Edit
	// Offsets are those of the text between the two. The growths lead from
	// there to the original and to the result.
	firstGrowth, secondGrowth := 0, 0
	growth := func(e syntax.Edit) int { return len(e.Text) - e.Len() }
	for len(first)+len(second) > 0 {
		var start int
		if len(second) > 0 {
			start = second[0].Start
		}
		if len(first) > 0 && (len(second) == 0 || first[0].Start+firstGrowth < start) {
			start = first[0].Start + firstGrowth
		}
		from, to, end := start-firstGrowth, start+secondGrowth, start
		for touching := true; touching; {
			switch {
			case len(first) > 0 && first[0].Start+firstGrowth <= end:
				end = max(end, first[0].Start+firstGrowth+len(first[0].Text))
				firstGrowth, first = firstGrowth+growth(first[0]), first[1:]
			case len(second) > 0 && second[0].Start <= end:
				end = max(end, second[0].End)
				secondGrowth, second = secondGrowth+growth(second[0]), second[1:]
			default:
				touching = false
			}
		}
		joined = append(joined, syntax.Edit{Span: syntax.Span{Start: from, End: end - firstGrowth}, Text: result[to : end+secondGrowth]})
	}
	return joined
}

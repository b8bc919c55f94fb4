package format

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format/internal/printer"
)

// An ActionKind groups actions. The values are those that editors know.
type ActionKind string

// The kinds of action.
const (
	QuickFix ActionKind = "quickfix"
	Extract  ActionKind = "refactor.extract"
	Inline   ActionKind = "refactor.inline"
	Rewrite  ActionKind = "refactor.rewrite"
	FixAll   ActionKind = "source.fixAll.kyaml"
)

// An Action is a change that the user may pick.
type Action struct {
	Title     string
	Kind      ActionKind
	Preferred bool
	// Finding is the one that a quick fix cures, or nil.
	Finding *lint.Finding
	// File is the one that a quick fix changes, or nil for the finding's own.
	File *workspace.File
	// Edits computes the change. The error is a [*Refusal] or the context's.
	Edits func(context.Context) ([]syntax.Edit, error)
	// Convert is set for a conversion, and gives the same edits with their notices.
	Convert func(context.Context) (Result, error)
}

// Actions lists what may be done at span, the most fitting first. The findings
// are those of the whole file. The same arguments give the same list.
func Actions(f *workspace.File, span syntax.Span, findings []lint.Finding) []Action {
	actions := append(pastedFixes(f, span, findings), quickFixes(f, span, findings)...)
	if d := f.DocumentAt(span.Start); canRewrite(f, d.Document) {
		actions = append(actions, inlining(f, d, within(d, span))...)
		actions = append(actions, conversions(f, d, span)...)
	}
	if slices.ContainsFunc(findings, hasSafeFix) {
		actions = append(actions, Action{Title: "Fix all that is safe to fix", Kind: FixAll, Edits: func(ctx context.Context) ([]syntax.Edit, error) {
			fixed, err := lint.FixAll(ctx, f, lint.SafeFixes)
			return fixed.Edits, err
		}})
	}
	return actions
}

func hasSafeFix(finding lint.Finding) bool {
	fix, found := finding.Preferred()
	return found && fix.Safe
}

func canRewrite(f *workspace.File, doc *syntax.Document) bool {
	return !f.Role().In(doc).IsFrozen() && doc.Dialect() == syntax.YAML && doc.Sound() && len(doc.Unfinished()) == 0 && doc.Root().Span().Len() > 0
}

// maxFixedFindings keeps the list of a large selection short enough to read.
const maxFixedFindings = 20

// quickFixes lists the cures of the findings at span, then the ways to ignore them.
func quickFixes(f *workspace.File, span syntax.Span, findings []lint.Finding) []Action {
	var cures, ignores []Action
	var ambiguous *lint.Finding
	count := 0
	for i := 0; i < len(findings) && count < maxFixedFindings; i++ {
		finding := &findings[i]
		if !finding.Touches(span) {
			continue
		}
		count++
		for _, fix := range finding.Fixes {
			cures = append(cures, fixAction(f, finding, fix))
		}
		if fix, found := lint.IgnoreFix(f, *finding); found && !slices.ContainsFunc(ignores, sameIgnore(f, finding)) {
			ignores = append(ignores, fixAction(f, finding, fix))
		}
		if ambiguous == nil && finding.Rule == "ambiguous-scalar" {
			ambiguous = finding
		}
	}
	if ambiguous != nil {
		cures = append(cures, settling(f, ambiguous)...)
	}
	return append(cures, ignores...)
}

func fixAction(f *workspace.File, finding *lint.Finding, fix lint.Fix) Action {
	return Action{Title: fix.Title, Kind: QuickFix, Preferred: fix.Preferred, Finding: finding, File: fix.File, Edits: func(context.Context) ([]syntax.Edit, error) {
		changed, at, edits := f, finding.Start, finding.Edits(fix)
		if others := fix.EditsElsewhere(); len(others) > 0 {
			changed, at, edits = fix.File, others[0].Start, others
		}
		if breaksDocument(changed.File, changed.DocumentAt(at), edits) {
			return nil, &Refusal{finding.Span, "this fix would leave a syntax error here, so make it by hand"}
		}
		return edits, nil
	}}
}

// breaksDocument reports whether edits give a syntax error to a document that has none.
func breaksDocument(file *syntax.File, d syntax.Placed, edits []syntax.Edit) bool {
	if !d.Sound() {
		return false
	}
	for _, edit := range slices.Backward(slices.SortedStableFunc(slices.Values(edits), func(a, b syntax.Edit) int {
		return cmp.Or(a.Start-b.Start, a.End-b.End)
	})) {
		file = file.Edit(edit)
	}
	return d.Index < file.NumDocuments() && !file.Document(d.Index).Sound()
}

// sameIgnore matches the action that already ignores a finding's rule on its line.
func sameIgnore(f *workspace.File, finding *lint.Finding) func(Action) bool {
	line := func(finding *lint.Finding) int { return f.Position(finding.Start, syntax.UTF8).Line }
	return func(a Action) bool { return a.Finding.Rule == finding.Rule && line(a.Finding) == line(finding) }
}

// settling offers to cure an ambiguous scalar with all the others in its document.
func settling(f *workspace.File, finding *lint.Finding) []Action {
	d := f.DocumentAt(finding.Start)
	if !canRewrite(f, d.Document) || len(offStretches(d.Document, false)) > 0 {
		return nil
	}
	count := 0
	for _, a := range lint.Ambiguities(f, d.Document) {
		if a.Preferred.Text != a.Node.Text() {
			count++
		}
	}
	values := strconv.Itoa(count) + " ambiguous values"
	if count == 1 {
		values = "1 ambiguous value"
	}
	title := "Convert the document to KYAML, settling " + values
	if isKYAML(f, d.Document) {
		title = "Settle " + values + " in this KYAML document"
	}
	cursor := syntax.Span{Start: finding.Start, End: finding.Start}
	action := converting(title, f, KYAML, &cursor)
	action.Kind, action.Finding = QuickFix, finding
	return []Action{action}
}

func isKYAML(f *workspace.File, doc *syntax.Document) bool {
	return newJob(f, Keep).layout(doc) == printer.KYAML
}

func converting(title string, f *workspace.File, to Style, span *syntax.Span) Action {
	convert := func(ctx context.Context) (Result, error) {
		result, err := Convert(ctx, f, ConvertOptions{To: to, Within: span})
		// An action that does nothing says why.
		for _, notice := range result.Notices {
			if err == nil && !result.Changed() && (notice.Kind == Unsupported || notice.Kind == Skipped) {
				err = &Refusal{notice.Span, notice.Message}
			}
		}
		return result, err
	}
	return Action{Title: title, Kind: Rewrite, Convert: convert, Edits: func(ctx context.Context) ([]syntax.Edit, error) {
		result, err := convert(ctx)
		if err != nil {
			return nil, err
		}
		return result.Edits(), nil
	}}
}

// conversions offers to restyle the selected collection, the document and the file.
func conversions(f *workspace.File, d syntax.Placed, span syntax.Span) []Action {
	var actions []Action
	offer := func(what string, to Style, span *syntax.Span) {
		name := "KYAML"
		if to == Block {
			name = "block YAML"
		}
		actions = append(actions, converting("Convert the "+what+" to "+name, f, to, span))
	}
	if n := convertible(selected(d.Document, within(d, span))); n.Size() > 1 && span.End <= d.Span().End {
		if n.Style() == syntax.Block {
			offer("selection", KYAML, &span)
		} else {
			offer("selection", Block, &span)
		}
	}
	var styles []Style
	if !isKYAML(f, d.Document) {
		styles = append(styles, KYAML)
	}
	if d.Root().Style() == syntax.Flow {
		styles = append(styles, Block)
	}
	for _, to := range styles {
		offer("document", to, &syntax.Span{Start: span.Start, End: span.Start})
	}
	if f.NumDocuments() > 1 {
		for _, to := range styles {
			offer("file", to, nil)
		}
	}
	return actions
}

func inlining(f *workspace.File, d syntax.Placed, span syntax.Span) []Action {
	alias := d.NodeAt(span.Start)
	if !alias.Target().Exists() || alias.IsRecursive() {
		return nil
	}
	return []Action{{Title: "Inline the alias " + alias.Text(), Kind: Inline, Edits: func(context.Context) ([]syntax.Edit, error) {
		result := Result{file: f.File}
		err := result.add(d, newJob(f, Keep).inlineAlias(alias))
		return result.Edits(), err
	}}}
}

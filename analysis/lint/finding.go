// Package lint finds the mistakes in a file, and the edits that cure them.
//
// Each rule is a [Rule] value in a file of its own, with its documentation.
// Findings are cached per document, so after an edit [Check] looks only at the
// documents that changed.
package lint

import (
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Severity says how sure and how harmful a finding is. The values are LSP's.
type Severity uint8

// The severities, worst first.
const (
	Error Severity = iota + 1
	Warning
	Information
	Hint
)

// String returns the severity as it stands in settings and reports.
func (s Severity) String() string {
	return [...]string{"off", "error", "warning", "information", "hint"}[s]
}

// A Finding is one mistake. Its slices are shared, and must not be changed.
type Finding struct {
	syntax.Span
	Rule     string
	Severity Severity
	Message  string // plain text, with code in backquotes
	Related  []Related
	Fixes    []Fix

	// Unnecessary and Deprecated let an editor fade or strike out the text.
	Unnecessary, Deprecated bool

	needs  facts // besides its rule's
	origin int   // what the offsets of the fixes count from
}

// Related points at another place that explains a finding.
type Related struct {
	syntax.Span
	Message string
	File    *workspace.File // that the span is in; nil for the finding's own
}

// A Fix is one way to cure a finding.
type Fix struct {
	Title string
	// Preferred marks the fix to try first. Only that one is applied in bulk.
	Preferred bool
	// Safe marks a fix that needs no guess at what the author meant.
	Safe bool
	// File is the one that the fix changes, or nil for the finding's own. A fix
	// for another file is left to the user's pick, and never applied in bulk.
	File *workspace.File

	edits func() []syntax.Edit
}

// Edits computes the edits that one of the finding's fixes makes in the finding's own file.
func (f Finding) Edits(fix Fix) []syntax.Edit {
	if fix.File != nil {
		return nil
	}
	return syntax.ShiftEdits(fix.edits(), f.origin)
}

// EditsElsewhere computes the edits of the fix's File.
func (f Fix) EditsElsewhere() []syntax.Edit {
	if f.File == nil {
		return nil
	}
	return f.edits()
}

// Preferred returns the fix to try first, if there is one.
func (f Finding) Preferred() (Fix, bool) {
	for _, fix := range f.Fixes {
		if fix.Preferred {
			return fix, true
		}
	}
	return Fix{}, false
}

// shift turns a document's finding into one of the file.
func (f Finding) shift(n int) Finding {
	f.Span, f.origin = f.Shift(n), f.origin+n
	if related := f.Related; len(related) > 0 {
		f.Related = make([]Related, len(related))
		for i, r := range related {
			if f.Related[i] = r; r.File == nil {
				f.Related[i].Span = r.Shift(n)
			}
		}
	}
	return f
}

// newFix returns a fix whose edits are computed on request. It outlives the
// snapshot of the file, so edits may use nodes and documents, but no file.
func newFix(title string, edits func() []syntax.Edit) Fix { return Fix{Title: title, edits: edits} }

// replaceFix returns the fix that puts text in the place of a span.
func replaceFix(title string, span syntax.Span, text string) Fix {
	return newFix(title, func() []syntax.Edit { return []syntax.Edit{{Span: span, Text: text}} })
}

// preferred marks the fix as the best guess, which --unsafe-fixes applies.
func (f Fix) preferred() Fix {
	f.Preferred = true
	return f
}

// safe marks the fix as preferred and certain, so that --fix applies it.
func (f Fix) safe() Fix {
	f.Preferred, f.Safe = true, true
	return f
}

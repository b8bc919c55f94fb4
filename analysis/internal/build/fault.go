package build

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Place is a span of a source file, or with no path of a build's output.
type Place struct {
	Path string
	syntax.Span
}

// A Severity is one of lint's. Zero stands for the rule's own.
type Severity uint8

// The severities, worst first.
const (
	Error Severity = iota + 1
	Warning
	Information
	Hint
)

// A Fault is a finding of a build.
type Fault struct {
	Place
	Rule     string
	Severity Severity
	Message  string
	Related  []Note
	Fixes    []Fix
	// Incomplete marks a fault that more fields could cure.
	Incomplete bool
	// InAllBuilds marks a fault that counts only if every build of its file has it.
	InAllBuilds bool
}

// A Note points at another place that explains a fault.
type Note struct {
	Place
	Message string
}

// A Fix holds edits to the file of its fault. The first of a fault's is the preferred one.
type Fix struct {
	Title string
	Edits []syntax.Edit
}

// Trace moves a fault from the output to its source, and reports whether it has
// one. A fix is kept where it replaces text that the source spells the same.
func (out Output) Trace(r *store.Reader, f Fault) (Fault, bool) {
	sources := out.Origin(f.Span)
	if len(sources) == 0 {
		return f, false
	}
	built, notes, fixes := f.Span, f.Related, f.Fixes
	f.Place, f.Related, f.Fixes = sources[0], nil, nil
	for _, layer := range sources[1:] {
		f.Related = append(f.Related, Note{layer, "this sets it too"})
	}
	for _, note := range notes {
		if from := out.Origin(note.Span); len(from) > 0 && from[0] != f.Place {
			f.Related = append(f.Related, Note{from[0], note.Message})
		}
	}
	if len(fixes) == 0 {
		return f, true
	}
	text := SourceText(r, f.Path)
	if f.End > len(text) || f.In(text) != built.In(out.Text) {
		return f, true
	}
	for _, fix := range fixes {
		leaves := slices.ContainsFunc(fix.Edits, func(e syntax.Edit) bool { return e.Start < built.Start || e.End > built.End })
		if !leaves && !slices.ContainsFunc(fix.Edits, needsLayout) {
			f.Fixes = append(f.Fixes, Fix{fix.Title, syntax.ShiftEdits(slices.Clone(fix.Edits), f.Start-built.Start)})
		}
	}
	return f, true
}

var sourceTexts = store.Query[string, string]{Equal: store.Same[string], Compute: func(r *store.Reader, path string) string {
	text, _ := disk.Text(r, path)
	return text
}}

// SourceText returns the text of a file with faults, which is read once for all of them.
func SourceText(r *store.Reader, path string) string { return sourceTexts.Get(r, path) }

// needsLayout reports whether an edit depends on the indentation or style around it.
func needsLayout(e syntax.Edit) bool { return strings.ContainsAny(e.Text, "\n,[]{}") }

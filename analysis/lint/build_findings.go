package lint

import (
	"iter"
	"slices"
	"sort"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// buildsOf returns the last known report on a file.
func buildsOf(f *workspace.File) buildReport {
	if f.Path == "" || filekind.IsBuilt(f.Kind) {
		return buildReport{}
	}
	return buildReports.Get(f.ProjectReads(), f.Path)
}

// withBuilds adds the faults that builds have in a file to its own findings,
// but for those that one of its own already covers.
func withBuilds(f *workspace.File, own iter.Seq[Finding]) iter.Seq[Finding] {
	built := forUnapplied(f, buildsOf(f).findingsIn(f))
	if f.Kind == workspace.HelmTemplate && f.ChartDir != "" {
		return withRenderings(f, own, built)
	}
	if len(built) == 0 {
		return own
	}
	all := slices.Collect(own)
	ahead := all
	built = slices.DeleteFunc(built, func(b Finding) bool {
		for len(ahead) > 0 && ahead[0].End < b.Start {
			ahead = ahead[1:]
		}
		reached := sort.Search(len(ahead), func(i int) bool { return ahead[i].Start > b.End })
		return slices.ContainsFunc(ahead[:reached], func(o Finding) bool { return covers(o, b) })
	})
	return slices.Values(onePerMistake(append(all, built...)))
}

// covers reports whether a file's own finding is about the same mistake as a build's.
func covers(own, built Finding) bool {
	overlaps := own.Start <= built.End && built.Start <= own.End
	return overlaps && own.Severity <= built.Severity && (own.Rule == built.Rule || own.Severity == Error)
}

// findingsIn moves the faults along with what was typed since the build, and
// leaves out those that it touches.
func (report buildReport) findingsIn(f *workspace.File) []Finding {
	if len(report.faults) == 0 {
		return nil
	}
	text := f.Text()
	changed, growth := changedSpan(report.text, text), len(text)-len(report.text)
	found := reporter{levels: f.Settings.Rules}
	for _, fault := range report.faults {
		finding := Finding{Span: fault.Span, Rule: fault.Rule, Severity: Severity(fault.Severity), Message: fault.Message}
		switch {
		case text == report.text:
			finding.Related, finding.Fixes = relatedTo(f, fault), fixesOf(fault)
		case fault.Start > changed.End:
			finding.Span = finding.Shift(growth)
		case fault.End > changed.Start:
			continue
		}
		finding.Span = syntax.Span{Start: min(finding.Start, len(text)), End: min(finding.End, len(text))}
		doc := f.DocumentAt(finding.Start)
		if !ignoresOf(doc.Document).silences(Finding{Span: finding.Shift(-doc.Offset), Rule: fault.Rule, Message: fault.Message}) {
			found.report(finding)
		}
	}
	return slices.DeleteFunc(found.findings, fileIgnoresOf(f.File).silences)
}

// changedSpan returns the part of old that lies between what the texts start and end with alike.
func changedSpan(old, now string) syntax.Span {
	start, tail, most := 0, 0, min(len(old), len(now))
	for start < most && old[start] == now[start] {
		start++
	}
	for tail < most-start && old[len(old)-1-tail] == now[len(now)-1-tail] {
		tail++
	}
	return syntax.Span{Start: start, End: len(old) - tail}
}

func relatedTo(f *workspace.File, fault build.Fault) (related []Related) {
	for _, note := range fault.Related {
		if note.Path == f.Path {
			related = append(related, Related{Span: note.Span, Message: note.Message})
		} else if other := f.Workspace.Load(note.Path); other != nil && note.End <= other.Len() {
			related = append(related, Related{Span: note.Span, Message: note.Message, File: other})
		}
	}
	return related
}

func fixesOf(fault build.Fault) (fixes []Fix) {
	for i, fix := range fault.Fixes {
		fixes = append(fixes, Fix{Title: fix.Title, Preferred: i == 0, edits: func() []syntax.Edit { return slices.Clone(fix.Edits) }})
	}
	return fixes
}

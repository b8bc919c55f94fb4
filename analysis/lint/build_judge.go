package lint

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/builders"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// judgeOutput is the [build.Judge].
func judgeOutput(r *store.Reader, dir string, out build.Output) (faults []build.Fault) {
	findings, _ := Findings(r.Context(), workspace.Built(r, dir, out.Text, out.Open))
	for f := range findings {
		// The style of the output is the tool's, not the author's.
		if f.Rule == kyamlStyleRule.Name || f.Severity == Hint {
			continue
		}
		fault := build.Fault{
			Place: build.Place{Span: f.Span}, Rule: f.Rule, Severity: build.Severity(f.Severity), Message: f.Message,
			Incomplete: (f.needs|ruleNamed(f.Rule).needs)&allFields != 0,
		}
		for _, other := range f.Related {
			fault.Related = append(fault.Related, build.Note{Place: build.Place{Span: other.Span}, Message: other.Message})
		}
		if fix, found := f.Preferred(); found {
			fault.Fixes = []build.Fix{{Title: fix.Title, Edits: f.Edits(fix)}}
		}
		faults = append(faults, fault)
	}
	return faults
}

// checkedBuilds holds each build's faults, by the file that they are in.
var checkedBuilds store.Query[build.Target, map[string][]build.Fault]

// The rules that judge a build read its faults in turn, so init breaks the cycle.
func init() {
	checkedBuilds.Equal = func(a, b map[string][]build.Fault) bool { return reflect.DeepEqual(a, b) }
	checkedBuilds.Compute = func(r *store.Reader, t build.Target) map[string][]build.Fault {
		byPath := map[string][]build.Fault{}
		for _, fault := range t.Builder.Check(r, t, judgeOutput) {
			byPath[fault.Path] = append(byPath[fault.Path], fault)
		}
		return byPath
	}
}

// buildPause is how long typing must rest before a server builds.
const buildPause = 150 * time.Millisecond

// A buildReport is what the builds that read a file have to say.
type buildReport struct {
	builds int
	// faults are those in the file, in order, and text is what they were found in.
	faults []build.Fault
	text   string
	// elsewhere lists the other files in which the builds have faults.
	elsewhere []string
}

var buildReports = store.Query[string, buildReport]{
	Pause: buildPause,
	Equal: func(a, b buildReport) bool { return reflect.DeepEqual(a, b) },
	Compute: func(r *store.Reader, path string) buildReport {
		// A server builds for the files that are open, and no others.
		if r.Live() && disk.BufferAt(r, path).Tree == nil {
			return buildReport{}
		}
		return reportOn(r, path)
	},
}

func reportOn(r *store.Reader, path string) buildReport {
	targets := builders.Targets(r, path)
	report := buildReport{builds: len(targets)}
	type sameFault struct {
		span syntax.Span
		rule string
	}
	having := map[sameFault][]string{}
	for i, byPath := range checkedBuilds.GetAll(r, targets) {
		report.elsewhere = slices.AppendSeq(report.elsewhere, maps.Keys(byPath))
		name := builders.Name(r, targets[i])
		seen := map[sameFault]bool{}
		for _, fault := range byPath[path] {
			key := sameFault{fault.Span, fault.Rule}
			if having[key] == nil {
				report.faults = append(report.faults, fault)
			}
			if !seen[key] {
				having[key], seen[key] = append(having[key], name), true
			}
		}
	}
	slices.Sort(report.elsewhere)
	report.elsewhere = slices.DeleteFunc(slices.Compact(report.elsewhere), func(other string) bool { return other == path })
	report.faults = slices.DeleteFunc(report.faults, func(f build.Fault) bool {
		return f.InAllBuilds && len(having[sameFault{f.Span, f.Rule}]) < len(targets)
	})
	for i, fault := range report.faults {
		if names := having[sameFault{fault.Span, fault.Rule}]; len(names) < len(targets) {
			report.faults[i].Message += " (when building " + fewOf(slices.Compact(names)) + ")"
		}
	}
	if len(report.faults) > 0 {
		slices.SortStableFunc(report.faults, func(a, b build.Fault) int { return a.Start - b.Start })
		report.text, _ = disk.Text(r, path)
	}
	return report
}

func fewOf(names []string) string {
	const most = 3
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

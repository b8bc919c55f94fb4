package lint

import (
	"context"
	"fmt"
	"iter"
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

// buildPause is how long typing must rest before a server builds.
const buildPause = 150 * time.Millisecond

// A buildReport is what some builds have to say of one file.
type buildReport struct {
	builds int
	// faults are in the order of text, which they were found in.
	faults []build.Fault
	text   string
}

func deepEqual[V any](a, b V) bool { return reflect.DeepEqual(a, b) }

var buildReports = store.Query[string, buildReport]{Pause: buildPause, Gathers: true, Equal: deepEqual[buildReport], Compute: func(r *store.Reader, path string) buildReport {
	// A server builds for the files that are open, and no others.
	if r.Live() && disk.BufferAt(r, path).Tree == nil {
		return buildReport{}
	}
	targets := builders.Targets(r, path)
	return reportOn(r, path, targets, checkBuilds(r, targets))
}}

// reportOn merges the faults that several builds have in one place.
func reportOn(r *store.Reader, path string, targets []build.Target, checked []map[string][]build.Fault) buildReport {
	type sameFault struct {
		span syntax.Span
		rule string
	}
	report, having := buildReport{builds: len(targets)}, map[sameFault][]build.Target{}
	for i, byPath := range checked {
		for _, fault := range byPath[path] {
			key := sameFault{fault.Span, fault.Rule}
			if having[key] == nil {
				report.faults = append(report.faults, fault)
			}
			having[key] = append(having[key], targets[i])
		}
	}
	if len(report.faults) == 0 {
		return report
	}
	all := builders.Targets(r, path)
	for i := range report.faults {
		fault := &report.faults[i]
		switch some := slices.Compact(having[sameFault{fault.Span, fault.Rule}]); {
		case len(some) >= len(all):
		case fault.InAllBuilds:
			fault.Rule = ""
		case !slices.ContainsFunc(all, func(t build.Target) bool { return t.Path != some[0].Path }):
		default:
			fault.Message += " (when building " + namesOf(r, some) + ")"
		}
	}
	if report.faults = slices.DeleteFunc(report.faults, func(f build.Fault) bool { return f.Rule == "" }); len(report.faults) > 0 {
		slices.SortStableFunc(report.faults, func(a, b build.Fault) int { return a.Start - b.Start })
		report.text, _ = disk.Text(r, path)
	}
	return report
}

func namesOf(r *store.Reader, targets []build.Target) string {
	const most = 3
	var names []string
	for _, t := range targets {
		names = append(names, builders.Name(r, t))
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// reportsAround runs the builds that read some files, and reports on every file in which they have faults.
func reportsAround(r *store.Reader, paths []string) map[string]buildReport {
	var targets []build.Target
	listed := map[build.Target]bool{}
	for _, path := range paths {
		for _, t := range builders.Targets(r, path) {
			if !listed[t] {
				targets, listed[t] = append(targets, t), true
			}
		}
	}
	checked, reports := checkBuilds(r, targets), map[string]buildReport{}
	for _, byPath := range checked {
		for path := range byPath {
			if _, done := reports[path]; !done {
				reports[path] = reportOn(r, path, targets, checked)
			}
		}
	}
	return reports
}

// The longer pause lets the open files go first.
var reportsAroundBuffers = store.Query[struct{}, map[string]buildReport]{
	Pause: 2 * buildPause, Gathers: true, Equal: deepEqual[map[string]buildReport],
	Compute: func(r *store.Reader, _ struct{}) map[string]buildReport { return reportsAround(r, disk.OpenPaths(r)) },
}

// Elsewhere yields, in order, the errors and warnings that the builds which read
// some files have in other files. Nil paths stand for the open buffers, which are
// then yielded too; a live workspace gives what it last knew, and its generation
// rises when that changes.
func Elsewhere(ctx context.Context, ws *workspace.Workspace, paths []string) iter.Seq2[*workspace.File, []Finding] {
	return func(yield func(*workspace.File, []Finding) bool) {
		r := ws.Reads(ctx)
		reports := reportsAround(r, paths)
		for _, path := range paths {
			delete(reports, path)
		}
		if paths == nil {
			reports = reportsAroundBuffers.Get(r.Store().Observer(), struct{}{})
		}
		for _, path := range slices.Sorted(maps.Keys(reports)) {
			f := ws.Load(path)
			if f == nil || !f.Settings.Validate {
				continue
			}
			findings := slices.DeleteFunc(reports[path].findingsIn(f), func(f Finding) bool { return f.Severity > Warning })
			if len(findings) > 0 && !yield(f, findings) {
				return
			}
		}
	}
}

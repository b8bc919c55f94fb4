//go:build unix

package lsp

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kyaml/kyaml/.ci/largerepo"
)

// BenchmarkLargeRepository times a server in a generated repository, and in a tenth of it.
// CPU times are those of the whole process, so they include the client's share.
func BenchmarkLargeRepository(b *testing.B) {
	for _, teams := range []int{largerepo.Tenth, largerepo.Whole} {
		b.Run(fmt.Sprint(teams, "-teams"), func(b *testing.B) {
			root, files := largerepo.Write(b, teams), largerepo.Files(teams)
			for _, job := range []struct {
				name string
				run  func(b *testing.B, root string, files map[string]string)
			}{{"first-findings", benchmarkFirstFindings}, {"base-edit", benchmarkBaseEdit}, {"keystroke", benchmarkKeystrokeInBuild}} {
				b.Run(job.name, func(b *testing.B) { job.run(b, root, files) })
			}
		})
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only on bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// awaitRest returns once the process has all but stopped working.
func awaitRest() {
	for last := time.Duration(0); cpuTime()-last > 5*time.Millisecond; time.Sleep(500 * time.Millisecond) {
		last = cpuTime()
	}
}

func startIn(b *testing.B, root string) *editor {
	e := newEditor(b)
	e.root = root
	e.on("textDocument/publishDiagnostics", func(message) any { return nil })
	return e.initialize(nil, pull)
}

func (e *editor) hasErrors(doc string) bool {
	return slices.ContainsFunc(e.diagnostics(doc), func(d diagnostic) bool { return d.Severity == 1 })
}

func benchmarkFirstFindings(b *testing.B, root string, files map[string]string) {
	var times []float64
	for b.Loop() {
		for _, name := range []string{largerepo.Plain, largerepo.Base, largerepo.Template} {
			start := time.Now()
			e := startIn(b, root)
			if !e.hasErrors(e.open(name, strings.Replace(files[name], "\nspec:", "\nspek:", 1))) {
				b.Fatal("no error in ", name)
			}
			times = append(times, milliseconds(time.Since(start)))
			e.in.Close()
			<-e.ended
			awaitRest()
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times), "median-ms")
}

// benchmarkBaseEdit renames a Deployment and back, which the patch in an open overlay must notice.
func benchmarkBaseEdit(b *testing.B, root string, files map[string]string) {
	e := startIn(b, root)
	base, patch := e.open(largerepo.Base, files[largerepo.Base]), e.open(largerepo.Patch, files[largerepo.Patch])
	e.diagnostics(base)
	e.diagnostics(patch)
	awaitRest()
	var waits, costs []float64
	for names := []string{"name: api", "name: app"}; b.Loop(); slices.Reverse(names) {
		start, before := time.Now(), cpuTime()
		e.replace(base, names[0], names[1])
		e.eventually(func() bool { return e.hasErrors(patch) == (names[1] == "name: app") })
		waits = append(waits, milliseconds(time.Since(start)))
		awaitRest()
		costs = append(costs, milliseconds(cpuTime()-before))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(waits), "median-ms")
	b.ReportMetric(median(costs), "cpu-ms")
}

// benchmarkKeystrokeInBuild types in a plain file: at rest, and while an edit to the component has every overlay built again.
func benchmarkKeystrokeInBuild(b *testing.B, root string, files map[string]string) {
	e := startIn(b, root)
	plain, component := e.open(largerepo.Plain, files[largerepo.Plain]), e.open(largerepo.Component, files[largerepo.Component])
	typed, keys := e.find(plain, "gzip"), 0
	keystroke := func() (wait float64, duringBuild bool) {
		before := cpuTime()
		time.Sleep(200 * time.Millisecond) // Builds go on only once typing has rested.
		keys++
		start, duringBuild := time.Now(), cpuTime()-before > 10*time.Millisecond
		e.sendChanges(plain, object{"range": typed, "text": fmt.Sprintf("%04d", keys%10_000)})
		e.diagnostics(plain)
		return milliseconds(time.Since(start)), duringBuild
	}
	e.diagnostics(component)
	keystroke()
	awaitRest()
	var atRest, inBuild []float64
	for paths := []string{"/metrics", "/figures"}; b.Loop(); slices.Reverse(paths) {
		for range 30 {
			wait, _ := keystroke()
			atRest = append(atRest, wait)
		}
		e.replace(component, paths[0], paths[1])
		for range 30 {
			if wait, duringBuild := keystroke(); duringBuild {
				inBuild = append(inBuild, wait)
			}
		}
		awaitRest()
	}
	if len(inBuild) == 0 {
		b.Fatal("no keystroke fell in a build")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(atRest), "rest-median-ms")
	b.ReportMetric(median(inBuild), "build-median-ms")
	b.ReportMetric(slices.Min(atRest), "rest-best-ms")
	b.ReportMetric(slices.Min(inBuild), "build-best-ms")
}

package analysis

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/builders"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/helmbuild"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Build is what a kustomization or a chart makes.
type Build struct {
	// Name is the path of what was built, from the top of the project.
	Name string
	// Objects has a document for each object. It is nil if the build failed.
	Objects *workspace.File
	// Open says that something could not be read, such as a remote base.
	Open bool
	// Faults say why the build failed, or what it could not read.
	Faults []BuildFault
}

// A BuildFault is one such reason. Its File is nil if that cannot be read.
type BuildFault struct {
	Location
	// Name is the file's path from the top of the project.
	Name    string
	Message string
}

// ErrNoBuild means that neither Kustomize nor Helm builds a folder, or reads a file.
var ErrNoBuild = errors.New("no kustomization or chart is there")

// BuildFolder builds the kustomization or chart in dir, a chart with the given values files.
func BuildFolder(ctx context.Context, ws *workspace.Workspace, dir string, values []string) (*Build, error) {
	r := ws.Reads(ctx)
	target, found := builders.At(r, disk.Absolute(dir), disk.AbsoluteAll(values))
	if !found {
		return nil, ErrNoBuild
	}
	return runBuild(r, ws, target, ""), ctx.Err()
}

// An Environment is one way in which a project is built: an overlay, or a chart with one values file.
type Environment struct {
	// Path is the folder or file that is built, and Variant tells its environments apart.
	Path, Variant string
	// Build runs it.
	Build func() *Build
}

// Environments lists, each once, those that read any of the files.
func Environments(ctx context.Context, ws *workspace.Workspace, paths ...string) (all []Environment) {
	r, seen := ws.Reads(ctx), map[build.Target]bool{}
	add := func(t build.Target, variant string) {
		all = append(all, Environment{t.Path, variant, func() *Build { return runBuild(r, ws, t, "") }})
	}
	for _, path := range paths {
		for _, t := range builders.Targets(r, path) {
			if seen[t] {
				continue
			}
			seen[t] = true
			add(t, strings.ReplaceAll(t.Variant, disk.RootOf(r, t.Path)+string(filepath.Separator), ""))
			for _, values := range valuesFiles(r, t.Path) {
				if withValues, found := builders.At(r, t.Path, []string{values}); found {
					name, _ := disk.Below(t.Path, values)
					add(withValues, name)
				}
			}
		}
	}
	return all
}

// valuesFiles leaves out the chart's defaults, which always apply.
func valuesFiles(r *store.Reader, dir string) []string {
	if !filekind.HoldsChart(r, dir) {
		return nil
	}
	return helmbuild.ValuesFiles(r, dir)
}

// runBuild keeps only the documents with a part from the file at the path only, if that is set.
func runBuild(r *store.Reader, ws *workspace.Workspace, target build.Target, only string) *Build {
	out, faults := target.Builder.Objects(r, target)
	b := &Build{Name: builders.Name(r, target), Open: out.Open}
	for _, fault := range faults {
		name := builders.Name(r, build.Target{Path: fault.Path})
		b.Faults = append(b.Faults, BuildFault{Location{File: ws.Load(fault.Path), Span: fault.Span}, name, fault.Message})
	}
	if out.Origin == nil {
		return b
	}
	b.Objects = workspace.Built(r, target.Path, out.Text, out.Open)
	if only != "" {
		var kept strings.Builder
		for doc := range b.Objects.Documents() {
			if printedBy(out, doc, only) {
				kept.WriteString(doc.Text())
			}
		}
		b.Objects = b.Objects.WithText(kept.String())
	}
	return b
}

func printedBy(out build.Output, doc syntax.Placed, path string) bool {
	for key := range doc.Root().Entries() {
		if slices.ContainsFunc(out.Origin(key.Span().Shift(doc.Offset)), func(p build.Place) bool { return p.Path == path }) {
			return true
		}
	}
	return false
}

// ChangedBuilds finds, before anything is written, the files whose rewrite would
// change what a build gives, and says what would change. It calls rewrite, on any
// goroutine, for each of the paths that a build reads. That returns the file's text
// with only the intended changes of meaning, and its new text; or two empty
// texts if it stays as it is.
func ChangedBuilds(ctx context.Context, ws *workspace.Workspace, paths []string, rewrite func(*workspace.File) (meant, written string)) map[string]string {
	r := ws.Reads(ctx)
	all := iter.Map(paths, func(path *string) (texts builders.Rewrite) {
		if len(builders.Targets(r, *path)) == 0 {
			return texts
		}
		if f, err := ws.Read(*path); err == nil && !f.Settings.Excluded && len(f.Settings.Errors) == 0 {
			texts.Before, texts.After = rewrite(f)
		}
		return texts
	})
	rewrites := map[string]builders.Rewrite{}
	for i, texts := range all {
		if texts != (builders.Rewrite{}) {
			rewrites[paths[i]] = texts
		}
	}
	if len(rewrites) == 0 {
		return nil
	}
	return builders.Verify(r, rewrites)
}

package objects

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/discover"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// kustomizationIn returns the path of a folder's kustomization, or "".
var kustomizationIn = store.Query[string, string]{Equal: store.Same[string], Compute: func(r *store.Reader, dir string) string {
	for _, name := range kustomization.FileNames {
		if path := disk.Child(dir, name); disk.Stat(r, path) == disk.File {
			return path
		}
	}
	return ""
}}

// listed holds the files that a kustomization names, with a folder's kustomization for the folder.
var listed = store.Query[string, []string]{Equal: slices.Equal[[]string], Compute: func(r *store.Reader, path string) (paths []string) {
	tree := disk.Parse(r, path, syntax.YAML)
	if tree == nil {
		return nil
	}
	for _, ref := range kustomization.Refs(kustomization.Root(tree)) {
		named := ref.In(filepath.Dir(path))
		if named != "" && disk.Stat(r, named) == disk.Folder {
			named = kustomizationIn.Get(r, named)
		}
		if named != "" && ref.Use != kustomization.GeneratorInput {
			paths = append(paths, named)
		}
	}
	return paths
}}

// isKustomized reports whether a file lies beside a kustomization, or one above names it.
func isKustomized(r *store.Reader, path string) bool {
	if path == "" {
		return false
	}
	for dir := range disk.Upward(filepath.Dir(path)) {
		if k := kustomizationIn.Get(r, dir); k != "" && (dir == filepath.Dir(path) || slices.Contains(listed.Get(r, k), path)) {
			return true
		}
	}
	return false
}

// listers holds, by file, the project's kustomizations that name it.
var listers = store.Query[struct{}, map[string][]string]{Compute: func(r *store.Reader, _ struct{}) map[string][]string {
	byFile := map[string][]string{}
	for _, path := range discover.Files(r) {
		if kustomization.IsFileName(filepath.Base(path)) {
			for _, named := range listed.Get(r, path) {
				byFile[named] = append(byFile[named], path)
			}
		}
	}
	return byFile
}}

// scopeOf returns the files whose objects may meet a file's: those in its
// folder, and those of each Kustomize build that reads it.
func scopeOf(r *store.Reader, path string) map[string]bool {
	if path == "" {
		return nil
	}
	byFile := listers.Get(r, struct{}{})
	above := reachable([]string{path}, func(file string) []string { return byFile[file] })
	scope := reachable(slices.Collect(maps.Keys(above)), func(file string) []string {
		if kustomization.IsFileName(filepath.Base(file)) {
			return listed.Get(r, file)
		}
		return nil
	})
	for _, file := range filesIn.Get(r, filepath.Dir(path)) {
		scope[file] = true
	}
	return scope
}

// reachable returns from and all that next leads to, step by step.
func reachable[T comparable](from []T, next func(T) []T) map[T]bool {
	seen := map[T]bool{}
	for ; len(from) > 0; from = from[1:] {
		if !seen[from[0]] {
			seen[from[0]] = true
			from = append(from, next(from[0])...)
		}
	}
	return seen
}

// A Candidate is a name that a reference could have, with the object that declares it.
type Candidate struct {
	Name
	Object ID
}

// Candidates lists the names in a file's scope that would serve a reference, the file's own first.
func Candidates(ctx context.Context, f *workspace.File, m Mention) (found []Candidate) {
	if m.Local {
		for own := range Around(m.Node).Declarations() {
			if own.Part == m.Part {
				found = append(found, Candidate{own.Name, own.Object})
			}
		}
	}
	r := f.Reads().Store().Reader(ctx)
	scope := scopeOf(r, f.Path)
	delete(scope, f.Path)
	entries := entriesOf(ctx, f.Path, f.File)
	for _, file := range fileSummaries.GetAll(r, slices.Sorted(maps.Keys(scope))) {
		entries = append(entries, file.entries...)
	}
	for _, e := range entries {
		switch {
		case m.Part == Whole && m.Object.IsLike(e.ID):
			found = append(found, Candidate{Name{Value: e.Name}, e.ID})
		case m.Local && (e.Path == f.Path || e.Name == ""):
		case m.Part.IsLabel() && mayEqual(m.Object.Namespace, e.Namespace), m.Reaches(e.Summary):
			for _, name := range e.Names(m.Part) {
				found = append(found, Candidate{name, e.ID})
			}
		}
	}
	return found
}

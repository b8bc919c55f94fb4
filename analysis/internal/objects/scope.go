package objects

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// listedBy returns the files that a kustomization names, with a folder's kustomization for the folder.
func listedBy(r *store.Reader, path string) (paths []string) {
	if !kustomization.IsFileName(filepath.Base(path)) {
		return nil
	}
	for _, link := range kustomization.Links(r, path) {
		if disk.Stat(r, link.To) == disk.Folder {
			link.To = kustomization.FileIn(r, link.To)
		}
		if link.To != "" && link.Use != kustomization.GeneratorInput {
			paths = append(paths, link.To)
		}
	}
	return paths
}

// scopeOf returns the files whose objects may meet a file's: those in its
// folder, and those of each Kustomize build that reads it.
func scopeOf(r *store.Reader, path string) map[string]bool {
	if path == "" {
		return nil
	}
	linksTo := kustomization.LinksTo(r)
	above := reachable([]string{path}, func(file string) (listers []string) {
		links := linksTo[file]
		if kustomization.IsFileName(filepath.Base(file)) {
			links = linksTo[filepath.Dir(file)]
		}
		for _, link := range links {
			if link.Use != kustomization.GeneratorInput {
				listers = append(listers, link.From)
			}
		}
		return listers
	})
	scope := reachable(slices.Collect(maps.Keys(above)), func(file string) []string { return listedBy(r, file) })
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

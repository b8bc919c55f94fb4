package objects

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/kustomize"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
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
	next := []string{path}
	for _, t := range kustomize.Above(r, path) {
		next = append(next, cmp.Or(kustomization.FileIn(r, t.Path), path))
	}
	scope := map[string]bool{}
	for ; len(next) > 0; next = next[1:] {
		if !scope[next[0]] {
			scope[next[0]] = true
			next = append(next, listedBy(r, next[0])...)
		}
	}
	for _, file := range filesIn.Get(r, filepath.Dir(path)) {
		scope[file] = true
	}
	return scope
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
			if m.Part == DataKey && kustomization.IsFileName(filepath.Base(e.Path)) {
				found = append(found, keysOfEnvs(r, e)...)
			}
		}
	}
	return found
}

// keysOfEnvs returns the keys that a generator takes from its env files.
func keysOfEnvs(r *store.Reader, e Entry) (found []Candidate) {
	file := disk.Tree(r, e.Path, syntax.YAML)
	if file == nil {
		return nil
	}
	generator, _ := e.Object(file)
	for _, ref := range kustomization.GeneratorRefs(generator.Node) {
		if !ref.IsEnvFile() {
			continue
		}
		content, _ := disk.Bytes(r, ref.In(filepath.Dir(e.Path)))
		for _, key := range ref.Keys(content) {
			found = append(found, Candidate{Name{Part: DataKey, Value: key}, e.ID})
		}
	}
	return found
}

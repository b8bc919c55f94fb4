// Package discover finds a project's top folder and its files.
package discover

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

var files = store.Query[struct{}, []string]{Equal: slices.Equal[[]string], Compute: func(r *store.Reader, _ struct{}) (all []string) {
	for _, root := range disk.Roots.Get(r) {
		if disk.Stat(r, root) == disk.File {
			all = append(all, root) // a file that stands alone
			continue
		}
		all = append(all, Folders.Get(r, root).Paths...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}}

// Files lists, in order, what [Folders] finds in all roots. The caller must not change the result.
func Files(r *store.Reader) []string { return files.Get(r, struct{}{}) }

// Found holds the files below a folder, and why some folders could not be read.
type Found struct {
	Paths    []string
	Failures []error
}

// Folders lists the files that kyaml reads: of those that `git ls-files -co --exclude-standard`
// would list, the ones that settings do not exclude.
var Folders = store.Query[string, Found]{Compute: func(r *store.Reader, dir string) Found {
	walk := walker{reads: r}
	walk.folder(dir, scope{top: nearestWith(dir, gitFolder), ignores: ignoresAbove(r, dir)})
	return walk.Found
}}

type walker struct {
	Found
	reads *store.Reader
}

// A scope is what git has to say of a folder's entries.
type scope struct {
	top     string // of the repository, or ""
	ignores *gitignore
	ignored bool // the folder itself is, so only tracked files count
}

func (k *walker) folder(dir string, in scope) {
	r := k.reads
	entries, err := disk.List(r, dir)
	if err != nil {
		k.Failures = append(k.Failures, err)
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == name })
	}
	if has(gitFolder) {
		if in.top != "" && in.top != dir {
			return // a submodule, or another repository inside this one
		}
		in = scope{top: dir, ignores: repositoryIgnores(r, dir)}
	}
	if has(gitignoreName) {
		in.ignores = in.ignores.with(r, dir, disk.Child(dir, gitignoreName))
	}
	for _, entry := range entries {
		if r.Context().Err() != nil {
			return
		}
		name := entry.Name()
		if name == gitFolder || !entry.IsDir() && !filekind.HasYAMLName(name) && !filekind.IsChartText(r, dir, name) {
			continue
		}
		path, inner := disk.Child(dir, name), in
		switch inner.ignored = in.ignored || in.ignores.ignore(path, entry.IsDir()); {
		case inner.ignored && !isTracked(r, in.top, path), entry.IsDir() && settings.ExcludesAll(r, path):
		case entry.IsDir():
			k.folder(path, inner)
		case isFile(path, entry) && !settings.Of(r, path).Excluded:
			k.Paths = append(k.Paths, path)
		}
	}
}

// isFile keeps a broken link, so that whoever reads it says what is wrong.
func isFile(path string, entry os.DirEntry) bool {
	if entry.Type()&os.ModeSymlink == 0 {
		return entry.Type().IsRegular()
	}
	info, err := os.Stat(path)
	return err != nil || info.Mode().IsRegular()
}

// ProjectRoot returns the top of the git repository that holds dir, or failing
// that the nearest folder with settings. It returns "" if there is neither.
func ProjectRoot(dir string) string {
	dir = disk.Absolute(dir)
	if top := nearestWith(dir, gitFolder); top != "" {
		return top
	}
	return nearestWith(dir, settings.FileName)
}

func nearestWith(from, name string) string {
	for dir := range disk.Upward(from) {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return dir
		}
	}
	return ""
}

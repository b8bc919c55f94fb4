// Package schemas finds the schemas of a file: those that it or its settings
// name, a catalog's, and the CRDs in and around the project.
package schemas

import (
	"errors"
	"path/filepath"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

// errPending stands for a source whose download has yet to end.
var errPending = errors.New("still downloading")

// A File is what decides the schemas of a file's documents.
type File struct {
	Reads    *store.Reader
	Path     string
	Settings *settings.Settings
	Kind     filekind.Kind
	ChartDir string
	// Own returns the CRDs in the file itself.
	Own func() Definitions
}

// A loader reads local files and URLs.
type loader struct {
	reads *store.Reader
	loadOptions
	// refetched is set while the saved copies are renewed, and takes each download.
	refetched *refetched
}

type loadOptions struct {
	offline bool
	// savedIn is the folder of the project's saved copies, if it has any.
	savedIn string
}

type sourceKey struct {
	source string
	loadOptions
}

func (f File) loadOptions() loadOptions {
	return loadOptions{settings.InternalOf(f.Settings).Offline, f.nearest(savedFolder, savedIndex)}
}

type nearestKey struct{ from, folder, name string }

var nearestFolders = store.Query[nearestKey, string]{Equal: store.Same[string], Compute: func(r *store.Reader, key nearestKey) string {
	for dir := range disk.Upward(key.from) {
		if folder := filepath.Join(dir, key.folder); disk.Stat(r, disk.Child(folder, key.name)) == disk.File {
			return folder
		}
	}
	return ""
}}

// nearest returns the folder, beside or above the file, that holds a file of some name, or "".
func (f File) nearest(folder, name string) string {
	if f.Path != "" {
		return nearestFolders.Get(f.Reads, nearestKey{filepath.Dir(f.Path), folder, name})
	}
	if roots := disk.Roots.Get(f.Reads); len(roots) > 0 {
		return nearestFolders.Get(f.Reads, nearestKey{roots[0], folder, name})
	}
	return ""
}

type loaded[T any] struct {
	value T
	err   error
}

// loadedFrom returns a function that keeps what load makes of each source.
func loadedFrom[T any](load func(loader, string) (T, error)) func(f File, source string) (T, error) {
	query := store.Query[sourceKey, loaded[T]]{Compute: func(r *store.Reader, key sourceKey) loaded[T] {
		value, err := load(loader{reads: r, loadOptions: key.loadOptions}, key.source)
		return loaded[T]{value, err}
	}}
	return func(f File, source string) (T, error) {
		result := query.Get(f.Reads, sourceKey{source, f.loadOptions()})
		return result.value, result.err
	}
}

// Package schemas finds the schemas of a file: those that it or its settings
// name, a catalog's, and the CRDs in and around the project.
package schemas

import (
	"errors"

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
	reads   *store.Reader
	offline bool
}

type sourceKey struct {
	source  string
	offline bool
}

type loaded[T any] struct {
	value T
	err   error
}

// loadedFrom returns a function that keeps what load makes of each source.
func loadedFrom[T any](load func(loader, string) (T, error)) func(f File, source string) (T, error) {
	query := store.Query[sourceKey, loaded[T]]{Compute: func(r *store.Reader, key sourceKey) loaded[T] {
		value, err := load(loader{r, key.offline}, key.source)
		return loaded[T]{value, err}
	}}
	return func(f File, source string) (T, error) {
		result := query.Get(f.Reads, sourceKey{source, settings.InternalOf(f.Settings).Offline})
		return result.value, result.err
	}
}

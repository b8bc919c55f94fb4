package schemas

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kyaml/kyaml/analysis/internal/discover"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

// Only a file that mentions CRDs is parsed.
var fileDefinitions = store.Query[string, []*Definition]{
	Compute: func(r *store.Reader, path string) []*Definition {
		if buffer := disk.BufferAt(r, path); buffer.Tree != nil {
			return DefinitionsIn(buffer.Tree)
		}
		if text, _ := disk.SavedText(r, path); strings.Contains(text, crdKind) {
			kind, _ := filekind.ByPlace(r, path, "", settings.Of(r, path))
			return DefinitionsIn(syntax.Parse(text, filekind.Dialect(kind)))
		}
		return nil
	},
	Equal: func(a, b []*Definition) bool {
		return slices.EqualFunc(a, b, func(x, y *Definition) bool {
			return x.Kind == y.Kind && x.root.Document().Text() == y.root.Document().Text()
		})
	},
}

// An entry is the project's definition of a kind.
type entry struct {
	definition *Definition
	path       string
	// disputed says that the project also has a definition with other fields.
	disputed bool
}

type entries map[schema.Kind]entry

var index = store.Query[struct{}, entries]{Pause: time.Millisecond, Equal: maps.Equal[entries, entries], Compute: func(r *store.Reader, _ struct{}) entries {
	// A buffer also counts where discovery cannot have ruled it out.
	unlisted := slices.DeleteFunc(slices.Clone(disk.OpenPaths(r)), func(path string) bool {
		return disk.RootOf(r, path) != "" && disk.Stat(r, path) == disk.File
	})
	all, paths := entries{}, slices.Concat(discover.Files(r), unlisted)
	for i, found := range fileDefinitions.GetAll(r, paths) {
		for _, d := range found {
			held, isHeld := all[d.Kind]
			held.disputed = held.disputed || isHeld && d.size != held.definition.size
			if !isHeld || d.outranks(held.definition) {
				held.definition, held.path = d, paths[i]
			}
			all[d.Kind] = held
		}
	}
	return all
}}

// indexWanted holds a server's index back until [Index] has run, so that it
// does not compete with the first findings.
var indexWanted store.Var[bool]

// indexed returns the project's CRDs, or nil while they are still being read.
func indexed(r *store.Reader) entries {
	if r.Live() && !indexWanted.Get(r) {
		return nil
	}
	return index.Get(r, struct{}{})
}

type lookup struct {
	entry
	pending bool
}

// lookups keeps a change to one CRD from the files that use another.
var lookups = store.Query[schema.Kind, lookup]{Equal: store.Same[lookup], Compute: func(r *store.Reader, kind schema.Kind) lookup {
	all := indexed(r)
	return lookup{all[kind], all == nil}
}}

// Index reads the project's CRDs now. The only error is the reader's context's.
func Index(r *store.Reader, progress func(done, total int)) error {
	const batch = 100
	paths, done := discover.Files(r), 0
	for some := range slices.Chunk(paths, batch) {
		if fileDefinitions.GetAll(r, some); r.Context().Err() == nil && progress != nil {
			done += len(some)
			progress(done, len(paths))
		}
	}
	if index.Wait(r.Context(), r.Store(), struct{}{}); r.Context().Err() == nil {
		indexWanted.Update(r.Store(), func(wanted bool) (bool, bool) { return true, !wanted })
	}
	return r.Context().Err()
}

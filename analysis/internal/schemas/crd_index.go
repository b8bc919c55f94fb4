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

var index = store.Query[struct{}, Definitions]{Pause: time.Millisecond, Equal: maps.Equal[Definitions, Definitions], Compute: func(r *store.Reader, _ struct{}) Definitions {
	// A buffer also counts where discovery cannot have ruled it out.
	unlisted := slices.DeleteFunc(slices.Clone(disk.OpenPaths(r)), func(path string) bool {
		return disk.RootOf(r, path) != "" && disk.Stat(r, path) == disk.File
	})
	all := Definitions{}
	for _, found := range fileDefinitions.GetAll(r, slices.Concat(discover.Files(r), unlisted)) {
		all.Add(found)
	}
	return all
}}

// indexWanted holds a server's index back until [Index] has run, so that it
// does not compete with the first findings.
var indexWanted store.Var[bool]

// indexed returns the project's CRDs, or nil while they are still being read.
func indexed(r *store.Reader) Definitions {
	if r.Live() && !indexWanted.Get(r) {
		return nil
	}
	return index.Get(r, struct{}{})
}

type lookup struct {
	definition *Definition
	pending    bool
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

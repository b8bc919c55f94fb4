package workspace

import (
	"maps"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/role"
	"github.com/kyaml/kyaml/analysis/internal/schemas"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A File is a parsed text with all that decides how it is judged. It never
// changes: an edit gives a new one.
type File struct {
	*syntax.File
	// Path is absolute, or empty for a buffer that was never saved.
	Path string
	// Settings is never nil. The pointer stays the same across edits and
	// refreshes for as long as the settings do, so it can key a cache.
	Settings *Settings
	Reader   scalar.Reader
	Kind     Kind
	// ChartDir is the folder of the Helm chart that a template, a values file
	// or a Chart.yaml belongs to, if there is one.
	ChartDir  string
	Workspace *Workspace

	languageID   string
	placedKind   Kind // what the name, place and language say
	reads        *store.Reader
	projectReads *store.Reader
	derived      *derived // a pointer keeps File comparable
	// ownRevision changes with the CRDs in the file itself.
	ownRevision uint64
}

// derived holds what is worked out once for each text.
type derived struct {
	ownCRDs func() schemas.Definitions
	role    atomic.Pointer[roleAt]
}

// Open parses text as the file at path, which need not exist. The path is empty
// for a buffer that has none, and so is the language id outside an editor.
func (w *Workspace) Open(path, languageID, text string) *File {
	if path != "" {
		path = disk.Absolute(path)
	}
	r := w.store.Observer()
	f := locate(rechecking(r), path, languageID)
	f.reads, f.projectReads = r, w.store.Observer()
	if path == "" {
		return f.WithText(text)
	}
	return f.withTree(disk.ParseText(path, text, filekind.Dialect(f.placedKind)))
}

// locate works out what does not depend on the text.
func locate(r *store.Reader, path, languageID string) *File {
	f := &File{Path: path, Workspace: owner.Get(r), languageID: languageID, reads: r, projectReads: r, Settings: settings.Of(r, path)}
	f.placedKind, f.ChartDir = filekind.ByPlace(r, path, languageID, f.Settings)
	return f
}

func (f *File) withTree(tree *syntax.File) *File {
	next := *f
	next.File, next.Kind = tree, filekind.ByContent(tree, f.placedKind)
	next.Reader = role.Reader(next.Kind, f.Settings)
	next.derived = &derived{ownCRDs: sync.OnceValue(func() schemas.Definitions { return schemas.Definitions{}.Add(schemas.DefinitionsIn(tree)) })}
	return &next
}

// Edit returns the file with one edit made. It does not look at the disk.
func (f *File) Edit(edit syntax.Edit) *File {
	next := f.withTree(f.File.Edit(edit))
	// The untouched documents keep their caches, which an edited CRD beside them outdates.
	if !maps.Equal(f.derived.ownCRDs(), next.derived.ownCRDs()) {
		next.ownRevision = rand.Uint64()
	}
	return next
}

// WithText returns the same file with another text, parsed afresh.
func (f *File) WithText(text string) *File {
	next := f.withTree(syntax.Parse(text, filekind.Dialect(f.placedKind)))
	if f.File != nil { // Its maps are remembered by their text, whatever became of a CRD beside them.
		next.ownRevision = rand.Uint64()
	}
	return next
}

// Refresh returns the file under the settings as they are now: f itself if
// nothing changed. In a live workspace it costs a stat or two for each folder
// above the file.
func (f *File) Refresh() *File {
	next := locate(rechecking(f.reads), f.Path, f.languageID)
	if next.reads, next.projectReads = f.reads.Renewed(), f.projectReads; reflect.DeepEqual(next.Settings, f.Settings) {
		next.Settings = f.Settings
	}
	switch {
	case next.Settings == f.Settings && next.placedKind == f.placedKind && next.ChartDir == f.ChartDir:
		return f
	case filekind.Dialect(next.placedKind) != f.Dialect():
		return next.WithText(f.Text())
	}
	return next.withTree(f.File)
}

// Reads returns the handle through which work on f reads anything outside it.
func (f *File) Reads() *store.Reader { return f.reads }

// Revision changes when anything that was read through [File.Reads] has, and is
// never the same for two files. Whatever is cached about a file has it in its key.
func (f *File) Revision() uint64 { return f.reads.Revision() + f.ownRevision }

// ProjectReads is like [File.Reads], for other objects and builds. They change
// often, and have a revision of their own so that no document is validated again for them.
func (f *File) ProjectReads() *store.Reader { return f.projectReads }

// NamedKYAML reports whether the file's name or language says that it is KYAML.
func (f *File) NamedKYAML() bool {
	return strings.EqualFold(filepath.Ext(f.Path), ".kyaml") || f.languageID == "kyaml"
}

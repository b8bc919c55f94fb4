package objects

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/role"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/internal/subtree"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// isPlain reports whether a file's objects reach the cluster as they are written.
func isPlain(f *workspace.File) bool {
	r := f.Role()
	isWhole := r.Name == role.Object && !r.Tested || r.Name == role.Encrypted && !r.Incomplete || r.UnknownReader && r.Name == role.Config
	return f.Kind == workspace.Generic && isWhole && (f.Path == "" || kustomization.FileIn(f.ProjectReads(), filepath.Dir(f.Path)) == "")
}

// meetsFolder reports whether a plain file is applied with those beside it. A template is applied alone.
func meetsFolder(f *workspace.File) bool {
	return filekind.HasYAMLName(f.Path) && disk.RootOf(f.ProjectReads(), filepath.Dir(f.Path)) != "" && template.Of(f.File) == nil
}

type fileSummary struct {
	entries []Entry
	digest  uint64
	shared  bool // the file meets its folder
}

var fileSummaries = store.Query[string, fileSummary]{
	Compute: func(r *store.Reader, path string) fileSummary {
		f := workspace.Scan(r, path)
		if f == nil {
			return fileSummary{}
		}
		digest := digestOf(r.Context(), f.File)
		if digest == 0 {
			return fileSummary{}
		}
		entries := entriesOf(r.Context(), path, f.File)
		if disk.BufferAt(r, path).Tree == nil {
			for i, e := range entries {
				entries[i].Summary = e.detached()
			}
		}
		return fileSummary{entries, digest, isPlain(f) && meetsFolder(f)}
	},
	Equal: func(a, b fileSummary) bool { return a.digest == b.digest && a.shared == b.shared },
}

// filesIn lists the YAML files of one folder.
var filesIn = store.Query[string, []string]{Equal: slices.Equal[[]string], Compute: func(r *store.Reader, dir string) (paths []string) {
	entries, _ := disk.List(r, dir)
	for _, entry := range entries {
		if path := disk.Child(dir, entry.Name()); !entry.IsDir() && filekind.HasYAMLName(path) && !settings.Of(r, path).Excluded {
			paths = append(paths, path)
		}
	}
	return paths
}}

// pause is how long typing must rest before a server indexes anew.
const pause = 150 * time.Millisecond

// A folder holds the objects of some plain files.
type folder struct {
	index   *index // nil until it is known
	digests map[string]uint64
	digest  uint64 // the sum of those that count
}

func sameFolder(a, b folder) bool {
	return a.digest == b.digest && (a.index == nil) == (b.index == nil)
}

var folders = store.Query[string, folder]{
	Compute: func(r *store.Reader, dir string) folder {
		paths, all := filesIn.Get(r, dir), folder{digests: map[string]uint64{}}
		var entries []Entry
		for i, file := range fileSummaries.GetAll(r, paths) {
			if file.shared {
				entries = append(entries, file.entries...)
				all.digests[paths[i]] = subtree.Mix(file.digest, paths[i])
				all.digest += all.digests[paths[i]]
			}
		}
		all.index = newIndex(entries)
		return all
	},
	Equal: sameFolder,
	Pause: pause,
}

// neighbours is a file's folder, but does not change with the file itself.
var neighbours = store.Query[string, folder]{
	Compute: func(r *store.Reader, path string) folder {
		dir := filepath.Dir(path)
		if !slices.ContainsFunc(filesIn.Get(r, dir), func(other string) bool { return other != path }) {
			return folder{index: &index{}}
		}
		others := folders.Get(r, dir)
		others.digest -= others.digests[path]
		return others
	},
	Equal: sameFolder,
}

type entryKey struct {
	path     string
	document int
}

// namePositions says where the names of a document's objects are.
var namePositions = store.Query[entryKey, []syntax.Position]{
	Compute: func(r *store.Reader, key entryKey) (positions []syntax.Position) {
		if tree := disk.Tree(r, key.path, syntax.YAML); tree != nil && key.document < tree.NumDocuments() {
			doc := tree.Document(key.document)
			for _, obj := range In(doc.Document) {
				positions = append(positions, tree.Position(doc.Offset+obj.Label().Span().Start, syntax.UTF8))
			}
		}
		return positions
	},
	Equal: slices.Equal[[]syntax.Position],
}

// Locator returns a function that gives the file of an entry, or nil, for a
// finding in f to point at. Then f depends on where that object's name is, and
// on nothing else in its file.
func Locator(f *workspace.File) func(Entry) *workspace.File {
	files := map[string]*workspace.File{f.Path: f}
	return func(e Entry) *workspace.File {
		if e.Path != f.Path {
			namePositions.Get(f.ProjectReads(), entryKey{e.Path, e.Document})
		}
		if _, loaded := files[e.Path]; !loaded {
			files[e.Path] = f.Workspace.Load(e.Path)
		}
		return files[e.Path]
	}
}

package objects

import (
	"context"
	"iter"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Set holds the objects that meet those of a file: the file's own, and for a
// plain file those of the other plain files in its folder. The output of a
// build is one file.
type Set struct {
	// Digest changes with the file's own entries, and the revision of its project reads with the others.
	Digest uint64
	// Open means that the set has more objects than are known.
	Open bool

	path   string
	own    func() *index
	others *index // may hold outdated entries of the file itself
}

// SetOf returns nil for a file with no objects, and for one that a tool changes before it is applied.
func SetOf(ctx context.Context, f *workspace.File) *Set {
	isBuilt := filekind.IsBuilt(f.Kind)
	if !isBuilt && !isPlain(f) {
		return nil
	}
	s := &Set{Open: f.Kind == filekind.OpenBuilt, path: f.Path, others: &index{}}
	if s.Digest, s.own = ownIndex(ctx, f); s.Digest == 0 || ctx.Err() != nil {
		return nil
	}
	if !isBuilt && meetsFolder(f) {
		if others := neighbours.Get(f.ProjectReads(), f.Path).index; others != nil {
			s.others = others
		} else {
			s.Open = true // until the folder has been read
		}
	}
	return s
}

// manyDocuments is how many a keystroke may go through. An editor's buffer with
// more is checked against its objects as they were at the last pause.
const manyDocuments = 100

var bufferIndexes = store.Query[string, folder]{
	Compute: func(r *store.Reader, path string) folder {
		file := fileSummaries.Get(r, path)
		return folder{index: newIndex(file.entries), digest: file.digest}
	},
	Equal: sameFolder,
	Pause: pause,
}

func ownIndex(ctx context.Context, f *workspace.File) (digest uint64, get func() *index) {
	r := f.ProjectReads()
	unrecorded := r.Store().Reader(ctx)
	if r.Live() && f.NumDocuments() > manyDocuments && disk.BufferAt(unrecorded, f.Path).Tree != nil {
		if bufferIndexes.Get(unrecorded, f.Path).index == nil {
			bufferIndexes.Wait(ctx, r.Store(), f.Path)
		}
		last := bufferIndexes.Get(r, f.Path)
		return last.digest, func() *index { return last.index }
	}
	return digestOf(ctx, f.File), sync.OnceValue(func() *index { return newIndex(entriesOf(context.WithoutCancel(ctx), f.Path, f.File)) })
}

// An index finds entries by what a reference knows of them.
type index struct {
	byName  map[[2]string][]Entry // by kind and name; under no name if that is filled in later
	byKind  map[string][]Entry
	byLabel map[Name][]Entry // under a bare part too
}

func newIndex(entries []Entry) *index {
	x := &index{map[[2]string][]Entry{}, map[string][]Entry{}, map[Name][]Entry{}}
	for _, e := range entries {
		key := [2]string{e.Kind, e.Name}
		if !e.IsSureOf(Whole) {
			key[1] = ""
		}
		x.byName[key], x.byKind[e.Kind] = append(x.byName[key], e), append(x.byKind[e.Kind], e)
		for _, part := range [...]Part{PodLabel, ServiceLabel} {
			labels := e.Names(part)
			for _, label := range labels {
				x.byLabel[label] = append(x.byLabel[label], e)
			}
			if len(labels) > 0 {
				x.byLabel[Name{Part: part}] = append(x.byLabel[Name{Part: part}], e)
			}
		}
	}
	return x
}

// find yields the wanted entries of one list of each index, the file's own first.
func (s *Set) find(list func(*index) []Entry, wanted func(*Summary) bool) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for i, x := range [...]*index{s.own(), s.others} {
			for _, e := range list(x) {
				if (i == 0 || e.Path != s.path) && wanted(e.Summary) && !yield(e) {
					return
				}
			}
		}
	}
}

// Named yields the objects that an ID may name.
func (s *Set) Named(id ID) iter.Seq[Entry] {
	return s.find(func(x *index) []Entry { return x.byName[[2]string{id.Kind, id.Name}] }, func(other *Summary) bool { return id.IsLike(other.ID) })
}

// MayHave reports whether the set has an object, or one of its kind whose name is filled in later.
func (s *Set) MayHave(id ID) bool {
	for range s.Named(id) {
		return true
	}
	for range s.find(func(x *index) []Entry { return x.byName[[2]string{id.Kind, ""}] }, func(other *Summary) bool { return !other.IsSureOf(Whole) }) {
		return true
	}
	return false
}

// Like yields the objects that an ID could name, were its name another.
func (s *Set) Like(id ID) iter.Seq[Entry] {
	return s.find(func(x *index) []Entry { return x.byKind[id.Kind] }, func(other *Summary) bool { return id.IsLike(other.ID) })
}

// Labelled yields the objects that a selector could pick, were its labels others.
func (s *Set) Labelled(m Mention) iter.Seq[Entry] {
	return s.find(func(x *index) []Entry { return x.byLabel[Name{Part: m.Selector[0].Part}] },
		func(other *Summary) bool { return mayEqual(m.Object.Namespace, other.Namespace) })
}

// Reached yields the objects that a reference names or selects.
func (s *Set) Reached(m Mention) iter.Seq[Entry] {
	if m.Selector == nil {
		return s.Named(m.Object)
	}
	return s.find(func(x *index) []Entry {
		fewest := x.byLabel[m.Selector[0]]
		for _, label := range m.Selector[1:] {
			if entries := x.byLabel[label]; len(entries) < len(fewest) {
				fewest = entries
			}
		}
		return fewest
	}, m.Reaches)
}

package objects

import (
	"context"
	"hash/maphash"
	"iter"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/internal/subtree"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Set holds the objects that meet those of a file: the file's own, and for a
// plain file those of the other plain files in its folder. The output of a
// build is one file.
type Set struct {
	// Digest changes whenever the set does.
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
		if others := neighbours.Get(f.ProjectReads(), f.Path); others.index != nil {
			s.others, s.Digest = others.index, subtree.Mix(s.Digest, others.digest)
		} else {
			s.Open = true // until the folder has been read
		}
	}
	return s
}

// An editor's buffer of more than largeBuffer bytes is checked against its objects
// as they were at the last pause, so that a keystroke need not go through them.
const largeBuffer = 128 << 10

var bufferIndexes = store.Query[string, folder]{
	Compute: func(r *store.Reader, path string) folder {
		file := fileSummaries.Get(r, path)
		return folder{index: newIndex(file.entries), digest: file.digest}
	},
	Equal: sameFolder,
	Pause: 10 * pause, // a new index has every document looked at again
}

func ownIndex(ctx context.Context, f *workspace.File) (digest uint64, get func() *index) {
	r := f.ProjectReads()
	unrecorded := r.Store().Reader(ctx)
	if r.Live() && f.Len() > largeBuffer && disk.BufferAt(unrecorded, f.Path).Tree != nil {
		if bufferIndexes.Get(unrecorded, f.Path).index == nil {
			bufferIndexes.Wait(ctx, r.Store(), f.Path)
		}
		last := bufferIndexes.Get(r, f.Path)
		return last.digest, func() *index { return last.index }
	}
	return digestOf(ctx, f.File), sync.OnceValue(func() *index { return newIndex(entriesOf(context.WithoutCancel(ctx), f.Path, f.File)) })
}

// An index finds entries by what a reference knows of them. Each of its sorted
// slots holds the hash of a key in its upper half, and an entry's place in the lower.
type index struct {
	entries []Entry
	slots   []uint64
	// starts says where the slots begin whose upper bits, after shift, are each number.
	starts []int32
	shift  int
}

// An indexKey is a kind, a kind and a name, a part, or a part and a label.
type indexKey struct {
	part        Part
	first, next string
}

var seed = maphash.MakeSeed()

// vagueName stands in a key for a name that is filled in later.
const vagueName = "?"

func (k indexKey) hash() uint64 {
	return (maphash.String(seed, k.first)*31 + maphash.String(seed, k.next) + uint64(k.part)) << 32
}

func newIndex(entries []Entry) *index {
	slots := make([]uint64, 0, 5*len(entries))
	for i, e := range entries {
		add := func(key indexKey) {
			slots = append(slots, key.hash()|uint64(i))
		}
		add(indexKey{first: e.Kind})
		if !e.IsSureOf(Whole) {
			add(indexKey{Whole, e.Kind, vagueName})
		} else if e.Name != "" {
			add(indexKey{Whole, e.Kind, e.Name})
		}
		for _, name := range e.names {
			if name.Part.IsLabel() {
				add(indexKey{name.Part, name.Key, name.Value})
				add(indexKey{part: name.Part})
			}
		}
	}
	return sortedIndex(entries, slots)
}

// sortedIndex sorts by the upper bits first, which takes linear time and leaves a table of them.
func sortedIndex(entries []Entry, slots []uint64) *index {
	width := bits.Len(uint(len(slots) / 4))
	x := &index{entries, make([]uint64, len(slots)), make([]int32, 1<<width+1), 64 - width}
	for _, slot := range slots {
		x.starts[slot>>x.shift]++
	}
	for i := 1; i < len(x.starts); i++ {
		x.starts[i] += x.starts[i-1]
	}
	for _, slot := range slices.Backward(slots) {
		x.starts[slot>>x.shift]--
		x.slots[x.starts[slot>>x.shift]] = slot
	}
	for i := range 1 << width {
		slices.Sort(x.slots[x.starts[i]:x.starts[i+1]])
	}
	return x
}

// under returns the slots of a key, and of any other with the same hash.
func (x *index) under(key indexKey) []uint64 {
	if len(x.slots) == 0 {
		return nil
	}
	hash := key.hash()
	slots := x.slots[x.starts[hash>>x.shift]:x.starts[hash>>x.shift+1]]
	from, _ := slices.BinarySearch(slots, hash)
	count, _ := slices.BinarySearch(slots[from:], hash|math.MaxUint32)
	return slots[from : from+count]
}

// find yields the wanted entries under a key, the file's own first.
func (s *Set) find(key indexKey, wanted func(*Summary) bool) iter.Seq[Entry] {
	return func(yield func(Entry) bool) { s.visit(key, wanted, yield) }
}

// visit is apart from find, so that find is inlined and its functions stay off the heap.
func (s *Set) visit(key indexKey, wanted func(*Summary) bool, yield func(Entry) bool) {
	for i, x := range [...]*index{s.own(), s.others} {
		slots := x.under(key)
		for j, slot := range slots {
			if j > 0 && slot == slots[j-1] {
				continue
			}
			if e := x.entries[uint32(slot)]; (i == 0 || e.Path != s.path) && wanted(e.Summary) && !yield(e) {
				return
			}
		}
	}
}

// Named yields the objects that an ID may name.
func (s *Set) Named(id ID) iter.Seq[Entry] {
	return s.find(indexKey{Whole, id.Kind, id.Name}, func(other *Summary) bool { return id.Matches(other.ID) })
}

// MayHave reports whether the set has an object, or one of its kind whose name is filled in later.
func (s *Set) MayHave(id ID) bool {
	for range s.Named(id) {
		return true
	}
	for range s.find(indexKey{Whole, id.Kind, vagueName}, func(other *Summary) bool { return other.Kind == id.Kind && !other.IsSureOf(Whole) }) {
		return true
	}
	return false
}

// Like yields the objects that an ID could name, were its name another.
func (s *Set) Like(id ID) iter.Seq[Entry] {
	return s.find(indexKey{first: id.Kind}, func(other *Summary) bool { return id.IsLike(other.ID) })
}

// Labelled yields the objects that a selector could pick, were its labels others.
func (s *Set) Labelled(m Mention) iter.Seq[Entry] {
	part, namespace := m.Selector[0].Part, m.Object.Namespace
	return s.find(indexKey{part: part}, func(other *Summary) bool { return len(other.Names(part)) > 0 && mayEqual(namespace, other.Namespace) })
}

// Reached yields the objects that a reference names or selects.
func (s *Set) Reached(m Mention) iter.Seq[Entry] {
	return func(yield func(Entry) bool) { s.visit(s.rarestKey(&m), m.Reaches, yield) }
}

// rarestKey returns the key under which the fewest objects are to be compared with a reference.
func (s *Set) rarestKey(m *Mention) indexKey {
	const fewEnough = 2
	key, fewest := indexKey{Whole, m.Object.Kind, m.Object.Name}, math.MaxInt
	for i := 0; i < len(m.Selector) && fewest > fewEnough; i++ {
		each := indexKey{m.Selector[i].Part, m.Selector[i].Key, m.Selector[i].Value}
		if count := len(s.own().under(each)) + len(s.others.under(each)); count < fewest {
			key, fewest = each, count
		}
	}
	return key
}

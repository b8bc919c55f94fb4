package syntax

import (
	"context"
	"iter"
	"sync/atomic"
	"unsafe"
)

// A Cache remembers a value for each document, for as long as the document
// lives: across every edit that leaves its text alone. The key stands for
// whatever else the value depends on, and only the latest key's value is kept.
// A value must not hold offsets of the file. Declare a Cache as a package
// variable; it is safe for concurrent use.
type Cache[K comparable, V any] struct {
	bit atomic.Uint64 // its place in memo.nothing, once it has one
}

// A memo is a short immutable list with an entry for each cache.
type memo struct {
	head atomic.Pointer[memoEntry]
	// nothing stands in for the entries of the caches that have no key and nothing to tell, as most do.
	nothing atomic.Uint64
}

type memoEntry struct {
	cache *atomic.Uint64 // stands for the cache, whatever its type
	held  any
	next  *memoEntry
}

// A keyed points to its key, which is large, so that the documents of one [Cache.Collect] share that.
type keyed[K comparable, V any] struct {
	key   *K
	value V
	keep  bool
}

var keylessCaches atomic.Uint32

// bitOf returns the cache's bit in memo.nothing, or 0 if it has a key or none is left.
func (c *Cache[K, V]) bitOf(key K) uint64 {
	if unsafe.Sizeof(key) == 0 && c.bit.Load() == 0 && keylessCaches.Load() < 64 {
		c.bit.CompareAndSwap(0, 1<<(keylessCaches.Add(1)-1))
	}
	return c.bit.Load()
}

func recall[V any, K comparable](m *memo, cache *atomic.Uint64, key *K) *keyed[K, V] {
	for entry := m.head.Load(); entry != nil; entry = entry.next {
		if entry.cache == cache {
			if held := entry.held.(*keyed[K, V]); held.key == key || *held.key == *key {
				return held
			}
			break
		}
	}
	return nil
}

// remember may lose an entry to a concurrent call, which costs one recomputation.
func remember(m *memo, cache *atomic.Uint64, held any) {
	m.head.Store(&memoEntry{cache, held, m.head.Load().without(cache)})
}

func (e *memoEntry) without(cache *atomic.Uint64) *memoEntry {
	if e == nil {
		return nil
	}
	if e.cache == cache {
		return e.next
	}
	if rest := e.next.without(cache); rest != e.next {
		return &memoEntry{e.cache, e.held, rest}
	}
	return e
}

// Get returns the document's value, which compute makes if it is not held.
// The boolean is compute's own: false means that there is nothing to tell, and
// then the value need not be kept.
func (c *Cache[K, V]) Get(d *Document, key K, compute func(*Document) (V, bool)) (value V, keep bool) {
	bit := c.bitOf(key)
	if d.memo.nothing.Load()&bit != 0 {
		return value, false
	}
	if held := recall[V](&d.memo, &c.bit, &key); held != nil {
		return held.value, held.keep
	}
	if value, keep = compute(d); keep || bit == 0 {
		remember(&d.memo, &c.bit, &keyed[K, V]{new(key), value, keep})
	} else {
		d.memo.nothing.Or(bit)
	}
	return value, keep
}

type groupResult[V any] struct {
	doc    *Document
	within extent
	value  *V
}

// A collected holds a cache's results for each group of one version of a file.
type collected[V any] struct {
	groups  []placedGroup
	results [][]groupResult[V]
}

// Collect yields, in order, the documents for which compute has something to
// tell, with their values. It computes what is missing first, on all cores, so
// compute must be safe for concurrent use. After an edit it does not visit the
// untouched documents. The only error is the context's.
func (c *Cache[K, V]) Collect(ctx context.Context, f *File, key K, compute func(*Document) (V, bool)) (iter.Seq2[Placed, V], error) {
	results := c.byGroup(ctx, f, key, compute)
	if err := ctx.Err(); err != nil {
		return func(func(Placed, V) bool) {}, err
	}
	return func(yield func(Placed, V) bool) {
		for i, kept := range results {
			for _, r := range kept {
				if !yield(f.groups[i].before.plus(r.within).place(r.doc), *r.value) {
					return
				}
			}
		}
	}, nil
}

// byGroup starts from the results for the last version, since a look into each
// group's own memo is a cache miss of the processor's.
func (c *Cache[K, V]) byGroup(ctx context.Context, f *File, key K, compute func(*Document) (V, bool)) [][]groupResult[V] {
	var last collected[V]
	if f.versions != nil {
		if held := recall[collected[V]](f.versions, &c.bit, &key); held != nil {
			if last = held.value; &last.groups[0] == &f.groups[0] {
				return last.results
			}
		}
	}
	results := make([][]groupResult[V], len(f.groups))
	var stale []int
	for i, g := range f.groups {
		if i < len(last.groups) && last.groups[i].group == g.group {
			results[i] = last.results[i]
		} else if held := recall[[]groupResult[V]](&g.memo, &c.bit, &key); held != nil {
			results[i] = held.value
		} else {
			stale = append(stale, i)
		}
	}
	if len(stale) == 0 && f.versions == nil {
		return results
	}
	nothing := &keyed[K, V]{key: new(key)}
	inParallel(stale, func(i *int) { results[*i] = c.collectGroup(ctx, f.groups[*i].group, nothing, compute) })
	if f.versions != nil && ctx.Err() == nil {
		remember(f.versions, &c.bit, &keyed[K, collected[V]]{key: nothing.key, value: collected[V]{f.groups, results}})
	}
	return results
}

// collectGroup takes the entry that all documents with nothing to tell share.
func (c *Cache[K, V]) collectGroup(ctx context.Context, g *group, nothing *keyed[K, V], compute func(*Document) (V, bool)) []groupResult[V] {
	var at extent
	kept := make([]groupResult[V], 0, groupSize)
	bit := c.bitOf(*nothing.key)
	for _, d := range g.docs {
		held := nothing
		if d.memo.nothing.Load()&bit == 0 {
			held = recall[V](&d.memo, &c.bit, nothing.key)
		}
		if held == nil {
			if ctx.Err() != nil {
				return nil
			}
			held = nothing
			if value, keep := compute(d); keep {
				held = &keyed[K, V]{nothing.key, value, true}
			}
			if held.keep || bit == 0 {
				remember(&d.memo, &c.bit, held)
			} else {
				d.memo.nothing.Or(bit)
			}
		}
		if held.keep {
			kept = append(kept, groupResult[V]{d, at, &held.value})
		}
		at = at.plus(d.extent())
	}
	exact := append([]groupResult[V](nil), kept...)
	remember(&g.memo, &c.bit, &keyed[K, []groupResult[V]]{key: nothing.key, value: exact})
	return exact
}

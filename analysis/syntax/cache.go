package syntax

import (
	"context"
	"iter"
	"sync/atomic"
)

// A Cache remembers a value for each document, for as long as the document
// lives: across every edit that leaves its text alone. The key stands for
// whatever else the value depends on, and only the latest key's value is kept.
// A value must not hold offsets of the file. Declare a Cache as a package
// variable; it is safe for concurrent use.
type Cache[K comparable, V any] struct {
	_ byte // gives each cache an address of its own
}

// A memo is a short immutable list with an entry for each cache.
type memo struct{ head atomic.Pointer[memoEntry] }

type memoEntry struct {
	cache any
	value any
	next  *memoEntry
}

type keyed[K comparable, V any] struct {
	key   K
	value V
}

func recall[V any, K comparable](m *memo, cache any, key K) (value V, found bool) {
	for entry := m.head.Load(); entry != nil; entry = entry.next {
		if held, ok := entry.value.(*keyed[K, V]); ok && entry.cache == cache && held.key == key {
			return held.value, true
		}
	}
	return value, false
}

// remember may lose an entry to a concurrent call, which costs one recomputation.
func remember[V any, K comparable](m *memo, cache any, key K, value V) {
	m.head.Store(&memoEntry{cache, &keyed[K, V]{key, value}, m.head.Load().without(cache)})
}

func (e *memoEntry) without(cache any) *memoEntry {
	if e == nil {
		return nil
	}
	if e.cache == cache {
		return e.next
	}
	if rest := e.next.without(cache); rest != e.next {
		return &memoEntry{e.cache, e.value, rest}
	}
	return e
}

type result[V any] struct {
	value V
	keep  bool
}

// Get returns the document's value, which compute makes if it is not held.
// The boolean is compute's own: false means that there is nothing to tell.
func (c *Cache[K, V]) Get(d *Document, key K, compute func(*Document) (V, bool)) (V, bool) {
	held, found := recall[result[V]](&d.memo, c, key)
	if !found {
		held.value, held.keep = compute(d)
		remember(&d.memo, c, key, held)
	}
	return held.value, held.keep
}

type groupResult[V any] struct {
	doc    *Document
	within extent
	value  V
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
				if !yield(f.groups[i].before.plus(r.within).place(r.doc), r.value) {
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
		if last, _ = recall[collected[V]](f.versions, c, key); len(last.groups) > 0 && &last.groups[0] == &f.groups[0] {
			return last.results
		}
	}
	results := make([][]groupResult[V], len(f.groups))
	var stale []int
	for i, g := range f.groups {
		found := true
		if i < len(last.groups) && last.groups[i].group == g.group {
			results[i] = last.results[i]
		} else if results[i], found = recall[[]groupResult[V]](&g.memo, c, key); !found {
			stale = append(stale, i)
		}
	}
	inParallel(stale, func(i *int) {
		g := f.groups[*i]
		var kept []groupResult[V]
		var at extent
		for _, d := range g.docs {
			if ctx.Err() != nil {
				return
			}
			if value, keep := c.Get(d, key, compute); keep {
				kept = append(kept, groupResult[V]{d, at, value})
			}
			at = at.plus(d.extent())
		}
		results[*i] = kept
		remember(&g.memo, c, key, kept)
	})
	if f.versions != nil && ctx.Err() == nil {
		remember(f.versions, c, key, collected[V]{f.groups, results})
	}
	return results
}

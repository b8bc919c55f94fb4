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
	held held
	next *memoEntry
}

type held interface{ isOf(cache any) bool }

// An owner is a cache with a key. All documents of one [Cache.Collect] share it, as keys are large.
type owner[K comparable] struct {
	cache any
	key   K
}

type keyed[K comparable, V any] struct {
	*owner[K]
	value V
	keep  bool
}

func (o *owner[K]) isOf(cache any) bool { return o.cache == cache }

func recall[V any, K comparable](m *memo, cache any, key *K) *keyed[K, V] {
	for entry := m.head.Load(); entry != nil; entry = entry.next {
		if held, ok := entry.held.(*keyed[K, V]); ok && held.cache == cache && held.key == *key {
			return held
		}
	}
	return nil
}

// remember may lose an entry to a concurrent call, which costs one recomputation.
func remember[K comparable, V any](m *memo, value *keyed[K, V]) {
	m.head.Store(&memoEntry{value, m.head.Load().without(value.cache)})
}

func (e *memoEntry) without(cache any) *memoEntry {
	if e == nil {
		return nil
	}
	if e.held.isOf(cache) {
		return e.next
	}
	if rest := e.next.without(cache); rest != e.next {
		return &memoEntry{e.held, rest}
	}
	return e
}

// Get returns the document's value, which compute makes if it is not held.
// The boolean is compute's own: false means that there is nothing to tell, and
// then the value need not be kept.
func (c *Cache[K, V]) Get(d *Document, key K, compute func(*Document) (V, bool)) (V, bool) {
	held := recall[V](&d.memo, c, &key)
	if held == nil {
		value, keep := compute(d)
		// One allocation serves for both.
		both := &struct {
			keyed[K, V]
			owner[K]
		}{keyed[K, V]{nil, value, keep}, owner[K]{c, key}}
		both.keyed.owner, held = &both.owner, &both.keyed
		remember(&d.memo, held)
	}
	return held.value, held.keep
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
		if held := recall[collected[V]](f.versions, c, &key); held != nil {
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
		} else if held := recall[[]groupResult[V]](&g.memo, c, &key); held != nil {
			results[i] = held.value
		} else {
			stale = append(stale, i)
		}
	}
	if len(stale) == 0 && f.versions == nil {
		return results
	}
	nothing := &keyed[K, V]{owner: &owner[K]{c, key}}
	inParallel(stale, func(i *int) { results[*i] = collectGroup(ctx, f.groups[*i].group, nothing, compute) })
	if f.versions != nil && ctx.Err() == nil {
		remember(f.versions, &keyed[K, collected[V]]{owner: nothing.owner, value: collected[V]{f.groups, results}})
	}
	return results
}

// collectGroup takes the entry that all documents with nothing to tell share.
func collectGroup[K comparable, V any](ctx context.Context, g *group, nothing *keyed[K, V], compute func(*Document) (V, bool)) (kept []groupResult[V]) {
	var at extent
	for _, d := range g.docs {
		held := recall[V](&d.memo, nothing.cache, &nothing.key)
		if held == nil {
			if ctx.Err() != nil {
				return nil
			}
			held = nothing
			if value, keep := compute(d); keep {
				held = &keyed[K, V]{nothing.owner, value, true}
			}
			remember(&d.memo, held)
		}
		if held.keep {
			kept = append(kept, groupResult[V]{d, at, &held.value})
		}
		at = at.plus(d.extent())
	}
	remember(&g.memo, &keyed[K, []groupResult[V]]{owner: nothing.owner, value: kept})
	return kept
}

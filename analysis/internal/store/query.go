package store

import (
	"context"
	"time"

	"github.com/sourcegraph/conc/iter"
)

// A Query is a derived value for each key. Declare it as a package variable.
type Query[K comparable, V any] struct {
	// Compute must take all that may change through the reader. It must not read
	// its own query, under any key, and nobody may change what it returns.
	Compute func(r *Reader, key K) V
	// Equal, if set, lets an unchanged result stop a change from spreading.
	Equal func(a, b V) bool
	// Pause marks a slow query. A live store computes it in the background, once
	// nothing has changed for this long, and cancels the run when one of its reads
	// does. Meanwhile readers get the last result, at first the zero value.
	Pause time.Duration
	// Gathers marks a query that does little but read costly values. It runs again as soon
	// as one may have changed, and so chooses their order. For any other, the store
	// first updates them one by one, in no order, until it finds one that has.
	Gathers bool
}

// Same is a [Query.Equal] for comparable values.
func Same[V comparable](a, b V) bool { return a == b }

// Get returns the value for a key.
func (q *Query[K, V]) Get(r *Reader, key K) V {
	if r.fresh {
		if r.Live() && q.find(r.store, key) == nil {
			q.read(r, key) // A new value may be made from old ones.
		}
		if c := q.find(r.store, key); c != nil {
			r.store.pollReads(c)
		}
	}
	result := q.read(r, key)
	if cause, failed := result.(failure); failed {
		panic(cause)
	}
	value, _ := result.(V)
	return value
}

func (q *Query[K, V]) read(r *Reader, key K) any {
	r.store.mu.Lock()
	defer r.store.mu.Unlock()
	return r.read(q.cell(r.store, key))
}

// GetAll returns the values for many keys, computed on all cores. A key whose
// function panics gets the zero value, so that one file cannot spoil an index.
func (q *Query[K, V]) GetAll(r *Reader, keys []K) []V {
	return iter.Map(keys, func(key *K) (value V) {
		if r.ctx.Err() == nil {
			value, _ = q.read(r, *key).(V)
		}
		return value
	})
}

// Wait brings a slow value up to date now, unless ctx ends first.
func (q *Query[K, V]) Wait(ctx context.Context, s *Store, key K) {
	s.mu.Lock()
	c := q.cell(s, key)
	c.idle = 0
	s.mu.Unlock()
	s.update(ctx, c)
}

// Invalidate has a value computed again, for a cause that the store cannot see.
func (q *Query[K, V]) Invalidate(s *Store, key K) {
	if c := q.find(s, key); c != nil {
		s.invalidate(c)
	}
}

// Poll is [Store.Poll] for one value.
func (q *Query[K, V]) Poll(s *Store, key K) {
	if c := q.find(s, key); c != nil {
		s.poll(c)
	}
}

func (q *Query[K, V]) find(s *Store, key K) *cell {
	s.mu.Lock()
	defer s.mu.Unlock()
	return tableOf[K](s, q)[key]
}

func (q *Query[K, V]) cell(s *Store, key K) *cell {
	table := tableOf[K](s, q)
	if c := table[key]; c != nil {
		return c
	}
	c := &cell{stale: true, gathers: q.Gathers, compute: func(r *Reader) any { return q.Compute(r, key) }}
	if q.Equal != nil {
		c.equal = func(a, b any) bool {
			x, hadValue := a.(V)
			y, hasValue := b.(V)
			return hadValue && hasValue && q.Equal(x, y)
		}
	}
	if s.live {
		c.pause = q.Pause
	}
	table[key], s.cells[c] = c, func() { delete(table, key) }
	return c
}

func tableOf[K comparable](s *Store, owner any) map[K]*cell {
	table, found := s.tables[owner].(map[K]*cell)
	if !found {
		table = map[K]*cell{}
		s.tables[owner] = table
	}
	return table
}

// A Var is a value that is set from outside, at first the zero value. Declare
// it as a package variable.
type Var[V any] struct {
	_ byte // gives each an address of its own
}

func (v *Var[V]) cell(s *Store) *cell {
	c, found := s.tables[v].(*cell)
	if !found {
		c = &cell{}
		s.tables[v] = c
	}
	return c
}

// Get returns the value.
func (v *Var[V]) Get(r *Reader) V {
	r.store.mu.Lock()
	defer r.store.mu.Unlock()
	value, _ := r.read(v.cell(r.store)).(V)
	return value
}

// Update replaces the value with what change makes of it, if that reports a
// difference. It must be quick, and must neither use the store nor alter the old value.
func (v *Var[V]) Update(s *Store, change func(old V) (next V, differs bool)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := v.cell(s)
	old, _ := c.value.(V)
	if next, differs := change(old); differs {
		c.value, c.version, s.lastChange = next, revisions.Add(1), time.Now()
		s.markReaders(c)
	}
}

// Set replaces the value.
func (v *Var[V]) Set(s *Store, value V) {
	v.Update(s, func(V) (V, bool) { return value, true })
}

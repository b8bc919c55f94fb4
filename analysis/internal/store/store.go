// Package store keeps derived values up to date. A value is a function that
// reads others through a [Reader], which records what it read. A change reaches
// only the values that read the changed one, and stops where a result comes out
// the same.
package store

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// A Store holds the values of all queries. It is safe for concurrent use.
type Store struct {
	live       bool
	generation atomic.Uint64

	mu         sync.Mutex // guards the rest, and the state of every cell
	tables     map[any]any
	cells      map[*cell]func()   // each with the function that takes it out of its table
	watching   map[*cell]struct{} // those with a test for [Store.Poll]
	lastChange time.Time
	lastSweep  time.Time
	listeners  []func()
}

// New returns an empty store. A live one never makes a reader wait for a query
// that has a pause.
func New(live bool) *Store {
	return &Store{live: live, tables: map[any]any{}, cells: map[*cell]func(){}, watching: map[*cell]struct{}{}, lastSweep: time.Now()}
}

// Fork returns a store that is not live, with the same variables and no derived values.
func (s *Store) Fork() *Store {
	s.mu.Lock()
	defer s.mu.Unlock()
	fork := New(false)
	for owner, table := range s.tables {
		if variable, is := table.(*cell); is {
			fork.tables[owner] = &cell{value: variable.value, version: variable.version}
		}
	}
	return fork
}

// revisions counts across stores, which may share parsed documents and their caches.
var revisions atomic.Uint64

// A cell is one value, with the cells that it read and those that read it.
type cell struct {
	compute  func(*Reader) any // nil for a variable
	equal    func(a, b any) bool
	pause    time.Duration // set if the cell is computed in the background
	updating sync.Mutex

	value    any
	version  uint64
	reads    map[*cell]uint64 // the version of each, when it was first read
	readers  map[*cell]struct{}
	suspects []*cell     // the reads that may have changed
	outdated func() bool // see [Reader.Watch]
	cancel   func()      // set while a background run is waiting or under way
	idle     int         // sweeps since it was last read

	stale, busy, observed, dropped, gathers bool
}

func (c *cell) marked() bool { return c.stale || len(c.suspects) > 0 }

// current reports whether a reader may take the value as it is.
func (c *cell) current() bool { return c.pause > 0 || !c.marked() && !c.busy }

// Generation rises whenever a value that an observer has read may have changed.
func (s *Store) Generation() uint64 { return s.generation.Load() }

// OnChange has listener called, on a goroutine of its own, each time the generation rises.
func (s *Store) OnChange(listener func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listeners = append(s.listeners, listener)
}

func (s *Store) notify() {
	s.generation.Add(1)
	for _, listener := range s.listeners {
		go listener()
	}
}

// mark notes that a cell's read of suspect may be out of date, or with no
// suspect that the cell itself is.
func (s *Store) mark(c, suspect *cell) {
	wasMarked := c.marked()
	if suspect == nil || c.gathers {
		c.stale = true
	} else if !c.stale {
		c.suspects = append(c.suspects, suspect)
	}
	switch {
	case wasMarked:
	case c.pause > 0:
		s.schedule(c)
	default:
		s.markReaders(c)
	}
}

func (s *Store) markReaders(c *cell) {
	for reader := range c.readers {
		s.mark(reader, c)
	}
	if c.observed {
		s.notify()
	}
}

// update brings a cell up to date, unless ctx ends first.
func (s *Store) update(ctx context.Context, c *cell) {
	c.updating.Lock()
	defer c.updating.Unlock()
	s.mu.Lock()
	stale, suspects := c.stale, c.suspects
	c.stale, c.suspects, c.busy = false, nil, true
	s.mu.Unlock()

	for i := 0; !stale && i < len(suspects); i++ {
		stale = s.readChanged(ctx, c, suspects[i])
	}
	finished := !stale || ctx.Err() == nil && s.recompute(ctx, c)
	s.mu.Lock()
	defer s.mu.Unlock()
	c.busy, c.stale = false, c.stale || !finished
}

// readChanged reports whether read now differs from what c saw of it.
func (s *Store) readChanged(ctx context.Context, c, read *cell) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if read.dropped {
		return true
	}
	s.ensure(ctx, read)
	seen, stillRead := c.reads[read]
	return stillRead && (seen != read.version || !read.current())
}

// ensure is called and returns with mu held.
func (s *Store) ensure(ctx context.Context, c *cell) {
	c.idle = 0
	if c.pause > 0 && c.marked() && c.cancel == nil {
		s.schedule(c)
	}
	if !c.current() {
		s.mu.Unlock()
		s.update(ctx, c)
		s.mu.Lock()
	}
}

// recompute reports whether the cell's function ran to its end.
func (s *Store) recompute(ctx context.Context, c *cell) bool {
	s.mu.Lock()
	s.unlink(c)
	old, known := c.value, c.version > 0
	r := &Reader{store: s, ctx: ctx, cell: c, revision: revisions.Add(1)}
	s.mu.Unlock()

	value := c.run(r)
	if ctx.Err() != nil {
		return false
	}
	if known && c.equal != nil && c.equal(old, value) {
		return true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	c.value, c.version = value, revisions.Add(1)
	if c.pause > 0 {
		s.markReaders(c) // They have gone on with the last value.
	}
	return true
}

// A failure is the result of a function that panicked. Whoever reads it panics
// in turn, so that a bug never ends a goroutine of the store's own.
type failure string

func (c *cell) run(r *Reader) (value any) {
	defer func() {
		if cause := recover(); cause != nil {
			value = failure(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
		}
	}()
	return c.compute(r)
}

func (s *Store) unlink(c *cell) {
	for read := range c.reads {
		delete(read.readers, c)
	}
	if c.outdated != nil {
		delete(s.watching, c)
	}
	c.reads, c.suspects, c.outdated = nil, nil, nil
}

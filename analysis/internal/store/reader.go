package store

import (
	"context"
	"maps"
	"slices"
)

// A Reader is the handle through which values are read. It is safe for concurrent use.
type Reader struct {
	store *Store
	ctx   context.Context
	cell  *cell // takes the record; nil if none is kept
	fresh bool
	// revision is set in a computation. An observer keeps its own in its cell.
	revision uint64
}

// Reader returns a handle that records nothing, for a single request.
func (s *Store) Reader(ctx context.Context) *Reader { return &Reader{store: s, ctx: ctx} }

// Observer returns a handle for work that is cached outside the store. The
// store keeps no reference to it, so it needs no closing. What it has read is kept
// for as long as [Reader.Revision] is called whenever the generation rises.
func (s *Store) Observer() *Reader {
	return &Reader{store: s, ctx: context.Background(), cell: &cell{version: revisions.Add(1)}}
}

// Store returns the store that r reads.
func (r *Reader) Store() *Store { return r.store }

// Context ends when the result is no longer wanted. What a query returns after that is thrown away.
func (r *Reader) Context() context.Context { return r.ctx }

// Live reports whether the store outlives changes, as a server's does.
func (r *Reader) Live() bool { return r.store.live }

// Fresh returns a handle that, before each read, polls all that the value was made from.
func (r *Reader) Fresh() *Reader {
	fresh := *r
	fresh.fresh = true
	return &fresh
}

// Renewed returns a handle that records as r does, under another revision.
func (r *Reader) Renewed() *Reader {
	next := *r
	if r.revision != 0 {
		next.revision = revisions.Add(1)
	} else if r.cell != nil {
		next.cell = r.store.Observer().cell
	}
	return &next
}

// Watch gives the value being computed a test of whether the world has moved
// on. Several goroutines may call the test at once.
func (r *Reader) Watch(outdated func() bool) {
	r.store.mu.Lock()
	defer r.store.mu.Unlock()
	r.cell.outdated, r.store.watching[r.cell] = outdated, struct{}{}
}

// Revision is a number that no other handle has, and that changes when anything
// read through this one has. A cache of work done through r has it in its key.
func (r *Reader) Revision() uint64 {
	s, c := r.store, r.cell
	if r.revision != 0 {
		return r.revision
	}
	if c == nil {
		return revisions.Add(1)
	}
	c.updating.Lock()
	defer c.updating.Unlock()
	// An observer's value is the generation at which its reads were last found to hold.
	if generation := s.Generation(); c.value != generation {
		s.mu.Lock()
		reads := slices.Collect(maps.Keys(c.reads))
		s.mu.Unlock()
		if slices.ContainsFunc(reads, func(read *cell) bool { return s.readChanged(r.ctx, c, read) }) {
			s.mu.Lock()
			c.reads, c.version = nil, revisions.Add(1)
			s.mu.Unlock()
		}
		c.value = generation
	}
	return c.version
}

// read returns a cell's value, and records it. The caller holds mu.
func (r *Reader) read(c *cell) any {
	s, reader := r.store, r.cell
	s.ensure(r.ctx, c)
	if reader == nil {
		return c.value
	}
	if _, seen := reader.reads[c]; !seen {
		if reader.reads == nil {
			reader.reads = map[*cell]uint64{}
		}
		reader.reads[c] = c.version
	}
	if reader.compute == nil {
		if c.observed = true; !c.current() {
			s.notify()
		}
		return c.value
	}
	if c.readers == nil {
		c.readers = map[*cell]struct{}{}
	}
	if c.readers[reader] = struct{}{}; !c.current() && r.ctx.Err() == nil {
		s.mark(reader, c) // It changed again while it was computed.
	}
	return c.value
}

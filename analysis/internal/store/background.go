package store

import (
	"context"
	"maps"
	"slices"
	"time"
)

// maxIdlePolls is how long a value that nothing reads is kept.
const maxIdlePolls = 60

// schedule cancels the cell's run, if there is one, and starts another once
// nothing has changed for the length of its pause. The caller holds mu.
func (s *Store) schedule(c *cell) {
	if c.cancel != nil {
		c.cancel()
	}
	ctx, cancel := context.WithCancel(context.Background())
	c.cancel = cancel
	go func() {
		defer cancel()
		for wait := s.pauseLeft(c); wait > 0 && ctx.Err() == nil; wait = s.pauseLeft(c) {
			time.Sleep(wait)
		}
		if ctx.Err() == nil {
			s.update(ctx, c)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if ctx.Err() == nil {
			c.cancel = nil
		}
	}()
}

func (s *Store) pauseLeft(c *cell) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return c.pause - time.Since(s.lastChange)
}

// Poll asks every value that watches the world whether it is out of date, and
// drops the values that have long gone unread.
func (s *Store) Poll() {
	s.mu.Lock()
	for c, remove := range s.cells {
		c.idle++
		inUse := len(c.readers) > 0 || c.observed && !c.marked() || c.busy || c.cancel != nil
		if c.idle > maxIdlePolls && !inUse {
			s.unlink(c)
			c.dropped = true
			remove()
			delete(s.cells, c)
		}
	}
	cells := slices.Collect(maps.Keys(s.cells))
	s.mu.Unlock()
	for _, c := range cells {
		s.poll(c)
	}
}

func (s *Store) poll(c *cell) {
	s.mu.Lock()
	outdated, stale := c.outdated, c.stale
	s.mu.Unlock()
	if outdated != nil && !stale && outdated() {
		s.invalidate(c)
	}
}

// pollReads polls a cell and all that it was made from, short of slow values.
func (s *Store) pollReads(c *cell) {
	if c.pause > 0 {
		return
	}
	s.poll(c)
	s.mu.Lock()
	reads := slices.Collect(maps.Keys(c.reads))
	s.mu.Unlock()
	for _, read := range reads {
		s.pollReads(read)
	}
}

func (s *Store) invalidate(c *cell) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastChange = time.Now()
	s.mark(c, nil)
}

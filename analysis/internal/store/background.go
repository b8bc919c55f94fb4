package store

import (
	"context"
	"maps"
	"slices"
	"time"
)

// A value that nothing reads is kept for about two minutes.
const (
	sweepInterval = 30 * time.Second
	maxIdleSweeps = 4
)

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
	if time.Since(s.lastSweep) >= sweepInterval {
		s.sweep()
	}
	watching := slices.Collect(maps.Keys(s.watching))
	s.mu.Unlock()
	for _, c := range watching {
		s.poll(c)
	}
}

// sweep ages every cell, and drops the old ones that no other reads. The store cannot
// tell which observers are still in use, so halfway it raises the generation: those
// that are will then ask for their revision, which counts as a read. The caller holds mu.
func (s *Store) sweep() {
	s.lastSweep = time.Now()
	inDoubt := false
	for c := range s.cells {
		c.idle++
		inDoubt = inDoubt || c.observed && c.idle >= maxIdleSweeps/2
	}
	for c := range s.cells {
		s.dropIfUnused(c)
	}
	if inDoubt {
		s.notify()
	}
}

func (s *Store) dropIfUnused(c *cell) {
	remove := s.cells[c]
	if remove == nil || c.idle <= maxIdleSweeps || len(c.readers) > 0 || c.busy || c.cancel != nil {
		return
	}
	reads := c.reads
	s.unlink(c)
	c.dropped, c.value = true, nil
	remove()
	delete(s.cells, c)
	for read := range reads {
		s.dropIfUnused(read)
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

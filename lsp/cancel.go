package lsp

import (
	"context"
	"sync"
)

// cancellers hold the running work that the client may cancel by its key.
type cancellers[K comparable] struct {
	mu    sync.Mutex
	byKey map[K]context.CancelFunc
}

// begin returns the work's context, and what to call when the work is over.
func (c *cancellers[K]) begin(ctx context.Context, key K) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byKey == nil {
		c.byKey = map[K]context.CancelFunc{}
	}
	c.byKey[key] = cancel
	return ctx, func() {
		cancel()
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.byKey, key)
	}
}

func (c *cancellers[K]) cancel(key K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel, found := c.byKey[key]; found {
		cancel()
	}
}

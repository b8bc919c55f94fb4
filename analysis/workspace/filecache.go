package workspace

import (
	"os"
	"sync"
)

// A stamp tells one version of a file from the next. An absent file has the zero stamp.
type stamp struct {
	exists         bool
	size, modified int64
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return stamp{}
	}
	return stamp{true, info.Size(), info.ModTime().UnixNano()}
}

// A fileCache remembers what was made of the small files that govern others,
// and which of them are absent.
type fileCache[T any] struct {
	mu      sync.Mutex
	entries map[string]cachedFile[T]
}

type cachedFile[T any] struct {
	stamp stamp
	value T
}

// get returns what read makes of the file, and the zero value if it is absent.
// With recheck it looks for a change on disk, which invalidates the workspace.
func (c *fileCache[T]) get(w *Workspace, path string, recheck bool, read func(path string) T) T {
	c.mu.Lock()
	defer c.mu.Unlock()
	old, known := c.entries[path]
	if known && !recheck {
		return old.value
	}
	entry := cachedFile[T]{stamp: stampOf(path)}
	if known && entry.stamp == old.stamp {
		return old.value
	}
	if entry.stamp.exists {
		entry.value = read(path)
	}
	if c.entries == nil {
		c.entries = map[string]cachedFile[T]{}
	}
	c.entries[path] = entry
	if known {
		w.Invalidate()
	}
	return entry.value
}

// forget reports whether the path was known.
func (c *fileCache[T]) forget(path string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, known := c.entries[path]
	delete(c.entries, path)
	return known
}

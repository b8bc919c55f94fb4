package workspace

import (
	"os"
	"path/filepath"
	"sync"
	"time"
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

// fresh reports whether the file could change again and keep its stamp, as file
// systems keep time coarsely.
func (s stamp) fresh() bool {
	return s.exists && time.Since(time.Unix(0, s.modified)) < 2*time.Second
}

// A fileCache remembers what was made of the small files of one name that
// govern others, and which folders have none.
type fileCache[T any] struct {
	name  string
	parse func(path string, c content) T

	mu      sync.Mutex
	entries map[string]cachedFile[T] // by folder
}

type cachedFile[T any] struct {
	stamp   stamp
	fresh   bool
	content content
	value   T
}

// A content is a file's text, or why it has none.
type content struct{ text, failure string }

func contentOf(path string) content {
	source, err := ReadSource(path)
	if err != nil {
		return content{failure: err.Error()}
	}
	return content{text: source.Text}
}

// get returns what parse makes of a folder's file, and the zero value if it is absent.
// With recheck it looks for a change on disk, which invalidates the workspace.
func (c *fileCache[T]) get(w *Workspace, dir string, recheck bool) T {
	c.mu.Lock()
	defer c.mu.Unlock()
	old, known := c.entries[dir]
	if known && !recheck {
		return old.value
	}
	path := childPath(dir, c.name)
	entry := cachedFile[T]{stamp: stampOf(path)}
	if known && entry.stamp == old.stamp && !old.fresh {
		return old.value
	}
	if entry.stamp.exists {
		entry.fresh, entry.content = entry.stamp.fresh(), contentOf(path)
	}
	changed := entry.stamp.exists != old.stamp.exists || entry.content != old.content
	if !changed {
		entry.value = old.value
	} else if entry.stamp.exists {
		entry.value = c.parse(path, entry.content)
	}
	if c.entries == nil {
		c.entries = map[string]cachedFile[T]{}
	}
	c.entries[dir] = entry
	if known && changed {
		w.invalidate()
	}
	return entry.value
}

// forget reports whether the path was known.
func (c *fileCache[T]) forget(path string) bool {
	if filepath.Base(path) != c.name {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	dir := filepath.Dir(path)
	_, known := c.entries[dir]
	delete(c.entries, dir)
	return known
}

package disk

import (
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A stamp tells one version of a file or folder from the next.
type stamp struct {
	typ            Type
	mode           fs.FileMode
	size, modified int64
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return stamp{Folder, info.Mode(), 0, info.ModTime().UnixNano()}
	case err == nil && info.Mode().IsRegular():
		return stamp{File, info.Mode(), info.Size(), info.ModTime().UnixNano()}
	}
	return stamp{}
}

// recent reports whether the content could change again and keep its stamp, as
// file systems keep time coarsely.
func (s stamp) recent() bool { return time.Since(time.Unix(0, s.modified)).Abs() < 2*time.Second }

func (s stamp) checksum(path string) uint32 {
	if s.typ == Folder {
		entries, _ := os.ReadDir(path)
		return crc32.ChecksumIEEE(fmt.Append(nil, entries))
	}
	content, _ := os.ReadFile(path)
	return crc32.ChecksumIEEE(content)
}

// Whoever reads a path reads its stamp first, so a write in between is noticed.
var stamps = store.Query[string, stamp]{Compute: func(r *store.Reader, path string) stamp {
	seen := stampOf(path)
	var recent atomic.Bool
	var sum uint32
	if r.Live() && seen.recent() && seen.size <= syntax.MaxFileSize {
		recent.Store(true)
		sum = seen.checksum(path)
	}
	r.Watch(func() bool {
		return stampOf(path) != seen || recent.Swap(recent.Load() && seen.recent()) && seen.checksum(path) != sum
	})
	return seen
}}

// Changed takes a file watcher's word that path was made, changed or removed.
func Changed(s *store.Store, path string) {
	stamps.Invalidate(s, path)
	for dir := range Upward(filepath.Dir(path)) {
		stamps.Poll(s, dir)
	}
}

// A Buffer is a file that is open in an editor.
type Buffer struct {
	Tree       *syntax.File // nil if the file is not open
	LanguageID string
}

// OpenPaths lists the paths of the buffers, in order.
var OpenPaths store.Var[[]string]

var allBuffers store.Var[map[string]Buffer]

// buffers keeps an edit to one buffer from the readers of all the others.
var buffers = store.Query[string, Buffer]{
	Compute: func(r *store.Reader, path string) Buffer { return allBuffers.Get(r.Store().Reader(r.Context()))[path] },
	Equal:   store.Same[Buffer],
}

// BufferAt returns the buffer that stands in for a file, if there is one.
func BufferAt(r *store.Reader, path string) Buffer { return buffers.Get(r, path) }

// SetBuffer opens or changes a buffer, or with the zero Buffer closes it.
func SetBuffer(s *store.Store, path string, buffer Buffer) {
	allBuffers.Update(s, func(old map[string]Buffer) (map[string]Buffer, bool) {
		next := map[string]Buffer{}
		maps.Copy(next, old)
		if next[path] = buffer; buffer.Tree == nil {
			delete(next, path)
		}
		return next, true
	})
	buffers.Invalidate(s, path)
	OpenPaths.Update(s, func(old []string) ([]string, bool) {
		switch at, listed := slices.BinarySearch(old, path); {
		case listed == (buffer.Tree != nil):
			return old, false
		case listed:
			return slices.Concat(old[:at], old[at+1:]), true
		default:
			return slices.Concat(old[:at], []string{path}, old[at:]), true
		}
	})
}

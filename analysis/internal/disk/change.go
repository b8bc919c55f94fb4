package disk

import (
	"fmt"
	"hash/crc32"
	"io"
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

// recent reports whether the content could change again and keep its stamp, as file systems
// keep time coarsely: some in steps of two seconds, and those with fractions in a few milliseconds.
func (s stamp) recent() bool {
	step := 100 * time.Millisecond
	if s.modified%int64(time.Second) == 0 {
		step = 2 * time.Second
	}
	return time.Since(time.Unix(0, s.modified)).Abs() < step
}

func (s stamp) checksum(path string) uint32 {
	if s.typ == Folder {
		entries, _ := os.ReadDir(path)
		return crc32.ChecksumIEEE(fmt.Append(nil, entries))
	}
	sum := crc32.NewIEEE()
	if file, err := os.Open(path); err == nil {
		_, _ = io.Copy(sum, file) // a failure gives another sum
		_ = file.Close()
	}
	return sum.Sum32()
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

var allBuffers store.Var[map[string]Buffer]

// buffers keeps an edit to one buffer from the readers of all the others.
var buffers = store.Query[string, Buffer]{
	Compute: func(r *store.Reader, path string) Buffer { return allBuffers.Get(r.Store().Reader(r.Context()))[path] },
	Equal:   store.Same[Buffer],
}

var openPaths = store.Query[struct{}, []string]{
	Compute: func(r *store.Reader, _ struct{}) []string { return slices.Sorted(maps.Keys(allBuffers.Get(r))) },
	Equal:   slices.Equal[[]string],
}

// OpenPaths lists the paths of the buffers, in order.
func OpenPaths(r *store.Reader) []string { return openPaths.Get(r, struct{}{}) }

// BufferAt returns the buffer that stands in for a file, if there is one.
func BufferAt(r *store.Reader, path string) Buffer { return buffers.Get(r, path) }

// SetBuffers opens or changes the buffers at some paths, or with the zero Buffer closes them.
func SetBuffers(s *store.Store, changed map[string]Buffer) {
	next := map[string]Buffer{}
	allBuffers.Update(s, func(old map[string]Buffer) (map[string]Buffer, bool) {
		maps.Copy(next, old)
		maps.Copy(next, changed)
		maps.DeleteFunc(next, func(_ string, buffer Buffer) bool { return buffer.Tree == nil })
		return next, true
	})
	for path := range changed {
		buffers.Invalidate(s, path)
	}
}

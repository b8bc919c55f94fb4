package workspace

import (
	"context"
	"time"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

const (
	leastPollInterval = time.Second
	// restPerPoll keeps polling a large project to a fiftieth of a core.
	restPerPoll = 50
)

// SetBuffer makes f, which is open in an editor, stand in for the file on disk.
func (w *Workspace) SetBuffer(f *File) {
	if f.Path != "" {
		w.buffers.Store(f.Path, f)
		disk.SetBuffers(w.store, map[string]disk.Buffer{f.Path: {Tree: f.File, LanguageID: f.languageID}})
	}
}

// DropBuffer goes back to the file on disk.
func (w *Workspace) DropBuffer(path string) {
	w.buffers.Delete(path)
	disk.SetBuffers(w.store, map[string]disk.Buffer{path: {}})
}

// Buffers returns the open buffers that have a path, in no order.
func (w *Workspace) Buffers() (open []*File) {
	for _, buffer := range w.buffers.Range {
		open = append(open, buffer.(*File))
	}
	return open
}

// ChangedOnDisk takes a file watcher's word that path was made, changed or removed.
func (w *Workspace) ChangedOnDisk(path string) { disk.Changed(w.store, path) }

// Watch polls all that has been read, until ctx ends, so that a server notices
// changes even when its client watches no files.
func (w *Workspace) Watch(ctx context.Context) {
	for rest := leastPollInterval; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(rest):
			start := time.Now()
			w.store.Poll()
			rest = max(leastPollInterval, restPerPoll*time.Since(start))
		}
	}
}

// Read returns the open buffer for path, or else reads and parses the file. It
// keeps nothing, which suits a walk over many files.
func (w *Workspace) Read(path string) (*File, error) {
	path = disk.Absolute(path)
	if buffer, open := w.buffers.Load(path); open {
		return buffer.(*File), nil
	}
	source, err := ReadSource(path)
	if err != nil {
		return nil, err
	}
	return locate(w.store.Observer(), path, "").WithText(source.Text), nil
}

// Load is like [Workspace.Read], but remembers files for as long as they do not
// change. It returns nil for a file that cannot be read.
func (w *Workspace) Load(path string) *File {
	path = disk.Absolute(path)
	if buffer, open := w.buffers.Load(path); open {
		return buffer.(*File)
	}
	f := Load(w.once().Fresh(), path)
	if f != nil {
		f.reads, f.projectReads = w.store.Observer(), w.store.Observer()
	}
	return f
}

// Depend is [Workspace.Load] for a file that decides how others are judged, as
// a chart's values do. When it is next made, changed or removed, in a buffer
// or on disk, the generation rises.
func (w *Workspace) Depend(path string) *File {
	Load(w.reads, disk.Absolute(path))
	return w.Load(path)
}

// Load returns the buffer or file at an absolute path, or nil if it cannot be
// read. The file, and all that is later read for it, is recorded in r.
func Load(r *store.Reader, path string) *File { return load(r, path, disk.Tree) }

// Scan is like [Load], but does not keep the tree, which suits a summary of each file.
func Scan(r *store.Reader, path string) *File { return load(r, path, disk.Parse) }

func load(r *store.Reader, path string, parse func(*store.Reader, string, syntax.Dialect) *syntax.File) *File {
	buffer := disk.BufferAt(r, path)
	if buffer.Tree == nil && disk.Stat(r, path) != disk.File {
		return nil
	}
	f := locate(r, path, buffer.LanguageID)
	if tree := parse(r, path, filekind.Dialect(f.placedKind)); tree != nil {
		return f.withTree(tree)
	}
	return nil
}

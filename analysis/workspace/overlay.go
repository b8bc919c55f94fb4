package workspace

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"
)

const (
	maxLoadedBytes = 16 << 20
	pollInterval   = time.Second
)

// SetBuffer makes f, which is open in an editor, stand in for the file on disk.
func (w *Workspace) SetBuffer(f *File) {
	if f.Path == "" {
		return
	}
	w.mu.Lock()
	old := w.buffers[f.Path]
	w.buffers[f.Path] = f
	w.loaded.remove(f.Path)
	w.mu.Unlock()
	if old == nil || old.File != f.File {
		w.contentChanged(f.Path, f)
	}
}

// DropBuffer goes back to the file on disk.
func (w *Workspace) DropBuffer(path string) {
	w.mu.Lock()
	_, open := w.buffers[path]
	delete(w.buffers, path)
	w.mu.Unlock()
	if open {
		w.contentChanged(path, nil)
	}
}

// Buffers returns the open buffers that have a path, in no order.
func (w *Workspace) Buffers() []*File {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Values(w.buffers))
}

// ChangedOnDisk takes a file watcher's word that path was made, changed or removed.
func (w *Workspace) ChangedOnDisk(path string) {
	if w.settingsFiles.forget(path) || w.editorConfigs.forget(path) || w.charts.forget(path) {
		w.invalidate()
	}
	w.mu.Lock()
	w.loaded.remove(path)
	_, open := w.buffers[path]
	w.mu.Unlock()
	if !open {
		w.contentChanged(path, nil)
	}
}

// contentChanged is given no buffer when the file on disk is what counts.
func (w *Workspace) contentChanged(path string, buffer *File) {
	w.mu.Lock()
	_, needed := w.dependencies[path]
	delete(w.dependencies, path) // whoever still needs it asks again
	w.mu.Unlock()
	if buffer != nil {
		w.schemas.bufferSet(w, buffer)
	} else {
		w.schemas.pathChanged(w, path)
	}
	if needed {
		w.invalidate()
	}
}

// Read returns the open buffer for path, or else reads and parses the file. It
// keeps nothing, which suits a walk over many files.
func (w *Workspace) Read(path string) (*File, error) {
	path = absolute(path)
	w.mu.Lock()
	buffer := w.buffers[path]
	w.mu.Unlock()
	if buffer != nil {
		return buffer, nil
	}
	source, err := ReadSource(path)
	if err != nil {
		return nil, err
	}
	return w.open(path, "", source.Text, false), nil
}

// Load is like [Workspace.Read], but remembers a bounded number of files for as
// long as they do not change. It returns nil for a file that cannot be read.
func (w *Workspace) Load(path string) *File {
	path = absolute(path)
	w.mu.Lock()
	buffer, held := w.buffers[path], w.loaded.files[path]
	w.mu.Unlock()
	if buffer != nil {
		return buffer
	}
	now := loadedFile{held.file, stampOf(path), w.Generation()}
	switch {
	case !now.stamp.exists:
		return nil
	case now == held:
		return held.file
	case now.stamp == held.stamp:
		now.file = held.file.refresh(false)
	default:
		var err error
		if now.file, err = w.Read(path); err != nil {
			return nil
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.loaded.add(now)
	return now.file
}

// Depend is [Workspace.Load] for a file that decides how others are judged, as
// a chart's values do. When it is next made, changed or removed, in a buffer
// or on disk, the generation rises.
func (w *Workspace) Depend(path string) *File {
	path = absolute(path)
	w.mu.Lock()
	seen, known := w.dependencies[path]
	if !known {
		seen = stampOf(path)
		w.dependencies[path] = seen
	}
	w.mu.Unlock()
	if !seen.exists && !w.options.Live {
		return nil
	}
	return w.Load(path)
}

// Watch polls, until ctx ends, the files that govern the open buffers and those
// named to [Workspace.Depend], so that a server notices changes even when its
// client watches no files.
func (w *Workspace) Watch(ctx context.Context) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			w.poll()
		}
	}
}

func (w *Workspace) poll() {
	folders := map[string]bool{}
	for _, buffer := range w.Buffers() {
		if dir := filepath.Dir(buffer.Path); !folders[dir] {
			folders[dir] = true
			probe := *buffer
			probe.locate(true)
		}
	}
	w.mu.Lock()
	dependencies := maps.Clone(w.dependencies)
	maps.DeleteFunc(dependencies, func(path string, _ stamp) bool { return w.buffers[path] != nil })
	w.mu.Unlock()
	for path, seen := range dependencies {
		if stampOf(path) != seen {
			w.ChangedOnDisk(path)
		}
	}
}

type loadedFile struct {
	file       *File
	stamp      stamp
	generation uint64
}

type loadedFiles struct {
	files map[string]loadedFile
	bytes int
}

func (l *loadedFiles) add(entry loadedFile) {
	l.remove(entry.file.Path)
	// A random victim keeps part of a workspace cached under repeated full
	// scans, where the least recently used one would keep none.
	for path := range l.files {
		if l.bytes+entry.file.Len() <= maxLoadedBytes {
			break
		}
		l.remove(path)
	}
	if l.files == nil {
		l.files = map[string]loadedFile{}
	}
	l.files[entry.file.Path] = entry
	l.bytes += entry.file.Len()
}

func (l *loadedFiles) remove(path string) {
	if entry, held := l.files[path]; held {
		l.bytes -= entry.file.Len()
		delete(l.files, path)
	}
}

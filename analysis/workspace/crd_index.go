package workspace

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

// A crdIndex holds the definitions in the workspace's files and buffers.
type crdIndex struct {
	scanOnce    sync.Once
	lastUnsaved atomic.Pointer[unsavedDefinitions]

	mu       sync.Mutex // guards the rest; taken before the workspace's
	started  bool
	complete bool
	onDisk   map[string][]*Definition
	// inBuffers is nil until a kind is first asked for, so that editing costs
	// nothing where no custom kinds are in use.
	inBuffers map[string][]*Definition
	merged    definitions
	// answers holds what has been given out. Only a change to one of these
	// raises the generation.
	answers definitions
}

type unsavedDefinitions struct {
	file *syntax.File
	all  definitions
}

// unsaved returns the definitions in a file that has no path, such as standard input.
func (x *crdIndex) unsaved(file *syntax.File) definitions {
	last := x.lastUnsaved.Load()
	if last == nil || last.file != file {
		last = &unsavedDefinitions{file, definitions{}}
		last.all.add(definitionsIn(file))
		x.lastUnsaved.Store(last)
	}
	return last.all
}

// Index reads the CRDs in the roots' files. A server calls it in the background,
// and again when its roots change; elsewhere the first lookup does. progress, if
// not nil, is called by one goroutine at a time. The only error is the context's.
func (w *Workspace) Index(ctx context.Context, progress func(done, total int)) error {
	x := &w.schemas.index
	x.update(w, func() bool {
		if !x.started {
			x.started, x.onDisk = true, map[string][]*Definition{}
		}
		return false
	})
	paths, err := w.Files(ctx)
	if err != nil {
		return err
	}
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for done, path := range paths {
		if ctx.Err() != nil {
			break
		}
		readers.Go(func() error {
			x.read(w, path)
			return nil
		})
		if progress != nil {
			progress(done+1, len(paths))
		}
	}
	_ = readers.Wait()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	x.update(w, func() bool {
		maps.DeleteFunc(x.onDisk, func(path string, _ []*Definition) bool {
			_, listed := slices.BinarySearch(paths, path)
			return !listed
		})
		x.complete = true
		return true
	})
	return nil
}

// read parses only a file that mentions CRDs.
func (x *crdIndex) read(w *Workspace, path string) {
	var found []*Definition
	if stampOf(path).exists {
		if source, err := ReadSource(path); err == nil && strings.Contains(source.Text, crdKind) {
			found = definitionsIn(w.open(path, "", source.Text, false).File)
		}
	}
	x.update(w, func() bool {
		_, had := x.onDisk[path]
		if delete(x.onDisk, path); found != nil {
			x.onDisk[path] = found
		}
		return had || found != nil
	})
}

// update runs change under the lock. If that says it changed something, and an
// answer given earlier no longer holds, the generation rises.
func (x *crdIndex) update(w *Workspace, change func() bool) {
	x.mu.Lock()
	wasComplete, stale := x.complete, false
	if change() {
		x.merged = nil
		for kind, answer := range x.answers {
			stale = stale || x.current(w)[kind] != answer || answer == nil && x.complete != wasComplete
		}
	}
	if stale {
		x.answers = nil
	}
	x.mu.Unlock()
	if stale && w.options.Live {
		w.invalidate()
	}
}

// current returns the definitions that count now. The caller holds mu.
func (x *crdIndex) current(w *Workspace) definitions {
	if x.inBuffers == nil {
		x.inBuffers = map[string][]*Definition{}
		for _, buffer := range w.Buffers() {
			x.inBuffers[buffer.Path] = definitionsIn(buffer.File)
		}
	}
	if x.merged == nil {
		files := map[string][]*Definition{}
		maps.Copy(files, x.onDisk)
		maps.Copy(files, x.inBuffers)
		x.merged = definitions{}
		for _, path := range slices.Sorted(maps.Keys(files)) {
			x.merged.add(files[path])
		}
	}
	return x.merged
}

func (x *crdIndex) scanUnlessLive(w *Workspace) {
	if !w.options.Live {
		x.scanOnce.Do(func() { _ = w.Index(context.Background(), nil) })
	}
}

func (x *crdIndex) all(w *Workspace) definitions {
	x.scanUnlessLive(w)
	x.mu.Lock()
	defer x.mu.Unlock()
	return maps.Clone(x.current(w))
}

func (x *crdIndex) find(w *Workspace, kind schema.Kind) (d *Definition, complete bool) {
	x.scanUnlessLive(w)
	x.mu.Lock()
	defer x.mu.Unlock()
	d, answered := x.answers[kind]
	if !answered {
		if x.answers == nil {
			x.answers = definitions{}
		}
		d = x.current(w)[kind]
		x.answers[kind] = d
		for path, found := range x.onDisk {
			if w.options.Live && slices.Contains(found, d) {
				w.Depend(path) // has it polled, for a client that watches no files
			}
		}
	}
	return d, x.complete
}

func (x *crdIndex) bufferSet(w *Workspace, f *File) {
	x.update(w, func() bool {
		if x.inBuffers == nil {
			return false
		}
		old, wasOpen := x.inBuffers[f.Path]
		x.inBuffers[f.Path] = definitionsIn(f.File)
		return !slices.Equal(old, x.inBuffers[f.Path]) || !wasOpen && x.onDisk[f.Path] != nil
	})
}

// pathChanged is also told of a buffer that is closed, and of a folder that is gone.
func (x *crdIndex) pathChanged(w *Workspace, path string) {
	started := false
	x.update(w, func() bool {
		changed := x.inBuffers[path] != nil || x.onDisk[path] != nil
		delete(x.inBuffers, path)
		for held := range x.onDisk {
			if _, inside := below(path, held); inside && !stampOf(held).exists {
				delete(x.onDisk, held)
				changed = true
			}
		}
		started = x.started
		return changed
	})
	w.mu.Lock()
	inRoots := w.rootOf(path) != ""
	w.mu.Unlock()
	if started && inRoots && hasYAMLName(path) && !w.settingsOf(path, false).Excluded {
		x.read(w, path)
	}
}

// Package workspace knows what lies around a file: its settings, what kind of
// file it is and who reads it, the other files of the project, and how to read
// and write them without loss.
package workspace

import (
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"mvdan.cc/editorconfig"
)

// Options say how a [Workspace] is used.
type Options struct {
	// Roots are the project's folders. A file among them stands for itself.
	Roots []string
	// RuleNames lists the rules that settings may name. Nil allows any name.
	RuleNames func() []string
	// Live is set by a server, which outlives changes on disk and must not wait
	// for slow work. Otherwise each settings file is read once.
	Live bool
}

// A Workspace is a set of folders and the buffers open in them. It is safe for
// concurrent use.
type Workspace struct {
	options    Options
	offline    bool
	generation atomic.Uint64

	settingsFiles fileCache[*layer]
	editorConfigs fileCache[*editorconfig.File]
	charts        fileCache[bool]
	schemas       schemaState

	mu           sync.Mutex // guards the rest
	roots        []string
	editors      map[string]editorLayers // by root; "" holds those for everywhere else
	buffers      map[string]*File
	loaded       loadedFiles
	dependencies map[string]stamp
	listeners    []func()
}

// New returns a workspace. It reads nothing until a file is opened.
func New(options Options) *Workspace {
	offline := os.Getenv("KYAML_OFFLINE")
	w := &Workspace{
		options:      options,
		offline:      offline != "" && offline != "0" && offline != "false",
		roots:        absoluteAll(options.Roots),
		editors:      map[string]editorLayers{},
		buffers:      map[string]*File{},
		dependencies: map[string]stamp{},
	}
	w.settingsFiles.name, w.settingsFiles.parse = settingsName, w.parseSettings
	w.editorConfigs.name, w.editorConfigs.parse = editorconfig.DefaultName, parseEditorConfig
	w.charts.name, w.charts.parse = chartName, func(string, content) bool { return true }
	return w
}

// Roots returns the project's folders as absolute paths.
func (w *Workspace) Roots() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.roots)
}

// SetRoots replaces the project's folders.
func (w *Workspace) SetRoots(roots []string) {
	w.mu.Lock()
	w.roots = absoluteAll(roots)
	for root := range w.editors {
		if root != "" && !slices.Contains(w.roots, root) {
			delete(w.editors, root)
		}
	}
	w.mu.Unlock()
	w.invalidate()
}

// rootOf returns the innermost root that holds path, or "". The caller holds mu.
func (w *Workspace) rootOf(path string) string {
	found := ""
	for _, root := range w.roots {
		if _, inside := below(root, path); inside && len(root) > len(found) {
			found = root
		}
	}
	return found
}

// Generation rises whenever something outside a file may change how it is
// judged. Whatever is cached about a file has it in its key.
func (w *Workspace) Generation() uint64 { return w.generation.Load() }

// invalidate raises the generation and tells the listeners.
func (w *Workspace) invalidate() {
	w.generation.Add(1)
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, listener := range w.listeners {
		go listener()
	}
}

// OnChange has listener called, on a goroutine of its own, each time the
// generation rises.
func (w *Workspace) OnChange(listener func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.listeners = append(w.listeners, listener)
}

// Package workspace joins what lies around a file: its settings, what kind of
// file it is and who reads it, its schemas, and the other files of the project.
// Each of those jobs has a package of its own under analysis/internal.
package workspace

import (
	"context"
	"os"
	"slices"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/discover"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/schemas"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/internal/store"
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
	// SettingsFile, if set, takes the place of every .kyaml.yaml, as if it stood
	// in SettingsDir, by default the current folder.
	SettingsFile, SettingsDir string
	// Overrides is the text of settings that outrank all others.
	Overrides string
}

// A Workspace is a set of folders and the buffers open in them. It is safe for
// concurrent use.
type Workspace struct {
	store *store.Store
	// reads serves [Workspace.Depend].
	reads   *store.Reader
	buffers sync.Map // a path to its *File
}

var owner store.Var[*Workspace]

// New returns a workspace. It reads nothing until a file is opened.
func New(options Options) *Workspace {
	w := &Workspace{store: store.New(options.Live)}
	w.reads = w.store.Observer()
	offline := os.Getenv("KYAML_OFFLINE")
	global := settings.Options{RuleNames: options.RuleNames, Offline: offline != "" && offline != "0" && offline != "false", Overrides: options.Overrides}
	if options.SettingsFile != "" {
		global.File, global.Dir = disk.Absolute(options.SettingsFile), disk.Absolute(options.SettingsDir)
	}
	settings.Global.Set(w.store, global)
	owner.Set(w.store, w)
	w.SetRoots(options.Roots)
	return w
}

// Reads returns a handle for a single request that is about no one file.
func (w *Workspace) Reads(ctx context.Context) *store.Reader { return w.store.Reader(ctx) }

func (w *Workspace) once() *store.Reader { return w.Reads(context.Background()) }

// Roots returns the project's folders as absolute paths.
func (w *Workspace) Roots() []string { return slices.Clone(disk.Roots.Get(w.once())) }

// SetRoots replaces the project's folders.
func (w *Workspace) SetRoots(roots []string) {
	roots = disk.AbsoluteAll(roots)
	settings.KeepEditorRoots(w.store, roots)
	disk.Roots.Set(w.store, roots)
}

// Generation rises whenever something outside a file may change how it is
// judged. [File.Revision] tells which files that concerns.
func (w *Workspace) Generation() uint64 { return w.store.Generation() }

// OnChange has listener called, on a goroutine of its own, each time the
// generation rises.
func (w *Workspace) OnChange(listener func()) { w.store.OnChange(listener) }

// SettingsOf returns the settings of the file at path without reading it.
func (w *Workspace) SettingsOf(path string) *Settings {
	return settings.Of(rechecking(w.once()), disk.Absolute(path))
}

// rechecking has a server look at the disk again, as its client may watch no files.
func rechecking(r *store.Reader) *store.Reader {
	if r.Live() {
		return r.Fresh()
	}
	return r
}

// SetEditorSettings takes the JSON of an editor's kyaml and yaml sections, either
// of which may be empty. What is right in them applies even if there is an error.
func (w *Workspace) SetEditorSettings(kyaml, yaml []byte) error {
	return settings.SetEditor(w.once(), "", kyaml, yaml)
}

// SetFolderSettings is like [Workspace.SetEditorSettings] for the files below
// one root, where it takes that call's place.
func (w *Workspace) SetFolderSettings(root string, kyaml, yaml []byte) error {
	return settings.SetEditor(w.once(), disk.Absolute(root), kyaml, yaml)
}

// Files lists the YAML files of all roots as [Workspace.Discover] does, passing
// over the folders that cannot be read. The only error is the context's.
func (w *Workspace) Files(ctx context.Context) ([]string, error) {
	return slices.Clone(discover.Files(w.Reads(ctx).Fresh())), ctx.Err()
}

// Discover lists the .yaml, .yml and .kyaml files below a folder, and each chart's
// helpers and notes, as absolute paths in a fixed order, without submodules and what
// git ignores or settings exclude. It follows links to files but not to folders.
// Each folder that cannot be read gives an [os.PathError]. It stops early when ctx ends.
func (w *Workspace) Discover(ctx context.Context, dir string) (paths []string, failures []error) {
	found := discover.Folders.Get(w.Reads(ctx).Fresh(), disk.Absolute(dir))
	return slices.Clone(found.Paths), slices.Clone(found.Failures)
}

// Index reads the CRDs in the roots' files. A server calls it in the background,
// and again when its roots change; elsewhere the first lookup does. progress, if
// not nil, is called by one goroutine at a time. The only error is the context's.
func (w *Workspace) Index(ctx context.Context, progress func(done, total int)) error {
	return schemas.Index(w.Reads(ctx), progress)
}

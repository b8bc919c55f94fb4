package kustomize

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/discover"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/layers"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// project is the [layers.Files] of one project, with its open buffers.
type project struct {
	reads *store.Reader
	// top is where the project ends. With no repository and no settings, nothing says so, and it is "".
	top string
	// root is the top, or else the folder that kyaml was given.
	root string
}

var tops = store.Query[string, string]{
	Equal: store.Same[string],
	Compute: func(r *store.Reader, dir string) string {
		for above := range disk.Upward(dir) {
			disk.Stat(r, disk.Child(above, ".git"))
			disk.Stat(r, disk.Child(above, ".kyaml.yaml"))
		}
		return discover.ProjectRoot(dir)
	},
}

func projectOf(r *store.Reader, dir string) project {
	top, root := tops.Get(r, dir), disk.RootOf(r, dir)
	if _, holdsTop := disk.Below(root, top); top != "" && root != "" && holdsTop {
		top = root
	}
	switch {
	case top != "":
		root = top
	case root == "":
		root = dir
	}
	return project{r, top, root}
}

var realPaths = store.Query[string, string]{
	Equal: store.Same[string],
	Compute: func(r *store.Reader, path string) string {
		follow := func() string {
			if target, err := filepath.EvalSymlinks(path); err == nil {
				return target
			}
			return path
		}
		_, _ = disk.List(r, filepath.Dir(path)) // It changes when a file becomes a link.
		target := follow()
		if target != path {
			r.Watch(func() bool { return follow() != target })
		}
		return target
	},
}

// realPath follows links once for each folder, since its listing tells which entries are links.
func realPath(r *store.Reader, path string) string {
	dir, name := filepath.Dir(path), filepath.Base(path)
	entries, _ := disk.List(r, dir)
	at, found := slices.BinarySearchFunc(entries, name, func(entry fs.DirEntry, name string) int { return strings.Compare(entry.Name(), name) })
	if found && entries[at].Type().IsRegular() {
		return disk.Child(realPaths.Get(r, dir), name)
	}
	return realPaths.Get(r, path)
}

func (p project) Resolve(path string) (string, layers.Type) {
	if _, inside := disk.Below(p.top, path); p.top != "" && !inside {
		return path, layers.Outside
	}
	found := disk.Stat(p.reads, path)
	if found == disk.Absent {
		if disk.BufferAt(p.reads, path).Tree != nil {
			return path, layers.File
		}
		return path, layers.Absent
	}
	// The project may itself be behind a link, and keeps the spelling that the editor uses.
	target := realPath(p.reads, path)
	if way, inside := disk.Below(realPaths.Get(p.reads, p.root), target); inside {
		target = filepath.Join(p.root, way)
	} else if p.top != "" {
		return path, layers.Outside
	}
	if found == disk.Folder {
		return target, layers.Folder
	}
	return target, layers.File
}

func (p project) Read(path string) (string, error) { return disk.Bytes(p.reads, path) }

func (p project) IsIgnored(path string) bool { return discover.IsIgnored(p.reads, path) }

func (p project) Maker(path string) string { return discover.Maker(p.reads, path) }

func (p project) Tree(path string) *syntax.File { return disk.Tree(p.reads, path, syntax.YAML) }

func (p project) List(dir string) []string {
	if _, found := p.Resolve(dir); found != layers.Folder {
		return nil
	}
	entries, _ := disk.List(p.reads, dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

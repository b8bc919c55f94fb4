package kustomization

import (
	"path/filepath"
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Link says that a kustomization, or a plugin that it runs, names a file or folder.
type Link struct {
	From, To string // absolute; From is the kustomization's file
	Use      Use
	Targeted bool // a patch has a target
	Secret   bool // a generator makes a Secret
}

var fileIn = store.Query[string, string]{Equal: store.Same[string], Compute: func(r *store.Reader, dir string) string {
	for _, name := range FileNames {
		if path := disk.Child(dir, name); disk.Stat(r, path) == disk.File {
			return path
		}
	}
	return ""
}}

// FileIn returns the path of a folder's kustomization, or "".
func FileIn(r *store.Reader, dir string) string { return fileIn.Get(r, dir) }

var links = store.Query[string, []Link]{Equal: slices.Equal[[]Link], Compute: func(r *store.Reader, path string) []Link {
	l := linker{reads: r, from: path, seen: map[string]bool{}}
	l.add(refsIn(r, path))
	return l.links
}}

// Links lists what the kustomization at path names, but for what is remote. The caller must not change the result.
func Links(r *store.Reader, path string) []Link { return links.Get(r, path) }

func refsIn(r *store.Reader, path string) []Ref {
	if tree := disk.Parse(r, path, syntax.YAML); tree != nil {
		return Refs(Root(tree))
	}
	return nil
}

type linker struct {
	reads *store.Reader
	from  string
	seen  map[string]bool // of plugins
	links []Link
}

func (l *linker) add(refs []Ref) {
	for _, ref := range refs {
		if to := ref.In(filepath.Dir(l.from)); to != "" {
			if l.links = append(l.links, Link{l.from, to, ref.Use, ref.Target.Exists(), ref.Secret}); ref.Use == Plugin {
				l.addPlugins(to)
			}
		}
	}
}

// addPlugins follows the plugins in a file, or in the resources of a folder.
func (l *linker) addPlugins(path string) {
	if l.seen[path] {
		return
	}
	l.seen[path] = true
	if tree := disk.Parse(l.reads, path, syntax.YAML); tree != nil {
		for d := range tree.Documents() {
			l.add(PluginRefs(d.Root()))
		}
	} else if file := FileIn(l.reads, path); file != "" {
		for _, ref := range refsIn(l.reads, file) {
			if ref.Use == Resource && !ref.IsRemote() {
				l.addPlugins(ref.In(path))
			}
		}
	}
}

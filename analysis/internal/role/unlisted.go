package role

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/discover"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// unlisted holds the role of an object that the kustomization beside it does not list, but is meant to at times.
var unlisted = store.Query[string, Role]{Equal: store.Same[Role], Compute: func(r *store.Reader, path string) Role {
	file, name := kustomization.FileIn(r, filepath.Dir(path)), filepath.Base(path)
	if file == "" {
		return Role{}
	}
	text, _ := disk.Text(r, file) // one that cannot be read offers nothing
	for line := range strings.Lines(text) {
		words := strings.Fields(strings.TrimLeft(line, " \t#"))
		if strings.HasPrefix(strings.TrimSpace(line), "#") && len(words) > 1 && words[0] == "-" && strings.TrimPrefix(words[len(words)-1], "./") == name {
			return Role{Name: Resource, Reason: "the kustomization beside it offers it in a comment", Incomplete: true}
		}
	}
	if script := discover.Patcher(r, path); script != "" {
		return Role{Name: Patch, Reason: shown(script, path) + " uses it as a patch", Incomplete: true}
	}
	return Role{}
}}

// patchedBy holds the kind and name of each patch that a folder's kustomization names.
var patchedBy = store.Query[string, [][2]string]{Equal: slices.Equal[[][2]string], Compute: func(r *store.Reader, dir string) (all [][2]string) {
	file := kustomization.FileIn(r, dir)
	if file == "" {
		return nil
	}
	for _, link := range kustomization.Links(r, file) {
		if link.Use != kustomization.Patch {
			continue
		}
		if tree := disk.Parse(r, link.To, syntax.YAML); tree != nil {
			for d := range tree.Documents() {
				if identity := identityOf(d.Root()); identity[0] != "" {
					all = append(all, identity)
				}
			}
		}
	}
	return all
}}

// sparePatch recognises a file that a script or the user swaps in for one of a kustomization's patches.
func sparePatch(f File) Role {
	dir := filepath.Dir(f.Path)
	for _, above := range [...]string{dir, filepath.Dir(dir)} {
		if patched := patchedBy.Get(f.Reads, above); patched != nil && slices.Contains(patched, identityOf(f.Tree.Document(0).Root())) {
			return Role{Name: Patch, Reason: "no kustomization lists it, but a nearby one patches the same object", Incomplete: true}
		}
	}
	return Role{}
}

func identityOf(object syntax.Node) [2]string {
	return [2]string{object.Lookup("kind").Value(), object.Lookup("metadata").Lookup("name").Value()}
}

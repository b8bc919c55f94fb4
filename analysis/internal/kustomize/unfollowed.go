package kustomize

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/kyaml/kyaml/analysis/internal/discover"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/layers"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// Repositories often give all their Flux Kustomizations the same patches, by patching those
// objects in turn, or fill in their paths later. No build here applies such a patch, and
// no role tells of one that Flux applies to a folder of plain files.

// unfollowedIn holds the text of each such patch in a file, after its target's kind.
var unfollowedIn = store.Query[string, []string]{Equal: slices.Equal[[]string], Compute: func(r *store.Reader, path string) (patches []string) {
	isKustomization := kustomization.IsFileName(filepath.Base(path))
	if !isKustomization && !discover.MayHoldGitOps(r, path) {
		return nil
	}
	file := disk.Tree(r, path, syntax.YAML)
	if file == nil || !strings.Contains(file.Text(), "patch") {
		return nil
	}
	p := projectOf(r, filepath.Dir(path))
	for _, root := range layers.Documents(path, file) {
		isBuilt := isKustomization || slices.ContainsFunc(layers.Deliveries(root), func(d *layers.Delivery) bool {
			dir := d.Dir(p, p.root)
			return dir != "" && kustomization.FileIn(r, dir) != ""
		})
		for n := range root.Subtree() {
			if n.Key().Value() == "patch" && (!isBuilt || strings.Contains(n.Value(), "patches")) {
				patches = append(patches, n.Parent().Get("target").Get("kind").Value()+"\n"+n.Value())
			}
		}
	}
	return patches
}}

var unfollowed = store.Query[struct{}, []string]{Pause: pause, Equal: slices.Equal[[]string], Compute: func(r *store.Reader, _ struct{}) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(unfollowedIn.GetAll(r, discover.Files(r))...))))
}}

// MayBeSupplied reports whether such a patch names both a kind and the field that a message finds missing.
// A server goes by what it last knew.
func MayBeSupplied(r *store.Reader, kind, message string) bool {
	_, rest, _ := strings.Cut(message, " needs ")
	parts := strings.Split(rest, "`")
	if len(parts) < 3 {
		return false
	}
	field := parts[1][strings.LastIndex(parts[1], ".")+1:]
	return slices.ContainsFunc(unfollowed.Get(r, struct{}{}), func(patch string) bool {
		words := strings.FieldsFunc(patch, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
		return slices.Contains(words, kind) && slices.Contains(words, field)
	})
}

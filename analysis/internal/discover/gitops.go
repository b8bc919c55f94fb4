package discover

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// namesGitOpsGroup looks for the ends of fluxcd.io/ and argoproj.io/ from their
// rarest letters, which is many times quicker.
func namesGitOpsGroup(text string) bool {
	return strings.Contains(text, "xcd.io/") || strings.Contains(text, "j.io/")
}

var gitOpsDocuments syntax.Cache[struct{}, struct{}]

var gitOpsFiles = store.Query[string, bool]{Equal: store.Same[bool], Compute: func(r *store.Reader, path string) bool {
	tree := disk.BufferAt(r, path).Tree
	if tree == nil {
		text, _ := disk.SavedText(r, path)
		return namesGitOpsGroup(text)
	}
	// After an edit only the changed document is searched.
	found, _ := gitOpsDocuments.Collect(r.Context(), tree, struct{}{}, func(doc *syntax.Document) (struct{}, bool) {
		return struct{}{}, namesGitOpsGroup(doc.Text())
	})
	for range found {
		return true
	}
	return false
}}

// MayHoldGitOps reports whether a file may hold objects of Flux or Argo CD, without parsing it.
func MayHoldGitOps(r *store.Reader, path string) bool { return gitOpsFiles.Get(r, path) }

// Package kustomization reads what a kustomization says from the syntax tree,
// so it works on half-typed files and without Kustomize's library.
package kustomization

import (
	_ "embed"
	"iter"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// FileNames lists the names that Kustomize looks for in a folder.
var FileNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// IsFileName reports whether Kustomize takes a file of this name for its folder's kustomization.
func IsFileName(name string) bool { return slices.Contains(FileNames, name) }

// Schema is the JSON Schema of a kustomization, written in YAML.
//
//go:embed schema.yaml
var Schema string

// Is reports whether a document in a file of this name is a kustomization. One
// with a spec is Flux's kind of the same name.
func Is(name string, root syntax.Node) bool {
	return IsFileName(name) && !root.Get("spec").Exists() || strings.HasPrefix(root.Get("apiVersion").Value(), "kustomize.config.k8s.io/")
}

// Root returns the root of the document that Kustomize reads in a kustomization file: the first.
func Root(file *syntax.File) syntax.Node { return file.Document(0).Root() }

// IsComponent reports whether a kustomization is a Component, which is only built as part of another.
func IsComponent(root syntax.Node) bool { return Field(root, "kind").Value() == "Component" }

// Field follows a path of field names as Kustomize reads its own settings:
// through aliases and merges, and in any letter case.
func Field(n syntax.Node, names ...string) syntax.Node {
	for _, name := range names {
		var found syntax.Node
		for key, value := range n.MergedEntries() {
			if strings.EqualFold(key.Value(), name) {
				found = value.Resolve()
			}
		}
		n = found
	}
	return n
}

// Items yields the items of the list at a path of field names, with their indexes.
func Items(n syntax.Node, names ...string) iter.Seq2[int, syntax.Node] {
	return func(yield func(int, syntax.Node) bool) {
		index := 0
		for item := range Field(n, names...).Items() {
			if !yield(index, item.Resolve()) {
				return
			}
			index++
		}
	}
}

// IsInline reports whether an entry that may be a path or YAML text is the text.
func IsInline(entry syntax.Node) bool { return IsInlineText(entry.Value()) }

// IsInlineText is [IsInline] for the entry's value.
func IsInlineText(text string) bool {
	text = strings.TrimSpace(text)
	return strings.Contains(text, "\n") || strings.HasPrefix(text, "{")
}

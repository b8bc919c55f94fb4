package disk

import (
	"runtime"
	"sync"
	"weak"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// parsed holds a [weak.Pointer] to the last tree for each [treeKey].
var parsed sync.Map

// ParseText is [syntax.Parse], but returns the path's last tree if that has the
// same text and is not collected yet. So the check of a file, the index of its
// folder and a build share one tree, with all that is cached in it.
func ParseText(path, text string, dialect syntax.Dialect) *syntax.File {
	key := treeKey{path, dialect}
	if last, found := parsed.Load(key); found {
		if tree := last.(weak.Pointer[syntax.File]).Value(); tree != nil && tree.Text() == text {
			return tree
		}
	}
	tree := syntax.Parse(text, dialect)
	pointer := weak.Make(tree)
	parsed.Store(key, pointer)
	runtime.AddCleanup(tree, func(key treeKey) { parsed.CompareAndDelete(key, pointer) }, key)
	return tree
}

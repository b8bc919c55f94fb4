package template

import (
	"context"
	"iter"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Digest remembers a list for each document that a template serves, so that
// after an edit the untouched documents are not even visited. The key stands for
// whatever else the lists depend on. Declare a Digest as a package variable.
type Digest[K comparable, V any] struct {
	others, declaring syntax.Cache[digestKey[K], []V]
}

type digestKey[K comparable] struct {
	shape Shape
	stack bool
	own   K
}

// Of yields the items of each document's list, in order. It makes the missing
// lists with compute, which must be safe for concurrent use.
func (g *Digest[K, V]) Of(t *Template, own K, compute func(*syntax.Document) []V) iter.Seq2[syntax.Placed, V] {
	key := digestKey[K]{t.Shape, t.Stack, own}
	list := func(d *syntax.Document) ([]V, bool) {
		items := compute(d)
		return items, len(items) > 0
	}
	return func(yield func(syntax.Placed, V) bool) {
		yieldAll := func(d syntax.Placed, items []V) bool {
			for _, item := range items {
				if !yield(d, item) {
					return false
				}
			}
			return true
		}
		if t.Shape == Trailing && t.Document.Index > 0 {
			found, _ := g.others.Collect(context.Background(), t.file, key, list)
			for d, items := range found {
				if d.Index < t.Document.Index && !yieldAll(d, items) {
					return
				}
			}
		}
		items, _ := g.declaring.Get(t.Document.Document, key, list)
		yieldAll(t.Document, items)
	}
}

// Package subtree lets the check of a large document pass over the maps that an
// edit has left alone. It knows them by a digest of their text and their
// context, so nothing here is ever invalidated.
package subtree

import (
	"hash/maphash"
	"sync"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// Sizes in nodes.
const (
	largeDocument = 2000
	// Checking a map below this size costs no more than looking it up.
	smallest = 12
)

var divisible syntax.Cache[struct{}, struct{}]

// Divides reports whether a document is large, and each of its maps means what its own text says.
func Divides(doc *syntax.Document) bool {
	if doc.Root().Size() < largeDocument {
		return false
	}
	_, divides := divisible.Get(doc, struct{}{}, func(*syntax.Document) (_ struct{}, divides bool) {
		return struct{}{}, !hasAt(doc, "&", syntax.Node.HasProperties) && !hasAt(doc, "!", syntax.Node.HasProperties) && !hasAt(doc, "<<", syntax.Node.IsMergeKey)
	})
	return divides
}

// hasAt reports whether a test holds of a node in which, or after which, a text occurs.
func hasAt(doc *syntax.Document, text string, test func(syntax.Node) bool) bool {
	for at := range doc.Occurrences(text) {
		if test(doc.NodeBefore(at)) {
			return true
		}
	}
	return false
}

var seed = maphash.MakeSeed()

// Mix returns a digest of a value and all that an earlier digest stands for.
func Mix[T comparable](digest uint64, value T) uint64 {
	return digest*0x9e3779b97f4a7c15 + maphash.Comparable(seed, value)
}

// spanOf runs on to the next node, as a comment or an action in between may belong to n.
func spanOf(n syntax.Node) syntax.Span {
	span := syntax.Span{Start: n.Span().Start, End: len(n.Document().Text())}
	if next := n.Document().Node(n.ID() + n.Size()); next.Exists() {
		span.End = max(next.Span().Start, n.Span().End)
	}
	return span
}

// Digest stands for a node's text in a context.
func Digest(n syntax.Node, context uint64) uint64 {
	text := maphash.String(seed, spanOf(n).In(n.Document().Text()))
	return Mix(context, [...]uint64{text, uint64(n.Size()), uint64(n.Indent())})
}

// A Memo holds a value for each of the digests that were used last. Declare it
// as a package variable; it is safe for concurrent use.
type Memo[V any] struct {
	mu            sync.Mutex
	recent, older map[uint64]V
}

// Get returns the value of a digest.
func (m *Memo[V]) Get(digest uint64) (value V, found bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if value, found = m.recent[digest]; found {
		return value, true
	}
	if value, found = m.older[digest]; found {
		m.put(digest, value)
	}
	return value, found
}

// Put sets the value of a digest.
func (m *Memo[V]) Put(digest uint64, value V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.put(digest, value)
}

func (m *Memo[V]) put(digest uint64, value V) {
	const mostRecent = 1 << 16
	if m.recent == nil || len(m.recent) >= mostRecent {
		m.recent, m.older = map[uint64]V{}, m.recent
	}
	m.recent[digest] = value
}

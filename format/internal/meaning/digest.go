package meaning

import (
	"hash/maphash"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// Equivalent reports whether two documents have the same comments and values,
// whatever their order and anchors. Unless merges is set, << is a key like any other.
func Equivalent(a, b *syntax.Document, reader scalar.Reader, merges bool) bool {
	d := digester{decode.Decoder{Reader: reader}, merges, maphash.MakeSeed(), map[syntax.Node]uint64{}}
	return d.digest(a.Root(), d.Scalar) == d.digest(b.Root(), d.Scalar) && sameComments(a, b)
}

// A digester hashes each anchored node once, so aliases cost nothing.
type digester struct {
	decode.Decoder
	merges   bool
	seed     maphash.Seed
	anchored map[syntax.Node]uint64
}

func (d *digester) digest(n syntax.Node, read func(syntax.Node) scalar.Reading) uint64 {
	type parts struct {
		kind     syntax.Kind
		tag      string
		reading  scalar.Reading
		children uint64
	}
	n = n.Resolve()
	sum := parts{kind: n.Kind(), tag: n.ResolvedTag()}
	if !n.IsCollection() {
		sum.reading = read(n)
		return maphash.Comparable(d.seed, sum)
	}
	if digest, found := d.anchored[n]; found {
		return digest
	}
	for item := range n.Items() {
		sum.children = d.pair(sum.children, d.digest(item, d.Scalar))
	}
	if d.merges {
		for _, entry := range d.Entries(n) {
			sum.children += d.pair(d.digest(entry.Key, d.Key), d.digest(entry.Value, d.Scalar))
		}
	} else {
		for key, value := range n.Entries() {
			sum.children += d.pair(d.digest(key, d.Key), d.digest(value, d.Scalar))
		}
	}
	digest := maphash.Comparable(d.seed, sum)
	if n.HasProperties() {
		d.anchored[n] = digest
	}
	return digest
}

func (d *digester) pair(a, b uint64) uint64 { return maphash.Comparable(d.seed, [2]uint64{a, b}) }

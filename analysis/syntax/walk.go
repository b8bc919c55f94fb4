package syntax

import (
	"iter"
	"strconv"
	"strings"
)

// Children yields a list's items, or a map's keys and values in turn.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for id, end := n.id+1, n.id+n.record().size; id < end; id += n.doc.nodes[id].size {
			if !yield(Node{n.doc, id}) {
				return
			}
		}
	}
}

// Items yields the items of a list, and nothing for any other node.
func (n Node) Items() iter.Seq[Node] {
	if n.Kind() != Seq {
		n = Node{}
	}
	return n.Children()
}

// Entries yields the keys and values of a map as they are written, and nothing
// for any other node. Every key has a value, if only an empty one.
func (n Node) Entries() iter.Seq2[Node, Node] {
	return func(yield func(key, value Node) bool) {
		if n.Kind() != Map {
			return
		}
		nodes := n.doc.nodes
		for key, end := n.id+1, n.id+nodes[n.id].size; key < end; {
			value := key + nodes[key].size
			if !yield(Node{n.doc, key}, Node{n.doc, value}) {
				return
			}
			key = value + nodes[value].size
		}
	}
}

// Subtree yields n and everything in it, in the order of the text.
func (n Node) Subtree() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for id, end := n.id, n.id+n.record().size; id < end; id++ {
			if !yield(Node{n.doc, id}) {
				return
			}
		}
	}
}

// First returns a collection's first child.
func (n Node) First() Node {
	if n.record().size < 2 {
		return Node{}
	}
	return Node{n.doc, n.id + 1}
}

// After returns the child of n that follows child. With [Node.First] it walks a
// collection where a range loop does not fit.
func (n Node) After(child Node) Node {
	if next := child.id + child.record().size; child.Exists() && next < n.id+n.record().size {
		return Node{n.doc, next}
	}
	return Node{}
}

// Len counts a list's items or a map's entries.
func (n Node) Len() int {
	count := 0
	for range n.Children() {
		count++
	}
	if n.Kind() == Map {
		return count / 2
	}
	return count
}

// Entry returns the first entry of a map that is written with the given key.
// It follows neither aliases nor merges: see [Node.Lookup].
func (n Node) Entry(name string) (key, value Node) {
	if key, sure := n.plainKey(name); sure {
		return key, n.After(key)
	}
	for key, value := range n.Entries() {
		if key.Kind() == Scalar && key.Value() == name {
			return key, value
		}
	}
	return Node{}, Node{}
}

// plainKey finds a key by the records alone but for one comparison. It is not sure
// once it meets a key that is no unquoted word, or that may be a merge.
func (n Node) plainKey(name string) (_ Node, sure bool) {
	if n.Kind() != Map {
		return Node{}, n.Kind() != Alias
	}
	nodes := n.doc.nodes[:n.id+n.doc.nodes[n.id].size]
	for id := int(n.id) + 1; id+1 < len(nodes); id += 1 + int(nodes[id+1].size) {
		r := &nodes[id]
		length := int(r.end - r.start)
		if r.shape != plainScalar || r.flags&(cooked|hasAnchor|hasTag) != 0 || length == len("<<") && n.doc.text[r.start] == '<' {
			return Node{}, false
		}
		if length == len(name) && n.doc.text[r.start:r.end] == name {
			return Node{n.doc, int32(id)}, true
		}
	}
	return Node{}, true
}

// Get returns the value of [Node.Entry].
func (n Node) Get(name string) Node {
	_, value := n.Entry(name)
	return value
}

// A link ties a node to its surroundings. Links are built once searching for them has cost as much.
type link struct{ parent, previous, ordinal int32 }

func (n Node) link() link {
	if n.doc == nil {
		return link{-1, -1, 0}
	}
	if n.doc.links.Load() == nil && n.doc.searched.Load() < int32(len(n.doc.nodes)) {
		return n.searchLink()
	}
	return lazily(&n.doc.links, n.doc.buildLinks)[n.id]
}

// searchLink walks down from the roots. Most keystrokes ask about few nodes, and
// for those that is cheaper than building every link.
func (n Node) searchLink() link {
	nodes, found, steps := n.doc.nodes, link{-1, -1, 0}, int32(1)
	for id := int32(0); id != n.id; steps++ {
		if next := id + nodes[id].size; next <= n.id {
			id, found.previous, found.ordinal = next, id, found.ordinal+1
		} else {
			id, found = id+1, link{id, -1, 0}
		}
	}
	n.doc.searched.Add(steps)
	return found
}

func (d *Document) buildLinks() []link {
	links := make([]link, len(d.nodes))
	tie := func(parent, end int32) {
		previous, ordinal := int32(-1), int32(0)
		for id := parent + 1; id < end; id += d.nodes[id].size {
			links[id] = link{parent, previous, ordinal}
			previous, ordinal = id, ordinal+1
		}
	}
	tie(-1, int32(len(d.nodes)))
	for id := range d.nodes {
		tie(int32(id), int32(id)+d.nodes[id].size)
	}
	return links
}

func (n Node) at(id int32) Node {
	if id < 0 {
		return Node{}
	}
	return Node{n.doc, id}
}

// Parent returns the collection that holds n. Over many calls, it and the
// methods below take constant time.
func (n Node) Parent() Node { return n.at(n.link().parent) }

// Previous returns the child of n's parent that comes before n.
func (n Node) Previous() Node { return n.at(n.link().previous) }

// Index returns the place of n's item or entry in its parent.
func (n Node) Index() int {
	if n.Parent().Kind() == Map {
		return int(n.link().ordinal / 2)
	}
	return int(n.link().ordinal)
}

// IsKey reports whether n is a key of a map.
func (n Node) IsKey() bool { return n.Parent().Kind() == Map && n.link().ordinal%2 == 0 }

// Key returns the key that n is the value of.
func (n Node) Key() Node {
	if n.Parent().Kind() != Map || n.IsKey() {
		return Node{}
	}
	return n.Previous()
}

// InFlow reports whether n stands inside brackets.
func (n Node) InFlow() bool { return n.Parent().Style() == Flow }

// EntrySpan covers the whole item or entry that n is the item, key or value of:
// from its dash or key to the end of its value.
func (n Node) EntrySpan() Span {
	first, last := n, n
	if n.IsKey() {
		last = n.Parent().After(n)
	} else if key := n.Key(); key.Exists() {
		first = key
	}
	return Span{first.record().entryStart(), last.Span().End}
}

func (r *record) entryStart() int {
	if r.indicator >= 0 {
		return int(r.indicator)
	}
	return int(r.start)
}

// Path returns the way from the root to n's entry, as in spec.ports[0].name.
// A key that holds more than letters, digits, - and _ is written ["a.b"].
func (n Node) Path() string {
	parent := n.Parent()
	if !parent.Exists() {
		return ""
	}
	path := parent.Path()
	if parent.Kind() == Seq {
		return path + "[" + strconv.Itoa(n.Index()) + "]"
	}
	if !n.IsKey() {
		n = n.Key()
	}
	name := n.Resolve().Value()
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r > 0x7f || !is(byte(r), wordByte) }) {
		return path + "[" + strconv.Quote(name) + "]"
	}
	if path == "" {
		return name
	}
	return path + "." + name
}

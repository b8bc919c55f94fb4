package layers

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// A hop leads from a collection to one of its values.
type hop struct {
	node   syntax.Node
	key    string
	isItem bool
}

// A path leads from an object's root to one of its nodes.
type path []hop

func pathTo(root, n syntax.Node) path {
	if n.IsKey() {
		n = n.Parent().After(n)
	}
	var p path
	for ; n != root && n.Parent().Exists(); n = n.Parent() {
		p = append(p, hop{n, n.Key().Value(), n.Parent().Kind() == syntax.Seq})
	}
	slices.Reverse(p)
	return p
}

func (p path) is(keys ...string) bool {
	return slices.EqualFunc(p, keys, func(h hop, key string) bool { return h.key == key })
}

func (p path) endsWith(key string) bool { return len(p) > 0 && p[len(p)-1].key == key }

func (p path) node() syntax.Node {
	if len(p) == 0 {
		return syntax.Node{}
	}
	return p[len(p)-1].node
}

// A write is one layer's part in an object.
type write struct {
	value  Node   // the object, the patch or the operation
	merges bool   // the value is the object or a strategic merge patch
	image  string // what an item of images makes of its image
	find   func(path) match
}

// A match is the deepest node that a write has on a path.
type match struct {
	Node
	depth   int
	isEntry bool // the node is a setting that gives the field, not the field
	key     Node // what names the field, if that is not the node's key
	removal Node // where the write takes something out of the node
}

// An Origin is a place that has a part in a built node.
type Origin struct {
	Node
	// Same says that the origin is the field itself, as written. Otherwise it is a
	// setting that gives the field, or the nearest collection that holds it.
	Same bool
}

// Origins returns the layers that write a node of the built object, the one to blame first.
func (o *Object) Origins(root, n syntax.Node) []Origin {
	p := pathTo(root, n)
	var origins []Origin
	blamed, nearest := -1, match{Node: o.Source}
	for _, w := range slices.Backward(o.writes) {
		m := w.find(p)
		if !m.Exists() {
			continue
		}
		if m.depth < len(p) {
			if m.depth >= nearest.depth {
				nearest = m
			}
			continue
		}
		origin := Origin{m.Node, !m.isEntry}
		if n.IsKey() && m.key.Exists() {
			origin.Node, origin.Same = m.key, false
		} else if n.IsKey() && m.Key().Exists() && (origin.Same || m.Key().Value() == n.Value()) {
			origin.Node = m.With(m.Key())
		}
		// A collection is the work of the layer that brought it, unless a later one cut or replaced it.
		if blamed < 0 && (!n.IsCollection() || m.removal.Exists() || origin.Same && m.Size() >= n.Size()) {
			blamed = len(origins)
			if n.IsCollection() && m.removal.Exists() {
				origin = Origin{m.removal, false}
			}
		}
		origins = append(origins, origin)
	}
	if len(origins) == 0 {
		return []Origin{{Node: nearest.Node}}
	}
	if blamed < 0 {
		blamed = len(origins) - 1
	}
	first := origins[blamed]
	return slices.Insert(slices.Delete(origins, blamed, blamed+1), 0, first)
}

// descend follows a path from n as far as it leads.
func descend(n Node, p path) match {
	m := match{Node: n}
	for _, h := range p {
		next := m.Get(h.key)
		if h.isItem {
			next = m.With(sameItem(m.Node.Node, h.node))
		}
		if !next.Exists() {
			break
		}
		m.Node = next
		m.depth++
	}
	return m
}

// Nearest is like [Counterpart], but makes do with the deepest collection on the way.
func Nearest(root, n syntax.Node, other Node) Node { return descend(other, pathTo(root, n)).Node }

// Counterpart returns the node under other that stands where n does under root.
func Counterpart(root, n syntax.Node, other Node) Node {
	p := pathTo(root, n)
	if m := descend(other, p); m.depth == len(p) {
		return m.Node
	}
	return Node{}
}

func findMerged(root Node, p path, isPatch bool) match {
	if isPatch && (p.is("apiVersion") || p.is("kind") || p.is("metadata", "name") || p.is("metadata", "namespace")) {
		return match{} // They say which object is meant.
	}
	m := descend(root, p)
	if isPatch && m.depth == len(p) {
		for child := range m.Children() {
			if child := m.With(child); child.IsNull() || child.Get("$patch").Exists() || child.IsKey() && child.Value() == "$patch" {
				m.removal = child
			}
		}
	}
	return m
}

func findOperation(operation Node, pointer []string, p path) match {
	op, value := operation.Get("op").Value(), operation.Get("value")
	for i, name := range pointer[:min(len(pointer), len(p))] {
		// Later operations may move an item that this one adds.
		if p[i].isItem && i == len(pointer)-1 && op == "add" {
			if likeness(value.Node, p[i].node) <= 0 || likeness(value.Node, p[i].node) < likeness(value.Node, sameItem(p[i].node.Parent(), value.Node)) {
				return match{}
			}
		} else if !p[i].fits(name) {
			return match{}
		}
	}
	at := operation.Get("path")
	switch {
	case op == "remove" && len(p) == len(pointer)-1:
		return match{Node: at, depth: len(p), isEntry: true, removal: at}
	case op == "remove" || len(p) < len(pointer):
		return match{}
	case !value.Exists():
		return match{Node: at, depth: len(p), isEntry: true}
	}
	m := descend(value, p[len(pointer):])
	if m.depth += len(pointer); m.Node == value {
		m.key = at
	}
	return m
}

// mergeKeys holds the fields that tell the items of a list apart, most telling first.
var mergeKeys = []string{"mountPath", "devicePath", "containerPort", "port", "name", "ip", "topologyKey"}

// sameItem returns the item of a list that stands for an item of another version of that list.
func sameItem(list, item syntax.Node) syntax.Node {
	var best syntax.Node
	most, index, sameLength := 0, 0, list.Len() == item.Parent().Len()
	for candidate := range list.Items() {
		candidate = candidate.Resolve()
		score := 2 * likeness(candidate, item)
		if score >= 0 && index == item.Index() && (sameLength || score > 0) {
			score++
		}
		if index++; score > most {
			best, most = candidate, score
		}
	}
	return best
}

// likeness counts what two items share, and is negative if their merge keys tell them apart.
func likeness(a, b syntax.Node) int {
	if a.Kind() != syntax.Map || b.Kind() != syntax.Map {
		if a.Kind() == b.Kind() && a.Value() == b.Value() {
			return 1
		}
		return 0
	}
	score := 0
	for _, key := range mergeKeys {
		x, y := a.Lookup(key).Resolve().Value(), b.Lookup(key).Resolve().Value()
		if x == "" || y == "" {
			continue
		}
		if x == y {
			score = 1000
		} else if _, err := strconv.Atoi(x); err == nil || !strings.Contains(x, y) && !strings.Contains(y, x) && !strings.Contains(x+y, "$(") {
			return -1 // A name that refers to an object gains its prefix and hash.
		}
		break
	}
	for key, value := range a.MergedEntries() {
		if other := b.Lookup(key.Value()); other.Exists() {
			score += 1 + max(likeness(value.Resolve(), other.Resolve()), 0)%1000
		}
	}
	return score
}

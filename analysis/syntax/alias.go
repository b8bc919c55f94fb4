package syntax

import "iter"

// AliasName returns the anchor name that an alias refers to.
func (n Node) AliasName() string {
	if n.Kind() != Alias {
		return ""
	}
	return n.Text()[1:]
}

// Target returns the node that an alias stands for: the nearest one before it
// with that anchor. It may contain the alias: see [Node.IsRecursive].
func (n Node) Target() Node {
	if n.Kind() != Alias {
		return Node{}
	}
	if id, found := lazily(&n.doc.targets, n.doc.buildTargets)[n.id]; found {
		return Node{n.doc, id}
	}
	return Node{}
}

func (d *Document) buildTargets() map[int32]int32 {
	anchors, targets := map[string]int32{}, map[int32]int32{}
	for n := range d.Nodes() {
		if n.Kind() == Alias {
			if id, found := anchors[n.AliasName()]; found {
				targets[n.id] = id
			}
		} else if name, _ := n.Anchor(); name != "" {
			anchors[name] = n.id
		}
	}
	return targets
}

// IsRecursive reports whether n is an alias inside the node that it stands for.
func (n Node) IsRecursive() bool {
	target := n.Target()
	return target.Exists() && n.id < target.id+target.record().size
}

// Resolve returns the target of an alias, and any other node as it is. An
// undefined or recursive alias stays an alias, so a walk that resolves every
// node ends, though it may take exponential time.
func (n Node) Resolve() Node {
	if n.Kind() != Alias || n.IsRecursive() {
		return n
	}
	if target := n.Target(); target.Exists() {
		return target
	}
	return n
}

// IsMergeKey reports whether n, as a key, merges other maps into its own.
func (n Node) IsMergeKey() bool {
	if !n.HasProperties() {
		r := n.record()
		return r.shape == plainScalar && r.end-r.start == 2 && n.Text() == "<<"
	}
	tag := n.ResolvedTag()
	return n.Value() == "<<" && (tag == "tag:yaml.org,2002:merge" || tag == "!" || tag == "" && n.IsPlain())
}

// MergeSources yields the maps that n, the value of a merge key, brings in.
func (n Node) MergeSources() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		source := n.Resolve()
		if source.Kind() == Map {
			yield(source)
			return
		}
		for item := range source.Items() {
			if item = item.Resolve(); item.Kind() == Map && !yield(item) {
				return
			}
		}
	}
}

// MergedEntries yields a map's own entries, then those that its merge keys
// bring in under names not yet seen. It follows an alias to the map.
func (n Node) MergedEntries() iter.Seq2[Node, Node] {
	return func(yield func(key, value Node) bool) {
		n := n.Resolve()
		merges := false
		for key, value := range n.Entries() {
			if key.IsMergeKey() {
				merges = true
			} else if !yield(key, value) {
				return
			}
		}
		if merges {
			m := merger{names: map[string]bool{}, maps: map[Node]bool{}, yield: yield}
			m.visit(n, false)
		}
	}
}

// A merger visits each map once, which bounds the work on a chain of merges.
type merger struct {
	names map[string]bool
	maps  map[Node]bool
	yield func(key, value Node) bool
}

func (m *merger) visit(n Node, merged bool) bool {
	if m.maps[n] {
		return true
	}
	m.maps[n] = true
	for key, value := range n.Entries() {
		if name := key.Resolve().Value(); !key.IsMergeKey() && !m.names[name] {
			m.names[name] = true
			if merged && !m.yield(key, value) {
				return false
			}
		}
	}
	for key, value := range n.Entries() {
		if !key.IsMergeKey() {
			continue
		}
		for source := range value.MergeSources() {
			if !m.visit(source, true) {
				return false
			}
		}
	}
	return true
}

// Lookup returns the value that a map has for a key, through aliases and merges.
func (n Node) Lookup(name string) Node {
	if key, sure := n.plainKey(name); sure {
		return n.After(key).Resolve()
	}
	for key, value := range n.MergedEntries() {
		if key = key.Resolve(); key.Kind() == Scalar && key.Value() == name {
			return value.Resolve()
		}
	}
	return Node{}
}

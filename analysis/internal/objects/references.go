package objects

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

var documentReferences syntax.Cache[struct{}, []Mention]

// References lists what a document's objects refer to, in the order of the text.
func References(doc *syntax.Document) []Mention {
	references, _ := documentReferences.Get(doc, struct{}{}, func(doc *syntax.Document) ([]Mention, bool) {
		var w referenceWalk
		if owner := ownerOf(doc.Root()); owner.Exists() {
			w.visit(doc.Root(), owner)
		}
		return w.found, true
	})
	return references
}

// ownerOf is [Around], but also knows a kustomization that does not state its kind.
func ownerOf(n syntax.Node) Object {
	if !n.Exists() {
		return Object{}
	}
	owner, root := Around(n), n.Document().Root()
	if !owner.Exists() && cmp.Or(root.Get("resources"), root.Get("bases"), root.Get("patches")).Kind() == syntax.Seq {
		return Object{ID: ID{Kind: "Kustomization"}, Node: root}
	}
	return owner
}

// A referenceWalk keeps the keys above a node, which are slow to find from below.
type referenceWalk struct {
	keys  []string
	found []Mention
}

func (w *referenceWalk) visit(n syntax.Node, owner Object) {
	if owner.Kind == "CustomResourceDefinition" && len(w.keys) > 1 && w.keys[1] != "conversion" {
		return // a schema's fields refer to nothing
	}
	switch n.Kind() {
	case syntax.Seq:
		for item := range n.Items() {
			if len(w.keys) == 1 && (w.keys[0] == "items" || w.keys[0] == "objects") {
				w.visit(item, ownerOf(item))
			} else {
				w.visit(item, owner)
			}
		}
	case syntax.Map:
		for key, value := range n.Entries() {
			w.keys = append(w.keys, key.Value())
			if value.IsCollection() {
				w.visit(value, owner)
			} else if m, found := match(value, w.keys, owner); found && m.Value != "" {
				w.found = append(w.found, m)
			}
			w.keys = w.keys[:len(w.keys)-1]
		}
	}
}

func referenceAt(n syntax.Node) (Mention, bool) {
	owner := ownerOf(n)
	if !owner.Exists() || n.IsCollection() || n.IsKey() || !n.Key().Exists() {
		return Mention{}, false
	}
	const longestPath = 4
	var keys []string
	for at := n; at.Parent().Exists() && len(keys) < longestPath; at = asValue(at).Parent() {
		keys = append(keys, FieldOf(at))
	}
	slices.Reverse(keys)
	return match(n, keys, owner)
}

// match looks a value up in the table. The keys lead to it, outermost first.
func match(n syntax.Node, keys []string, owner Object) (Mention, bool) {
	last := len(keys) - 1
	key := keys[last]
	if last > 0 && (keys[last-1] == "selector" || keys[last-1] == "matchLabels") {
		key = "*"
	}
	for _, p := range patterns[key] {
		if p.matches(keys) && (len(p.owners) == 0 || slices.Contains(p.owners, owner.Kind)) {
			return p.mention(n, owner)
		}
	}
	return Mention{}, false
}

func (p pattern) matches(keys []string) bool {
	if len(keys) < len(p.keys) {
		return false
	}
	for i, wanted := range p.keys {
		key := keys[len(keys)-1-i]
		if key != wanted && (wanted[0] != '*' || !strings.HasSuffix(key, wanted[1:])) {
			return false
		}
	}
	return true
}

func (f *field) mention(n syntax.Node, owner Object) (Mention, bool) {
	m := mentionOf(f.part, n, owner.ID)
	if f.part.IsLabel() {
		m.Key = n.Key().Value()
	}
	switch {
	case f.part == Whole:
		m.Object = f.target(n, owner)
		return m, m.Object.Kind != "" && n != owner.NameNode && n != owner.madeSecret()
	case f.part == ContainerPort && IsNumber(m.Value):
		return m, false // a port needs no declaring
	case f.of == "":
		m.Local = f.part != Folder
		return m, true
	}
	picker := follow(n, f.of)
	if picker.Resolve().Kind() == syntax.Map {
		m.Object, m.Selector = ID{Namespace: owner.Namespace}, f.selector(picker)
		if owner.Node.Lookup("spec").Lookup("namespaceSelector").Exists() {
			m.Object.Namespace = ""
		}
		return m, m.Selector != nil
	}
	named, found := referenceAt(picker)
	m.Object = named.Object
	if f.part == ServicePort {
		return m, found && m.Object.Kind == "Service"
	}
	return m, found && (m.Object.Kind == "ConfigMap" || m.Object.Kind == "Secret")
}

// target returns the object that n names, with what the fields beside it say.
func (f *field) target(n syntax.Node, owner Object) ID {
	id, holder := ID{Kind: f.kind, Name: n.Resolve().Value()}, n.Parent()
	if n.Key().Value() == "name" {
		id.Kind = cmp.Or(holder.Lookup("kind").Value(), f.kind)
		if id.Kind == "" {
			return ID{}
		}
		id.Group = cmp.Or(holder.Lookup("apiGroup").Value(), holder.Lookup("group").Value(), groupOf(holder.Lookup("apiVersion").Value()))
	}
	if id.Group == "" && slices.Contains(coreKinds, id.Kind) {
		id.Group = CoreGroup
	}
	if !slices.Contains(clusterKinds, id.Kind) {
		id.Namespace = cmp.Or(holder.Lookup("namespace").Value(), owner.Namespace)
	}
	return id
}

// maxSelectorSize bounds the work, since each label of a selector holds all of them.
const maxSelectorSize = 200

func (f *field) selector(labels syntax.Node) (selector []Name) {
	part := PodLabel
	if f.part == ServiceLabel || f.part == ServicePort {
		part = ServiceLabel
	}
	if labels.Resolve().Size() > maxSelectorSize {
		return nil
	}
	for key, value := range labels.MergedEntries() {
		selector = append(selector, Name{part, key.Value(), value.Resolve().Value()})
	}
	return selector
}

// follow returns the node at the first of some ways that leads anywhere.
func follow(from syntax.Node, ways string) syntax.Node {
	for way := range strings.FieldsSeq(ways) {
		n := from
		for step := range strings.SplitSeq(way, ".") {
			if step == "^" {
				n = asValue(n).Parent()
			} else {
				n = written(n, step)
			}
		}
		if n.Exists() {
			return n
		}
	}
	return syntax.Node{}
}

// IsNumber reports whether a port is given by its number.
func IsNumber(port string) bool { return port != "" && strings.Trim(port, "0123456789") == "" }

package objects

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/subtree"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// References lists what a document's objects refer to, in the order of the text.
func References(doc *syntax.Document) []Mention { return AppendReferences(nil, doc, nil) }

// AppendReferences is like [References], but leaves out the objects that a plan skips.
func AppendReferences(found []Mention, doc *syntax.Document, plan *subtree.Plan) []Mention {
	w := walks.Get().(*referenceWalk)
	defer walks.Put(w)
	w.found, w.plan = found, plan
	if w.root = ownerOf(doc.Root()); w.root.Exists() {
		w.visit(doc.Root(), &w.root)
	}
	found = w.found
	clear(w.path[:cap(w.path)])
	*w = referenceWalk{path: w.path}
	return found
}

var walks = sync.Pool{New: func() any { return new(referenceWalk) }}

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

// A step is an entry on the way to a value. Lists take none.
type step struct {
	key    string
	holder syntax.Node
}

// A referenceWalk keeps the way to a node, which is slow to find from below.
type referenceWalk struct {
	path  []step
	found []Mention
	root  Object
	plan  *subtree.Plan
}

func (w *referenceWalk) visit(n syntax.Node, owner *Object) {
	if n.Kind() == syntax.Seq {
		holdsObjects := len(w.path) == 1 && (w.path[0].key == "items" || w.path[0].key == "objects")
		for item := range n.Items() {
			if w.plan.Skips(item) {
				continue
			} else if holdsObjects {
				owner = new(ownerOf(item))
			}
			w.visit(item, owner)
		}
		return
	}
	for key, value := range n.Entries() {
		w.path = append(w.path, step{key.Value(), n})
		if !value.IsCollection() {
			if p := patternFor(w.path, owner); p != nil {
				if m, found := p.mention(value, w.path, owner); found && m.Value != "" {
					w.found = append(w.found, m)
				}
			}
		} else if !isFreeForm(key.Value()) {
			w.visit(value, owner)
		}
		w.path = w.path[:len(w.path)-1]
	}
}

// isFreeForm reports whether the keys under a field mean nothing, whatever they are called.
func isFreeForm(field string) bool {
	return field == "labels" || field == "annotations" || field == "stringData" || field == "openAPIV3Schema"
}

func referenceAt(n syntax.Node) (Mention, bool) {
	owner := ownerOf(n)
	if !owner.Exists() || n.IsCollection() || !n.Key().Exists() {
		return Mention{}, false
	}
	var path []step
	for at := asValue(n); at.Parent().Exists(); at = asValue(at.Parent()) {
		path = append(path, step{at.Key().Value(), at.Parent()})
	}
	slices.Reverse(path)
	return match(n, path, &owner)
}

func match(n syntax.Node, path []step, owner *Object) (Mention, bool) {
	if p := patternFor(path, owner); p != nil {
		return p.mention(n, path, owner)
	}
	return Mention{}, false
}

// patternFor looks a path up in the table, and returns nil if it is not there.
func patternFor(path []step, owner *Object) *pattern {
	last := len(path) - 1
	key := path[last].key
	if last > 0 && (path[last-1].key == "selector" || path[last-1].key == "matchLabels") {
		key = "*"
	}
	var above byte
	if last > 0 {
		above = slotOf(path[last-1].key)
	}
	candidates := patterns[slotOf(key)]
	for i := range candidates {
		p := &candidates[i]
		if p.above != 0 && p.above != above || p.keys[0] != key {
			continue
		}
		if p.matches(path) && (len(p.owners) == 0 || slices.Contains(p.owners, owner.Kind)) {
			return p
		}
	}
	return nil
}

func (p *pattern) matches(path []step) bool {
	if len(path) < len(p.keys) {
		return false
	}
	for i := 1; i < len(p.keys); i++ {
		key, wanted := path[len(path)-1-i].key, p.keys[i]
		if key != wanted && (wanted[0] != '*' || !strings.HasSuffix(key, wanted[1:])) {
			return false
		}
	}
	return true
}

func (f *field) mention(n syntax.Node, path []step, owner *Object) (m Mention, found bool) {
	if f.part == Whole {
		target := f.target(n, path[len(path)-1], owner)
		if target.Kind == "" || n == owner.NameNode || n == owner.madeSecret() {
			return m, false
		}
		return mentionOf(Whole, n, target), true
	}
	if m = mentionOf(f.part, n, owner.ID); f.part.IsLabel() {
		m.Key = path[len(path)-1].key
	}
	switch {
	case f.part == ContainerPort && IsNumber(m.Value):
		return m, false // a port needs no declaring
	case f.of == "":
		m.Local = f.part != Folder
		return m, true
	}
	picker, pathToPicker := follow(path, f.of)
	if picker.Resolve().Kind() == syntax.Map {
		m.Object, m.Selector = ID{Namespace: owner.Namespace}, f.selector(picker)
		if owner.Kind != "Service" && owner.Node.Lookup("spec").Lookup("namespaceSelector").Exists() {
			m.Object.Namespace = ""
		}
		return m, len(m.Selector) > 0
	}
	if !picker.Exists() {
		return m, false
	}
	named, found := match(picker, pathToPicker, owner)
	if m.Object = named.Object; f.part == ServicePort {
		return m, found && m.Object.Kind == "Service"
	}
	return m, found && (m.Object.Kind == "ConfigMap" || m.Object.Kind == "Secret")
}

// target returns the object that n names, with what the fields beside it say.
func (f *field) target(n syntax.Node, at step, owner *Object) ID {
	id := ID{Kind: f.kind, Name: n.Resolve().Value()}
	if at.key == "name" {
		if id.Kind = cmp.Or(at.holder.Get("kind").Resolve().Value(), f.kind); id.Kind == "" {
			return ID{}
		}
		id.Group = cmp.Or(at.holder.Lookup("apiGroup").Value(), at.holder.Lookup("group").Value(), groupOf(at.holder.Lookup("apiVersion").Value()))
	}
	if id.Group == "" && slices.Contains(coreKinds, id.Kind) {
		id.Group = CoreGroup
	}
	if !slices.Contains(clusterKinds, id.Kind) {
		id.Namespace = cmp.Or(at.holder.Lookup("namespace").Value(), owner.Namespace)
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
	selector = slices.Grow(selector, labels.Resolve().Size()/2)
	for key, value := range labels.MergedEntries() {
		selector = append(selector, Name{part, key.Value(), value.Resolve().Value()})
	}
	return selector
}

// follow returns the node at the first of some ways from a path's value that leads anywhere, and the path to it.
func follow(path []step, ways string) (n syntax.Node, to []step) {
	for way := range strings.FieldsSeq(ways) {
		to = path
		for key := range strings.SplitSeq(way, ".") {
			if last := len(to) - 1; key == "^" {
				n, to = to[last].holder, to[:last:last]
			} else {
				n, to = written(n, key), append(to, step{key, n})
			}
		}
		if n.Exists() {
			break
		}
	}
	return n, to
}

// IsNumber reports whether a port is given by its number.
func IsNumber(port string) bool { return port != "" && strings.Trim(port, "0123456789") == "" }

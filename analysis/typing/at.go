// Package typing joins syntax trees to schemas: it says what the schema allows at
// a node, and validates documents.
package typing

import (
	"sort"
	"sync"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

// places remembers the schemas of a document's collections, so that asking about
// each of many scalars takes linear time.
type places struct {
	roots []Subject

	mu          sync.Mutex
	collections map[int32]*schema.Schema // by node ID
	objects     map[syntax.Node]*Subject // of Lists and Templates
}

type placesKey struct {
	settings *workspace.Settings
	revision uint64
	kind     workspace.Kind
	reader   scalar.Reader
}

var documentPlaces syntax.Cache[placesKey, *places]

func placesOf(f *workspace.File, d *syntax.Document) *places {
	key := placesKey{f.Settings, f.Revision(), f.Kind, f.Reader}
	p, _ := documentPlaces.Get(d, key, func(d *syntax.Document) (*places, bool) {
		return &places{roots: rootSubjects(nil, f, d)}, true
	})
	return p
}

// At returns what the schema allows at a node, or nil if nothing is known. A key
// stands for its value. A collection's place is narrowed by what it holds.
func At(f *workspace.File, n syntax.Node) *schema.Schema {
	if !n.Exists() {
		return nil
	}
	p := placesOf(f, n.Document())
	if root := &p.roots[0]; root.Schema == nil && root.Kind.Name == "" && !root.tree.hidden[1].Exists() {
		return nil
	}
	if n.IsKey() {
		n = n.Parent().After(n)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.at(f, n)
}

func (p *places) at(f *workspace.File, n syntax.Node) *schema.Schema {
	if !n.IsCollection() {
		return p.declared(f, n)
	}
	s, known := p.collections[int32(n.ID())]
	if !known {
		if p.collections == nil {
			p.collections = map[int32]*schema.Schema{}
		}
		s = p.declared(f, n).Narrow(p.roots[0].tree, idOf(n))
		p.collections[int32(n.ID())] = s
	}
	return s
}

func (p *places) declared(f *workspace.File, n syntax.Node) *schema.Schema {
	if s := p.subject(f, n); s != nil && s.Schema == nil && s.Kind.Name != "" {
		return schema.AnyObject()
	} else if s != nil {
		return s.Schema
	}
	parent, key := n.Parent(), n.Key()
	switch {
	case !parent.Exists() || n.IsKey() || template.IsCondition(key):
		return nil
	case key.Value() == "$then" && template.Then(parent) == n:
		return p.declared(f, parent)
	case key.Exists() && key == p.roots[0].tree.hidden[1]:
		return template.ListSchema(parent)
	case key.IsMergeKey(), parent.Kind() == syntax.Seq && parent.Key().IsMergeKey():
		return p.at(f, parent)
	case parent.Kind() == syntax.Seq:
		return p.at(f, parent).Item(n.Index())
	}
	return p.at(f, parent).Field(key.Resolve().Value())
}

// subject returns nil for a node that is none. It looks at no other object of a long list.
func (p *places) subject(f *workspace.File, n syntax.Node) *Subject {
	at := sort.Search(len(p.roots), func(i int) bool { return p.roots[i].Node.ID() > n.ID() }) - 1
	switch root := &p.roots[at]; {
	case root.Node == n:
		return root
	case !root.objects.Exists() || n.Parent().Kind() != syntax.Seq || !n.Parent().Parent().Exists():
		return nil
	}
	holder := p.subject(f, n.Parent().Parent())
	if holder == nil || holder.objects != n.Parent() {
		return nil
	}
	if p.objects == nil {
		p.objects = map[syntax.Node]*Subject{}
	}
	if p.objects[n] == nil {
		p.objects[n] = new(holder.another(f, n))
	}
	return p.objects[n]
}

// MayBeObject reports whether a Kubernetes object may stand at a node: at a root
// that no JSON Schema governs, in a List's items or in a Template's objects.
func MayBeObject(f *workspace.File, n syntax.Node) bool {
	if !n.Exists() {
		return false
	}
	p := placesOf(f, n.Document())
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.subject(f, n)
	return s != nil && (n.ID() > 0 || s.Choice.ByKind && s.Choice.Source == "")
}

package typing

import (
	"github.com/kyaml/kyaml/analysis/internal/subtree"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

// PlanCheck divides a large document, given its [Subjects], into maps whose findings do
// not depend on each other: the objects of a List or a Template, the fields of a CRD's
// schema, and any map where there is no schema. [Subject.Problems] then leaves out
// those that the plan skips. The context stands for what else the caller's findings depend on.
func PlanCheck(f *workspace.File, subjects []Subject, context uint64) *subtree.Plan {
	root := &subjects[0]
	if root.Choice.Schema != nil || root.Guessed {
		return nil
	}
	d := divider{Plan: &subtree.Plan{}, drift: driftOf(root.Node.Document())}
	context = subtree.Mix(subtree.Mix(context, root.Kind), [...]bool{root.Schema == nil, root.Choice.Overlay, root.Choice.ByKind, d.drift.any})
	root.tree.plan = d.Plan
	if len(subjects) == 1 && root.Schema == nil {
		d.divideData(root.Node, context)
	}
	for i := range subjects {
		s := &subjects[i]
		if s == root || d.offer(syntax.Node{}, s.Node, ContextOf(f, s, context)) {
			d.divideDefinition(s, context)
		}
	}
	return d.Plan
}

// ContextOf adds to a digest what decides the schema of an object besides its text.
func ContextOf(f *workspace.File, s *Subject, context uint64) uint64 {
	if s.Schema != nil && s.Definition == nil {
		return context
	}
	return subtree.Mix(context, f.Revision()) // which changes with a CRD in the same file too
}

type divider struct {
	*subtree.Plan
	drift drift
}

func (d divider) offer(key, n syntax.Node, context uint64) (divide bool) {
	// Actions outside a map may change what is known of its nodes.
	if n.Kind() == syntax.Map && len(n.Document().Actions()) > 0 {
		for inner := range n.Subtree() {
			if adrift := d.drift.any && d.drift.entries[inner.ID()]; adrift || inner.Templated() {
				context = subtree.Mix(subtree.Mix(context, inner.ID()-n.ID()), [...]bool{adrift, inner.Templated()})
			}
		}
	}
	return d.Offer(key, n, context)
}

func (d divider) divideData(n syntax.Node, context uint64) {
	divide := func(key, child syntax.Node) {
		if child.IsCollection() {
			inner := subtree.Mix(subtree.Mix(context, key.Text()), n.Style())
			if child.Kind() == syntax.Seq || d.offer(key, child, inner) {
				d.divideData(child, inner)
			}
		}
	}
	for key, value := range n.Entries() {
		divide(key, value)
	}
	for item := range n.Items() {
		divide(syntax.Node{}, item)
	}
}

func (d divider) divideDefinition(s *Subject, context uint64) {
	if s.Kind != (schema.Kind{APIVersion: "apiextensions.k8s.io/v1", Name: "CustomResourceDefinition"}) || d.drift.any {
		return
	}
	for version := range s.Node.Get("spec").Get("versions").Items() {
		d.divideSchema(version.Get("schema").Get("openAPIV3Schema"), subtree.Mix(context, s.Kind))
	}
}

func (d divider) divideSchema(n syntax.Node, context uint64) {
	for keyword, value := range n.Entries() {
		switch name := keyword.Word(); name {
		case "properties":
			for key, field := range value.Entries() {
				inner := subtree.Mix(subtree.Mix(context, key.Text()), value.Style())
				if d.offer(key, field, inner) {
					d.divideSchema(field, inner)
				}
			}
		case "items", "additionalProperties":
			// A rule in a list's items may use oldSelf only if that list is a map.
			inner := subtree.Mix(context, name)
			for key, listType := range n.Entries() {
				if key.Value() == "x-kubernetes-list-type" {
					inner = subtree.Mix(inner, listType.Text())
				}
			}
			d.divideSchema(value, inner)
		}
	}
}

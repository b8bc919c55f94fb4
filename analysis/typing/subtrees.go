package typing

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/subtree"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// ChangedSubjects is [Subjects] for a large document that has been checked before. It divides
// that into maps whose findings do not depend on each other: the objects of a List or a
// Template, the fields of a CRD's schema, and any map where there is no schema. The subjects,
// and their problems, leave out the maps that the plan skips. The context stands for
// whatever else the caller's findings depend on.
func ChangedSubjects(f *workspace.File, doc *syntax.Document, context uint64) ([]Subject, *subtree.Plan) {
	subjects := rootSubjects(nil, f, doc)
	root := subjects[0]
	if root.Choice.Schema != nil || root.Guessed || len(subjects) > 1 {
		return Subjects(f, doc), nil
	}
	d := divider{Plan: &subtree.Plan{}, drift: driftOf(doc)}
	context = subtree.Mix(subtree.Mix(context, root.Kind), [...]bool{root.Schema == nil, root.Choice.Overlay, root.Choice.ByKind, d.drift.any})
	if root.tree.plan = d.Plan; root.Schema == nil {
		d.divideData(root.Node, context)
	} else {
		d.divideDefinition(root.Node, context)
	}
	// Any edit changes the CRDs that the document holds, and they may define its other objects.
	withCRDs, hasCRDs := subtree.Mix(context, f.Revision()), f.Revision() != f.Reads().Revision()
	for item := range root.objects.Items() {
		own := withCRDs
		if hasCRDs && isDefinition(item) {
			own = context
		}
		if d.add(syntax.Node{}, item, own) {
			d.divideDefinition(item, context)
		}
		if !d.Skips(item) {
			subjects = appendSubject(subjects, f, root.another(f, item))
		}
	}
	return subjects, d.Plan
}

type divider struct {
	*subtree.Plan
	drift drift
}

func (d divider) add(key, n syntax.Node, context uint64) (divide bool) {
	// Actions outside a map may change what is known of its nodes.
	if n.Kind() == syntax.Map && len(n.Document().Actions()) > 0 {
		for inner := range n.Subtree() {
			if adrift := d.drift.any && d.drift.entries[inner.ID()]; adrift || inner.Templated() {
				context = subtree.Mix(subtree.Mix(context, inner.ID()-n.ID()), [...]bool{adrift, inner.Templated()})
			}
		}
	}
	return d.Add(key, n, context)
}

func (d divider) divideData(n syntax.Node, context uint64) {
	divide := func(key, child syntax.Node) {
		if child.IsCollection() {
			inner := subtree.Mix(subtree.Mix(context, key.Text()), n.Style())
			if child.Kind() == syntax.Seq || d.add(key, child, inner) {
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

func isDefinition(object syntax.Node) bool {
	var identity [2]string
	for key, value := range object.Entries() {
		switch key.Value() { // a repeated key leaves the kind open
		case "apiVersion":
			identity[0] += value.Value() + "\n"
		case "kind":
			identity[1] += value.Value() + "\n"
		}
	}
	return identity == [...]string{"apiextensions.k8s.io/v1\n", "CustomResourceDefinition\n"}
}

func (d divider) divideDefinition(object syntax.Node, context uint64) {
	if !isDefinition(object) || d.drift.any {
		return
	}
	for version := range object.Get("spec").Get("versions").Items() {
		d.divideSchema(version.Get("schema").Get("openAPIV3Schema"), context)
	}
}

func (d divider) divideSchema(n syntax.Node, context uint64) {
	for keyword, value := range n.Entries() {
		switch name := keyword.Word(); name {
		case "properties":
			for key, field := range value.Entries() {
				inner := subtree.Mix(subtree.Mix(context, key.Text()), value.Style())
				// A key such as $then may stand in the place of its map.
				if !strings.HasPrefix(key.Value(), "$") && d.add(key, field, inner) {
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

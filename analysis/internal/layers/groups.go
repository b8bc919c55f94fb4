package layers

import (
	"slices"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// joiningFields can carry anything from any object to another, or teach Kustomize to.
var joiningFields = []string{"configurations", "crds", "openapi", "generators", "transformers", "validators", "replacements"}

// Groups parts the objects so that none has a bearing on one of another group. Objects stay together if one holds
// the other's name, or if they share a document or a file that is not divisible. The first group, which may be
// empty, has those that a patch deletes. Groups returns nil if the plan cannot tell.
func (p *Plan) Groups(isDivisible func(path string) bool) [][]*Object {
	all, annotated := p.everyObject()
	if all == nil {
		return nil
	}
	sets, kept := disjointSets{}, map[*Object]bool{}
	for _, o := range p.Objects {
		kept[o] = true
	}
	const deleted = 0
	names := map[string]bool{}
	for _, o := range all {
		if !kept[o] {
			sets.join(o, deleted)
		}
		for _, id := range o.IDs {
			sets.join(o, id.Name)
			// Kustomize follows no reference to a Namespace, which nearly all objects name.
			names[id.Name] = names[id.Name] || id.Kind != "Namespace"
		}
		switch {
		case o.Generated:
		case isDivisible(o.Source.Path()):
			sets.join(o, o.Source.Document())
		default:
			sets.join(o, Place{Path: o.Source.Path()})
		}
	}
	if slices.ContainsFunc(annotated, func(value string) bool { return names[value] }) {
		return nil
	}
	for _, o := range all {
		for _, w := range o.writes {
			for n := range w.value.Subtree() {
				if names[n.Value()] && !n.IsKey() && mayRefer(n) {
					sets.join(o, n.Value())
				}
			}
		}
	}
	groups, index := [][]*Object{nil}, map[any]int{sets.find(deleted): 0}
	for _, o := range all {
		root := sets.find(o)
		if _, seen := index[root]; !seen {
			index[root], groups = len(groups), append(groups, nil)
		}
		groups[index[root]] = append(groups[index[root]], o)
	}
	return groups
}

func mayRefer(n syntax.Node) bool {
	isInert := n.Key().Value() == "namespace" || slices.Contains([]string{"labels", "matchLabels"}, n.Parent().Key().Value())
	return !isInert || n.HasProperties()
}

// everyObject includes the deleted ones, and also returns the values of common annotations, some of
// which are references. It returns nothing if the build has an entry that the plan follows only roughly.
func (p *Plan) everyObject() (all []*Object, annotated []string) {
	if len(p.Vars) > 0 {
		return nil, nil
	}
	seen := map[*Object]bool{}
	for _, l := range p.Layers {
		for _, step := range l.Steps {
			if step.Suspect != nil || !step.Skipped && slices.Contains(joiningFields, step.Field) {
				return nil, nil
			}
			if step.Field == "commonAnnotations" {
				for _, value := range step.Node.MergedEntries() {
					annotated = append(annotated, value.Resolve().Value())
				}
			}
			for _, o := range step.Objects {
				if o.renamed {
					return nil, nil
				}
				if !seen[o] {
					seen[o], all = true, append(all, o)
				}
			}
		}
	}
	return all, annotated
}

// disjointSets holds each member's parent. A set's root has none.
type disjointSets map[any]any

func (s disjointSets) find(member any) any {
	root := member
	for s[root] != nil {
		root = s[root]
	}
	for member != root {
		member, s[member] = s[member], root
	}
	return root
}

func (s disjointSets) join(a, b any) {
	if a, b = s.find(a), s.find(b); a != b {
		s[a] = b
	}
}

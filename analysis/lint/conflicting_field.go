package lint

import (
	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

var conflictingFieldRule = Rule{
	Name:     "conflicting-field",
	Severity: Error,
	Summary:  "A field cannot be set together with another, or in this kind of object.",
	Doc: "The API server refuses `value` beside `valueFrom`, two sources in one volume, or a `nodePort` in a Service of the\n" +
		"type `ClusterIP`. The fix removes the field; the other one, which the finding points to, may be the one to change.",
	Bad:      "apiVersion: v1\nkind: Service\nmetadata:\n  name: shop\nspec:\n  ports:\n    - port: 80\n      nodePort: 30080\n",
	Good:     "apiVersion: v1\nkind: Service\nmetadata:\n  name: shop\nspec:\n  type: NodePort\n  ports:\n    - port: 80\n      nodePort: 30080\n",
	needs:    knownParent | knownValue,
	problems: problemHooks{schema.Conflict: (*inspection).reportConflict},
}

func (in *inspection) reportConflict(n syntax.Node, problem schema.Problem) {
	f := Finding{Span: mark(n), Message: label(n) + " " + problem.Detail, Fixes: in.removalFixes(n, "Remove "+label(n))}
	if len(problem.Grounds) > 0 {
		// A map among the grounds is only where something is absent.
		if other := in.doc.Node(int(problem.Grounds[0])); !encloses(other, n) {
			f.Related = []Related{{Span: mark(other), Message: "it conflicts with this"}}
		}
	}
	in.report(f)
}

// removalFixes offers to take out an entry or an item, where that harms nothing else.
func (in *inspection) removalFixes(n syntax.Node, title string) []Fix {
	if hasActions(in.doc) || in.doc.Contains("&") && in.doc.Contains("*") || n.Parent().IsBarePair() {
		return nil
	}
	return []Fix{newFix(title, func() []syntax.Edit { return []syntax.Edit{edit.Remove(n)} })}
}

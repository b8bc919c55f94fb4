package lint

import (
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

var duplicateItemRule = Rule{
	Name:     "duplicate-item",
	Severity: Error,
	Summary:  "Two items of a list have a name or a key that must differ.",
	Doc: "The API server refuses two containers, volumes or ports of one name, two mounts at one path, and a repeat in a\n" +
		"list that a CRD declares as a set or a map. Where the items are the same throughout, the fix removes the second.",
	Bad:      "apiVersion: v1\nkind: Service\nmetadata:\n  name: shop\nspec:\n  ports:\n    - {name: web, port: 80}\n    - {name: web, port: 443}\n",
	Good:     "apiVersion: v1\nkind: Service\nmetadata:\n  name: shop\nspec:\n  ports:\n    - {name: web, port: 80}\n    - {name: tls, port: 443}\n",
	needs:    knownParent | knownValue,
	problems: problemHooks{schema.Duplicate: (*inspection).reportDuplicateItem},
}

func (in *inspection) reportDuplicateItem(n syntax.Node, problem schema.Problem) {
	f := Finding{Span: mark(n), Message: label(n) + " " + problem.Detail}
	if len(problem.Grounds) > 0 {
		earlier := in.doc.Node(int(problem.Grounds[0]))
		if earlier != n { // else an alias brings it twice
			f.Related = []Related{{Span: mark(earlier), Message: "the earlier one"}}
		}
		if item, first := itemAround(n), itemAround(earlier); item != first && item.Parent() == first.Parent() && item.Text() == first.Text() {
			if in.repeats[item] {
				return // it repeats a name and a port, say
			}
			if in.repeats == nil {
				in.repeats = map[syntax.Node]bool{}
			}
			in.repeats[item] = true
			for _, fix := range in.removalFixes(item, "Remove the repeated item") {
				f.Fixes = append(f.Fixes, fix.preferred())
			}
		}
	}
	in.report(f)
}

func itemAround(n syntax.Node) syntax.Node {
	if n.Parent().Kind() == syntax.Map {
		return n.Parent()
	}
	return n
}

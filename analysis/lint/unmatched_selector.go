package lint

import (
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/objects"
	"github.com/kyaml/kyaml/analysis/internal/typo"
)

var unmatchedSelectorRule = Rule{
	Name:     "unmatched-selector",
	Severity: Warning,
	Summary:  "A selector picks nothing here, and nearly picks something.",
	Doc: "A Service then has no endpoints, and a disruption budget, a network policy or a monitor does nothing. The evidence is\n" +
		"a workload whose labels match but for one typo, or one that has the same name and another value for a label.\n" +
		"With neither, the pods may come from elsewhere, and nothing is reported.",
	Bad:  "apiVersion: v1\nkind: Service\nmetadata:\n  name: front\nspec:\n  selector: {app: sohp}\n  ports: [{port: 80}]\n",
	Good: "apiVersion: v1\nkind: Service\nmetadata:\n  name: front\nspec:\n  selector: {app: shop}\n  ports: [{port: 80}]\n",
	ExampleFiles: map[string]string{
		"pod.yaml": "apiVersion: v1\nkind: Pod\nmetadata:\n  name: shop\n  labels: {app: shop}\nspec:\n  containers:\n    - {name: shop, image: shop}\n",
	},
	needs:   allFields | allObjects,
	project: onReferences(checkSelected, objects.PodLabel, objects.ServiceLabel),
}

// checkSelected reports a label if it alone keeps its selector from picking an object.
func checkSelected(p *projectPass, m objects.Mention) {
	for range p.set.Reached(m) {
		return
	}
	var best projectFinding
	for _, other := range few(p.set.Labelled(m)) {
		if !other.IsSureOf(m.Part) {
			return
		}
		if slices.ContainsFunc(m.Selector, func(label objects.Name) bool { return label != m.Name && !other.Has(label) }) {
			continue
		}
		isNamesake := other.Name == objects.Around(m.Node).Name
		for _, label := range other.Names(m.Part) {
			f := Finding{Span: head(m.Node)}
			switch {
			case label.Key == m.Key && (isNamesake || typo.IsInName(m.Value, label.Value)):
				f.Fixes = respellFixes(m, label.Value)
			case label.Value == m.Value && typo.IsInName(m.Key, label.Key):
				f.Span, f.Fixes = head(m.Node.Key()), []Fix{respellFix(m.Node.Key(), label.Key).preferred()}
			default:
				continue
			}
			picked := "pod"
			if m.Part == objects.ServiceLabel {
				picked = "Service"
			}
			f.Message = "This selects no " + picked + " here: the " + titleOf(other.ID) + " has " + code(label.Key+": "+label.Value)
			if best.other.Summary == nil || isNamesake {
				best = projectFinding{Finding: f, other: other, note: "the " + other.Kind}
			}
		}
	}
	if best.other.Summary != nil {
		p.report(best)
	}
}

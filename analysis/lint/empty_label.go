package lint

import (
	"slices"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
)

var emptyLabelRule = Rule{
	Name:     "empty-label",
	Severity: Warning,
	Summary:  "A label has no value.",
	Doc: "`kubectl apply` drops such a label, while a create or server-side apply stores an empty string. The fix writes\n" +
		"`\"\"`, which all of them keep. In a patch, no value deletes the label, and is not reported.",
	Bad:    "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n  labels:\n    team:\n",
	Good:   "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n  labels:\n    team: \"\"\n",
	needs:  knownParent | knownValue | allFields,
	object: (*inspection).checkLabelValues,
}

func (in *inspection) checkLabelValues() {
	if in.subject.Kind.Name == "" || !in.doc.Sound() {
		return
	}
	for _, object := range slices.Compact([]syntax.Node{in.subject.Node, in.podTemplate()}) {
		for key, value := range object.Get("metadata").Get("labels").Entries() {
			if !value.IsEmpty() && value.Word() != "null" || value.HasProperties() || value.Indicator() < 0 || typing.IsVague(value) || typing.IsVague(key) {
				continue
			}
			after := syntax.Span{Start: value.Indicator() + 1, End: value.Indicator() + 1}
			if !value.IsEmpty() {
				after.End = value.Span().End
			}
			in.report(Finding{
				Span:    head(key),
				Message: "The label " + code(key.Value()) + " has no value, so `kubectl apply` drops it",
				Fixes:   []Fix{replaceFix("Write `\"\"`", after, ` ""`).preferred()},
			})
		}
	}
}

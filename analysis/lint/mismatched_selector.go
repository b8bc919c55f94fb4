package lint

import (
	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/internal/objects"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

var mismatchedSelectorRule = Rule{
	Name:     "mismatched-selector",
	Severity: Error,
	Summary:  "A workload's selector does not match the labels of its pod template.",
	Doc: "The API server refuses the object. The first fix changes the pod template, since the selector of a workload that\n" +
		"exists cannot change.",
	Bad: "apiVersion: apps/v1\nkind: ReplicaSet\nmetadata:\n  name: shop\nspec:\n  selector:\n    matchLabels:\n      app: shop\n" +
		"  template:\n    metadata:\n      labels:\n        app: till\n",
	Good: "apiVersion: apps/v1\nkind: ReplicaSet\nmetadata:\n  name: shop\nspec:\n  selector:\n    matchLabels:\n      app: shop\n" +
		"  template:\n    metadata:\n      labels:\n        app: shop\n",
	needs:  knownParent | allFields,
	object: (*inspection).checkSelector,
}

// podTemplate returns the map whose spec is the pod's, in a built-in workload whose fields are all in place.
func (in *inspection) podTemplate() syntax.Node {
	if s := in.subject; !in.knowsTemplate && s.Definition == nil && in.doc.Sound() {
		if template := objects.PodTemplate(s.Kind.Name, s.Node); template.Exists() && schema.Builtin(s.Kind) != nil {
			in.template = template
		}
	}
	if in.knowsTemplate = true; in.scrambled {
		return syntax.Node{}
	}
	return in.template
}

func (in *inspection) checkSelector() {
	template := in.podTemplate()
	if !template.Exists() {
		return
	}
	spec := in.subject.Node.Lookup("spec")
	selector := spec.Lookup("selector")
	if in.subject.Kind.Name == "Job" && spec.Lookup("manualSelector").Value() != "true" {
		return // its pods get the labels of its selector from the server
	}
	metadata := template.Lookup("metadata")
	labels, pairs := metadata.Lookup("labels"), selector.Lookup("matchLabels")
	if in.subject.Kind.Name == "ReplicationController" {
		pairs = selector
	}
	if in.hasProblemIn(selector) || in.hasProblemIn(labels) {
		return
	}
	const mostLabels = 1000 // each is looked up among the others
	if template.Kind() != syntax.Map || labels.Size() > mostLabels || labels.Kind() == syntax.Scalar && in.subject.TypeOf(labels) != schema.Null {
		return
	}
	report := func(at syntax.Node, message string, fixes ...Fix) {
		unsure := typing.IsVague(template) || typing.IsVague(metadata) || typing.IsVague(labels) || at.Conditional()
		if !unsure && !in.file.KustomizeAddsSelectors() {
			related := Related{Span: mark(template), Message: "the pod template"}
			if labels.Exists() {
				related = Related{Span: mark(labels), Message: "the pod template's labels"}
			}
			in.report(Finding{Span: head(at), Message: message, Fixes: fixes, Related: []Related{related}})
		}
	}
	for key, wanted := range pairs.MergedEntries() {
		name, wanted := key.Value(), wanted.Resolve()
		switch has := labels.Lookup(name); {
		case has.Exists() && has.Value() == wanted.Value(), typing.IsVague(key), has.Conditional():
		case !has.Exists():
			report(key, "The selector needs the label "+code(name)+", which the pod template lacks", in.addLabelFixes(template, name, wanted)...)
		case !typing.IsVague(has) && !typing.IsVague(wanted) && !has.IsEmpty() && !wanted.IsEmpty():
			toTemplate, toSelector := respellFix(has, wanted.Value()).preferred(), respellFix(wanted, has.Value())
			toTemplate.Title += " in the pod template"
			toSelector.Title += " in the selector"
			report(wanted, "The selector needs "+code(name+": "+wanted.Value())+", but the pod template has "+code(has.Value()), toTemplate, toSelector)
		}
	}
	for requirement := range selector.Lookup("matchExpressions").Items() {
		if key := requirement.Lookup("key"); key.Exists() && !typing.IsVague(key) && !meets(labels.Lookup(key.Value()), requirement) {
			report(key, "The pod template's labels do not meet this requirement on "+code(key.Value()))
		}
	}
}

// meets reports whether a label's value may satisfy an item of matchExpressions.
func meets(value, requirement syntax.Node) bool {
	values, listed := requirement.Lookup("values"), false
	unsure := typing.IsVague(value) || typing.IsVague(values) || value.Conditional()
	for item := range values.Items() {
		listed = listed || value.Exists() && item.Resolve().Value() == value.Value()
		unsure = unsure || typing.IsVague(item.Resolve())
	}
	switch requirement.Lookup("operator").Value() {
	case "In":
		return unsure || listed
	case "NotIn":
		return unsure || !listed
	case "Exists":
		return value.Exists()
	case "DoesNotExist":
		return unsure || !value.Exists()
	}
	return true
}

func (p *pass) addLabelFixes(template syntax.Node, name string, value syntax.Node) []Fix {
	metadata := template.Get("metadata")
	holder, entry := metadata.Get("labels"), edit.Entry{Key: name, Value: edit.String(value.Value())}
	if holder.Kind() == syntax.Alias || metadata.Kind() == syntax.Alias || hasActions(template.Document()) {
		return nil
	}
	if holder.Kind() != syntax.Map {
		holder, entry = metadata, edit.Entry{Key: "labels", Value: edit.Map{entry}}
	}
	if holder.Kind() != syntax.Map {
		holder, entry = template, edit.Entry{Key: "metadata", Value: edit.Map{entry}}
	}
	return []Fix{p.setFix("Add the label to the pod template", holder, entry).preferred()}
}

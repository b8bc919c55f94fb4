package lint

import (
	"context"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

const misplacedField = "misplaced-field"

var misplacedFieldRule = Rule{
	Name:     misplacedField,
	Severity: Error,
	Summary:  "A field belongs to a parent, a child or a neighbour of the map that it is in.",
	Doc: "A wrong indent or bracket leaves the file valid YAML and moves the field. The fix moves it back, with its\n" +
		"comments. Where the field cut a list in two, the items below it that belong to that list stay in it.\n\n" +
		"A field that slid into a free-form map, such as `labels` or `nodeSelector`, is accepted by the API server and does\n" +
		"nothing. That is reported as information, and only if the field is absent from its proper place, the metadata is\n" +
		"not an embedded template's, and no selector in the file uses the label.",
	Bad:        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: till\nnamespace: shop\n",
	Good:       "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: till\n  namespace: shop\n",
	supersedes: []string{"wrong-type"},
	needs:      knownParent,
	problems:   problemHooks{schema.Swallowed: (*inspection).reportSwallowed},
	context:    selectorsContext,
}

// isFreeKey reports whether a key's map takes it without naming it.
func (in *inspection) isFreeKey(key syntax.Node) bool {
	switch key.Parent().Key().Value() {
	case "data", "stringData", "binaryData", "parameters":
		return false // any name belongs there, even `type`
	}
	return !typing.At(in.file, key.Parent()).Names(key.Value())
}

func (in *inspection) reportSwallowed(key syntax.Node, _ schema.Problem) {
	target := moveTarget{holder: key.Parent().Parent(), up: 1}
	if target.holder.Kind() == syntax.Map && in.maySearch() && in.isFreeKey(key) && in.hasRoom(target.holder, key) && in.isSwallowed(key, target) && !in.isPartial() {
		in.reportMisplaced(key, target, Information)
	}
}

// isSwallowed tells a field that slid into a free-form map from a label of that name.
func (in *inspection) isSwallowed(key syntax.Node, target moveTarget) bool {
	if target.holder.Key().Value() != "metadata" {
		return true
	}
	// The server sets the rest of metadata, so that no one writes it.
	name := key.Value()
	isOwn := target.holder.Parent() == in.subject.Node && (name == "name" || name == "namespace")
	if !isOwn || name == "name" && target.holder.Get("generateName").Exists() {
		return false
	}
	return key.Parent().Key().Value() != "labels" || !slices.Contains(strings.Fields(selectedLabels(in.file)), name)
}

// selectorsContext spares a lone document the search: its selectors are part of its own text,
// and a map with a swallowed key is checked again after every edit.
func selectorsContext(f *workspace.File) string {
	if f.NumDocuments() == 1 {
		return ""
	}
	return selectedLabels(f)
}

var documentSelectors syntax.Cache[struct{}, [2]bool]

// selectedLabels says which of the labels name and namespace a file's selectors use.
func selectedLabels(f *workspace.File) string {
	names := [...]string{"name", "namespace"}
	found, _ := documentSelectors.Collect(context.Background(), f.File, struct{}{}, func(d *syntax.Document) (used [2]bool, _ bool) {
		use := func(label syntax.Node) {
			if i := slices.Index(names[:], label.Value()); i >= 0 {
				used[i] = true
			}
		}
		eachSelector(d.Root(), func(selector syntax.Node) {
			for n := range selector.Subtree() {
				for key, value := range n.Entries() {
					if use(key); key.Value() == "key" {
						use(value)
					}
				}
			}
		})
		return used, used != [2]bool{}
	})
	var all [2]string
	for _, used := range found {
		for i, name := range names {
			if used[i] {
				all[i] = name
			}
		}
	}
	return strings.Join(all[:], " ")
}

// eachSelector visits the selectors in an object's spec, and in the objects that it lists.
func eachSelector(object syntax.Node, visit func(syntax.Node)) {
	for key, value := range object.Entries() {
		switch key.Value() {
		case "items", "objects":
			for item := range value.Items() {
				eachSelector(item, visit)
			}
		case "spec":
			for key, value := range value.Entries() {
				if strings.HasSuffix(key.Value(), "elector") {
					visit(value.Resolve())
				}
			}
		}
	}
}

func (in *inspection) reportMisplaced(key syntax.Node, target moveTarget, severity Severity) {
	name, path := key.Value(), shortPath(target.holder)
	in.scrambled = true
	first := name
	if target.missing != nil {
		first, path = target.missing[0], strings.TrimPrefix(path+"."+strings.Join(target.missing, "."), ".")
	}
	// Two fixes in one pass must not both make the same map; the next pass finds it made.
	isTaken := slices.Contains(in.explained, fieldOf{target.holder, first})
	in.explained = append(in.explained, fieldOf{target.holder, first})
	where := "in " + code(path)
	if path == "" {
		where = "at the top level"
	}
	f := Finding{Rule: misplacedField, Severity: severity, Span: head(key), Message: code(name) + " belongs " + where}
	if severity == Information {
		f.Message = code(name) + " is taken as an entry of " + label(key.Parent()) + ", but may belong " + where
	}
	if target.missing == nil && path != "" {
		f.Related = []Related{{Span: mark(target.holder), Message: "it belongs here"}}
	}
	if f.Fixes = in.misplacedFixes(key, target, intoPath(path)); f.Fixes != nil {
		f.Fixes[0].Preferred = severity == Error && !isTaken
	}
	in.report(f)
}

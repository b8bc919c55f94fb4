package analysis

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

// mayBeObject reports whether a new Kubernetes object is worth offering at n.
func mayBeObject(file *workspace.File, n syntax.Node) bool {
	return (file.Kind == workspace.Generic || file.Kind == workspace.HelmTemplate) && typing.MayBeObject(file, n)
}

// objectKeys lists the keys that every object has, for one of no known kind yet.
func objectKeys(p probe, n syntax.Node) []keyChoice {
	begun := n.Get("apiVersion").Exists() || n.Get("kind").Exists()
	if !begun && n.Size() > sizeOfPair || !mayBeObject(p.file, n) {
		return nil
	}
	const origin = "Kubernetes object"
	return []keyChoice{
		givenKey("apiVersion", draft{kind: stringHole}, origin),
		givenKey("kind", draft{kind: stringHole}, origin),
		givenKey("metadata", draft{}.with("name", draft{kind: stringHole}), origin),
	}
}

// typeFields completes an object's apiVersion or kind, and reports whether the
// slot is one of those.
func (o *offer) typeFields(s slot) bool {
	holder, key := s.node.Parent(), s.node.Key().Value()
	if key != "apiVersion" && key != "kind" || !mayBeObject(s.probe.file, holder) {
		return false
	}
	if key == "kind" {
		o.kinds(s, holder.Get("apiVersion"))
	} else {
		o.apiVersions(s, holder.Get("kind").Value())
	}
	return true
}

// apiVersions offers the versions that serve a kind, or all if none does.
func (o *offer) apiVersions(s slot, kind string) {
	kinds := typing.Kinds(o.file)
	known := slices.ContainsFunc(kinds, func(k schema.Kind) bool { return k.Name == kind })
	var versions []string
	for _, k := range byPopularity(kinds) {
		if (!known || k.Name == kind) && !slices.Contains(versions, k.APIVersion) {
			versions = append(versions, k.APIVersion)
			o.fill(s, Completion{Label: k.APIVersion, Kind: CompleteAPIVersion, Deprecated: known && o.isDeprecated(k)}, literalOf(k.APIVersion))
		}
	}
}

// kinds offers the kinds of the apiVersion that is written, then the others,
// each of which brings its own.
func (o *offer) kinds(s slot, apiVersion syntax.Node) {
	kinds, seen := byPopularity(typing.Kinds(o.file)), map[groupKind]bool{}
	for _, served := range [...]bool{true, false} {
		for _, k := range kinds {
			if (k.APIVersion == apiVersion.Value()) != served || seen[groupKindOf(k)] {
				continue
			}
			seen[groupKindOf(k)] = true
			item := o.kindItem(k, CompleteObjectKind)
			if !served {
				item.Also = o.setAPIVersion(s, apiVersion, k.APIVersion)
			}
			o.fill(s, item, literalOf(k.Name))
		}
	}
}

type groupKind struct{ group, name string }

func groupKindOf(k schema.Kind) groupKind {
	return groupKind{k.APIVersion[:strings.IndexByte(k.APIVersion, '/')+1], k.Name}
}

func (o *offer) kindItem(k schema.Kind, kind CompletionKind) Completion {
	file := o.file
	return Completion{
		Label: k.Name, Kind: kind, Detail: k.APIVersion, Deprecated: o.isDeprecated(k),
		Documentation: func() string { return describe(typing.OfKind(file, k.APIVersion, k.Name)) },
	}
}

func (o *offer) isDeprecated(k schema.Kind) bool {
	lifecycle, known := schema.LifecycleOf(k)
	return known && lifecycle.IsDeprecated(typing.Release(o.file))
}

// setAPIVersion returns the edit that gives the object whose kind is being
// written an apiVersion, in the place of old if there is one.
func (o *offer) setAPIVersion(s slot, old syntax.Node, apiVersion string) []syntax.Edit {
	p := pen{layout: o.pen.layout}
	if old.Exists() {
		if old.Kind() != syntax.Scalar || old.Templated() || old.Indicator() < 0 || strings.Contains(old.Value(), "${") {
			return nil
		}
		if old.IsEmpty() {
			p.write(" ")
		}
		p.scalar(literalOf(apiVersion))
		return []syntax.Edit{{Span: o.realSpan(s.probe, old.Content()), Text: snippetText(string(p.out))}}
	}
	key := s.node.Key().Span()
	p.entry(literalOf("apiVersion"), literalOf(apiVersion), 0)
	at, text := o.realSpan(s.probe, key).Start, snippetText(string(p.out))
	column := o.doc.Column(at - o.doc.Offset)
	switch {
	case o.flow && column > len(o.margin):
		text += ", "
	case o.flow:
		at, text = at-column, o.margin+text+","+o.doc.LineBreak()
	case column > len(o.margin):
		text += o.doc.LineBreak() + strings.Repeat(" ", column)
	default:
		at, text = at-column, o.margin+text+o.doc.LineBreak()
	}
	return []syntax.Edit{syntax.Insert(at, text)}
}

// objects offers a whole object of each kind for an empty slot.
func (o *offer) objects(s slot) {
	if o.isValue() || !mayBeObject(s.probe.file, s.node) {
		return
	}
	for _, each := range o.objectDrafts() {
		o.fill(s, each.item, each.draft)
	}
}

// objectEntries is [offer.objects] for brackets with nothing in them.
func (o *offer) objectEntries(p probe) {
	if holder := p.node.Parent(); holder.Size() == sizeOfPair && mayBeObject(p.file, holder) {
		for _, each := range o.objectDrafts() {
			o.addEntries(each.item, each.draft)
		}
	}
}

type objectDraft struct {
	item  Completion
	draft draft
}

func (o *offer) objectDrafts() []objectDraft {
	var drafts []objectDraft
	seen := map[groupKind]bool{}
	for _, k := range byPopularity(typing.Kinds(o.file)) {
		if seen[groupKindOf(k)] {
			continue
		}
		seen[groupKindOf(k)] = true
		if i := commonIndex(k); i >= 0 {
			drafts = append(drafts, objectDraft{o.kindItem(k, CompleteSnippet), commonObjects()[i].draft})
		} else if place := typing.OfKind(o.file, k.APIVersion, k.Name); place.Field("metadata").Names("name") || place.Names("spec") {
			drafts = append(drafts, objectDraft{o.kindItem(k, CompleteSnippet), objectSkeleton(k, place)})
		}
	}
	return drafts
}

func objectSkeleton(k schema.Kind, place *schema.Schema) draft {
	d := draft{}.with("apiVersion", literalOf(k.APIVersion)).with("kind", literalOf(k.Name)).
		with("metadata", draft{}.with("name", draft{kind: stringHole}))
	for _, field := range place.Fields() {
		if field.Name == "spec" || field.Required && keyRank(field.Name) == 0 {
			d = d.with(field.Name, skeleton(field.Schema, skeletonDepth))
		}
	}
	return d
}

//go:embed object_snippets.yaml
var objectSnippets string

type commonObject struct {
	kind  schema.Kind
	draft draft
}

// commonObjects holds the kinds that people write most, in that order.
var commonObjects = sync.OnceValue(func() []commonObject {
	var objects []commonObject
	for doc := range syntax.Parse(objectSnippets, syntax.YAML).Documents() {
		root := doc.Root()
		kind := schema.Kind{APIVersion: root.Get("apiVersion").Value(), Name: root.Get("kind").Value()}
		objects = append(objects, commonObject{kind, draftOfNode(root)})
	}
	return objects
})

func commonIndex(k schema.Kind) int {
	return slices.IndexFunc(commonObjects(), func(c commonObject) bool { return c.kind == k })
}

// byPopularity returns the kinds with the common ones moved to the front.
func byPopularity(kinds []schema.Kind) []schema.Kind {
	ordered := make([]schema.Kind, 0, len(kinds))
	for _, common := range commonObjects() {
		if slices.Contains(kinds, common.kind) {
			ordered = append(ordered, common.kind)
		}
	}
	for _, k := range kinds {
		if commonIndex(k) < 0 {
			ordered = append(ordered, k)
		}
	}
	return ordered
}

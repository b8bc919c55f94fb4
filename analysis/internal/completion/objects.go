package completion

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/fragment"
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
		givenKey("apiVersion", fragment.Node{Kind: fragment.StringHole}, origin),
		givenKey("kind", fragment.Node{Kind: fragment.StringHole}, origin),
		givenKey("metadata", fragment.MapOf("name", fragment.Node{Kind: fragment.StringHole}), origin),
	}
}

// typeFields completes an object's apiVersion or kind, and reports whether the
// slot is one of those.
func (b *builder) typeFields(s slot) bool {
	holder, key := s.node.Parent(), s.node.Key().Value()
	if key != "apiVersion" && key != "kind" || !mayBeObject(s.probe.file, holder) {
		return false
	}
	if key == "kind" {
		b.kinds(s, holder.Get("apiVersion"))
	} else {
		b.apiVersions(s, holder.Get("kind").Value())
	}
	return true
}

// apiVersions offers the versions that serve a kind, or all if none does.
func (b *builder) apiVersions(s slot, kind string) {
	kinds := typing.Kinds(b.File)
	known := slices.ContainsFunc(kinds, func(k schema.Kind) bool { return k.Name == kind })
	var versions []string
	for _, k := range byPopularity(kinds) {
		if (!known || k.Name == kind) && !slices.Contains(versions, k.APIVersion) {
			versions = append(versions, k.APIVersion)
			b.fill(s, feature.Completion{Label: k.APIVersion, Kind: feature.CompleteAPIVersion, Deprecated: known && b.isDeprecated(k)}, fragment.TextOf(k.APIVersion))
		}
	}
}

// kinds offers the kinds of the apiVersion that is written, then the others,
// each of which brings its own.
func (b *builder) kinds(s slot, apiVersion syntax.Node) {
	kinds, seen := byPopularity(typing.Kinds(b.File)), map[groupKind]bool{}
	for _, served := range [...]bool{true, false} {
		for _, k := range kinds {
			if (k.APIVersion == apiVersion.Value()) != served || seen[groupKindOf(k)] {
				continue
			}
			seen[groupKindOf(k)] = true
			item := b.kindItem(k, feature.CompleteObjectKind)
			if !served {
				item.Also = b.setAPIVersion(s, apiVersion, k.APIVersion)
			}
			b.fill(s, item, fragment.TextOf(k.Name))
		}
	}
}

type groupKind struct{ group, name string }

func groupKindOf(k schema.Kind) groupKind {
	return groupKind{k.APIVersion[:strings.IndexByte(k.APIVersion, '/')+1], k.Name}
}

func (b *builder) kindItem(k schema.Kind, kind feature.CompletionKind) feature.Completion {
	file := b.File
	return feature.Completion{
		Label: k.Name, Kind: kind, Detail: k.APIVersion, Deprecated: b.isDeprecated(k),
		Documentation: func() string { return Describe(typing.OfKind(file, k.APIVersion, k.Name)) },
	}
}

func (b *builder) isDeprecated(k schema.Kind) bool {
	lifecycle, known := schema.LifecycleOf(k)
	return known && lifecycle.IsDeprecated(typing.Release(b.File))
}

// setAPIVersion returns the edit that gives the object whose kind is being
// written an apiVersion, in the place of old if there is one.
func (b *builder) setAPIVersion(s slot, old syntax.Node, apiVersion string) []syntax.Edit {
	var edit syntax.Edit
	switch w := b.File.Writer(); {
	case !old.Exists():
		edit = w.Before(s.node.Key(), fragment.MapOf("apiVersion", fragment.TextOf(apiVersion)))
	case old.Kind() != syntax.Scalar || old.Templated() || old.Indicator() < 0 || strings.Contains(old.Value(), "${"):
		return nil
	default:
		edit = w.Replace(old, fragment.String(apiVersion))
	}
	return []syntax.Edit{{Span: b.realSpan(s.probe, edit.Span), Text: edit.Text}}
}

// objects offers a whole object of each kind for an empty slot.
func (b *builder) objects(s slot) {
	if b.isValue() || !mayBeObject(s.probe.file, s.node) {
		return
	}
	for _, each := range b.objectSnippets() {
		b.fill(s, each.item, each.body)
	}
}

// objectEntries is [builder.objects] for brackets with nothing in them.
func (b *builder) objectEntries(p probe) {
	if holder := p.node.Parent(); holder.Size() == sizeOfPair && mayBeObject(p.file, holder) {
		for _, each := range b.objectSnippets() {
			b.addEntries(each.item, each.body)
		}
	}
}

type objectSnippet struct {
	item feature.Completion
	body fragment.Node
}

func (b *builder) objectSnippets() []objectSnippet {
	var snippets []objectSnippet
	seen := map[groupKind]bool{}
	for _, k := range byPopularity(typing.Kinds(b.File)) {
		if seen[groupKindOf(k)] {
			continue
		}
		seen[groupKindOf(k)] = true
		if i := commonIndex(k); i >= 0 {
			snippets = append(snippets, objectSnippet{b.kindItem(k, feature.CompleteSnippet), commonObjects()[i].body})
		} else if place := typing.OfKind(b.File, k.APIVersion, k.Name); place.Field("metadata").Names("name") || place.Names("spec") {
			snippets = append(snippets, objectSnippet{b.kindItem(k, feature.CompleteSnippet), objectSkeleton(k, place)})
		}
	}
	return snippets
}

func objectSkeleton(k schema.Kind, place *schema.Schema) fragment.Node {
	d := fragment.MapOf("apiVersion", fragment.TextOf(k.APIVersion)).With("kind", fragment.TextOf(k.Name)).
		With("metadata", fragment.MapOf("name", fragment.Node{Kind: fragment.StringHole}))
	for _, field := range place.Fields() {
		if field.Name == "spec" || field.Required && keyRank(field.Name) == 0 {
			d = d.With(field.Name, skeleton(field.Schema, skeletonDepth))
		}
	}
	return d
}

//go:embed object_snippets.yaml
var commonObjectsYAML string

type commonObject struct {
	kind schema.Kind
	body fragment.Node
}

// commonObjects holds the kinds that people write most, in that order.
var commonObjects = sync.OnceValue(func() []commonObject {
	var objects []commonObject
	for doc := range syntax.Parse(commonObjectsYAML, syntax.YAML).Documents() {
		root := doc.Root()
		kind := schema.Kind{APIVersion: root.Get("apiVersion").Value(), Name: root.Get("kind").Value()}
		objects = append(objects, commonObject{kind, nodeOfSnippet(root)})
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

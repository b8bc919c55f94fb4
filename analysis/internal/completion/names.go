package completion

import (
	"context"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/fragment"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/internal/objects"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// anchorsFor returns the anchored nodes that an alias in the place of n may
// stand for, nearest first. After a merge key only maps will do.
func anchorsFor(n syntax.Node) []syntax.Node {
	var anchored []syntax.Node
	merging, seen := objects.FieldOf(n) == "<<", map[string]bool{}
	for id := n.ID() - 1; id >= 0; id-- {
		candidate := n.Document().Node(id)
		anchor, _ := candidate.Anchor()
		if anchor == "" || seen[anchor] {
			continue
		}
		seen[anchor] = true
		if encloses := id+candidate.Size() > n.ID(); !encloses && (!merging || candidate.Kind() == syntax.Map) {
			anchored = append(anchored, candidate)
		}
	}
	return anchored
}

func anchorItem(anchored syntax.Node) feature.Completion {
	anchor, _ := anchored.Anchor()
	return feature.Completion{Label: anchor, Kind: feature.CompleteReference, Detail: anchored.Path(), Documentation: func() string { return markdown.Excerpt(anchored) }}
}

// names offers the objects, keys, ports, volumes, labels or folders that a slot may refer to.
func (b *builder) names(s slot) {
	m, found := objects.At(s.node)
	if !found || m.Declares {
		return
	}
	seen := map[string]bool{"": true}
	add := func(text, detail string, d fragment.Node) {
		if !seen[text] && !strings.Contains(text, "{{") {
			seen[text] = true
			b.fill(s, feature.Completion{Label: text, Kind: feature.CompleteReference, Detail: detail}, d)
		}
	}
	if m.Part == objects.Folder {
		for _, folder := range objects.Folders(context.Background(), b.File) {
			if m.Object.Kind == "Kustomization" {
				folder = "./" + folder // as Flux writes it
			}
			add(folder, "folder", fragment.TextOf(folder))
		}
		return
	}
	for _, c := range objects.Candidates(context.Background(), b.File, m) {
		switch isNumber := c.Part == objects.ServicePort && objects.IsNumber(c.Value); {
		case c.Key != m.Key, c.Part == objects.ServicePort && !m.TakesPort(isNumber):
		case isNumber:
			add(c.Value, feature.TitleOf(c.Object), fragment.Node{Kind: fragment.Verbatim, Text: c.Value})
		case c.Part == objects.Whole:
			add(c.Value, c.Object.Kind, fragment.TextOf(c.Value))
		case c.Part == objects.Volume:
			add(c.Value, "volume", fragment.TextOf(c.Value))
		default:
			add(c.Value, feature.TitleOf(c.Object), fragment.TextOf(c.Value))
		}
	}
}

// conventionalKeys lists the usual keys of a Kubernetes map that takes any.
func conventionalKeys(p probe, n syntax.Node) []keyChoice {
	field, owner := n.Key().Value(), objects.Around(n)
	if !owner.Exists() {
		return nil
	}
	var keys []keyChoice
	suggest := func(origin string, names ...string) {
		for _, name := range names {
			keys = append(keys, givenKey(name, fragment.Node{Kind: fragment.StringHole}, origin))
		}
	}
	switch field {
	case "limits", "requests":
		if n.Parent().Parent().Get("accessModes").Exists() || owner.Kind == "PersistentVolumeClaim" {
			suggest("Quantity", "storage")
		} else {
			suggest("Quantity", "cpu", "memory", "ephemeral-storage")
		}
	case "labels", "matchLabels", "selector":
		keys = labelsFor(p, n, owner)
		const prefix = "app.kubernetes.io/"
		suggest("recommended label", prefix+"name", prefix+"instance", prefix+"version", prefix+"component", prefix+"part-of", prefix+"managed-by")
	}
	return keys
}

// labelsFor lists the labels that n's object uses elsewhere and, for a selector
// in an object without pods, those of the nearest pods in the file.
func labelsFor(p probe, n syntax.Node, owner objects.Object) []keyChoice {
	spec := owner.Node.Lookup("spec")
	sets := []syntax.Node{podLabels(owner), spec.Lookup("selector").Lookup("matchLabels"), owner.Node.Lookup("metadata").Lookup("labels")}
	if !sets[0].Exists() && n.Key().Value() != "labels" {
		sets = slices.Insert(sets, 0, nearestPodLabels(p))
	}
	var keys []keyChoice
	for _, set := range sets {
		for key, value := range set.MergedEntries() {
			if set != n && value.Kind() == syntax.Scalar && !key.Templated() && !value.Templated() {
				keys = append(keys, givenKey(key.Value(), fragment.TextOf(value.Value()), markdown.Abridge(value.Value(), feature.MaxLabel)))
			}
		}
	}
	return keys
}

func podLabels(o objects.Object) syntax.Node {
	return objects.PodTemplate(o.Kind, o.Node).Lookup("metadata").Lookup("labels")
}

func nearestPodLabels(p probe) syntax.Node {
	const reach = 5
	for distance := 1; distance <= reach; distance++ {
		for _, index := range [...]int{p.index - distance, p.index + distance} {
			if labels := podLabels(objects.Of(p.file.Document(max(index, 0)).Root())); labels.Exists() {
				return labels
			}
		}
	}
	return syntax.Node{}
}

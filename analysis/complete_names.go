package analysis

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// names offers the volumes, objects or data keys that a slot may refer to.
func (o *offer) names(s slot) {
	seen := map[string]bool{"": true}
	add := func(name syntax.Node, detail string) {
		if !seen[name.Value()] && !name.Templated() {
			seen[name.Value()] = true
			o.fill(s, Completion{Label: name.Value(), Kind: CompleteReference, Detail: detail}, literalOf(name.Value()))
		}
	}
	if pod := podNaming(s.node); pod.Exists() {
		for _, volume := range volumesOf(pod) {
			if fieldOf(s.node.Parent()) != "volumes" && volume != s.node {
				add(volume, "volume")
			}
		}
	} else if id, isKey := dataSourceOf(s.node); isKey {
		for _, obj := range objectsWhere(neighbours(o.file), id.matches) {
			for _, key := range obj.dataKeys() {
				add(key, id.title())
			}
		}
	} else if id, isName := referenceAt(s.node); isName {
		wanted := func(other objectID) bool { return other.kind == id.kind && other.sharesNamespace(id) }
		for _, obj := range objectsWhere(neighbours(o.file), wanted) {
			add(obj.nameNode, id.kind)
		}
	}
}

// maxNeighbours keeps completion quick in a folder of thousands of files.
const maxNeighbours = 100

// neighbours returns a file and the YAML files in its folder.
func neighbours(file *workspace.File) []*workspace.File {
	files := []*workspace.File{file}
	if file.Path == "" {
		return files
	}
	dir := filepath.Dir(file.Path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path, extension := filepath.Join(dir, entry.Name()), filepath.Ext(entry.Name())
		if path == file.Path || extension != ".yaml" && extension != ".yml" && extension != ".kyaml" {
			continue
		}
		if neighbour := file.Workspace.Load(path); neighbour != nil {
			files = append(files, neighbour)
		}
		if len(files) > maxNeighbours {
			break
		}
	}
	return files
}

// conventionalKeys lists the usual keys of a Kubernetes map that takes any.
func conventionalKeys(p probe, n syntax.Node) []keyChoice {
	field, owner := n.Key().Value(), objectAround(n)
	if !owner.exists() {
		return nil
	}
	var keys []keyChoice
	suggest := func(origin string, names ...string) {
		for _, name := range names {
			keys = append(keys, givenKey(name, draft{kind: stringHole}, origin))
		}
	}
	switch field {
	case "limits", "requests":
		if n.Parent().Parent().Get("accessModes").Exists() || owner.kind == "PersistentVolumeClaim" {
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
func labelsFor(p probe, n syntax.Node, owner object) []keyChoice {
	spec := owner.node.Lookup("spec")
	sets := []syntax.Node{podLabels(owner), spec.Lookup("selector").Lookup("matchLabels"), owner.node.Lookup("metadata").Lookup("labels")}
	if !sets[0].Exists() && n.Key().Value() != "labels" {
		sets = slices.Insert(sets, 0, nearestPodLabels(p))
	}
	var keys []keyChoice
	for _, set := range sets {
		for key, value := range set.MergedEntries() {
			if set != n && value.Kind() == syntax.Scalar && !key.Templated() && !value.Templated() {
				keys = append(keys, givenKey(key.Value(), literalOf(value.Value()), abridge(value.Value(), maxLabel)))
			}
		}
	}
	return keys
}

func podLabels(o object) syntax.Node {
	return o.node.Lookup("spec").Lookup("template").Lookup("metadata").Lookup("labels")
}

func nearestPodLabels(p probe) syntax.Node {
	const reach = 5
	for distance := 1; distance <= reach; distance++ {
		for _, index := range [...]int{p.index - distance, p.index + distance} {
			if labels := podLabels(objectOf(p.file.Document(max(index, 0)).Root())); labels.Exists() {
				return labels
			}
		}
	}
	return syntax.Node{}
}

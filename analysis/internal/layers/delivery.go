package layers

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
)

// A Delivery is a Flux Kustomization, or one source of an Argo CD Application:
// a folder of a repository, with additions to its kustomization.
type Delivery struct {
	Flux bool
	Path Node // names the folder
	Name string

	settings Node
	// source is the name of Flux's source, or the last part of Argo CD's repository URL.
	source string
}

// Deliveries returns the builds that an object asks Flux or Argo CD for.
func Deliveries(root Node) []*Delivery {
	id, spec := IDOf(root), root.Get("spec")
	switch group, _ := id.GroupVersion(); {
	case group == "kustomize.toolkit.fluxcd.io" && id.Kind == "Kustomization":
		// An ExternalArtifact is laid out anew, so its paths are not the repository's.
		if spec.Get("path").Value() != "" && spec.Get("sourceRef", "kind").Value() != "ExternalArtifact" {
			return []*Delivery{{Flux: true, Path: spec.Get("path"), Name: id.Name, settings: spec, source: spec.Get("sourceRef", "name").Value()}}
		}
	case group == "argoproj.io" && id.Kind == "Application":
		var deliveries []*Delivery
		for _, source := range append(spec.Get("sources").List(), spec.Get("source")) {
			otherTool := slices.ContainsFunc([]string{"chart", "helm", "plugin", "directory"}, func(key string) bool { return source.Get(key).Exists() })
			if source.Get("path").Value() != "" && !otherTool {
				repository := strings.TrimSuffix(filepath.Base(source.Get("repoURL").Value()), ".git")
				deliveries = append(deliveries, &Delivery{Path: source.Get("path"), Name: id.Name, settings: source.Get("kustomize"), source: repository})
			}
		}
		return deliveries
	}
	return nil
}

// Field returns what the delivery adds to a field of the kustomization. It is safe on nil.
func (d *Delivery) Field(name string) Node {
	switch {
	case d == nil:
	case d.Flux && name == "namespace":
		return d.settings.Get("targetNamespace")
	case d.Flux && name == "commonAnnotations":
		return d.settings.Get("commonMetadata", "annotations")
	case d.Flux && slices.Contains([]string{"namePrefix", "nameSuffix", "patches", "images", "components", "ignoreMissingComponents"}, name),
		!d.Flux && d.settings.Get(name).Exists():
		return d.settings.Get(name)
	}
	return Node{}
}

// Dir returns the folder that is built, or "" if it does not seem to be in the
// project at root. The repository may start at any folder above the manifest.
func (d *Delivery) Dir(files Files, root string) string {
	way := filepath.ToSlash(filepath.Clean("/" + d.Path.Value()))[1:]
	found := ""
	for top := range disk.Upward(filepath.Dir(d.Path.Path())) {
		if !isBelow(root, top) {
			break
		}
		// Any repository may have a folder named deploy, so a short path needs a second sign.
		if !strings.Contains(way, "/") && (way == "" || d.source != "flux-system" && d.source != filepath.Base(top)) {
			continue
		}
		if dir, at := files.Resolve(filepath.Join(top, way)); at == Folder && (d.Flux || len(KustomizationsIn(files, dir)) > 0) {
			found = dir
		}
	}
	return found
}

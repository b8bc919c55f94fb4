package layers

import (
	"path/filepath"
	"regexp"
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

	settings  Node
	directory Node // Argo CD's choice among plain manifests
	// source is the name of Flux's source, or the last part of Argo CD's repository URL.
	source string
}

// Deliveries returns the builds that an object asks Flux or Argo CD for.
func Deliveries(root Node) []*Delivery {
	id, spec := IDOf(root), root.Get("spec")
	switch group, _ := id.GroupVersion(); {
	case group == "kustomize.toolkit.fluxcd.io" && id.Kind == "Kustomization":
		if spec.Get("path").Value() != "" {
			return []*Delivery{{Flux: true, Path: spec.Get("path"), Name: id.Name, settings: spec, source: spec.Get("sourceRef", "name").Value()}}
		}
	case group == "argoproj.io" && id.Kind == "Application":
		var deliveries []*Delivery
		for _, source := range append(spec.Get("sources").List(), spec.Get("source")) {
			otherTool := slices.ContainsFunc([]string{"chart", "helm", "plugin"}, func(key string) bool { return source.Get(key).Exists() })
			if source.Get("path").Value() != "" && !otherTool {
				repository := strings.TrimSuffix(filepath.Base(source.Get("repoURL").Value()), ".git")
				deliveries = append(deliveries, &Delivery{
					Path: source.Get("path"), Name: id.Name, settings: source.Get("kustomize"), directory: source.Get("directory"), source: repository,
				})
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
	case d.Flux && slices.Contains([]string{"namePrefix", "nameSuffix", "patches", "images", "components", "ignoreMissingComponents", "commonMetadata"}, name),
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
		if dir, at := files.Resolve(filepath.Join(top, way)); at == Folder && (d.Flux || d.suits(files, dir)) {
			found = dir
		}
	}
	return found
}

// suits reports whether Argo CD would build a folder with Kustomize, or take it as plain manifests.
func (d *Delivery) suits(files Files, dir string) bool {
	if len(KustomizationsIn(files, dir)) > 0 {
		return !d.directory.Exists()
	}
	_, chart := files.Resolve(filepath.Join(dir, "Chart.yaml"))
	return chart == Absent && !d.settings.Exists()
}

// Candidates lists, by name alone, what the delivery takes from a folder that has no kustomization.
// Flux takes every YAML file below, and each inner folder that has a kustomization as a whole.
// Argo CD takes the files that its directory settings choose.
func (d *Delivery) Candidates(files Files, top string) (ways []string) {
	extensions := []string{".yaml", ".yml", ".json", ".jsonnet"}
	if d.Flux {
		extensions = extensions[:2]
	}
	include, exclude := globOf(d.directory.Get("include")), globOf(d.directory.Get("exclude"))
	var walk func(dir string)
	walk = func(dir string) {
		for _, name := range files.List(dir) {
			path := filepath.Join(dir, name)
			resolved, found := files.Resolve(path)
			way, _ := disk.Below(top, path)
			isChosen := (include == nil || include.MatchString(way)) && (exclude == nil || !exclude.MatchString(way))
			switch isFolder := found == Folder && resolved == path; {
			case strings.HasPrefix(name, "."):
			case isFolder && d.Flux && len(KustomizationsIn(files, path)) > 0, found == File && isChosen && slices.Contains(extensions, filepath.Ext(name)):
				ways = append(ways, way)
			case isFolder && (d.Flux || d.directory.Get("recurse").Value() == "true"):
				walk(path)
			}
		}
	}
	walk(top)
	return ways
}

// globOf reads one of Argo CD's patterns, in which * also matches a slash. It returns nil for none.
func globOf(n Node) *regexp.Regexp {
	if n.Value() == "" {
		return nil
	}
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".", `\{`, "(?:", ",", "|", `\}`, ")").Replace(regexp.QuoteMeta(n.Value()))
	pattern, _ := regexp.Compile("^(?:" + expression + ")$")
	return pattern
}

// manifestsIn passes over other YAML, which the source's ignore rules may well keep from Flux.
func (s *scope) manifestsIn(dir string) []string {
	return slices.DeleteFunc(s.delivery.Candidates(s.files, dir), func(way string) bool {
		path, found := s.files.Resolve(filepath.Join(dir, way))
		if found == Folder {
			return false
		}
		file := s.files.Tree(path)
		if filepath.Ext(way) == ".jsonnet" {
			s.Open, file = true, nil
		}
		return file == nil || !slices.ContainsFunc(Documents(path, file), isManifest) || s.Plain && strings.Contains(file.Text(), "+argocd:skip-file-rendering")
	})
}

func isManifest(root Node) bool {
	return root.Get("apiVersion").Exists() && root.Get("kind").Exists() && !root.Document().IsTemplateText()
}

// addPlain takes objects as Argo CD does, which asks less of them than Kustomize.
func (s *scope) addPlain(documents []Node) {
	for _, root := range documents {
		switch {
		case !isManifest(root):
		case isList(root):
			s.addPlain(root.Get("items").List())
		default:
			s.objects = append(s.objects, newObject(root))
		}
	}
}

package helmbuild

import (
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/chart"
	"github.com/kyaml/kyaml/analysis/internal/discover"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Release is a Flux HelmRelease, or one source of an Argo CD Application, whose chart is in the project.
type Release struct {
	Chart string   // its folder
	Files []string // the values files that it names
	// Inline holds the maps and the block of text in which it gives values, the weakest first.
	Inline []syntax.Node

	path          string
	index, offset int // among the file's releases, and of its document
}

const releasePrefix = "release "

func (r Release) variant() string { return releasePrefix + strconv.Itoa(r.index) + " " + r.path }

func releaseOf(r *store.Reader, variant string) (Release, bool) {
	rest, isRelease := strings.CutPrefix(variant, releasePrefix)
	number, path, _ := strings.Cut(rest, " ")
	if index, err := strconv.Atoi(number); isRelease && err == nil {
		if all := releases.Get(r, path); index < len(all) {
			return all[index], true
		}
	}
	return Release{}, false
}

var releases = store.Query[string, []Release]{
	Equal: func(a, b []Release) bool { return len(a)+len(b) == 0 },
	Compute: func(r *store.Reader, path string) (all []Release) {
		if !discover.MayHoldGitOps(r, path) {
			return nil
		}
		text, _ := disk.Text(r, path) // a file that cannot be read has none
		if !strings.Contains(text, "helm.toolkit.fluxcd.io/") && !strings.Contains(text, "argoproj.io/") {
			return nil
		}
		for doc := range syntax.Parse(text, syntax.YAML).Documents() {
			for _, release := range ReleasesIn(r, path, doc.Root()) {
				if release.index, release.offset = len(all), doc.Offset; doc.Sound() && !doc.IsTemplateText() {
					all = append(all, release)
				}
			}
		}
		return all
	},
}

// ReleasesIn lists the releases of one document of the file at path.
func ReleasesIn(r *store.Reader, path string, root syntax.Node) (all []Release) {
	group, _, _ := strings.Cut(root.Lookup("apiVersion").Value(), "/")
	spec := root.Lookup("spec")
	switch group + " " + root.Lookup("kind").Value() {
	case "helm.toolkit.fluxcd.io HelmRelease":
		from := spec.Lookup("chart").Lookup("spec")
		top, dir := findChart(r, path, from.Lookup("chart").Value())
		if dir != "" && from.Lookup("sourceRef").Lookup("kind").Value() != "HelmRepository" {
			release := Release{Chart: dir, Inline: []syntax.Node{spec.Lookup("values")}, path: path}
			for name := range from.Lookup("valuesFiles").Items() {
				release.addFile(r, top, filepath.Join(top, name.Value()))
			}
			all = append(all, release)
		}
	case "argoproj.io Application":
		for _, source := range append(slices.Collect(spec.Lookup("sources").Items()), spec.Lookup("source")) {
			if top, dir := findChart(r, path, source.Lookup("path").Value()); dir != "" {
				all = append(all, argoRelease(r, Release{Chart: dir, path: path}, top, source.Lookup("helm")))
			}
		}
	}
	return all
}

func argoRelease(r *store.Reader, release Release, top string, helm syntax.Node) Release {
	// Argo CD passes over the text where the map is there too.
	if release.Inline = []syntax.Node{helm.Lookup("valuesObject")}; !release.Inline[0].Exists() {
		release.Inline[0] = helm.Lookup("values")
	}
	for item := range helm.Lookup("valueFiles").Items() {
		name, from := item.Value(), release.Chart
		if strings.HasPrefix(name, "$") || strings.HasPrefix(name, "/") { // another source, taken for the same repository
			_, name, _ = strings.Cut(name, "/")
			from = top
		}
		release.addFile(r, top, filepath.Join(from, name))
	}
	return release
}

func (r *Release) addFile(reads *store.Reader, top, path string) {
	if _, inside := disk.Below(top, path); inside && disk.Stat(reads, path) == disk.File && path != disk.Child(r.Chart, "values.yaml") {
		r.Files = append(r.Files, path)
	}
}

// findChart looks for a chart at a path from the top of the repository, which may be any folder above a file.
func findChart(r *store.Reader, file, name string) (top, dir string) {
	if name == "" || !filepath.IsLocal(strings.TrimPrefix(name, "/")) {
		return "", ""
	}
	for top := range disk.Upward(filepath.Dir(file)) {
		if dir := filepath.Join(top, name); filekind.HoldsChart(r, dir) {
			return top, dir
		}
		if disk.Stat(r, disk.Child(top, ".git")) != disk.Absent {
			break
		}
	}
	return "", ""
}

// namedFiles holds, for each values file that a release names, the files of those releases.
var namedFiles = store.Query[struct{}, map[string][]string]{
	Equal: func(a, b map[string][]string) bool { return reflect.DeepEqual(a, b) },
	Compute: func(r *store.Reader, _ struct{}) map[string][]string {
		named := map[string][]string{}
		files := discover.Files(r)
		if !slices.ContainsFunc(files, func(path string) bool { return filepath.Base(path) == manifestName }) {
			return nil
		}
		files = slices.DeleteFunc(slices.Clone(files), isTemplate)
		for _, all := range releases.GetAll(r, files) {
			for _, release := range all {
				for _, path := range release.Files {
					named[path] = append(named[path], release.path)
				}
			}
		}
		return named
	},
}

func isTemplate(path string) bool { return strings.Contains(filepath.ToSlash(path), "/templates/") }

// releasesUsing lists the releases that a file holds, or that name it as their values.
func releasesUsing(r *store.Reader, path string) []Release {
	if !filekind.HasYAMLName(path) || isTemplate(path) {
		return nil
	}
	all := slices.Clip(releases.Get(r, path))
	// Only such a path is worth a look through the whole project.
	if name, _ := disk.Below(disk.RootOf(r, path), path); len(all) > 0 || !strings.Contains(strings.ToLower(name), "values") && chartOf(r, path) == "" {
		return all
	}
	if dir := chartOf(r, path); dir != "" && (path == disk.Child(dir, "values.yaml") || path == disk.Child(dir, manifestName)) {
		return nil
	}
	for _, holder := range slices.Compact(slices.Clone(namedFiles.Get(r, struct{}{})[path])) {
		for _, release := range releases.Get(r, holder) {
			if slices.Contains(release.Files, path) {
				all = append(all, release)
			}
		}
	}
	return all
}

// TextValues parses values that are written as a block of text. The node's offset is in the document of the block.
func TextValues(block syntax.Node) chart.Node {
	if block.Style() != syntax.Literal {
		return chart.Node{}
	}
	// Their indentation is as good as none.
	header, body, _ := strings.Cut(block.Content().In(block.Document().Text()), "\n")
	return chart.Node{Node: syntax.Parse(body, syntax.YAML).Document(0).Root(), Offset: block.Content().Start + len(header) + len("\n")}
}

func (c *checker) layersOf(release Release) (given []chart.Layer, readable bool) {
	for _, path := range release.Files {
		layer, readable := c.readLayer(path)
		if given = append(given, layer); !readable {
			return nil, false
		}
	}
	inline := chart.Layer{File: chart.File{Path: release.path}}
	for _, n := range release.Inline {
		root := chart.Node{Node: n}
		if n.Kind() == syntax.Scalar {
			root = TextValues(n)
		}
		if root.Offset += release.offset; root.Exists() && (!root.Document().Sound() || inline.Add(root) != nil) {
			return nil, false
		}
	}
	return append(given, inline), true
}

// checkRelease reports what is wrong with the values that a release gives. The chart's own check has the rest.
func (c *checker) checkRelease(release Release) {
	usable := c.checkFiles()
	c.faults = nil
	given, readable := c.layersOf(release)
	if !usable || !readable || !slices.ContainsFunc(given, func(layer chart.Layer) bool { return len(layer.Values) > 0 }) {
		return
	}
	c.checkGiven(given, scope{values: release.path, onlyIn: append([]string{release.path}, release.Files...)})
	c.checkValues(given, false)
}

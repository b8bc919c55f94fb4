package helmbuild

import (
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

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
	// Inline is the map or the block of text in which it gives values itself, if it has one.
	Inline syntax.Node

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
			release := Release{Chart: dir, Inline: spec.Lookup("values"), path: path}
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
	if release.Inline = helm.Lookup("valuesObject"); !release.Inline.Exists() {
		release.Inline = helm.Lookup("values")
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

var chartsNaming = store.Query[string, string]{
	Pause: 150 * time.Millisecond,
	Equal: store.Same[string],
	Compute: func(r *store.Reader, path string) string {
		if all := releasesUsing(r, path); len(all) > 0 {
			return all[0].Chart
		}
		return ""
	},
}

// ChartNaming returns the folder of a chart to which some release gives a file as its values, or "".
func ChartNaming(r *store.Reader, path string) string { return chartsNaming.Get(r, path) }

// BodyOf returns the lines of a block scalar as they are written, and their offset
// in its document. As YAML, they mean the same with their indentation as without.
func BodyOf(block syntax.Node) (string, int) {
	header, body, _ := strings.Cut(block.Content().In(block.Document().Text()), "\n")
	return body, min(block.Content().Start+len(header)+len("\n"), len(block.Document().Text()))
}

func (c *checker) layersOf(release Release) (given []chart.Layer, readable bool) {
	for _, path := range release.Files {
		layer, readable := c.readLayer(path)
		if given = append(given, layer); !readable {
			return nil, false
		}
	}
	inline := chart.Layer{File: chart.File{Path: release.path}}
	root := chart.Node{Node: release.Inline, Offset: release.offset}
	if root.Style() == syntax.Literal {
		body, offset := BodyOf(release.Inline)
		root = chart.Node{Node: syntax.Parse(body, syntax.YAML).Document(0).Root(), Offset: release.offset + offset}
	}
	if root.Exists() && (!root.Document().Sound() || inline.Add(root) != nil) {
		return nil, false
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

// Package helmbuild builds Helm charts, and puts what is wrong with them on the
// lines of their templates and values.
package helmbuild

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/chart"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/rendering"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/schema"
)

// The rules that only a chart's build reports.
const (
	InvalidChart     = "invalid-chart"
	InvalidAction    = "invalid-action"
	UnknownTemplate  = "unknown-template"
	FailedAction     = "failed-action"
	InvalidOutput    = "invalid-output"
	JoinedLines      = "joined-lines"
	MissingSeparator = "missing-separator"
	QuotedSwitch     = "quoted-switch"
	UnusedValue      = "unused-value"
	ChartLimit       = "chart-limit"
	IncompleteChart  = "incomplete-chart"
)

// Builder builds charts. A target's path is the folder of a chart. With no variant, its
// check covers the chart's own values files too. A variant lists values files, or names a release.
type Builder struct{}

const (
	manifestName  = "Chart.yaml"
	fileSeparator = "\n"
)

// Targets implements [build.Builder].
func (b Builder) Targets(r *store.Reader, path string) (targets []build.Target) {
	if dir := chartOf(r, path); dir != "" {
		top := Top(r, dir)
		isValues := slices.Contains(valuesFiles.Get(r, dir), path)
		if isValues || !isIgnored(r, top, path) {
			targets = append(targets, build.Target{Builder: b, Path: top})
		}
		if isValues && dir == top {
			// This one has no faults of its own. It shows whether a rewrite of the file changes the objects.
			targets = append(targets, build.Target{Builder: b, Path: top, Variant: path})
		}
	}
	for _, release := range releasesUsing(r, path) {
		targets = append(targets, build.Target{Builder: b, Path: release.Chart, Variant: release.variant()})
	}
	return targets
}

// At implements [build.Builder].
func (b Builder) At(r *store.Reader, dir string, values []string) (build.Target, bool) {
	return build.Target{Builder: b, Path: dir, Variant: strings.Join(values, fileSeparator)}, filekind.HoldsChart(r, dir)
}

// chartOf returns the folder of the nearest chart around a file, or "".
func chartOf(r *store.Reader, path string) string {
	for dir := range disk.Upward(filepath.Dir(path)) {
		if filekind.HoldsChart(r, dir) {
			return dir
		}
	}
	return ""
}

// Top returns the outermost chart of which the one in dir is an unpacked subchart, or dir.
func Top(r *store.Reader, dir string) string {
	for {
		parent := filekind.ParentChart(r, dir)
		if parent == "" || isIgnored(r, parent, disk.Child(dir, manifestName)) {
			return dir
		}
		dir = parent
	}
}

var helmignores = store.Query[string, func(string) bool]{Compute: func(r *store.Reader, dir string) func(string) bool {
	text, _ := disk.Text(r, disk.Child(dir, ".helmignore")) // most charts have none
	return chart.Ignores(text)
}}

// isIgnored reports whether the chart in dir leaves out a file.
func isIgnored(r *store.Reader, dir, path string) bool {
	name, inside := disk.Below(dir, path)
	return inside && helmignores.Get(r, dir)(name)
}

// IsIgnored reports whether Helm never reads a file of the chart in dir.
func IsIgnored(r *store.Reader, dir, path string) bool {
	return dir != "" && isIgnored(r, Top(r, dir), path)
}

// valuesFiles lists the files beside and just below a chart that give it values.
var valuesFiles = store.Query[string, []string]{
	Equal: slices.Equal[[]string],
	Compute: func(r *store.Reader, dir string) (paths []string) {
		var add func(folder string)
		add = func(folder string) {
			entries, _ := disk.List(r, folder) // one that cannot be read holds none
			for _, entry := range entries {
				path := disk.Child(folder, entry.Name())
				if entry.IsDir() && folder == dir && !slices.Contains([]string{"templates", "charts", "crds"}, entry.Name()) && !filekind.HoldsChart(r, path) {
					add(path)
				} else if !entry.IsDir() && filekind.HasYAMLName(path) && path != disk.Child(dir, "values.yaml") {
					own := settings.Of(r, path)
					if kind, _ := filekind.ByPlace(r, path, "", own); kind == filekind.HelmValues && !own.Excluded {
						paths = append(paths, path)
					}
				}
			}
		}
		add(dir)
		return paths
	},
}

// ValuesFiles lists the files that the chart in dir is rendered with, besides its defaults.
func ValuesFiles(r *store.Reader, dir string) []string { return valuesFiles.Get(r, dir) }

// A source gives a chart the project's files, with open buffers in their place.
type source struct{ reads *store.Reader }

func (s source) ReadDir(path string) ([]fs.DirEntry, error) { return disk.List(s.reads, path) }

func (s source) ReadFile(path string) (string, error) {
	if filekind.HasYAMLName(path) || disk.BufferAt(s.reads, path).Tree != nil {
		return readText(s.reads, path)
	}
	// Anything else may be binary, so it is not decoded.
	folder, name := disk.FS(s.reads, filepath.Dir(path)), filepath.Base(path)
	if info, err := fs.Stat(folder, name); err == nil && !info.Mode().IsRegular() {
		return "", fs.ErrInvalid
	} else if err == nil && info.Size() > chart.MaxFileSize {
		return "", chart.ErrTooLarge
	}
	content, err := fs.ReadFile(folder, name)
	return string(content), err
}

func readText(r *store.Reader, path string) (string, error) {
	text, isUTF16, err := disk.EncodedText(r, path)
	if isUTF16 {
		err = chart.ErrUTF16
	}
	return text, err
}

var charts = store.Query[string, *chart.Chart]{Compute: func(r *store.Reader, dir string) *chart.Chart { return chart.Load(source{r}, dir) }}

var wholeCharts = store.Query[string, *chart.Chart]{Compute: func(r *store.Reader, dir string) *chart.Chart { return chart.LoadWhole(source{r}, dir) }}

// Chart returns the chart in a folder.
func Chart(r *store.Reader, dir string) *chart.Chart { return charts.Get(r, dir) }

// A view says whom a chart is rendered for.
type view bool

const (
	// asPrinted renders as helm template does.
	asPrinted view = true
	// asInstalled has the APIs that a cluster serves, and a short name, so that no object's name is too long by our doing.
	asInstalled view = false
)

func newRenderer(r *store.Reader, dir string, v view) *rendering.Renderer {
	options := rendering.Options{Release: "demo", Kubernetes: schema.Latest, Whole: func() *chart.Chart { return wholeCharts.Get(r, dir) }}
	if v == asPrinted {
		options.Release, options.Offline = "release-name", true
	}
	if release, isSet := kubernetesOf(r, dir); isSet {
		options.Kubernetes = release
	}
	return rendering.New(r.Context(), Chart(r, dir), options)
}

func kubernetesOf(r *store.Reader, dir string) (schema.Release, bool) {
	return schema.ParseRelease(settings.Of(r, disk.Child(dir, manifestName)).KubernetesVersion)
}

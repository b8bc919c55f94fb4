package analysis

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/builders"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Preview is a build that reads a file, with the choices that there are.
type Preview struct {
	*Build
	// Builds holds the names of all that read the file.
	Builds []string
	// Values names its chart's values files from the chart's folder, and ValuesUsed those that it was given.
	Values, ValuesUsed []string
}

// PreviewBuild builds the named one of the builds that read f, by default the
// nearest. For a chart's template it keeps only the objects that this prints.
// Relative values start at the chart's folder; nil ones stand for f, if that is a values file.
func PreviewBuild(ctx context.Context, f *workspace.File, name string, values []string) (Preview, error) {
	r := f.Workspace.Reads(ctx)
	targets := previewTargets(r, f)
	if len(targets) == 0 {
		return Preview{}, ErrNoBuild
	}
	preview := Preview{Builds: slices.Sorted(maps.Keys(targets))}
	if name == "" {
		nearness := func(name string) int {
			if _, holdsFile := disk.Below(targets[name].Path, f.Path); holdsFile {
				return len(targets[name].Path)
			}
			return 0
		}
		name = slices.MaxFunc(preview.Builds, func(a, b string) int { return nearness(a) - nearness(b) })
	}
	target, found := targets[name]
	if !found {
		return Preview{}, fmt.Errorf("%s does not read this file; choose from %s", name, strings.Join(preview.Builds, ", "))
	}
	only := ""
	// A release, which has a variant, brings its own values.
	if f.ChartDir != "" && target.Variant == "" {
		target = preview.giveValues(r, target, f.Path, values)
		if f.Kind == workspace.HelmTemplate && !strings.HasPrefix(filepath.Base(f.Path), "_") {
			only = f.Path
		}
	}
	// An editor asks right after it has saved a file, which may be one that it tells the server nothing of.
	preview.Build = runBuild(r.Fresh(), f.Workspace, target, only)
	preview.Name = name
	return preview, ctx.Err()
}

// previewTargets names the builds that read a file. Those of one folder, such as a chart's releases, are numbered.
func previewTargets(r *store.Reader, f *workspace.File) map[string]build.Target {
	if f.Path == "" {
		return nil
	}
	targets := builders.Targets(r, f.Path)
	if f.Kind == workspace.Kustomization && !kustomization.IsComponent(kustomization.Root(f.File)) {
		if own, found := builders.At(r, filepath.Dir(f.Path), nil); found && !slices.Contains(targets, own) {
			targets = slices.Insert(targets, 0, own)
		}
	}
	named, count := map[string]build.Target{}, map[string]int{}
	for _, t := range targets {
		if t.Variant == f.Path {
			continue // A values file is a choice within its chart's build.
		}
		name := builders.Name(r, t)
		if count[name]++; count[name] > 1 {
			name = fmt.Sprintf("%s (%d)", name, count[name])
		}
		named[name] = t
	}
	return named
}

// giveValues returns the chart's build with those values, and notes the choice.
func (p *Preview) giveValues(r *store.Reader, chart build.Target, file string, values []string) build.Target {
	for _, path := range valuesFiles(r, chart.Path) {
		name, _ := disk.Below(chart.Path, path)
		if p.Values = append(p.Values, name); values == nil && path == file {
			values = []string{name}
		}
	}
	paths := slices.Clone(values)
	for i, path := range paths {
		if !filepath.IsAbs(path) {
			paths[i] = filepath.Join(chart.Path, path)
		}
	}
	if given, isChart := chart.Builder.At(r, chart.Path, paths); isChart && given != chart {
		p.ValuesUsed = values
		return given
	}
	return chart
}

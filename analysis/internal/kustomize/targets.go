package kustomize

import (
	"context"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/discover"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/layers"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A target's path is a folder. For a build of Flux or Argo CD, its variant is
// the manifest that asks for it, after the number of the request there.
func folderTarget(dir string) build.Target { return build.Target{Builder: Builder{}, Path: dir} }

func deliveryOf(p project, t build.Target) *layers.Delivery {
	number, manifest, _ := strings.Cut(t.Variant, " ")
	if index, err := strconv.Atoi(number); err == nil {
		if all := deliveriesIn(manifest, p.Tree(manifest)); index < len(all) {
			return all[index]
		}
	}
	return nil
}

// asksForBuilds spares an edit of a large file a look at its other documents.
var asksForBuilds syntax.Cache[struct{}, struct{}]

func deliveriesIn(path string, file *syntax.File) (all []*layers.Delivery) {
	if file == nil {
		return nil
	}
	documents, _ := asksForBuilds.Collect(context.Background(), file, struct{}{}, func(d *syntax.Document) (struct{}, bool) {
		return struct{}{}, len(layers.Deliveries(layers.Node{Node: d.Root()})) > 0
	})
	for d := range documents {
		all = append(all, layers.Deliveries(layers.RootOf(path, d))...)
	}
	return all
}

// A link says that a build reads a file or folder.
type link struct {
	from build.Target
	to   string
}

// linksIn holds what one file makes builds read.
var linksIn = store.Query[string, []link]{Equal: slices.Equal[[]link], Compute: func(r *store.Reader, path string) (links []link) {
	dir := filepath.Dir(path)
	if kustomization.IsFileName(filepath.Base(path)) {
		p := projectOf(r, dir)
		for _, named := range kustomization.Links(r, path) {
			to, _ := p.Resolve(named.To)
			links = append(links, link{folderTarget(dir), to})
		}
	}
	if !discover.MayHoldGitOps(r, path) {
		return links
	}
	for i, delivery := range deliveriesIn(path, disk.Tree(r, path, syntax.YAML)) {
		p := projectOf(r, dir)
		built := delivery.Dir(p, p.root)
		if built == "" {
			continue
		}
		from := build.Target{Builder: Builder{}, Path: built, Variant: strconv.Itoa(i) + " " + path}
		links = append(links, link{from, path}, link{from, built})
		var ways []string
		if len(layers.KustomizationsIn(p, built)) == 0 {
			ways = delivery.Candidates(p, built)
		}
		for _, component := range delivery.Field("components").List() {
			ways = append(ways, component.Value())
		}
		for _, way := range ways {
			to, _ := p.Resolve(filepath.Join(built, way))
			links = append(links, link{from, to})
		}
	}
	return links
}}

// readers holds, for each file and folder of the project, the kustomizations and deliveries that name it.
var readers = store.Query[struct{}, map[string][]build.Target]{
	Equal: func(a, b map[string][]build.Target) bool { return reflect.DeepEqual(a, b) },
	Compute: func(r *store.Reader, _ struct{}) map[string][]build.Target {
		byPath := map[string][]build.Target{}
		for _, links := range linksIn.GetAll(r, discover.Files(r)) {
			for _, l := range links {
				byPath[l.to] = append(byPath[l.to], l.from)
			}
		}
		return byPath
	},
}

// Above returns every kustomization and delivery that reads a file, itself or through others, nearest first.
func Above(r *store.Reader, path string) (above []build.Target) {
	named := readers.Get(r, struct{}{})
	next := slices.Clip(named[path])
	if name := filepath.Base(path); kustomization.IsFileName(name) {
		if file := disk.Tree(r, path, syntax.YAML); file != nil && kustomization.Is(name, kustomization.Root(file)) {
			next = append(next, folderTarget(filepath.Dir(path)))
		}
	}
	for seen := map[build.Target]bool{}; len(next) > 0; next = next[1:] {
		if t := next[0]; !seen[t] {
			if seen[t], above = true, append(above, t); t.Variant == "" {
				next = append(next, named[t.Path]...)
			}
		}
	}
	return above
}

// Targets returns the outermost builds that read a file. A base is built only as part of its overlays.
func (Builder) Targets(r *store.Reader, path string) []build.Target {
	folders := Above(r, path)
	if len(folders) == 0 {
		return nil
	}
	named := readers.Get(r, struct{}{})
	targets := slices.DeleteFunc(slices.Clone(folders), func(t build.Target) bool { return t.Variant == "" && len(named[t.Path]) > 0 })
	order := func(a, b build.Target) int { return strings.Compare(a.Path+"\x00"+a.Variant, b.Path+"\x00"+b.Variant) }
	if len(targets) == 0 {
		return []build.Target{firstOfCycle(named, folders, order)}
	}
	slices.SortFunc(targets, order)
	return targets
}

// firstOfCycle picks the same start for every file of a cycle, so that it gets one finding.
func firstOfCycle(named map[string][]build.Target, folders []build.Target, order func(a, b build.Target) int) build.Target {
	t := folders[0]
	for range folders {
		t = named[t.Path][0]
	}
	first := t
	for at := named[t.Path][0]; at != t; at = named[at.Path][0] {
		if order(at, first) < 0 {
			first = at
		}
	}
	return first
}

// At prefers the folder's own kustomization to what Flux or Argo CD makes of the folder.
func (Builder) At(r *store.Reader, dir string, values []string) (build.Target, bool) {
	if len(values) > 0 { // Only a chart takes them.
		return build.Target{}, false
	}
	if len(layers.KustomizationsIn(projectOf(r, dir), dir)) > 0 {
		return folderTarget(dir), true
	}
	for _, t := range readers.Get(r, struct{}{})[dir] {
		if t.Variant != "" && t.Path == dir {
			return t, true
		}
	}
	return build.Target{}, false
}

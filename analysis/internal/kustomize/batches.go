package kustomize

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/kyaml/kyaml/analysis/internal/layers"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// The library compares each object with all others, and again after each patch that has a target.
// So it gets a large build in batches of objects that have no bearing on each other.

// batchSize is a variable for tests.
var batchSize = 32

// A batch is what one run of the library gets of a build.
type batch struct {
	entries map[layers.Key]bool // those that reach its objects
	texts   map[string]string   // its documents of each resource file
}

// batchesOf returns nil for a build that is small, or that must be run whole.
func batchesOf(j *job) []*batch {
	if len(j.plan.Objects) <= 3*batchSize || j.plan.Root.Root.Field("sortOptions").Exists() {
		return nil
	}
	divisible := map[string]bool{}
	groups := j.plan.Groups(func(path string) bool {
		if _, known := divisible[path]; !known {
			divisible[path] = j.isDivisible(path)
		}
		return divisible[path]
	})
	var batches []*batch
	home, documents, size := map[*layers.Object]*batch{}, map[*syntax.Document]*batch{}, batchSize
	for _, group := range groups {
		if size >= batchSize {
			batches, size = append(batches, &batch{entries: map[layers.Key]bool{}, texts: map[string]string{}}), 0
		}
		size += len(group)
		for _, o := range group {
			home[o], documents[o.Source.Document()] = batches[len(batches)-1], batches[len(batches)-1]
		}
	}
	if len(batches) < 2 {
		return nil
	}
	for path, can := range divisible {
		if can {
			j.divide(path, documents)
		}
	}
	assignEntries(j, batches, home)
	return batches
}

// isDivisible reports whether the library reads each document of a file as it would read it alone.
func (j *job) isDivisible(path string) bool {
	file := j.files.Tree(path)
	if file == nil || file.NumDocuments() < 2 {
		return false
	}
	if bytes, _ := j.files.Read(path); bytes != file.Text() || strings.Contains(bytes, "\n...") {
		return false
	}
	for d := range file.Documents() {
		if len(d.Problems()) > 0 {
			return false
		}
	}
	return true
}

func (j *job) divide(path string, homes map[*syntax.Document]*batch) {
	texts := map[*batch][]string{}
	for d := range j.files.Tree(path).Documents() {
		if b := homes[d.Document]; b != nil {
			texts[b] = append(texts[b], cmp.Or(j.shortcuts.documents[d.Document], d.Text()))
		}
	}
	for b, documents := range texts {
		b.texts[path] = strings.Join(documents, "")
	}
}

// assignEntries gives the first batch all folders and all entries that reach nothing, so that their mistakes still show.
func assignEntries(j *job, batches []*batch, home map[*layers.Object]*batch) {
	reaching := map[layers.Key]bool{}
	for _, l := range j.plan.Layers {
		for _, step := range l.Steps {
			entry := step.Key
			entry.Part = 0
			reached := map[*batch]bool{}
			for _, o := range step.Objects {
				reached[home[o]] = true
			}
			takers := slices.Collect(maps.Keys(reached))
			if target := step.Entry.Field("target"); target.Field("labelSelector").Or(target.Field("annotationSelector")).Exists() {
				takers = batches // The plan follows labels only roughly.
			} else if step.Child != nil {
				takers = append(takers, batches[0])
			}
			for _, b := range takers {
				b.entries[step.Key], b.entries[entry] = true, true
				reaching[step.Key], reaching[entry] = true, true
			}
		}
	}
	for _, l := range j.plan.Layers {
		for _, step := range l.Steps {
			if entry := step.Key; !reaching[entry] {
				entry.Part = 0
				batches[0].entries[step.Key], batches[0].entries[entry] = true, true
			}
		}
	}
}

// leaves reports whether an entry is another batch's. It is safe on nil.
func (b *batch) leaves(key layers.Key) bool {
	if b == nil {
		return false
	}
	switch key.Field {
	case "resources", "bases", "configMapGenerator", "secretGenerator", "patches", "patchesStrategicMerge", "patchesJson6902", "replicas":
		return !b.entries[key]
	}
	return false
}

// buildAll runs the library on each batch, or else once.
func (r *run) buildAll(dir string) (objects []*resource.Resource, err error) {
	batches := []*batch{nil}
	if r.shortcuts != nil && r.shortcuts.batches != nil {
		batches = r.shortcuts.batches
	}
	for _, r.batch = range batches {
		built, err := r.build(dir, krusty.ReorderOptionUnspecified)
		if err != nil {
			return nil, err
		}
		objects = append(objects, built.Resources()...)
	}
	if len(batches) > 1 {
		sortAsKustomize(objects)
	}
	return objects, nil
}

func sortAsKustomize(objects []*resource.Resource) {
	ids := make(map[*resource.Resource]resid.ResId, len(objects))
	for _, object := range objects {
		ids[object] = object.CurId()
	}
	slices.SortFunc(objects, func(x, y *resource.Resource) int {
		switch a, b := ids[x], ids[y]; {
		case a.Gvk.Equals(b.Gvk):
			return strings.Compare(cmp.Or(a.Namespace, "~X")+"|"+a.Name, cmp.Or(b.Namespace, "~X")+"|"+b.Name)
		case a.IsLessThan(b.Gvk):
			return -1
		}
		return 1
	})
}

// Package layers follows a kustomization through the files that it names, and
// works out which entry reaches which object. Kustomize's library keeps no such
// record. Nothing here builds anything: a plan explains what the library did,
// and serves the editor while a build is broken.
package layers

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/syntax"
)

const maxLayers = 10_000

// A Plan is what one build is made of.
type Plan struct {
	Root *Layer
	// Layers holds each use of a kustomization, inner ones first.
	Layers []*Layer
	// Objects holds what the build is expected to give, in the order of loading.
	Objects []*Object
	// Vars holds the vars of all layers, which Kustomize settles last.
	Vars []*Step
	// Faults holds what is wrong for certain. Broken says that one of them stops Kustomize.
	Faults []*Fault
	Broken bool
	// Open says that a part could not be read.
	Open bool
	// Plain says that Argo CD applies the objects as they are written, without Kustomize.
	Plain bool

	files     Files
	delivery  *Delivery
	size      int
	entered   int
	imageKeys []string
	misses    map[Place]*Fault // by entry; nil once it has matched
}

// A Layer is one use of a kustomization.
type Layer struct {
	Dir  string
	Root Node // absent in a folder with no kustomization, which Flux or Argo CD deploys
	// Listed holds the resources of such a folder.
	Listed []string
	// Delivery is set on the outermost layer of a Flux or Argo CD build.
	Delivery *Delivery
	// Steps are in Kustomize's order, and include those of the layer's components.
	Steps []*Step
	// Objects holds all that the layer's own transformers can reach.
	Objects []*Object

	parent    *Layer
	component bool
}

// A Key names an entry of a kustomization. Part counts from 1 the documents or
// operations of a patch, and is 0 for a whole entry.
type Key struct {
	Dir, Field  string
	Index, Part int
}

// A Step is one thing that Kustomize does.
type Step struct {
	Key
	Node    Node      // the entry, or the part
	Entry   Node      // for a part, its entry
	Child   *Layer    // for a resource that is a folder
	Objects []*Object // those that it reaches
	// Skipped says that the library must not be given the step.
	Skipped bool
	// Suspect is why the step is expected to fail. The library has the last word.
	Suspect *Fault
	// Open says that the step may reach objects that could not be read.
	Open bool
}

// A scope holds the objects that a kustomization and its components have gathered so far.
type scope struct {
	*Plan
	layer   *Layer
	objects []*Object
	known   map[ID]*Object // the objects, while resources are added
	deleted []*Object
	open    bool
}

// Load plans the build of a folder. The delivery may be nil.
func Load(files Files, dir string, delivery *Delivery) *Plan {
	p := &Plan{files: files, delivery: delivery, imageKeys: []string{"image", "reference"}, misses: map[Place]*Fault{}}
	dir, _ = files.Resolve(dir)
	s := &scope{Plan: p}
	from := Node{}
	if delivery != nil {
		from = delivery.Path
	}
	if p.Root = s.enter(dir, from); p.Root == nil {
		return p
	}
	p.Root.Delivery = delivery
	// On its own, a Component lacks the objects that it is meant for.
	s.open = p.Root.component
	s.run(p.Root)
	p.Objects, p.Open = s.objects, p.Open || s.open
	misses := slices.DeleteFunc(slices.Collect(maps.Values(p.misses)), func(f *Fault) bool { return f == nil })
	slices.SortFunc(misses, func(a, b *Fault) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Start-b.Start) })
	p.Faults = append(p.Faults, misses...)
	return p
}

// enter finds a folder's kustomization. It reports why there is none at the entry that names the folder.
func (s *scope) enter(dir string, from Node) *Layer {
	for outer := s.layer; outer != nil; outer = outer.parent {
		switch {
		case outer.Dir == dir:
			s.fail(NewFault(BrokenBuild, from, Code(from.Value())+" leads back to this kustomization, so the build has no end"))
			return nil
		case isBelow(dir, outer.Dir):
			s.fail(NewFault(BrokenBuild, from, "Kustomize takes "+Code(from.Value())+" for a cycle, because that folder holds a kustomization that uses it"))
			return nil
		}
	}
	if s.entered++; s.entered > maxLayers {
		if s.entered == maxLayers+1 {
			s.fail(NewFault(BrokenBuild, s.Root.Root.Or(from), fmt.Sprintf("The build passes the limit of %d kustomizations", maxLayers)))
		}
		return nil
	}
	l := &Layer{Dir: dir, parent: s.layer}
	names := KustomizationsIn(s.files, dir)
	switch {
	case len(names) == 0 && s.layer == nil && s.delivery != nil:
		s.Plain = !s.delivery.Flux
		l.Listed = s.manifestsIn(dir)
		return l
	case len(names) == 0:
		fault := NewFault(MissingFile, from, "The folder "+Code(from.Value())+" has no `kustomization.yaml`")
		if !from.Exists() {
			fault = &Fault{Place: Place{Path: dir}, Rule: MissingFile, Message: "The folder has no `kustomization.yaml`"}
		}
		s.fail(fault)
		return nil
	case len(names) > 1:
		s.fail(&Fault{Place: Place{Path: filepath.Join(dir, names[1])}, Rule: BrokenBuild,
			Message: "Kustomize refuses a folder with two kustomizations, and this one also has " + Code(names[0])})
		return nil
	}
	documents, _ := s.documents(filepath.Join(dir, names[0]), from)
	if len(documents) == 0 {
		return nil
	}
	l.Root, l.component = documents[0], kustomization.IsComponent(documents[0].Node)
	return l
}

// KustomizationsIn returns the names of a folder's kustomization files.
func KustomizationsIn(files Files, dir string) []string {
	return slices.DeleteFunc(slices.Clone(kustomization.FileNames), func(name string) bool {
		_, found := files.Resolve(filepath.Join(dir, name))
		return found != File
	})
}

// run follows Kustomize's order.
func (s *scope) run(l *Layer) {
	outer := s.layer
	s.layer, s.known = l, map[ID]*Object{}
	for _, o := range s.objects {
		s.known[o.ID().key()] = o
	}
	s.each("resources", s.addResource)
	s.each("bases", s.addResource)
	s.addListed()
	s.each("configurations", s.addConfiguration)
	s.each("crds", s.addConfiguration)
	s.each("configMapGenerator", func(step *Step) { s.generate(step, step.Node, "ConfigMap") })
	s.each("secretGenerator", func(step *Step) { s.generate(step, step.Node, "Secret") })
	s.each("helmCharts", s.addChart)
	s.each("helmChartInflationGenerator", s.addChart)
	s.addPlugins("generators")
	s.each("components", s.addComponent)
	l.Objects = slices.Clone(s.objects)

	s.each("patchesStrategicMerge", func(step *Step) { s.patch(step, s.inlineOrFile(step, step.Node), Node{}, Node{}) })
	s.each("patches", func(step *Step) { s.patchEntry(step, step.Node) })
	s.one("namespace", s.setNamespace)
	s.one("namePrefix", s.addPrefix)
	s.one("nameSuffix", s.addSuffix)
	s.each("labels", func(step *Step) { s.addLabels(step.Node.Field("pairs")) })
	s.one("commonLabels", s.addLabels)
	s.one("commonAnnotations", s.addAnnotations)
	s.each("patchesJson6902", func(step *Step) { s.patchEntry(step, step.Node) })
	s.each("replicas", func(step *Step) { s.setReplicas(step, step.Node) })
	s.each("images", s.imageEntry)
	s.each("imageTags", s.imageEntry)
	s.each("replacements", func(step *Step) { s.replaceEntry(step, step.Node) })
	s.addPlugins("transformers")
	s.addPlugins("validators")
	s.one("commonMetadata", func(metadata Node) {
		s.addLabels(metadata.Get("labels"))
		s.addAnnotations(metadata.Get("annotations"))
	})
	s.addVars()
	if schema := l.Root.Field("openapi", "path"); schema.Exists() {
		s.addConfiguration(s.newStep("openapi", 0, schema))
	}
	s.layer, s.Layers = outer, append(s.Layers, l)
}

// Entries returns the items of a list field: the kustomization's, then those that Flux or Argo CD adds.
func (l *Layer) Entries(field string) []Node {
	return append(l.Root.List(field), l.Delivery.Field(field).List()...)
}

func (s *scope) each(field string, do func(*Step)) {
	for index, entry := range s.layer.Entries(field) {
		do(s.newStep(field, index, entry))
	}
}

func (s *scope) one(field string, do func(Node)) {
	for _, n := range []Node{s.layer.Root.Field(field), s.layer.Delivery.Field(field)} {
		overridden := n.Kind() == syntax.Scalar && n != s.layer.Delivery.Field(field).Or(n)
		if n.Exists() && !n.IsNull() && !overridden {
			s.newStep(field, 0, n)
			do(n)
		}
	}
}

func (s *scope) newStep(field string, index int, n Node) *Step {
	return s.addStep(&Step{Key: Key{Dir: s.layer.Dir, Field: field, Index: index}, Node: n})
}

func (s *scope) addStep(step *Step) *Step {
	step.Open = s.open
	owner := s.layer
	for owner.component && owner.parent != nil {
		owner = owner.parent
	}
	owner.Steps = append(owner.Steps, step)
	return step
}

// fail records what stops Kustomize. Later entries are not blamed for what is then missing.
func (s *scope) fail(f *Fault) {
	s.Faults, s.Broken, s.open = append(s.Faults, f), true, true
}

// leaveOut records an entry that cannot be read offline.
func (s *scope) leaveOut(step *Step, at Node, why string) {
	s.Faults = append(s.Faults, NewFault(UnreadInput, at, why))
	step.Skipped, s.open, s.Open = true, true, true
}

// suspect records that a step lacks an object, which an unread part may hold.
func (s *scope) suspect(step *Step, f *Fault) {
	if s.open {
		step.Skipped = true
	} else if step.Suspect == nil {
		step.Suspect = f
	}
}

// expectMatch records an entry that Kustomize ignores without a word if it matches
// nothing. One that a build uses twice need only match once.
func (s *scope) expectMatch(entry Node, matches bool, fault func() *Fault) {
	// With no objects at all, the kustomization is a form that is still to be filled in.
	if matches || s.open || len(s.objects) == 0 && !s.layer.component {
		s.misses[entry.Place()] = nil
	} else if _, seen := s.misses[entry.Place()]; !seen {
		f := fault()
		isAdded := s.layer.Delivery != nil && f.Path == s.delivery.Path.Path()
		f.Shared = s.layer.component || f.Path != s.layer.Root.Path() && !isAdded
		s.misses[entry.Place()] = f
	}
}

func (s *scope) grow(bytes int, at Node) bool {
	within := s.size <= build.MaxOutput
	if s.size += bytes; within && s.size > build.MaxOutput {
		s.fail(NewFault(BrokenBuild, at, fmt.Sprintf("The build passes the limit of %d MiB", build.MaxOutput>>20)))
	}
	return s.size <= build.MaxOutput
}

// IsComponent reports whether the layer is a Component.
func (l *Layer) IsComponent() bool { return l.component }

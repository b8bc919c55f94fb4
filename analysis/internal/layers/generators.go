package layers

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/kustomization"
)

// generate follows a ConfigMap or Secret generator.
func (s *scope) generate(step *Step, generator Node, kind string) {
	identity := generator.Get("metadata").Or(generator)
	name := identity.Field("name")
	id := ID{"v1", kind, name.Value(), identity.Field("namespace").Value()}
	data := map[string]Node{}
	for _, literal := range generator.List("literals") {
		key, _, _ := strings.Cut(literal.Value(), "=")
		data[key] = literal
	}
	for _, ref := range kustomization.GeneratorRefs(generator.Node) {
		at := generator.With(ref.Node)
		file, found := s.findFile(step, at, ref.Path)
		if !found {
			continue
		}
		content, _ := s.files.Read(file)
		s.grow(len(content), at)
		for _, key := range ref.Keys(content) {
			data[key] = at
		}
	}

	behavior := generator.Field("behavior")
	changes := behavior.Value() == "merge" || behavior.Value() == "replace"
	had := condition{identity.Field("namespace").Or(name), "namespace", func(o *Object) bool { return o.had(id) }}
	step.Objects = filter(s.objects, had)
	switch {
	case changes && len(step.Objects) == 0:
		conditions := []condition{
			{name, "kind", func(o *Object) bool { return o.ID().Kind == kind }},
			{name, "name", func(o *Object) bool { return o.is("name", id.Name) }}, had,
		}
		fault := NewFault(MissingTarget, behavior, "The generator has nothing to "+behavior.Value()+", as the build has no "+kind)
		if len(filter(s.objects, conditions[0])) > 0 {
			fault = s.noMatch(MissingTarget, generator, conditions, "The generator has nothing to "+behavior.Value())
		}
		if !s.mayMatch(conditions) {
			s.suspect(step, fault)
		}
	case !changes && len(step.Objects) > 0:
		step.Suspect = NewFault(BrokenBuild, behavior.Or(name), "The build already has "+id.String()+", so the generator needs `behavior: merge` or `behavior: replace`").
			relate(step.Objects[0].NameNode(), "the first one")
	case step.Skipped:
	case !changes:
		o := &Object{Source: generator, Generated: true, IDs: []ID{id}, labels: map[string]string{}, annotations: map[string]string{}}
		step.Objects, s.objects = []*Object{o}, append(s.objects, o)
	}
	if step.Skipped {
		doubt(step.Objects)
	}
	for _, o := range step.Objects {
		s.recordGenerator(o, generator, identity, data)
	}
}

func (s *scope) recordGenerator(o *Object, generator, identity Node, data map[string]Node) {
	o.set(func(p path) Node {
		switch {
		case len(p) == 0, p.is("data"), p.is("metadata"):
			return generator
		case len(p) == 1:
			return generator.Field(p[0].key)
		case len(p) == 2 && p[0].key == "metadata":
			return identity.Field(p[1].key)
		case len(p) == 2:
			return data[p[1].key]
		}
		return Node{}
	})
	for _, options := range []Node{s.layer.Root.Field("generatorOptions"), generator.Field("options")} {
		if options.Exists() {
			addPairs(o.labels, options.Field("labels"))
			addPairs(o.annotations, options.Field("annotations"))
			o.set(pairIn(options.Field("labels"), "labels"))
			o.set(pairIn(options.Field("annotations"), "annotations"))
		}
	}
}

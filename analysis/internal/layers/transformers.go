package layers

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"
)

func (s *scope) setNamespace(namespace Node) {
	if namespace.Value() == "" {
		return
	}
	for _, o := range s.objects {
		isNamespace := o.ID().Kind == "Namespace"
		if o.overwritten = append(o.overwritten, []string{"metadata", "namespace"}); isNamespace {
			o.overwritten = append(o.overwritten, []string{"metadata", "name"})
		}
		o.rename(func(id *ID) {
			if isNamespace {
				id.Name = namespace.Value()
			} else if id.key().Namespace != noNamespace {
				id.Namespace = namespace.Value()
			}
		})
		o.set(func(p path) Node {
			if (p.endsWith("namespace") || isNamespace && p.is("metadata", "name")) && p.node().Value() == namespace.Value() {
				return namespace
			}
			return Node{}
		})
	}
}

func (s *scope) addPrefix(prefix Node) {
	s.changeNames(prefix, func(name string) string { return prefix.Value() + name })
}

func (s *scope) addSuffix(suffix Node) {
	s.changeNames(suffix, func(name string) string { return name + suffix.Value() })
}

func (s *scope) changeNames(by Node, change func(string) string) {
	for _, o := range s.objects {
		if kind := o.IDs[0].Kind; by.Value() == "" || kind == "CustomResourceDefinition" || kind == "APIService" || kind == "Namespace" {
			continue
		}
		o.rename(func(id *ID) { id.Name = change(id.Name) })
		o.set(func(p path) Node {
			// A name that is wrong as it is written is not the affix's fault.
			if p.is("metadata", "name") && len(o.IDs[0].Name) < 64 && len(content.IsDNS1123Subdomain(o.IDs[0].Name)) == 0 {
				return by
			}
			return Node{}
		})
	}
}

func (s *scope) addLabels(pairs Node) {
	for _, o := range s.objects {
		addPairs(o.labels, pairs)
		o.set(pairIn(pairs, "labels", "matchLabels", "selector"))
	}
}

func (s *scope) addAnnotations(pairs Node) {
	for _, o := range s.objects {
		addPairs(o.annotations, pairs)
		o.set(pairIn(pairs, "annotations"))
	}
}

// pairIn finds a pair in the maps of the given names.
func pairIn(pairs Node, maps ...string) func(path) Node {
	return func(p path) Node {
		if len(p) < 2 || !slices.Contains(maps, p[len(p)-2].key) || pairs.Get(p[len(p)-1].key).Value() != p.node().Value() {
			return Node{}
		}
		return pairs.Get(p[len(p)-1].key)
	}
}

// Scalable returns the objects that an item of replicas can name.
func Scalable(objects []*Object) []*Object {
	return filter(objects, condition{holds: func(o *Object) bool {
		return slices.Contains([]string{"Deployment", "StatefulSet", "ReplicaSet", "ReplicationController"}, o.ID().Kind)
	}})
}

func (s *scope) setReplicas(step *Step, entry Node) {
	name := entry.Field("name")
	named := filter(s.objects, condition{holds: func(o *Object) bool { return o.is("name", name.Value()) }})
	// A configuration can make other kinds scalable.
	if step.Objects = Scalable(named); len(step.Objects) == 0 {
		fault := NewFault(MissingTarget, name.Or(entry), "No Deployment, StatefulSet or ReplicaSet is named "+Code(name.Value()))
		if step.Objects = named; len(named) == 0 || !s.open {
			s.suspect(step, fault.suggestName(name.Value(), ValuesOf(Scalable(s.objects), "name")))
		}
	}
	for _, o := range step.Objects {
		o.set(func(p path) Node {
			if p.is("spec", "replicas") {
				return entry.Field("count").Or(entry)
			}
			return Node{}
		})
	}
}

func (s *scope) addVars() {
	for index, entry := range s.layer.Entries("vars") {
		step := &Step{Key: Key{Dir: s.layer.Dir, Field: "vars", Index: index}, Node: entry, Open: s.open}
		s.Vars = append(s.Vars, step)
		conditions := conditionsOf(entry.Field("objref"), false)
		if version := entry.Field("objref", "apiVersion"); version.Value() != "" {
			conditions = append(conditions, condition{version, "apiVersion", func(o *Object) bool { return o.is("apiVersion", version.Value()) }})
		}
		if step.Objects = filter(s.objects, conditions...); len(step.Objects) == 0 && !s.mayMatch(conditions) {
			s.suspect(step, s.noMatch(MissingTarget, entry, conditions, "The var has no object to take its value from"))
		}
	}
}

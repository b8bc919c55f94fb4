// Package objects finds the Kubernetes objects in files, the names that they
// declare and the references between them. It needs no schema, so it serves
// custom kinds and half-typed files too.
package objects

import (
	"slices"
	"sort"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// An ID names an object. An empty group or namespace may be any.
type ID struct{ Group, Kind, Namespace, Name string }

// CoreGroup stands for the group that has no name, as in apiVersion: v1.
const CoreGroup = "core"

// Matches reports whether two IDs may name the same object.
func (id ID) Matches(other ID) bool {
	return id.Name == other.Name && id.IsLike(other)
}

// IsLike is [ID.Matches] without the names.
func (id ID) IsLike(other ID) bool {
	return id.Kind == other.Kind && mayEqual(id.Group, other.Group) && mayEqual(id.Namespace, other.Namespace)
}

func mayEqual(a, b string) bool {
	isUnknown := func(text string) bool { return text == "" || strings.Contains(text, "{") || text[0] == '$' }
	return a == b || isUnknown(a) || isUnknown(b)
}

func groupOf(apiVersion string) string {
	switch group, _, named := strings.Cut(apiVersion, "/"); {
	case apiVersion == "v1":
		return CoreGroup
	case named && group != "extensions": // whose kinds moved to several groups
		return group
	}
	return ""
}

// An Object is a Kubernetes object as it is written.
type Object struct {
	ID
	Node, NameNode syntax.Node
	// Generated marks an item of Kustomize's configMapGenerator or secretGenerator.
	Generated bool
}

// Of returns the object that n is, or the zero Object.
func Of(n syntax.Node) Object {
	kind := strings.TrimSpace(n.Lookup("kind").Value())
	if kind == "" {
		return Object{}
	}
	metadata, version := n.Lookup("metadata"), n.Lookup("apiVersion")
	if !metadata.Exists() && !version.Exists() {
		return Object{}
	}
	name := written(metadata, "name")
	return Object{ID: ID{groupOf(version.Value()), kind, metadata.Lookup("namespace").Value(), name.Resolve().Value()}, Node: n, NameNode: name}
}

// written is Lookup, but leaves an alias in the map's own entry as it is.
func written(holder syntax.Node, field string) syntax.Node {
	if own := holder.Get(field); own.Exists() {
		return own
	}
	return holder.Lookup(field)
}

// Exists reports whether o is not the zero Object.
func (o Object) Exists() bool { return o.Node.Exists() }

// HasVagueName reports whether another tool, or the user, is still to fill in the object's name.
func (o Object) HasVagueName() bool {
	return o.NameNode.Exists() && isVagueName(Name{Value: o.Name}, o.NameNode)
}

// Label returns the scalar that stands for the object.
func (o Object) Label() syntax.Node {
	if o.Name == "" {
		return o.Node.Lookup("kind")
	}
	return o.NameNode
}

var documentObjects syntax.Cache[struct{}, []Object]

// In lists the objects that a document declares: its root, those of a List or a
// Template, and those that a kustomization generates.
func In(doc *syntax.Document) []Object {
	objects, _ := documentObjects.Get(doc, struct{}{}, findObjects)
	return objects
}

var generatedKinds = map[string]string{"configMapGenerator": "ConfigMap", "secretGenerator": "Secret"}

func findObjects(doc *syntax.Document) ([]Object, bool) {
	var objects []Object
	root := doc.Root()
	if obj := Of(root); obj.Exists() {
		objects = append(objects, obj)
	}
	for key, list := range root.Entries() {
		field := key.Value()
		if field == "items" || field == "objects" {
			objects = slices.Grow(objects, list.Len())
		}
		for item := range list.Items() {
			var obj Object
			if field == "items" || field == "objects" {
				obj = Of(item)
			} else if kind := generatedKinds[field]; kind != "" {
				name := item.Get("name")
				obj = Object{ID{Group: CoreGroup, Kind: kind, Name: name.Resolve().Value()}, item, name, true}
			}
			if obj.Name != "" {
				objects = append(objects, obj)
			}
		}
	}
	return objects, len(objects) > 0
}

// Around returns the innermost object that holds n.
func Around(n syntax.Node) Object {
	objects := In(n.Document())
	begun := sort.Search(len(objects), func(i int) bool { return objects[i].Node.ID() > n.ID() })
	// Only the root holds other objects, and it comes first.
	for _, i := range [...]int{begun - 1, 0} {
		if begun > 0 && n.ID() < objects[i].Node.ID()+objects[i].Node.Size() {
			return objects[i]
		}
	}
	return Object{}
}

// PodTemplate returns the map that holds the metadata and spec of a workload's pods.
func PodTemplate(kind string, object syntax.Node) syntax.Node {
	switch kind {
	case "Pod":
		return object
	case "PodTemplate":
		return object.Lookup("template")
	case "CronJob":
		return PodTemplate("Job", object.Lookup("spec").Lookup("jobTemplate"))
	}
	return object.Lookup("spec").Lookup("template")
}

// FieldOf returns the key that n stands under, directly or as an item.
func FieldOf(n syntax.Node) string { return asValue(n).Key().Value() }

// asValue returns the list that n is an item of, or else n.
func asValue(n syntax.Node) syntax.Node {
	if parent := n.Parent(); parent.Kind() == syntax.Seq {
		return parent
	}
	return n
}

package layers

import (
	"path/filepath"
	"strings"

	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func (s *scope) addResource(step *Step) {
	path, found := s.find(step, step.Node, step.Node.Value())
	s.addFound(step, path, found)
}

func (s *scope) addListed() {
	for index, name := range s.layer.Listed {
		path, found := s.files.Resolve(filepath.Join(s.layer.Dir, name))
		s.addFound(s.newStep("resources", index, s.delivery.Path), path, found)
	}
}

func (s *scope) addFound(step *Step, path string, found Type) {
	switch found {
	case File:
		if documents, sound := s.documents(path, step.Node); sound && s.Plain {
			s.addPlain(documents)
		} else if sound {
			step.Objects = s.objectsOf(step, documents)
		}
	case Folder:
		step.Objects = s.build(step, path)
	}
	for _, o := range step.Objects {
		if first := s.known[o.ID().key()]; first != nil && step.Suspect == nil && !o.Unsure && !first.Unsure {
			step.Suspect = duplicate(step, first, o)
		}
		s.known[o.ID().key()] = o
	}
	s.objects = append(s.objects, step.Objects...)
}

// build plans a folder in a scope of its own, and returns its objects.
func (s *scope) build(step *Step, dir string) []*Object {
	child := s.enter(dir, step.Node)
	if child == nil {
		s.open = true
		return nil
	}
	if child.component {
		s.fail(NewFault(BrokenBuild, step.Node, Code(step.Node.Value())+" is a Component, so it belongs under `components`"))
		return nil
	}
	inner := &scope{Plan: s.Plan, layer: s.layer}
	inner.run(child)
	step.Child, s.open, s.deleted = child, s.open || inner.open, append(s.deleted, inner.deleted...)
	return inner.objects
}

func duplicate(step *Step, first, second *Object) *Fault {
	isListed := step.Node.Parent().Kind() == syntax.Seq
	if first.Source.Node != second.Source.Node && (!isListed || first.Source.Path() == second.Source.Path()) {
		return NewFault(BrokenBuild, second.NameNode(), "The build already has "+second.ID().String()).relate(first.NameNode(), "the first one")
	}
	return NewFault(BrokenBuild, step.Node, Code(step.Node.Value())+" brings "+second.ID().String()+", which the build already has").
		relate(first.NameNode(), "the first one").relate(second.NameNode(), "the second one")
}

func (s *scope) addComponent(step *Step) {
	switch path, found := s.find(step, step.Node, step.Node.Value()); found {
	case File:
		s.fail(NewFault(MissingFile, step.Node, Code(step.Node.Value())+" is a file, and a component is a folder"))
	case Folder:
		child := s.enter(path, step.Node)
		switch {
		case child == nil:
		case child.component:
			s.run(child)
			return
		default:
			s.fail(NewFault(BrokenBuild, step.Node, Code(step.Node.Value())+" does not say `kind: Component`").
				relate(child.Root.Field("kind").Or(child.Root), "Its kustomization"))
		}
	}
	doubt(s.objects)
}

func (s *scope) addChart(step *Step) {
	s.leaveOut(step, step.Node, "Kustomize runs Helm for a chart, so the build goes on without it")
}

func (s *scope) addConfiguration(step *Step) {
	for _, root := range s.file(step, step.Node) {
		s.addImageKeys(root.List("images"))
		s.addStep(&Step{Key: step.Key, Node: root})
	}
}

// objectsOf takes a file's documents as Kustomize does, with the items of a List in its place.
func (s *scope) objectsOf(step *Step, documents []Node) []*Object {
	var objects []*Object
	for _, root := range documents {
		switch {
		case isBlank(root):
		case isList(root):
			objects = append(objects, s.objectsOf(step, root.Get("items").List())...)
		case root.Document().IsTemplateText() && lacksIdentity(root) != nil:
			s.leaveOut(step, step.Node, Code(step.Node.Value())+" is a template of another tool, so the build goes on without it")
			return nil
		case lacksIdentity(root) != nil:
			s.fail(lacksIdentity(root))
		default:
			objects = append(objects, newObject(root))
		}
	}
	return objects
}

func isList(root Node) bool {
	return strings.HasSuffix(root.Get("kind").Value(), "List") && root.Get("items").Exists()
}

func isBlank(root Node) bool {
	return !root.Exists() || root.IsNull() || root.Kind() == syntax.Map && !root.First().Exists()
}

// lacksIdentity checks what Kustomize asks of every object and strategic merge patch.
func lacksIdentity(root Node) *Fault {
	const needsName = "Kustomize needs a `metadata.name` in every object and patch"
	switch {
	case root.Kind() != syntax.Map:
		return NewFault(BrokenBuild, root, "Kustomize expects an object here, with a `kind` and a `metadata.name`")
	case root.Get("kind").Value() == "":
		return LacksField(root, "kind", "Kustomize needs a `kind` in every object and patch")
	case strings.HasSuffix(root.Get("kind").Value(), "List"):
		return nil
	case !root.Get("metadata").Exists():
		return LacksField(root, "metadata", needsName)
	case root.Get("metadata", "name").Value() == "":
		return LacksField(root.Get("metadata"), "name", needsName)
	}
	return nil
}

// LacksField returns a fault at the key that misspells a field's name, or else at the map that lacks it.
func LacksField(holder Node, name, message string) *Fault {
	if near, found := spell.Nearest(name, Keys(holder.Node)); found {
		key, _ := holder.Entry(near)
		return NewFault(BrokenBuild, holder.With(key).Or(holder), message).offer(name)
	}
	return NewFault(BrokenBuild, holder, message)
}

// Keys lists a map's keys.
func Keys(n syntax.Node) []string {
	var keys []string
	for key := range n.MergedEntries() {
		keys = append(keys, key.Value())
	}
	return keys
}

package layers

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// patchEntry follows an item of patches, or the settings of a patch transformer.
func (s *scope) patchEntry(step *Step, entry Node) {
	path, text := entry.Field("path"), entry.Field("patch").Or(entry.Field("jsonOp"))
	var documents []Node
	switch {
	case entry.Kind() != syntax.Map:
		fault := NewFault(BrokenBuild, entry, "A patch is a map with a `path` or a `patch`")
		fault.Linted = true
		s.fail(fault)
	case path.Value() != "" && text.Value() != "":
		s.fail(NewFault(BrokenBuild, text.With(text.Key()), "A patch has a `path` or a `patch`, but not both"))
	case path.Value() != "":
		documents = s.file(step, path)
	case strings.TrimSpace(text.Value()) != "":
		documents = s.inline(text)
	default:
		step.Suspect = NewFault(BrokenBuild, entry, "The patch has neither a `path` nor a `patch`")
	}
	s.patch(step, documents, entry.Field("target"), entry.Field("options"))
}

func (s *scope) patch(step *Step, documents []Node, target, options Node) {
	if target.IsNull() {
		target = Node{}
	}
	if len(documents) > 0 && documents[0].Kind() == syntax.Seq && !documents[0].Host().Exists() && documents[0].Document().IsTemplateText() {
		s.leaveOut(step, step.Node, "The patch is a template of another tool, so the build goes on without it")
	}
	if target.Exists() {
		conditions := conditionsOf(target, true)
		step.Objects = filter(s.objects, conditions...)
		s.expectMatch(target, len(step.Objects) > 0 || s.mayMatch(conditions), func() *Fault {
			return s.unmatched(target, conditions, "Kustomize skips this patch")
		})
	}
	switch {
	case step.Skipped && target.Exists():
		doubt(step.Objects)
	case step.Skipped:
		doubt(s.objects)
	case len(documents) > 0 && documents[0].Kind() == syntax.Seq && step.Field != "patchesStrategicMerge":
		if !target.Exists() {
			step.Suspect = NewFault(BrokenBuild, step.Node, "A JSON patch needs a `target`, to say which objects it changes")
		}
		if text := documents[0].Document().Text(); strings.HasPrefix(text, "[") && !json.Valid([]byte(text)) {
			step.Suspect = NewFault(BrokenBuild, documents[0], "Kustomize reads a patch that starts with `[` as strict JSON, and this is not: put `---` above it")
		}
		for i, operation := range documents[0].List() {
			s.operate(s.part(step, i, operation))
		}
	default:
		for i, root := range documents {
			if !isBlank(root) {
				s.mergePatch(s.part(step, i, root), target, options)
			}
		}
	}
}

// Patches yields each document of a strategic merge patch, and each operation of a JSON patch.
func (p *Plan) Patches() iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		for _, l := range p.Layers {
			for _, step := range l.Steps {
				if step.Entry.Exists() && !yield(step) {
					return
				}
			}
		}
	}
}

// part returns the step for one document or operation of a patch. A plugin is given to the library whole or not at all.
func (s *scope) part(whole *Step, index int, n Node) *Step {
	part := &Step{Key: whole.Key, Node: n, Entry: whole.Node, Objects: whole.Objects}
	if !slices.Contains(pluginFields, whole.Field) {
		part.Part = index + 1
	}
	return s.addStep(part)
}

func (s *scope) mergePatch(step *Step, target, options Node) {
	patch := step.Node
	if isList(patch) {
		for _, item := range patch.Get("items").List() {
			s.mergePatch(s.addStep(&Step{Key: step.Key, Node: item, Objects: step.Objects}), target, options)
		}
		return
	}
	if step.Suspect = lacksIdentity(patch); step.Suspect != nil {
		return
	}
	if !target.Exists() {
		conditions := identityOf(patch)
		switch step.Objects = filter(s.objects, conditions...); {
		case len(step.Objects) > 1:
			step.Suspect = NewFault(MissingTarget, patch.Get("metadata", "name"), "The patch fits more than one "+IDOf(patch).Kind+", so it needs a `target`").
				relate(step.Objects[0].NameNode(), "one").relate(step.Objects[1].NameNode(), "another")
		case len(step.Objects) == 0 && !s.mayMatch(conditions):
			s.suspect(step, s.noMatch(MissingTarget, patch, conditions, "The patch has no object to change"))
		}
	}
	for _, o := range step.Objects {
		o.merge(patch)
		o.size += patch.Span().Len()
		o.rename(func(id *ID) {
			if options.Field("allowNameChange").Value() == "true" {
				id.Name = IDOf(patch).Name
			}
			if options.Field("allowKindChange").Value() == "true" {
				id.Kind = IDOf(patch).Kind
			}
		})
	}
	if patch.Get("$patch").Value() == "delete" {
		s.objects = slices.DeleteFunc(s.objects, func(o *Object) bool { return slices.Contains(step.Objects, o) })
		for _, o := range step.Objects {
			o.deletion, s.deleted = patch.Get("$patch"), append(s.deleted, o)
		}
	}
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// Pointer splits the path of a JSON patch operation. Kustomize ignores what stands before the first slash.
func Pointer(path string) []string {
	names := strings.Split(path, "/")[1:]
	for i, name := range names {
		names[i] = pointerEscapes.Replace(name)
	}
	return names
}

func (s *scope) operate(step *Step) {
	operation := step.Node
	pointer, value := Pointer(operation.Get("path").Value()), operation.Get("value")
	if operation.Get("op").Value() == "test" {
		return
	}
	for _, o := range step.Objects {
		o.writes = append(o.writes, write{value: operation, find: func(p path) match { return findOperation(operation, pointer, p) }})
		o.follow(pointer, value)
	}
}

// follow keeps track of a change to the fields that selectors look at.
func (o *Object) follow(field []string, value Node) {
	o.overwritten = append(o.overwritten, field)
	known := value.Kind() == syntax.Scalar
	switch way := strings.Join(field[:min(len(field), 2)], "."); {
	case known && way == "metadata.name":
		o.rename(func(id *ID) { id.Name = value.Value() })
	case known && way == "metadata.namespace":
		o.rename(func(id *ID) { id.Namespace = value.Value() })
	case known && way == "kind":
		o.rename(func(id *ID) { id.Kind = value.Value() })
	case known && way == "apiVersion":
		o.rename(func(id *ID) { id.APIVersion = value.Value() })
	case known && way == "metadata.labels" && len(field) == 3:
		o.labels[field[2]] = value.Value()
	case known && way == "metadata.annotations" && len(field) == 3:
		o.annotations[field[2]] = value.Value()
	case way == "" || way == "kind" || way == "apiVersion" || field[0] == "metadata":
		o.renamed = true
	}
}

package kustomize

import (
	"path/filepath"
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/layers"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// mostBuilds bounds the work for one request, as a base may have hundreds of overlays.
const mostBuilds = 20

func someTargets(r *store.Reader, path string) []build.Target {
	targets := Builder{}.Targets(r, path)
	return targets[:min(len(targets), mostBuilds)]
}

// Definitions leads from a patch's key or name, a JSON patch's path or a target to
// the same place in the objects that it changes, and from a path to its file.
func Definitions(r *store.Reader, cursor build.Place) []build.Place {
	var places []build.Place
	add := func(n layers.Node) {
		if n.Exists() && !slices.Contains(places, n.Place()) {
			places = append(places, n.Place())
		}
	}
	for _, t := range someTargets(r, cursor.Path) {
		for step := range kept(r, &plans, t).Patches() {
			at, onTarget := step.Node.At(cursor), step.Entry.Field("target").At(cursor).Exists()
			for _, o := range step.Objects {
				switch {
				case onTarget, at.Exists() && (at == step.Node.Get("metadata", "name") || at == step.Node.Get("kind")):
					add(o.NameNode())
				case at.Exists() && at == step.Node.Get("path") && step.Node.Get("op").Exists():
					field, _ := layers.Walk(o.Source.Node, layers.Pointer(at.Value()))
					add(keyOf(o.Source.With(field)))
				case at.IsKey() && !step.Node.Get("op").Exists():
					add(keyOf(layers.Nearest(step.Node.Node, at.Node, o.Source)))
				}
			}
		}
	}
	if path := pathAt(r, cursor); path != "" {
		places = append(places, build.Place{Path: path})
	}
	return places
}

func keyOf(n layers.Node) layers.Node { return n.With(n.Key()).Or(n) }

// pathAt returns the file that a kustomization names at the cursor. A folder stands for its kustomization.
func pathAt(r *store.Reader, cursor build.Place) string {
	dir := filepath.Dir(cursor.Path)
	p := projectOf(r, dir)
	if !kustomization.IsFileName(filepath.Base(cursor.Path)) || p.Tree(cursor.Path) == nil {
		return ""
	}
	for _, ref := range kustomization.Refs(kustomization.Root(p.Tree(cursor.Path))) {
		if ref.IsRemote() || !ref.Node.Span().Holds(cursor.Start) {
			continue
		}
		switch path, found := p.Resolve(ref.In(dir)); {
		case found == layers.File:
			return path
		case found == layers.Folder && len(layers.KustomizationsIn(p, path)) > 0:
			return filepath.Join(path, layers.KustomizationsIn(p, path)[0])
		}
	}
	return ""
}

// A Change is what one build makes of a field.
type Change struct {
	Build build.Target
	// Value is JSON, and empty if the build removes the field.
	Value string
	// By is the place that sets the value, if another one than the field does.
	By build.Place
}

// Changes lists the builds in which the field at the cursor ends up with another value.
// It also counts the builds that it has not looked at.
func Changes(r *store.Reader, cursor build.Place) (changes []Change, unseen int) {
	targets := someTargets(r, cursor.Path)
	for _, t := range targets {
		result := kept(r, &results, t)
		for i, o := range result.Objects {
			if o == nil {
				continue
			}
			for _, text := range o.Texts() {
				if change, changed := changeOf(o, text, text.At(cursor), result.Output.Document(i).Root()); changed {
					change.Build = t
					changes = append(changes, change)
				}
			}
		}
	}
	return changes, len(Builder{}.Targets(r, cursor.Path)) - len(targets)
}

func changeOf(o *layers.Object, text, field layers.Node, built syntax.Node) (Change, bool) {
	if field.IsKey() {
		field = field.With(field.Parent().After(field.Node))
	} else if list := field.Parent(); list.Kind() == syntax.Seq {
		field = field.With(list) // Such a list is replaced whole.
	}
	if !isLeaf(field.Resolve()) || field.IsNull() || field.Key().Value() == "$patch" {
		return Change{}, false
	}
	final := layers.Counterpart(text.Node, field.Node, layers.Node{Node: built})
	if !final.Exists() {
		return Change{}, true
	}
	change := Change{Value: final.Text()}
	if origin := o.Origins(built, final.Node)[0]; origin.Node != field {
		change.By = origin.Place()
	}
	return change, !sameLeaf(field.Resolve(), final.Node)
}

// isLeaf reports whether a node is a scalar, or a list of them.
func isLeaf(n syntax.Node) bool {
	return n.Kind() == syntax.Scalar || n.Kind() == syntax.Seq && n.Size() == n.Len()+1
}

func sameLeaf(written, built syntax.Node) bool {
	if written.Kind() != built.Kind() {
		return false
	}
	if written.Kind() == syntax.Seq {
		return slices.EqualFunc(slices.Collect(written.Items()), slices.Collect(built.Items()), sameLeaf)
	}
	return written.Value() == built.Value() || layers.Reader.Scalar(written).Text == built.Value()
}

package kustomize

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/layers"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Choice is a whole value that may be written.
type Choice struct {
	Text, Detail string
	// Continues says that it is the start of a longer path.
	Continues bool
}

// reach returns the objects that the entries of a kustomization, or of a Flux or Argo CD build, can change.
func reach(r *store.Reader, path string, root syntax.Node) (*layers.Plan, []*layers.Object) {
	targets := []build.Target{folderTarget(filepath.Dir(path))}
	if kustomization.IsComponent(root) || !kustomization.IsFileName(filepath.Base(path)) {
		targets = someTargets(r, path)
	}
	plan, objects := &layers.Plan{}, []*layers.Object(nil)
	for _, t := range targets {
		own := kept(r, &plans, t)
		for _, l := range own.Layers {
			isDelivery := l.Delivery != nil && l.Delivery.Path.Path() == path && l.Delivery.Name == root.Get("metadata").Get("name").Value()
			if l.Root.Path() == path || isDelivery {
				plan, objects = own, append(objects, l.Objects...)
			}
		}
	}
	return plan, objects
}

// Choices lists what a value in a kustomization may be. typed is its text before the cursor.
func Choices(r *store.Reader, path string, value syntax.Node, typed string) ([]Choice, bool) {
	root, holder := value.Document().Root(), value.Parent()
	field, within := strings.ToLower(value.Key().Value()), strings.ToLower(holder.Key().Value())
	if !holder.Key().Exists() {
		within = strings.ToLower(holder.Parent().Key().Value())
	}
	if takes, isPath := pathFields[within+"."+field]; isPath && kustomization.IsFileName(filepath.Base(path)) {
		return pathChoices(projectOf(r, filepath.Dir(path)), filepath.Dir(path), value, typed, takes), true
	}
	var choices []Choice
	offer := func(detail string, texts []string) {
		for _, text := range texts {
			choices = append(choices, Choice{Text: text, Detail: detail})
		}
	}
	switch {
	case field == "name" && (within == "images" || within == "imagetags"):
		plan, objects := reach(r, path, root)
		var names []string
		for _, image := range plan.Images(objects) {
			names = append(names, layers.ImageName(image))
		}
		slices.Sort(names)
		// The items of this kustomization add their new names, which are not what it starts from.
		for item := range holder.Parent().Items() {
			names = slices.DeleteFunc(names, func(name string) bool { return name == kustomization.Field(item, "newName").Value() })
		}
		offer("image", slices.Compact(names))
	case field == "name" && within == "replicas":
		_, objects := reach(r, path, root)
		for _, o := range layers.Scalable(objects) {
			offer(o.ID().Kind, o.Values("name")[:1])
		}
	case slices.Contains(layers.SelectorFields, field) && slices.Contains([]string{"target", "select", "reject", "source", "objref"}, within):
		_, objects := reach(r, path, root)
		for _, o := range layers.Select(objects, layers.Node{Node: holder}, field) {
			if values := o.Values(field); len(values) > 0 && values[0] != "" {
				offer(o.ID().Kind, values[:1])
			}
		}
	default:
		return nil, false
	}
	slices.SortStableFunc(choices, func(a, b Choice) int { return strings.Compare(a.Text, b.Text) })
	return slices.CompactFunc(choices, func(a, b Choice) bool { return a.Text == b.Text }), true
}

type pathKinds struct{ yaml, anyFile, folder bool }

// pathFields holds, as list.field in lower case, the values that are paths.
var pathFields = map[string]pathKinds{
	"resources.": {yaml: true, folder: true}, "bases.": {folder: true}, "components.": {folder: true},
	"generators.": {yaml: true, folder: true}, "transformers.": {yaml: true, folder: true}, "validators.": {yaml: true, folder: true},
	"patchesstrategicmerge.": {yaml: true}, "patches.path": {yaml: true}, "patchesjson6902.path": {yaml: true},
	"replacements.path": {yaml: true}, "configurations.": {yaml: true}, "crds.": {yaml: true}, "openapi.path": {yaml: true},
	"helmcharts.valuesfile": {yaml: true}, "additionalvaluesfiles.": {yaml: true}, "files.": {anyFile: true}, "envs.": {anyFile: true},
}

func pathChoices(p project, dir string, value syntax.Node, typed string, takes pathKinds) (choices []Choice) {
	lead := typed[:strings.LastIndexAny(typed, "/=")+1]
	in := filepath.Join(dir, lead[strings.Index(lead, "=")+1:])
	var listed []string
	for item := range value.Parent().Items() {
		if item != value {
			listed = append(listed, filepath.Join(dir, item.Value()))
		}
	}
	for _, name := range p.List(in) {
		path := filepath.Join(in, name)
		_, found := p.Resolve(path)
		isYAML := (filekind.HasYAMLName(name) || filepath.Ext(name) == ".json") && !kustomization.IsFileName(name)
		switch {
		case path == dir || name == ".git" || name[0] == '.' && !takes.anyFile || slices.Contains(listed, path):
		case found == layers.Folder && takes.folder && len(layers.KustomizationsIn(p, path)) > 0:
			choices = append(choices, Choice{Text: lead + name, Detail: "kustomization"})
		case found == layers.Folder:
			choices = append(choices, Choice{Text: lead + name + "/", Detail: "folder", Continues: true})
		case found == layers.File && (takes.anyFile && !kustomization.IsFileName(name) || takes.yaml && isYAML):
			choices = append(choices, Choice{Text: lead + name, Detail: "file"})
		}
	}
	if _, above := p.Resolve(filepath.Dir(in)); above == layers.Folder && strings.Trim(lead, "./") == "" {
		choices = append(choices, Choice{Text: lead + "../", Detail: "folder", Continues: true})
	}
	return choices
}

// Patched returns an object that the inline patch in a scalar is meant for, if its entry has a target.
func Patched(r *store.Reader, path string, patch syntax.Node) (*layers.Object, bool) {
	target := kustomization.Field(patch.Parent(), "target")
	if target.Kind() != syntax.Map {
		return nil, false
	}
	_, objects := reach(r, path, patch.Document().Root())
	if objects = layers.Select(objects, layers.Node{Node: target}, ""); len(layers.ValuesOf(objects, "kind")) != 1 {
		return nil, false
	}
	return objects[0], true
}

// OperationChoices lists what a value in a JSON patch operation may be. The object may be nil.
func OperationChoices(o *layers.Object, field, typed string) (choices []Choice) {
	if field == "op" {
		for _, op := range operations {
			choices = append(choices, Choice{Text: op, Detail: "operation"})
		}
	}
	if o == nil || field != "path" && field != "from" {
		return choices
	}
	lead := "/" + strings.TrimPrefix(typed[:strings.LastIndex(typed, "/")+1], "/")
	seen := map[string]bool{}
	add := func(name, detail string) {
		if !seen[name] {
			seen[name] = true
			choices = append(choices, Choice{Text: lead + name, Detail: detail})
		}
	}
	for _, text := range o.Texts() {
		holder, missing := layers.Walk(text.Node, layers.Pointer(strings.TrimSuffix(lead, "/")))
		if missing != "" {
			continue
		}
		for key, value := range holder.MergedEntries() {
			add(strings.NewReplacer("~", "~0", "/", "~1").Replace(key.Value()), value.Value())
		}
		for item := range holder.Items() {
			add(strconv.Itoa(item.Index()), item.Lookup("name").Value()+item.Value())
		}
		if holder.Kind() == syntax.Seq {
			add("-", "after the last item")
		}
	}
	return choices
}

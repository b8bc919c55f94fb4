package kustomize

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/krusty"

	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/layers"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A wording puts one of the library's errors in plain words.
type wording struct {
	pattern  string
	message  string   // with $1 for what the pattern captures
	field    string   // the key of the value at fault, if the capture does not find it
	linted   bool     // in any file
	near     []string // what the capture may misspell
	inSchema bool     // and so linted in a kustomization
}

// configurationFields holds the fields of a file under configurations.
var configurationFields = strings.Fields(`namePrefix nameSuffix namespace commonLabels labels templateLabels commonAnnotations
	nameReference varReference images replicas fieldSpecs group version kind path create`)

var wordings = []wording{
	{pattern: `unknown field "(.*?)"`, message: "Kustomize knows no field `$1` here", inSchema: true, near: configurationFields},
	{pattern: `Go struct field \S*?(\w+) of type`, message: "Kustomize cannot read `$1`, which has the wrong type", inSchema: true},
	{pattern: `mapping key "(.*?)" already defined`, message: "Kustomize refuses an object with the key `$1` twice", linted: true},
	{pattern: `unknown anchor '(.*?)'`, message: "No anchor is named `$1`", linted: true},
	{pattern: `kustomization.yaml is empty`, message: "Kustomize refuses an empty kustomization: write at least `resources: []`"},
	{pattern: `kind should be`, message: "A kustomization's `kind` is `Kustomization` or `Component`", field: "kind", inSchema: true},
	{pattern: `apiVersion for (\w+) should be ([\w./]+)`, message: "The `apiVersion` of a $1 is `$2`", field: "apiVersion"},
	{pattern: `invalid document separator`, message: "Kustomize allows only a comment after `---` on its line"},
	{pattern: `invalid literal source (.*), expected`, message: "A literal is written `key=value`"},
	{pattern: `source "(.*?)" key name or file path contains`, message: "An item of `files` is a path or `key=path`, with one `=` at most"},
	{pattern: "illegally repeats the key `(.*?)`", message: "The generator has the key `$1` twice"},
	{pattern: `a (configmap|secret) must have a name`, message: "The generator has no `name`"},
	{pattern: `has invalid utf8 bytes`, message: "A file in `envs` must be UTF-8", field: "envs"},
	{pattern: `error parsing regexp: ([^:]*)`, message: "Kustomize reads a selector's fields as regular expressions, and here finds $1", field: "target"},
	{pattern: `Multiple Strategic-Merge Patches`, message: "A patch with a `target` can hold only one document"},
	{pattern: `must specify the target name`, message: "A `target` in `patchesJson6902` needs a `name`", field: "target"},
	{pattern: `patch appears to be empty|seems to be empty`, message: "Kustomize refuses an empty patch"},
	{pattern: `unable to parse SM or JSON patch`, message: "This is neither a list of JSON patch operations nor an object with a `kind` and a `metadata.name`"},
	{pattern: `no matches for Id`, message: "The patch has no object to change"},
	{pattern: `multiple matches for Id`, message: "The patch fits more than one object"},
	{pattern: `must specify a source and at least one target`, message: "A replacement needs a `source` and `targets`"},
	{pattern: `target must specify resources to select`, message: "Each of a replacement's `targets` needs a `select`", field: "targets"},
	{pattern: `nothing selected by`, message: "The replacement's source matches no object", field: "source"},
	{pattern: `multiple matches for selector`, message: "The replacement's source fits more than one object", field: "source"},
	{pattern: `options.index (-?\d+) is out of bounds for value (.*)`, message: "The source's value `$2` has no part number $1", field: "index"},
	{pattern: `delimiter option can only`, message: "A `delimiter` cannot split a map or a list", field: "delimiter"},
	{pattern: `var '(\S+)' already encountered`, message: "The build already has a var named `$1`"},
	{pattern: `cannot be mapped to a field`, message: "The var has no object to take its value from", field: "objref"},
	{pattern: `resId matches for var`, message: "The var's `objref` fits more than one object", field: "objref"},
	{pattern: `namespace transformation produces ID conflict`, message: "In this namespace, two objects get the same kind and name"},
	{pattern: `already registered id: (\w+)\.[^/]*/(\S+)\.[^.\s]+`, message: "The build already has the $1 `$2`"},
	{pattern: `unsupported type: map\[interface`, message: "Kustomize needs every key to be a string: quote those that are numbers or booleans, and any `{{ … }}`"},
	{pattern: `conflicting fieldspecs`, message: "Two field specs for one path disagree about `create`"},
	{pattern: `unable to load builtin (\w+)`, message: "Kustomize has no built-in plugin `$1`", near: slices.Sorted(slices.Values(krusty.GetBuiltinPluginNames()))},
	{pattern: `plugin (\w+)\.\S+ not a (generator|transformer)`, message: "A `$1` is not a $2"},
	{pattern: `empty item at (\S+) in`, message: "Kustomize refuses the empty item in `$1`"},
	{pattern: `unknown patch strategy '(.*?)'`, message: "`$$patch` is `delete`, `replace` or `merge`, not `$1`"},
	{pattern: `no merge key found for field`, message: "An item of a list that Kustomize merges lacks the key that it is merged by, such as `name`"},
	{pattern: `considering field '(.*?)' of object (\w+)\.`, message: "Kustomize cannot follow `$1` in the $2, where something has the wrong type"},
	{pattern: `wrong node kind: expected (\w+)Node but got (\w+)Node`, message: "Kustomize finds a $2 where it needs a $1"},
}

var nodeKinds = strings.NewReplacer("a Mapping", "a map", "a Sequence", "a list", "a Scalar", "a single value")

// explainSettings explains an error that no single entry of a kustomization causes.
func explainSettings(l *layers.Layer, err error) *layers.Fault {
	at := l.Root
	if at.Path() == "" {
		at = l.Delivery.Path
	}
	fault := explainIn([]layers.Node{at}, err, kustomization.Is(kustomization.FileNames[0], l.Root.Node))
	fault.Linted = fault.Linted || strings.Contains(err.Error(), "invalid Kustomization: yaml:")
	return fault
}

// explain explains the error of an entry, given as its steps. before may be nil.
func explain(steps []*layers.Step, err error, before *Result) *layers.Fault {
	var nodes []layers.Node
	for _, step := range slices.Backward(steps) {
		objects := objectsOf(step, before)
		if step.Node.Get("op").Exists() || step.Part > 0 && step.Node.Parent().Kind() == syntax.Seq {
			if fault := explainOperation(step.Node, objects, len(steps) == 1); fault != nil && !isWorded(err) {
				return fault
			}
		}
		if fault := explainFieldPath(step, err, objects); fault != nil {
			return fault
		}
		nodes = append(nodes, step.Node)
	}
	if entry := steps[0].Entry; entry.Exists() {
		nodes = append(nodes, entry)
	}
	if step := steps[0]; step.Child == nil && (step.Field == "resources" || step.Field == "bases") {
		for _, o := range step.Objects {
			if len(step.Objects) == 1 || strings.Contains(err.Error(), o.IDs[0].Kind+".") && strings.Contains(err.Error(), o.IDs[0].Name) {
				nodes = slices.Insert(nodes, 0, o.Source)
			}
		}
	}
	return explainIn(nodes, err, false)
}

func isWorded(err error) bool {
	return errors.Is(err, errPanic) || slices.ContainsFunc(wordings, func(w wording) bool { return regexp.MustCompile(w.pattern).MatchString(err.Error()) })
}

// A builtObject is an object's root in some output, with its identity before any hash is added.
type builtObject struct {
	syntax.Node
	id layers.ID
}

// objectsOf returns the objects that a step reaches, as they were built before it.
func objectsOf(step *layers.Step, before *Result) []builtObject {
	var objects []builtObject
	if before != nil {
		for _, o := range step.Objects {
			if i := slices.Index(before.Objects, o); i >= 0 {
				objects = append(objects, builtObject{before.Output.Document(i).Root(), o.IDs[0]})
			}
		}
	}
	return objects
}

// explainIn puts the error on the part of the nodes that it names, or else on the first of them.
func explainIn(nodes []layers.Node, err error, hasSchema bool) *layers.Fault {
	text := strings.ReplaceAll(err.Error(), `\`, "")
	for _, w := range wordings {
		pattern := regexp.MustCompile(w.pattern)
		found := pattern.FindStringSubmatchIndex(text)
		if found == nil {
			continue
		}
		at := nodes[0]
		if w.field != "" {
			at = scalarIn(nodes, w.field).Or(at)
			at = at.With(at.Parent().After(at.Node)).Or(at)
		} else if len(found) > 2 {
			at = mistyped(nodes[0], text[found[2]:found[3]], text).Or(scalarIn(nodes, text[found[2]:found[3]])).Or(at)
		}
		fault := layers.NewFault(layers.BrokenBuild, at, nodeKinds.Replace(string(pattern.ExpandString(nil, w.message, text, found))))
		if fault.Linted = w.linted || w.inSchema && hasSchema; w.near != nil {
			fault.Suggest(at.Value(), w.near)
		}
		return fault
	}
	if errors.Is(err, errPanic) {
		return layers.NewFault(layers.BrokenBuild, nodes[0], "Kustomize crashes on this: "+layers.Code(strings.TrimPrefix(text, errPanic.Error()+": ")))
	}
	return layers.NewFault(layers.BrokenBuild, nodes[0], "Kustomize refuses this: "+layers.Code(wrappers().ReplaceAllString(text, "")))
}

// wrappers matches what each layer puts before an error.
var wrappers = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^.*(recursed (accumulation of|merging from) path '[^']*'|accumulating resources( from '[^']*')?|with config: ` + "`.*`" + `|fails configuration): `)
})

// mistyped returns the first key of that name whose value has the type that a JSON decoder's error refuses.
func mistyped(root layers.Node, key, message string) layers.Node {
	for n := range root.Subtree() {
		if !strings.EqualFold(n.Key().Value(), key) {
			continue
		}
		got := "string"
		switch {
		case n.Kind() == syntax.Map:
			got = "object"
		case n.Kind() == syntax.Seq:
			got = "array"
		case layers.IsBareNonString(n):
			got = "(bool|number)"
		}
		if refused, _ := regexp.MatchString("cannot unmarshal "+got, message); refused {
			return root.With(n.Key())
		}
	}
	return layers.Node{}
}

// scalarIn returns the last key or value that is the text, or starts with it as a key=value does.
func scalarIn(nodes []layers.Node, text string) layers.Node {
	for _, root := range nodes {
		var last syntax.Node
		for n := range root.Subtree() {
			if strings.EqualFold(n.Value(), text) || strings.HasPrefix(n.Value(), text+"=") {
				last = n
			}
		}
		if last.Exists() {
			return root.With(last)
		}
	}
	return layers.Node{}
}

package kustomization

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Use says what Kustomize does with a file or folder.
type Use uint8

// The uses.
const (
	Resource       Use = iota + 1 // a file of objects, or a folder with a kustomization
	Component                     // a folder with a Component
	Patch                         // a strategic merge patch or, if its root is a list, a JSON patch
	JSONPatch                     // a list of operations
	GeneratorInput                // bytes that become a ConfigMap's or a Secret's data
	Plugin                        // the settings of generators, transformers or validators, or a folder that builds them; see [PluginRefs]
	Replacement                   // one replacement, or a list
	Configuration                 // field specs, an OpenAPI schema, or other settings
	ChartValues                   // values for one of helmCharts
)

// MayBeFolder reports whether a path of this use can name a folder.
func (u Use) MayBeFolder() bool { return u == Resource || u == Component || u == Plugin }

// A Ref is a file or folder that a kustomization names.
type Ref struct {
	Use  Use
	Path string      // as written, without a generator's "key="
	Node syntax.Node // the scalar that holds the path, or the inline settings that do
	// Target is a patch's target, if it has one. The patch's own apiVersion,
	// kind and name then count for nothing.
	Target syntax.Node
	Secret bool // a generator's input becomes a Secret
}

var remote = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(git::|https?:|[a-z][a-z0-9+.-]*://|github\.com[/:]|[a-z][a-z0-9-]*@[^/:]+[/:].+/)`)
})

// IsRemote reports whether Kustomize would download the path or clone it.
func (r Ref) IsRemote() bool {
	return (strings.ContainsAny(r.Path, ":@") || strings.HasPrefix(strings.ToLower(r.Path), "github.com/")) && remote().MatchString(r.Path)
}

// In returns the path for a kustomization in dir, or "" if it is remote.
func (r Ref) In(dir string) string {
	switch {
	case r.IsRemote():
		return ""
	case filepath.IsAbs(r.Path):
		return filepath.Clean(r.Path)
	}
	return filepath.Join(dir, r.Path)
}

type refs []Ref

func (r *refs) add(use Use, n, target syntax.Node) {
	if path := n.Value(); path != "" {
		*r = append(*r, Ref{Use: use, Path: path, Node: n, Target: target})
	}
}

func (r *refs) addField(use Use, parent syntax.Node, names ...string) {
	r.add(use, Field(parent, names...), syntax.Node{})
}

func (r *refs) addList(use Use, parent syntax.Node, name string) {
	for _, item := range Items(parent, name) {
		if !IsInline(item) {
			r.add(use, item, syntax.Node{})
		}
	}
}

func (r *refs) addReplacements(parent syntax.Node) {
	for _, item := range Items(parent, "replacements") {
		r.addField(Replacement, item, "path")
	}
}

// Refs lists every file and folder that a kustomization names.
func Refs(root syntax.Node) []Ref {
	var r refs
	r.addList(Resource, root, "resources")
	r.addList(Resource, root, "bases")
	r.addList(Component, root, "components")
	r.addList(Patch, root, "patchesStrategicMerge")
	for _, item := range Items(root, "patches") {
		r.add(Patch, item, syntax.Node{}) // Kustomize refuses a bare path here, but the file is still a patch
		r.add(Patch, Field(item, "path"), Field(item, "target"))
	}
	for _, item := range Items(root, "patchesJson6902") {
		r.add(JSONPatch, Field(item, "path"), Field(item, "target"))
	}
	for _, name := range []string{"configMapGenerator", "secretGenerator"} {
		for _, item := range Items(root, name) {
			r = append(r, GeneratorRefs(item)...)
		}
	}
	r.addReplacements(root)
	r.addList(Configuration, root, "configurations")
	r.addList(Configuration, root, "crds")
	r.addField(Configuration, root, "openapi", "path")
	for _, name := range []string{"generators", "transformers", "validators"} {
		r.addList(Plugin, root, name)
		for _, item := range Items(root, name) {
			if IsInline(item) {
				r.addInlinePlugins(item)
			}
		}
	}
	for _, item := range Items(root, "helmCharts") {
		r.addChartValues(item)
	}
	for _, item := range Items(root, "helmChartInflationGenerator") {
		r.addField(ChartValues, item, "values")
	}
	return r
}

func (r *refs) addChartValues(chart syntax.Node) {
	r.addField(ChartValues, chart, "valuesFile")
	r.addList(ChartValues, chart, "additionalValuesFiles")
}

func (r *refs) addInlinePlugins(entry syntax.Node) {
	for d := range syntax.Parse(entry.Value(), syntax.YAML).Documents() {
		for _, ref := range PluginRefs(d.Root()) {
			ref.Node = entry
			*r = append(*r, ref)
		}
	}
}

// GeneratorRefs lists the files of one ConfigMap or Secret generator.
func GeneratorRefs(generator syntax.Node) []Ref {
	var r refs
	r.addList(GeneratorInput, generator, "files")
	for i, ref := range r {
		if _, path, keyed := strings.Cut(ref.Path, "="); keyed {
			r[i].Path = path
		}
	}
	r.addList(GeneratorInput, generator, "envs")
	r.addField(GeneratorInput, generator, "env")
	for i := range r {
		r[i].Secret = strings.EqualFold(generator.Parent().Key().Value(), "secretGenerator") || generator.Get("kind").Value() == "SecretGenerator"
	}
	return r
}

// IsEnvFile reports whether a generator's input holds a key on each line, and not one value.
func (r Ref) IsEnvFile() bool { return !strings.EqualFold(r.Node.Parent().Key().Value(), "files") }

// Keys returns the keys that a generator makes of an input with this content.
func (r Ref) Keys(content string) (keys []string) {
	if !r.IsEnvFile() {
		key, _, _ := strings.Cut(r.Node.Value(), "=")
		return []string{filepath.Base(key)}
	}
	for line := range strings.Lines(strings.TrimPrefix(content, "\ufeff")) {
		if key, _, _ := strings.Cut(strings.TrimSpace(line), "="); key != "" && key[0] != '#' {
			keys = append(keys, key)
		}
	}
	return keys
}

// PluginRefs lists the files that the settings of a built-in generator or
// transformer name. The paths start from the folder of the kustomization that
// runs the plugin, not from that of the settings.
func PluginRefs(root syntax.Node) []Ref {
	if root.Lookup("apiVersion").Value() != "builtin" {
		return nil
	}
	var r refs
	switch root.Lookup("kind").Value() {
	case "PatchTransformer":
		r.add(Patch, Field(root, "path"), Field(root, "target"))
	case "PatchJson6902Transformer":
		r.add(JSONPatch, Field(root, "path"), Field(root, "target"))
	case "PatchStrategicMergeTransformer":
		r.addList(Patch, root, "paths")
	case "ReplacementTransformer":
		r.addReplacements(root)
	case "ValueAddTransformer":
		r.addField(Configuration, root, "targetFilePath")
	case "ConfigMapGenerator", "SecretGenerator":
		return GeneratorRefs(root)
	case "HelmChartInflationGenerator":
		r.addChartValues(root)
	}
	return r
}

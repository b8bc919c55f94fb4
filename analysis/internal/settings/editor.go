package settings

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/glob"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// editorLayers hold an editor's two sections: ours, and yaml-language-server's.
type editorLayers struct{ kyaml, yaml *layer }

// editors holds the layers by root; "" has those for everywhere else.
var editors store.Var[map[string]editorLayers]

// SetEditor takes the JSON of an editor's kyaml and yaml sections, for one root
// or, if that is empty, for everywhere else.
func SetEditor(r *store.Reader, root string, kyaml, yaml []byte) error {
	ours := decoder{section: "kyaml", ruleNames: Global.Get(r).RuleNames}
	theirs := decoder{section: "yaml"}
	given := editorLayers{ours.decode(string(kyaml), editorFields()), theirs.decode(string(yaml), peerFields())}
	editors.Update(r.Store(), func(old map[string]editorLayers) (map[string]editorLayers, bool) {
		next := map[string]editorLayers{}
		maps.Copy(next, old)
		next[root] = given
		return next, !old[root].kyaml.sameText(given.kyaml) || !old[root].yaml.sameText(given.yaml)
	})
	var mistakes []error
	for _, mistake := range append(ours.errors, theirs.errors...) {
		mistakes = append(mistakes, mistake)
	}
	return errors.Join(mistakes...)
}

// KeepEditorRoots drops the editor's settings for all other roots.
func KeepEditorRoots(s *store.Store, roots []string) {
	editors.Update(s, func(old map[string]editorLayers) (map[string]editorLayers, bool) {
		next := maps.Clone(old)
		maps.DeleteFunc(next, func(root string, _ editorLayers) bool { return root != "" && !slices.Contains(roots, root) })
		return next, len(next) < len(old)
	})
}

// editorLayersOf takes a buffer with no path to lie in the first root.
func editorLayersOf(r *store.Reader, path string) (editorLayers, target) {
	if roots := disk.Roots.Get(r); path == "" && len(roots) > 0 {
		path = filepath.Join(roots[0], "untitled.yaml")
	}
	root, byRoot := disk.RootOf(r, path), editors.Get(r)
	layers, scoped := byRoot[root]
	if !scoped {
		layers = byRoot[""]
	}
	if root == "" {
		root = filepath.Dir(path)
	}
	return layers, target{path: path, base: root, reads: r}
}

// inWorkspaceFolder is [target.resolve], but lets a path start with the name of a
// workspace folder unless it leads to a file as it is.
func (t target) inWorkspaceFolder(source string) string {
	first, rest, nested := strings.Cut(filepath.ToSlash(source), "/")
	for _, root := range disk.Roots.Get(t.reads) {
		if path, _, _ := strings.Cut(t.resolve(source), "#"); nested && filepath.Base(root) == first && disk.Stat(t.reads, path) != disk.File {
			return filepath.Join(root, rest)
		}
	}
	return t.resolve(source)
}

func editorFields() []field {
	return append(projectFields(),
		switchField("formatOnSave", func(s *Settings, on bool) { s.FormatOnSave = on }),
		switchField("inlayHints.values", func(s *Settings, on bool) { s.InlayValues = on }),
		switchField("inlayHints.parameterDefaults", func(s *Settings, on bool) { s.InlayParameterDefaults = on }),
		switchField("offline", func(s *Settings, on bool) { s.internal.Offline = on }),
	)
}

// peerFields are the settings of yaml-language-server that carry over. Its
// customTags needs no counterpart, since every tag is accepted.
func peerFields() []field {
	return []field{
		switchField("validate", func(s *Settings, on bool) { s.Validate = on }),
		switchField("hover", func(s *Settings, on bool) { s.Hover = on }),
		switchField("completion", func(s *Settings, on bool) { s.Completion = on }),
		switchField("format.enable", func(s *Settings, on bool) { s.Format = on }),
		switchField("schemaStore.enable", useSchemaStore),
		{"schemaStore.url", (*decoder).schemaStoreURL},
		switchField("kubernetesCRDStore.enable", useCRDCatalog),
		{"kubernetesCRDStore.url", (*decoder).crdCatalogURL},
		{"kubernetesVersion", (*decoder).kubernetesVersion},
		{"schemas", func(d *decoder, name string, n syntax.Node) change {
			return d.schemaMap(name, n, glob.ParseSuffix, target.endsIn, target.inWorkspaceFolder)
		}},
		{"disableSchemaDetection", func(d *decoder, name string, n syntax.Node) change {
			files := d.globs(name, n, glob.ParseSuffix)
			return func(s *Settings, t target) {
				// Only yaml.schemas has been applied so far, and it counts as detection.
				if s.internal.NoSchemaDetection = t.endsIn(files); s.internal.NoSchemaDetection {
					s.Schemas = nil
				}
			}
		}},
		{"maxItemsComputed", func(d *decoder, name string, n syntax.Node) change {
			count, valid := d.integer(name, n, 1, 1<<30)
			return when(valid, func(s *Settings, _ target) { s.MaxItems = count })
		}},
	}
}

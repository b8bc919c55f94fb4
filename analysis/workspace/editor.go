package workspace

import (
	"errors"
	"path/filepath"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// editorLayers hold an editor's two sections: ours, and yaml-language-server's.
type editorLayers struct{ kyaml, yaml *layer }

// SetEditorSettings takes the JSON of an editor's kyaml and yaml sections, either
// of which may be empty. What is right in them applies even if there is an error.
func (w *Workspace) SetEditorSettings(kyaml, yaml []byte) error {
	return w.setEditorLayers("", kyaml, yaml)
}

// SetFolderSettings is like [Workspace.SetEditorSettings] for the files below
// one root, where it takes that call's place.
func (w *Workspace) SetFolderSettings(root string, kyaml, yaml []byte) error {
	return w.setEditorLayers(absolute(root), kyaml, yaml)
}

func (w *Workspace) setEditorLayers(root string, kyaml, yaml []byte) error {
	ours := decoder{section: "kyaml", ruleNames: w.options.RuleNames}
	theirs := decoder{section: "yaml"}
	layers := editorLayers{ours.decode(string(kyaml), editorFields()), theirs.decode(string(yaml), peerFields())}
	w.mu.Lock()
	old, known := w.editors[root]
	if !known {
		old = w.editors[""]
	}
	w.editors[root] = layers
	w.mu.Unlock()
	if !old.kyaml.sameText(layers.kyaml) || !old.yaml.sameText(layers.yaml) {
		w.invalidate()
	}
	var mistakes []error
	for _, mistake := range append(ours.errors, theirs.errors...) {
		mistakes = append(mistakes, mistake)
	}
	return errors.Join(mistakes...)
}

// editorLayersOf takes a buffer with no path to lie in the first root.
func (w *Workspace) editorLayersOf(path string) (editorLayers, target) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if path == "" && len(w.roots) > 0 {
		path = filepath.Join(w.roots[0], "untitled.yaml")
	}
	root := w.rootOf(path)
	layers, scoped := w.editors[root]
	if !scoped {
		layers = w.editors[""]
	}
	if root == "" {
		root = filepath.Dir(path)
	}
	return layers, target{path: path, base: root}
}

func editorFields() []field {
	return append(projectFields(),
		switchField("formatOnSave", func(s *Settings, on bool) { s.FormatOnSave = on }),
		switchField("inlayHints.values", func(s *Settings, on bool) { s.InlayValues = on }),
		switchField("inlayHints.parameterDefaults", func(s *Settings, on bool) { s.InlayParameterDefaults = on }),
		switchField("offline", func(s *Settings, on bool) { s.offline = on }),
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
		switchField("schemaStore.enable", func(s *Settings, on bool) { s.schemaStore = on }),
		{"schemaStore.url", (*decoder).schemaStoreURL},
		{"kubernetesVersion", (*decoder).kubernetesVersion},
		{"schemas", func(d *decoder, name string, n syntax.Node) change {
			return d.schemaMap(name, n, parseSuffixGlob, globs.matchSuffix)
		}},
		{"disableSchemaDetection", func(d *decoder, name string, n syntax.Node) change {
			files := d.globs(name, n, parseSuffixGlob)
			return func(s *Settings, t target) { s.noSchemaDetection = files.matchSuffix(t) }
		}},
		{"maxItemsComputed", func(d *decoder, name string, n syntax.Node) change {
			count, valid := d.integer(name, n, 1, 1<<30)
			return when(valid, func(s *Settings, _ target) { s.MaxItems = count })
		}},
	}
}

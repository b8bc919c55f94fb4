package settings

import (
	"path/filepath"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

// Options are the same for all files.
type Options struct {
	// RuleNames lists the rules that settings may name. Nil allows any name.
	RuleNames func() []string
	Offline   bool
	// Catalogs turns both catalogs on where no setting says otherwise.
	Catalogs bool
	// File, if set, takes the place of every .kyaml.yaml, as if it stood in Dir.
	File, Dir string
	// Overrides is settings text that outranks all others.
	Overrides string
}

// Global holds the options.
var Global store.Var[Options]

// Of returns the settings of the file at path, which is empty for a buffer that has none.
func Of(r *store.Reader, path string) *Settings { return resolve(r, path, false) }

// ExcludesAll reports whether settings exclude a folder with no exception.
// Settings with a mistake may have been meant to, so a folder that has settings
// of its own, which would let it be rewritten, waits until they are mended.
func ExcludesAll(r *store.Reader, dir string) bool {
	s := resolve(r, dir, true)
	return s.Excluded && !s.exceptions || len(s.Errors) > 0 && layers.Get(r, disk.Child(dir, FileName)) != nil
}

func resolve(r *store.Reader, path string, isFolder bool) *Settings {
	s := &Settings{
		Style: KeepStyle, LineBreak: "\n", MaxItems: 5000,
		Validate: true, Hover: true, Completion: true, Format: true, FormatOnSave: true, InlayParameterDefaults: true,
	}
	options := Global.Get(r)
	s.internal.SchemaStore, s.internal.CRDCatalog = options.Catalogs, options.Catalogs
	editor, t := editorLayersOf(r, path)
	var above folder
	if t.folder = isFolder; t.path != "" {
		above = folders.Get(r, filepath.Dir(t.path))
		applyEditorConfigs(s, t.path, above.editorConfigs)
	}
	editor.yaml.apply(s, t)
	editor.kyaml.apply(s, t)
	if above.project != nil {
		above.project.apply(s, target{t.path, above.projectDir, isFolder, r})
		s.Errors = above.project.errors
	}
	if options.Overrides != "" {
		overrides.Get(r, options.Overrides).apply(s, t)
	}
	s.internal.Offline = s.internal.Offline || options.Offline
	if s.Excluded {
		s.Validate, s.Format, s.FormatOnSave = false, false, false
	}
	return s
}

// A folder holds the settings files that govern the files in it.
type folder struct {
	project       *layer // of the nearest .kyaml.yaml
	projectDir    string
	editorConfigs []*editorConfig // the nearest first
}

var folders = store.Query[string, folder]{Compute: func(r *store.Reader, from string) folder {
	f := folder{editorConfigs: editorConfigsAbove(r, from)}
	if options := Global.Get(r); options.File != "" {
		f.project, f.projectDir = layers.Get(r, options.File), options.Dir
		return f
	}
	for f.projectDir = range disk.Upward(from) {
		if f.project = layers.Get(r, disk.Child(f.projectDir, FileName)); f.project != nil {
			break
		}
	}
	return f
}}

var overrides = store.Query[string, *layer]{Compute: func(_ *store.Reader, text string) *layer {
	return new(decoder).decode(text, overridableFields())
}}

// layers holds the settings file at each path. It counts once saved, since half a
// line would otherwise change every file below.
var layers = store.Query[string, *layer]{Equal: (*layer).sameText, Compute: func(r *store.Reader, path string) *layer {
	if disk.Stat(r, path) != disk.File {
		return nil
	}
	text, err := disk.SavedText(r, path)
	if err != nil {
		return &layer{text: err.Error(), errors: []*Error{{Path: path, Message: err.Error()}}}
	}
	d := decoder{path: path, ruleNames: Global.Get(r).RuleNames}
	return d.decode(text, projectFields())
}}

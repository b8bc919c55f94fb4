package workspace

import (
	_ "embed"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
)

const settingsName = ".kyaml.yaml"

// settingsSchema is the JSON Schema of a settings file.
//
//go:embed settings.schema.json
var settingsSchema string

// A Style is a way to format a file.
type Style string

// The styles.
const (
	KeepStyle  Style = "keep"
	KYAMLStyle Style = "kyaml"
	BlockStyle Style = "block"
)

// A Level is the severity that settings give to a rule.
type Level string

// The levels.
const (
	LevelOff         Level = "off"
	LevelHint        Level = "hint"
	LevelInformation Level = "information"
	LevelWarning     Level = "warning"
	LevelError       Level = "error"
)

// kubernetesSchema stands in [Settings.Schemas] for the built-in kinds.
const kubernetesSchema = "kubernetes"

// Settings are those of one file, with every source and override applied. They
// must not be changed.
type Settings struct {
	Style Style
	// Indent is the width of block indentation that a document does not settle
	// itself, or 0 if none is set.
	Indent int
	// IndentLists says whether a block list stands in from its key, where a
	// document does not settle that itself. It is nil if it is not set.
	IndentLists *bool
	// LineBreak is for a file that has none yet: "\n" or "\r\n".
	LineBreak string
	// FinalNewline says to add a line break to a file that ends without one.
	FinalNewline bool
	// Rules holds the rules whose severity is set.
	Rules map[string]Level
	// Excluded files are neither checked nor formatted.
	Excluded bool

	// Schemas lists those whose globs match the file, the strongest first. Each
	// is a URL, an absolute path or the word kubernetes.
	Schemas []string
	// noSchemaDetection leaves the file only the schemas that are named for it.
	noSchemaDetection bool
	// CRDs lists URLs, and absolute paths of files, folders or globs.
	CRDs           []string
	schemaStore    bool
	schemaStoreURL string // empty for the public catalog
	// KubernetesVersion is major.minor, as in "1.30", or empty for the newest.
	KubernetesVersion string
	// offline forbids the network. KYAML_OFFLINE sets it too.
	offline bool

	// The switches of an editor's features. Validate and Format are off in an excluded file.
	Validate, Hover, Completion, Format, FormatOnSave bool
	InlayValues, InlayParameterDefaults               bool
	// MaxItems caps an outline or a list of folds.
	MaxItems int

	// Errors holds the mistakes in the .kyaml.yaml that governs the file. What
	// is right in it still applies, but the file is not rewritten meanwhile.
	Errors []*SettingsError

	reader *scalar.Reader
	helm   *bool
	// exceptions is set if an exclude list takes files back with !.
	exceptions bool
}

// A layer is one source of settings, as the changes that it makes, in order.
type layer struct {
	text    string
	changes []change
	errors  []*SettingsError
}

type change func(*Settings, target)

// A target is the file that settings are worked out for.
type target struct {
	path   string
	base   string // the folder that the layer's globs and paths start from
	folder bool   // the path is a folder's
}

func (l *layer) apply(s *Settings, t target) {
	if l == nil {
		return
	}
	for _, change := range l.changes {
		change(s, t)
	}
}

func (l *layer) sameText(other *layer) bool {
	if l == nil {
		return len(other.changes) == 0
	}
	return l.text == other.text
}

// resolve makes a path from the settings absolute, and leaves a URL alone.
func (t target) resolve(source string) string {
	if strings.Contains(source, "://") || filepath.IsAbs(source) {
		return source
	}
	return filepath.Join(t.base, source)
}

// SettingsOf returns the settings of the file at path without reading it.
func (w *Workspace) SettingsOf(path string) *Settings {
	return w.settingsOf(absolute(path), w.options.Live)
}

func (w *Workspace) settingsOf(path string, recheck bool) *Settings {
	return w.resolveSettings(path, false, recheck)
}

// excludesAll reports whether settings exclude a folder with no exception.
// Settings with a mistake may have been meant to, so a folder that has settings
// of its own, which would let it be rewritten, waits until they are mended.
func (w *Workspace) excludesAll(dir string) bool {
	s := w.resolveSettings(dir, true, false)
	return s.Excluded && !s.exceptions || len(s.Errors) > 0 && w.settingsFiles.get(w, dir, false) != nil
}

func (w *Workspace) resolveSettings(path string, folder, recheck bool) *Settings {
	s := &Settings{
		Style: KeepStyle, LineBreak: "\n", MaxItems: 5000,
		Validate: true, Hover: true, Completion: true, Format: true, FormatOnSave: true, InlayParameterDefaults: true,
	}
	editor, t := w.editorLayersOf(path)
	if t.folder = folder; t.path != "" {
		w.applyEditorConfig(s, t.path, recheck)
	}
	editor.yaml.apply(s, t)
	editor.kyaml.apply(s, t)
	if t.path != "" {
		if project, dir := w.nearestSettings(filepath.Dir(t.path), recheck); project != nil {
			project.apply(s, target{t.path, dir, folder})
			s.Errors = project.errors
		}
	}
	s.offline = s.offline || w.offline
	if s.Excluded {
		s.Validate, s.Format, s.FormatOnSave = false, false, false
	}
	return s
}

func (w *Workspace) nearestSettings(from string, recheck bool) (*layer, string) {
	for dir := range upward(from) {
		if found := w.settingsFiles.get(w, dir, recheck); found != nil {
			return found, dir
		}
	}
	return nil, ""
}

func (s *Settings) setRules(levels map[string]Level) {
	if s.Rules == nil {
		s.Rules = make(map[string]Level, len(levels))
	}
	maps.Copy(s.Rules, levels)
}

func (s *Settings) preferSchemas(sources []string) {
	s.Schemas = slices.Insert(s.Schemas, 0, sources...)
}

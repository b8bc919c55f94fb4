// Package settings works out a file's settings from .kyaml.yaml, the editor and .editorconfig.
package settings

import (
	_ "embed"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/glob"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/scalar"
)

// FileName is that of a project's settings.
const FileName = ".kyaml.yaml"

// Schema is the JSON Schema of a settings file.
//
//go:embed settings.schema.json
var Schema string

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

// KubernetesSchema stands in [Settings.Schemas] for the built-in kinds.
const KubernetesSchema = "kubernetes"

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
	// CRDs lists URLs, and absolute paths of files, folders or globs.
	CRDs []string
	// KubernetesVersion is major.minor, as in "1.30", or empty for the newest.
	KubernetesVersion string

	// The switches of an editor's features. Validate and Format are off in an excluded file.
	Validate, Hover, Completion, Format, FormatOnSave bool
	InlayValues, InlayParameterDefaults               bool
	// MaxItems caps an outline or a list of folds.
	MaxItems int

	// Errors holds the mistakes in the .kyaml.yaml that governs the file. What
	// is right in it still applies, but the file is not rewritten meanwhile.
	Errors []*Error

	internal Internal
	// exceptions is set if an exclude list takes files back with !.
	exceptions bool
}

// Internal holds the settings that are no part of package workspace's API.
type Internal struct {
	Reader *scalar.Reader
	Role   string // empty to go by the evidence
	Helm   *bool
	// NoSchemaDetection leaves the file only the schemas that are named for it.
	NoSchemaDetection bool
	SchemaStore       bool
	SchemaStoreURL    string // empty for the public catalog
	CRDCatalog        bool
	CRDCatalogURL     string // the same
	// CatalogsChosen says that a setting turns one of the two on or off.
	CatalogsChosen bool
	// Offline forbids the network. KYAML_OFFLINE sets it too.
	Offline bool
}

// InternalOf returns the rest of a file's settings.
func InternalOf(s *Settings) *Internal { return &s.internal }

// A layer is one source of settings, as the changes that it makes, in order.
type layer struct {
	text    string
	changes []change
	errors  []*Error
}

type change func(*Settings, target)

// A target is the file that settings are worked out for.
type target struct {
	path   string
	base   string // the folder that the layer's globs and paths start from
	folder bool   // the path is a folder's
	reads  *store.Reader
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
	return l == other || l != nil && other != nil && l.text == other.text
}

func (t target) coveredBy(files glob.List) bool { return files.Cover(t.base, t.path, t.folder) }

func (t target) endsIn(files glob.List) bool { return files.MatchSuffix(t.path) }

// Resolve makes a path absolute from the folder base, and leaves a URL alone.
func Resolve(base, source string) string {
	if strings.Contains(source, "://") || filepath.IsAbs(source) {
		return source
	}
	return filepath.Join(base, source)
}

func (t target) resolve(source string) string { return Resolve(t.base, source) }

func (s *Settings) setRules(levels map[string]Level) {
	if s.Rules == nil {
		s.Rules = make(map[string]Level, len(levels))
	}
	maps.Copy(s.Rules, levels)
}

func (s *Settings) preferSchemas(sources []string) {
	s.Schemas = slices.Insert(s.Schemas, 0, sources...)
}

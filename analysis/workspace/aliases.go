package workspace

import (
	"io"
	"io/fs"

	"github.com/kyaml/kyaml/analysis/internal/discover"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/schemas"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/syntax"
)

type (
	// A Source is a file's text with the form that it was stored in.
	Source = disk.Source
	// Settings are those of one file, with every source and override applied.
	Settings = settings.Settings
	// A SettingsError is one mistake in settings.
	SettingsError = settings.Error
	// A Style is a way to format a file.
	Style = settings.Style
	// A Level is the severity that settings give to a rule.
	Level = settings.Level
	// A Kind says which tool a file is written for.
	Kind = filekind.Kind
	// A Choice says which JSON Schema governs a document.
	Choice = schemas.Choice
	// A Definition is one version of a custom kind.
	Definition = schemas.Definition
)

// The styles, the levels, and the kinds of file.
const (
	KeepStyle  = settings.KeepStyle
	KYAMLStyle = settings.KYAMLStyle
	BlockStyle = settings.BlockStyle

	LevelOff         = settings.LevelOff
	LevelHint        = settings.LevelHint
	LevelInformation = settings.LevelInformation
	LevelWarning     = settings.LevelWarning
	LevelError       = settings.LevelError

	Generic       = filekind.Generic
	Compose       = filekind.Compose
	Workflow      = filekind.Workflow
	Ansible       = filekind.Ansible
	HelmTemplate  = filekind.HelmTemplate
	HelmValues    = filekind.HelmValues
	HelmChart     = filekind.HelmChart
	Kustomization = filekind.Kustomization
	SettingsFile  = filekind.SettingsFile
)

var (
	// ErrIndexing says that a kind's definition may yet be found.
	ErrIndexing = schemas.ErrIndexing
	// ErrOffline is the cause when a URL is not in the cache and may not be fetched.
	ErrOffline = schemas.ErrOffline
)

// ReadSource reads a file in UTF-8 or UTF-16.
func ReadSource(path string) (*Source, error) { return disk.ReadSource(path) }

// ReadStream is like [ReadSource] for standard input.
func ReadStream(in io.Reader) (*Source, error) { return disk.ReadStream(in) }

// SettingsProblems returns the mistakes in the text of a .kyaml.yaml, other than
// those of syntax.
func SettingsProblems(file *syntax.File, ruleNames func() []string) []*SettingsError {
	return settings.Problems(file, ruleNames)
}

// ProjectRoot returns the top of the git repository that holds dir, or failing
// that the nearest folder with settings. It returns "" if there is neither.
func ProjectRoot(dir string) string { return discover.ProjectRoot(dir) }

// WriteFile is like [os.WriteFile], but no reader sees the file half written.
func WriteFile(path, text string, mode fs.FileMode) error { return disk.WriteFile(path, text, mode) }

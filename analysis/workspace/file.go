package workspace

import (
	"path/filepath"
	"reflect"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A File is a parsed text with all that decides how it is judged. It never
// changes: an edit gives a new one.
type File struct {
	*syntax.File
	// Path is absolute, or empty for a buffer that was never saved.
	Path string
	// Settings is never nil. The pointer stays the same across edits and
	// refreshes for as long as the settings do, so it can key a cache.
	Settings *Settings
	Reader   scalar.Reader
	Kind     Kind
	// ChartDir is the folder of the Helm chart that a template, a values file
	// or a Chart.yaml belongs to, if there is one.
	ChartDir  string
	Workspace *Workspace

	languageID string
	placedKind Kind // what the name, place and language say
}

// Open parses text as the file at path, which need not exist. The path is empty
// for a buffer that has none, and so is the language id outside an editor.
func (w *Workspace) Open(path, languageID, text string) *File {
	return w.open(path, languageID, text, w.options.Live)
}

func (w *Workspace) open(path, languageID, text string, recheck bool) *File {
	if path != "" {
		path = absolute(path)
	}
	f := File{Path: path, Workspace: w, languageID: languageID}
	f.locate(recheck)
	return f.WithText(text)
}

// locate works out what does not depend on the text.
func (f *File) locate(recheck bool) {
	f.Settings = f.Workspace.settingsOf(f.Path, recheck)
	f.placedKind, f.ChartDir = f.kindByPlace(recheck)
}

func (f *File) dialect() syntax.Dialect {
	if f.placedKind == HelmTemplate {
		return syntax.Helm
	}
	return syntax.YAML
}

func (f *File) withTree(tree *syntax.File) *File {
	next := *f
	next.File, next.Kind = tree, f.placedKind
	switch next.Kind {
	case Generic, Compose, Workflow: // a manifest may well be called action.yaml
		next.Kind = kindByContent(tree, next.Kind)
	}
	next.Reader = next.Kind.reader()
	if reader := f.Settings.reader; reader != nil {
		next.Reader = *reader
	}
	return &next
}

// Edit returns the file with one edit made. It does not look at the disk.
func (f *File) Edit(edit syntax.Edit) *File { return f.withTree(f.File.Edit(edit)) }

// WithText returns the same file with another text, parsed afresh.
func (f *File) WithText(text string) *File { return f.withTree(syntax.Parse(text, f.dialect())) }

// Refresh returns the file under the settings as they are now: f itself if
// nothing changed. In a live workspace it costs a stat or two for each folder
// above the file.
func (f *File) Refresh() *File { return f.refresh(f.Workspace.options.Live) }

func (f *File) refresh(recheck bool) *File {
	next := *f
	next.locate(recheck)
	if reflect.DeepEqual(next.Settings, f.Settings) {
		next.Settings = f.Settings
	}
	switch {
	case next == *f:
		return f
	case next.dialect() != f.dialect():
		return next.WithText(f.Text())
	}
	return next.withTree(f.File)
}

// NamedKYAML reports whether the file's name or language says that it is KYAML.
func (f *File) NamedKYAML() bool {
	return strings.EqualFold(filepath.Ext(f.Path), ".kyaml") || f.languageID == "kyaml"
}

package workspace

import (
	"path/filepath"
	"strings"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/internal/fragment"
)

// Writer returns the writer that follows the file's settings and name where its text sets no example.
func (f *File) Writer() edit.Writer {
	w := edit.Writer{KYAML: f.NamedKYAML(), Indentation: edit.Indentation{Map: min(f.Settings.Indent, fragment.WidestIndent)}}
	switch indented := f.Settings.IndentLists; {
	case indented != nil && *indented:
		w.Indentation.Dashes = edit.Indented
	case indented != nil, strings.HasPrefix(filepath.Base(f.Path), "kustomization."):
		w.Indentation.Dashes = edit.BelowKey
	}
	return w
}

package format

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format/internal/printer"
)

// dashesOf returns the place for dashes, if a file's settings or its name give one.
func dashesOf(f *workspace.File) printer.Dashes {
	switch indented := f.Settings.IndentLists; {
	case indented != nil && *indented:
		return printer.Indented
	case indented != nil, strings.HasPrefix(filepath.Base(f.Path), "kustomization."):
		return printer.BelowKey
	}
	return 0
}

// followCustom makes the choices of block style that KYAML keeps no trace of, as
// most files of the document's kind make them.
func (j job) followCustom(doc *syntax.Document, options *printer.Options) {
	root := doc.Root()
	kind := root.Get("kind").Value()
	if j.reader == scalar.Kubernetes && kind != "" {
		options.Indentation.Dashes = cmp.Or(options.Indentation.Dashes, printer.BelowKey)
	}
	options.EmptyNulls = j.reader != scalar.Kubernetes
	options.SingleQuotes = root.Get("AWSTemplateFormatVersion").Exists()
	options.Generated = kind == "CustomResourceDefinition"

	wantsMarker := j.reader == scalar.YAML11 ||
		options.Generated && root.Get("metadata").Get("annotations").Get("controller-gen.kubebuilder.io/version").Exists()
	options.DropMarker = doc.IsFirst() && root.Style() == syntax.Flow && !wantsMarker
}

// withExample returns usual, overruled by the documents that are block YAML.
func withExample(f *syntax.File, usual printer.Indentation) printer.Indentation {
	var found printer.Indentation
	for d := range f.Documents() {
		if d.Root().Style() == syntax.Block && (found.Map == 0 || found.Dashes == 0) {
			found = found.Or(printer.IndentationOf(d.Document))
		}
	}
	return found.Or(usual)
}

package format

import (
	"cmp"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/format/internal/printer"
)

// followCustom makes the choices of block style that KYAML keeps no trace of, as
// most files of the document's kind make them.
func (j job) followCustom(doc *syntax.Document, options *printer.Options) {
	root := doc.Root()
	kind := root.Get("kind").Value()
	if j.reader == scalar.Kubernetes && kind != "" {
		options.Indentation.Dashes = cmp.Or(options.Indentation.Dashes, edit.BelowKey)
	}
	options.EmptyNulls = j.reader != scalar.Kubernetes
	options.SingleQuotes = root.Get("AWSTemplateFormatVersion").Exists()
	options.Generated = kind == "CustomResourceDefinition"

	wantsMarker := j.reader == scalar.YAML11 ||
		options.Generated && root.Get("metadata").Get("annotations").Get("controller-gen.kubebuilder.io/version").Exists()
	options.DropMarker = doc.IsFirst() && root.Style() == syntax.Flow && !wantsMarker
}

// withExample returns usual, overruled by the documents that are block YAML.
func withExample(f *syntax.File, usual edit.Indentation) edit.Indentation {
	var found edit.Indentation
	for d := range f.Documents() {
		if d.Root().Style() == syntax.Block && (found.Map == 0 || found.Dashes == 0) {
			found = found.Or(edit.IndentationOf(d.Document))
		}
	}
	return found.Or(usual)
}

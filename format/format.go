// Package format prints YAML in three styles and converts between them.
//
// Formatting never changes what the file's reader gets and never loses a
// comment: each changed document is parsed again and compared before it is
// returned. Offsets in this package's API count from the start of the file.
package format

import (
	"cmp"
	"context"
	"unique"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Style is a way to write YAML.
type Style string

// The styles. The empty Style stands for the one in the file's settings.
const (
	Keep  Style = "keep" // each document in the style that it has
	KYAML Style = "kyaml"
	Block Style = "block"
)

// formatted has an entry for every document, so its key and value are one word each.
var formatted syntax.Cache[unique.Handle[job], *formattedDocument]

// A formattedDocument is what becomes of a document that starts with formatting on.
type formattedDocument struct {
	outcome
	toggles []toggle
}

// Format formats a whole file. After an edit it works only on the documents that
// changed. The error is a [*Refusal] or the context's.
func Format(ctx context.Context, f *workspace.File, style Style) (Result, error) {
	return unlessFrozen(f, func() (Result, error) { return formatFile(ctx, f, style) })
}

func formatFile(ctx context.Context, f *workspace.File, style Style) (Result, error) {
	j := newJob(f, cmp.Or(style, Style(f.Settings.Style))).forBuilds(f)
	key := unique.Make(j)
	documents, err := formatted.Collect(ctx, f.File, key, j.formatDocument)
	if err != nil {
		return Result{}, err
	}
	result, off, done := Result{file: f.File}, false, 0
	add := func(d syntax.Placed, document *formattedDocument) error {
		o := document.outcome
		if off {
			o = j.format(d.Document, document.toggles, true)
		}
		off, done = endsOff(document.toggles, off), d.Index+1
		return result.add(d, sparingPlaceholders(f, d, o))
	}
	for d, document := range documents {
		if err := add(d, document); err != nil {
			return Result{}, err
		}
	}
	if done < f.NumDocuments() { // a blank line that may end any other document must not end the file
		last := f.Document(f.NumDocuments() - 1)
		if document, _ := formatted.Get(last.Document, key, j.formatDocument); document != nil {
			err = add(last, document)
		}
	}
	return result, err
}

// formatDocument also reports whether there is anything to tell of the document.
func (j job) formatDocument(doc *syntax.Document) (*formattedDocument, bool) {
	toggles := togglesOf(doc)
	o := j.format(doc, toggles, false)
	tells := o.text != doc.Text() || o.notices != nil || o.refusal != nil || toggles != nil
	if !tells && o.blankTail == 0 {
		return nil, false
	}
	return &formattedDocument{o, toggles}, tells
}

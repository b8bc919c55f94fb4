// Package format prints YAML in three styles and converts between them.
//
// Formatting never changes what the file's reader gets and never loses a
// comment: each changed document is parsed again and compared before it is
// returned. Offsets in this package's API count from the start of the file.
package format

import (
	"cmp"
	"context"

	"github.com/kyaml/kyaml/analysis/scalar"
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

var formatted syntax.Cache[job, outcome]

// Format formats a whole file. After an edit it works only on the documents that
// changed. The error is a [*Refusal] or the context's.
func Format(ctx context.Context, f *workspace.File, style Style) (Result, error) {
	if f.Dialect() == syntax.Helm {
		return helmResult(f), nil
	}
	return newJob(f, cmp.Or(style, Style(f.Settings.Style))).formatFile(ctx, f.File)
}

func (j job) formatFile(ctx context.Context, f *syntax.File) (Result, error) {
	format := func(doc *syntax.Document) (outcome, bool) {
		o := j.format(doc, false)
		return o, o.text != doc.Text() || o.notices != nil || o.refusal != nil
	}
	outcomes, err := formatted.Collect(ctx, f, j, format)
	if err != nil {
		return Result{}, err
	}
	off, err := documentsStartingOff(ctx, f)
	if err != nil {
		return Result{}, err
	}
	result, lastDone := Result{file: f}, false
	last := f.Document(f.NumDocuments() - 1)
	add := func(d syntax.Placed, o outcome) error {
		if off.has(d.Index) {
			o = j.format(d.Document, true)
		}
		return result.add(d, o)
	}
	for d, o := range outcomes {
		if err := add(d, o); err != nil {
			return Result{}, err
		}
		lastDone = d.Index == last.Index
	}
	if !lastDone { // a blank line that may end any other document must not end the file
		o, _ := formatted.Get(last.Document, j, format)
		err = add(last, o)
	}
	return result, err
}

func helmResult(f *workspace.File) Result {
	return Result{file: f.File, Notices: []Notice{{
		Kind:    Skipped,
		Message: "left as it is: this is a Helm template, and what its actions print depends on the text around them",
	}}}
}

// Restyle formats a text that belongs to no workspace, such as a filled template.
// It fails where the style cannot hold a document.
func Restyle(ctx context.Context, text string, reader scalar.Reader, style Style) (string, error) {
	j := job{style: style, reader: reader, lineBreak: "\n", finalNewline: true}
	result, err := j.formatFile(ctx, syntax.Parse(text, syntax.YAML))
	if err != nil {
		return "", err
	}
	if err := result.unsupported(); err != nil {
		return "", err
	}
	return result.Text(), nil
}

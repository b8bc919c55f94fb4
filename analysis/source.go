package analysis

import (
	"context"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A source adds what it knows of one language inside YAML, such as template
// placeholders, to the features. Any field may be nil. What a source returns is
// in offsets of the file.
type source struct {
	// complete reports true if the cursor is in its language, even with nothing
	// to offer: no other source is then asked.
	complete func(c cursor) ([]Completion, bool)
	hover    func(c cursor) (Tooltip, bool)
	// name serves definition, references, highlights and rename.
	name func(ctx context.Context, c cursor) (name, bool)
	// tokens may come in any order but must not overlap. They are cut out of
	// the tokens of the scalars that hold them.
	tokens func(part filePart) []Token
	hints  func(part filePart, options HintOptions) []InlayHint
}

// sources lists the sources in the order in which they are asked.
func sources() [4]*source {
	return [...]*source{&ruleSource, &helmSource, &templateSource, &yamlSource}
}

// A cursor is a place in a file.
type cursor struct {
	file *workspace.File
	doc  syntax.Placed
	at   int // within doc
}

func cursorAt(file *workspace.File, offset int) cursor {
	offset = min(max(offset, 0), file.Len())
	doc := file.DocumentAt(offset)
	return cursor{file, doc, offset - doc.Offset}
}

// offset returns the cursor's offset in the file.
func (c cursor) offset() int { return c.doc.Offset + c.at }

// inFile turns a span of the cursor's document into one of the file.
func (c cursor) inFile(span syntax.Span) syntax.Span { return span.Shift(c.doc.Offset) }

// A filePart is the part of one document that an editor shows. What a source
// returns outside it is dropped.
type filePart struct {
	file *workspace.File
	doc  syntax.Placed
	span syntax.Span // within doc
}

func partOf(file *workspace.File, doc syntax.Placed, span syntax.Span) filePart {
	span = span.Shift(-doc.Offset)
	return filePart{file, doc, syntax.Span{Start: max(span.Start, 0), End: min(span.End, len(doc.Text()))}}
}

// yamlSource knows YAML itself, schemas and Kubernetes objects.
var yamlSource = source{complete: completeYAML, hover: hoverYAML, name: yamlName, tokens: yamlTokens, hints: valueHints}

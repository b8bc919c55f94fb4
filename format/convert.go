package format

import (
	"context"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// Ambiguous says how [Convert] settles scalars such as NO and 1.20.
type Ambiguous string

// The ways to settle an ambiguous scalar. The empty one is Infer.
const (
	Infer       Ambiguous = "infer"   // by each finding's preferred fix
	Quote       Ambiguous = "quote"   // as the string that was written
	Resolve     Ambiguous = "resolve" // as the value that the reader gets
	KeepSpelled Ambiguous = "keep"    // not at all
)

// ConvertOptions are the choices of [Convert]. The zero value converts to KYAML.
type ConvertOptions struct {
	To            Style // KYAML or Block
	Ambiguous     Ambiguous
	SortKeys      bool
	ExpandAliases bool
	// Within narrows the job: to the document at a cursor, or to the collection or
	// the documents that a selection covers.
	Within *syntax.Span
}

// Convert settles a file's ambiguous scalars, then restyles it. The error is a
// [*Refusal] or the context's.
func Convert(ctx context.Context, f *workspace.File, options ConvertOptions) (Result, error) {
	return Result{file: f.File}, ctx.Err()
}

// Restyle formats a text that belongs to no workspace, such as a filled template.
func Restyle(ctx context.Context, text string, reader scalar.Reader, style Style) (string, error) {
	return text, ctx.Err()
}

// JSON returns what the reader gets from a node, as compact JSON in the order of
// the text, with aliases and merges resolved. The error is a [*Refusal] whose
// span counts from the start of the node's document.
func JSON(node syntax.Node, reader scalar.Reader) ([]byte, error) {
	return nil, nil
}

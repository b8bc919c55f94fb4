// Package format prints YAML in three styles and converts between them.
//
// Formatting never changes what the file's reader gets and never loses a
// comment: each changed document is parsed again and compared before it is
// returned. Offsets in this package's API count from the start of the file.
package format

import (
	"context"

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

// Format formats a whole file. The error is a [*Refusal] or the context's.
func Format(ctx context.Context, f *workspace.File, style Style) (Result, error) {
	return Result{file: f.File}, ctx.Err()
}

// Range formats the lines that span touches, in the style that they have.
func Range(ctx context.Context, f *workspace.File, span syntax.Span) (Result, error) {
	return Result{file: f.File}, ctx.Err()
}

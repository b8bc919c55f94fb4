package analysis

import (
	"cmp"
	"slices"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// An InlayHint is a label that an editor shows after the text before Offset.
type InlayHint struct {
	Offset  int
	Label   string
	Tooltip string // plain text; may be empty
}

// HintOptions says which inlay hints are wanted.
type HintOptions struct {
	Values            bool // what the reader gets, where it differs from what is written
	ParameterDefaults bool
}

// maxHints bounds the answer to an editor that asks about a whole large file.
const maxHints = 5000

// InlayHints returns the hints within span, in order.
func InlayHints(file *workspace.File, span syntax.Span, options HintOptions) []InlayHint {
	var hints []InlayHint
	for doc := range file.DocumentsIn(span) {
		for _, s := range sources() {
			if s.hints != nil {
				hints = append(hints, s.hints(partOf(file, doc, span), options)...)
			}
		}
		if len(hints) > maxHints {
			break
		}
	}
	hints = slices.DeleteFunc(hints, func(h InlayHint) bool { return !span.Holds(h.Offset) })
	slices.SortStableFunc(hints, func(a, b InlayHint) int { return cmp.Compare(a.Offset, b.Offset) })
	return hints[:min(len(hints), maxHints)]
}

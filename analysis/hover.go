package analysis

import (
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Tooltip explains a span.
type Tooltip struct {
	Span     syntax.Span
	Markdown string
}

// Hover explains what stands at offset.
func Hover(file *workspace.File, offset int) (Tooltip, bool) {
	c := cursorAt(file, offset)
	for _, s := range sources() {
		if s.hover == nil {
			continue
		}
		if tooltip, found := s.hover(c); found {
			return tooltip, true
		}
	}
	return Tooltip{}, false
}

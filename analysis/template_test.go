package analysis

import (
	"strconv"

	"github.com/kyaml/kyaml/analysis/syntax"
)

func init() { markerFeatures["refactor"] = markerCase.refactor }

// refactor shows each template refactoring at the cursor, or of the next N bytes.
func (c markerCase) refactor() string {
	length, _ := strconv.Atoi(c.argument)
	return lines(TemplateActions(c.file, syntax.Span{Start: c.offset, End: c.offset + length}), func(r Refactoring) string {
		return "«" + r.Title + "»\n" + syntax.Apply(c.file.Text(), r.Edits())
	})
}

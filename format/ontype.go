package format

import (
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// OnTypeTriggers holds the characters that [OnType] acts on.
const OnTypeTriggers = "\n}]"

// OnType returns the edits that follow a typed character. The file already
// holds the character, and offset is the cursor after it.
func OnType(f *workspace.File, offset int, typed string) []syntax.Edit {
	return nil
}

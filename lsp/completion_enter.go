package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// Enter both starts a line and accepts a completion, so no menu should be open
// where the user means the first.

// withoutEnterTraps drops the completions that would take an Enter meant for a new line.
func withoutEnterTraps(doc document, offset int, found []analysis.Completion, trigger protocol.CompletionTriggerKind) []analysis.Completion {
	unasked := trigger == protocol.CompletionTriggerKindTriggerCharacter
	if unasked {
		found = slices.DeleteFunc(found, opensLine)
	}
	full := slices.IndexFunc(found, func(c analysis.Completion) bool {
		return isScalar(c) && c.Span.End == offset && strings.TrimLeft(doc.Slice(c.Span), `"'`) == c.Label && !changesMore(c)
	})
	if full < 0 {
		return found
	}
	// Dropping that item alone would put ServiceAccount under Enter after Service.
	isLonger := func(c analysis.Completion) bool {
		return c.Label != found[full].Label && strings.HasPrefix(c.Label, found[full].Label)
	}
	if unasked || trigger == protocol.CompletionTriggerKindTriggerForIncompleteCompletions || !slices.ContainsFunc(found, isLonger) {
		return nil
	}
	return found
}

// mustAskAgain reports whether the editor has to ask at each key, to learn when
// the item is typed in full. VS Code sees that itself, without the delay, unless
// the item brings a comma.
func (c client) mustAskAgain(item analysis.Completion) bool {
	bringsComma := strings.HasSuffix(item.Text, ",") || slices.ContainsFunc(item.Also, isComma)
	return isScalar(item) && (bringsComma || !c.isVSCode())
}

// opensLine holds where the next key is likely to be Enter, as after "{".
func opensLine(c analysis.Completion) bool { return strings.IndexAny(c.Text, "\r\n") == 0 }

func isScalar(c analysis.Completion) bool {
	switch c.Kind {
	case analysis.CompleteValue, analysis.CompleteObjectKind, analysis.CompleteAPIVersion, analysis.CompleteReference:
		return true
	}
	return false
}

// changesMore reports whether an item does more elsewhere than Enter would, as a kind brings its apiVersion.
func changesMore(c analysis.Completion) bool {
	return slices.ContainsFunc(c.Also, func(edit syntax.Edit) bool { return !isComma(edit) })
}

func isComma(edit syntax.Edit) bool { return edit.Text == "," }

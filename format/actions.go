package format

import (
	"context"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// An ActionKind groups actions. The values are those that editors know.
type ActionKind string

// The kinds of action.
const (
	QuickFix ActionKind = "quickfix"
	Extract  ActionKind = "refactor.extract"
	Inline   ActionKind = "refactor.inline"
	Rewrite  ActionKind = "refactor.rewrite"
	FixAll   ActionKind = "source.fixAll.kyaml"
)

// An Action is a change that the user may pick.
type Action struct {
	Title     string
	Kind      ActionKind
	Preferred bool
	// Finding is the one that a quick fix cures, or nil.
	Finding *lint.Finding
	// Edits computes the change. The error is a [*Refusal] or the context's.
	Edits func(context.Context) ([]syntax.Edit, error)
}

// Actions lists what may be done at span, the most fitting first. The findings
// are those of the whole file. The same arguments give the same list.
func Actions(ctx context.Context, f *workspace.File, span syntax.Span, findings []lint.Finding) []Action {
	return nil
}

package format

import (
	"context"

	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// ChangedBuilds finds the files among paths that must be left alone, because
// rewriting them would change what a kustomization or chart builds in more than
// the values listed as [Reinterpreted]. For each it says what would change.
func ChangedBuilds(ctx context.Context, ws *workspace.Workspace, paths []string, rewrite func(*workspace.File) (Result, error)) map[string]string {
	return analysis.ChangedBuilds(ctx, ws, paths, func(f *workspace.File) (meant, written string) {
		result, err := rewrite(f)
		if err != nil || !result.Changed() {
			return "", ""
		}
		return syntax.Apply(f.Text(), result.reinterpreted), result.Text()
	})
}

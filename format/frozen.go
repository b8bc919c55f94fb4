package format

import (
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// unlessFrozen runs a rewrite, unless the file's role forbids one. Only a result
// that changes the file is worth the wait for all the evidence.
func unlessFrozen(f *workspace.File, rewrite func() (Result, error)) (Result, error) {
	leftAlone := func(why string) (Result, error) {
		return Result{file: f.File, Notices: []Notice{{Kind: Skipped, Message: "left as it is: " + why}}}, nil
	}
	if f.Dialect() == syntax.Helm {
		return leftAlone("this is a Helm template, and what its actions print depends on the text around them")
	}
	if role := f.NearRole(); role.IsFrozen() {
		return leftAlone(role.WhyFrozen())
	}
	result, err := rewrite()
	if err != nil || result.Changed() {
		if role := f.RoleForRewrite(); role.IsFrozen() {
			return leftAlone(role.WhyFrozen())
		}
	}
	return result, err
}

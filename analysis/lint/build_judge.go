package lint

import (
	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// judgeOutput is the [build.Judge].
func judgeOutput(r *store.Reader, dir string, out build.Output) (faults []build.Fault) {
	findings, _ := Findings(r.Context(), workspace.Built(r, dir, out.Text, out.Open))
	for f := range findings {
		// The style of the output is the tool's, not the author's.
		if f.Rule == kyamlStyleRule.Name || f.Severity == Hint {
			continue
		}
		fault := build.Fault{
			Place: build.Place{Span: f.Span}, Rule: f.Rule, Severity: build.Severity(f.Severity), Message: f.Message,
			Incomplete: (f.needs|ruleNamed(f.Rule).needs)&allFields != 0,
		}
		for _, other := range f.Related {
			if other.File == nil {
				fault.Related = append(fault.Related, build.Note{Place: build.Place{Span: other.Span}, Message: other.Message})
			}
		}
		if fix, found := f.Preferred(); found {
			fault.Fixes = []build.Fix{{Title: fix.Title, Edits: f.Edits(fix)}}
		}
		faults = append(faults, fault)
	}
	return faults
}

// checkedBuilds holds each build's faults, by the file that they are in.
var checkedBuilds store.Query[build.Target, map[string][]build.Fault]

// The rules that judge a build read its faults in turn, so init breaks the cycle.
func init() {
	checkedBuilds.Equal = deepEqual
	checkedBuilds.Compute = func(r *store.Reader, t build.Target) map[string][]build.Fault {
		byPath := map[string][]build.Fault{}
		for _, fault := range t.Builder.Check(r, t, judgeOutput) {
			byPath[fault.Path] = append(byPath[fault.Path], fault)
		}
		return byPath
	}
}

package lint

import (
	"slices"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/syntax"
)

var swallowedFalseRule = Rule{
	Name:     "swallowed-false",
	Severity: Warning,
	Summary:  "Helm's `default true` turns a value of `false` into `true`.",
	Doc: "`default` takes `false` for empty, so nobody can turn the setting off. Give the value its default in `values.yaml`, or\n" +
		"write `ne .Values.x false`, which is true where the value is not set. The fix writes that.",
	Bad:         "enabled: {{ .Values.enabled | default true }}\n",
	Good:        "enabled: {{ ne .Values.enabled false }}\n",
	ExamplePath: helmExample,
	file:        onEachStatement(checkDefaultTrue),
}

func checkDefaultTrue(p actionPass, s *helm.Statement) {
	for e := range s.Expr.All() {
		if e.Calls() != "default" || len(e.Args) != 2 || e.Args[0].Calls() != "true" {
			continue
		}
		value := e.Args[1]
		if len(value.Fields) == 0 || len(value.Args) > 0 && value.Kind != helm.Group || isGuardedAgainstFalse(s, value) {
			continue
		}
		written := value.In(s.Doc.Text())
		span := syntax.Span{Start: min(e.Start, value.Start), End: e.EndOfCall()}
		f := Finding{Span: span, Message: "`default true` also replaces `false`, so " + code(written) + " cannot turn this off"}
		if e.Leads || value.Leads {
			cured := "ne " + written + " false"
			f.Fixes = []Fix{replaceFix("Write "+code(cured), span, cured).preferred()}
		}
		p.reportIn(s.Doc, f)
	}
}

// isGuardedAgainstFalse reports whether a statement, or a condition around it, looks at the value in another way too.
func isGuardedAgainstFalse(s *helm.Statement, value *helm.Expr) bool {
	written := value.In(s.Doc.Text())
	for ; s != nil; s = s.Block {
		for e := range s.Expr.All() {
			if slices.Contains([]string{"eq", "ne", "kindIs", "typeIs", "toString", "and"}, e.Calls()) &&
				slices.ContainsFunc(e.Args, func(other *helm.Expr) bool { return other != value && other.In(s.Doc.Text()) == written }) {
				return true
			}
		}
	}
	return false
}

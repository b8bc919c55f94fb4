package lint

import "github.com/kyaml/kyaml/analysis/syntax"

var syntaxRule = Rule{
	Name:     "syntax",
	Severity: Error,
	Summary:  "Neither YAML 1.2 nor Kubernetes can read the text.",
	Doc: `One mistake gives one finding, at the mistake, and the lines after it are still checked. Where the cure is
certain, as for a missing comma or a tab in the indentation, there is a fix. It changes text that had no meaning yet,
so only ` + "`--unsafe-fixes`" + ` applies it in bulk. Input past one of the parser's limits is reported here too.`,
	Bad:      "args: [--zone, ${ZONE}]\n",
	Good:     "args: [--zone, \"${ZONE}\"]\n",
	document: reportProblems,
}

func reportProblems(p *pass) {
	for _, problem := range p.doc.Problems() {
		f := Finding{Span: problem.Span, Message: problem.Message}
		if edits := problem.Fix; len(edits) > 0 {
			f.Fixes = []Fix{newFix(problem.FixTitle, func() []syntax.Edit { return edits }).preferred()}
		}
		switch problem.Class {
		case syntax.Nonstandard:
			f.Rule = nonstandardSyntaxRule.Name
		case syntax.Dropped:
			f.Rule, f.Severity = nonstandardSyntaxRule.Name, Error
		}
		p.report(f)
	}
}

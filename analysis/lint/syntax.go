package lint

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

var syntaxRule = Rule{
	Name:     "syntax",
	Severity: Error,
	Summary:  "Neither YAML 1.2 nor Kubernetes can read the text.",
	Doc: `One mistake gives one finding, at the mistake, and the lines after it are still checked. Where the cure is
certain, as for a missing comma or a tab in the indentation, there is a fix. It changes text that had no meaning yet,
so only ` + "`--unsafe-fixes`" + ` applies it in bulk. Input past one of the parser's limits is reported here too.

A key in the column of its list's dashes is moved, with its block, to the map whose schema has that field. For block YAML
inside KYAML, as pasting or uncommenting leaves it, an editor offers to write those lines as KYAML.`,
	Bad:      "args: [--zone, ${ZONE}]\n",
	Good:     "args: [--zone, \"${ZONE}\"]\n",
	document: reportProblems,
}

func reportProblems(p *pass) {
	if p.doc.IsJSONStream() {
		p.report(Finding{
			Rule: nonstandardSyntaxRule.Name, Severity: Information, Span: p.doc.Problems()[0].Span,
			Message: "kubectl reads each of these JSON objects, but a reader of YAML needs `---` between them",
		})
		return
	}
	for i, problem := range p.doc.Problems() {
		if before := p.doc.Problems()[max(i-1, 0)]; i > 0 && before.Start == problem.Start && before.Class == syntax.Invalid {
			continue // one mistake, met twice
		}
		f := Finding{Span: problem.Span, Message: problem.Message, Fixes: problemFixes(problem)}
		if f.Fixes == nil && problem.Class == syntax.Invalid && !p.isGuessed(problem.Start) {
			f.Fixes = outdentedKeyFixes(p, problem)
		}
		// What follows an indented `---` is meant as another document.
		if problem.In(p.doc.Text()) == "---" && !p.isGuessed(problem.Start) {
			p.guessed = append(p.guessed, syntax.Span{Start: problem.End, End: len(p.doc.Text())})
		}
		switch problem.Class {
		case syntax.Nonstandard:
			if f.Rule = nonstandardSyntaxRule.Name; (p.file.Reader != scalar.YAML12 || p.file.Kind == workspace.Workflow) && isContinuation(p.doc, problem) {
				f.Severity = Information
			}
		case syntax.Dropped:
			f.Rule, f.Severity = nonstandardSyntaxRule.Name, Error
		}
		p.report(f)
	}
}

func problemFixes(problem syntax.Problem) []Fix {
	if len(problem.Fix) == 0 {
		return nil
	}
	return []Fix{newFix(problem.FixTitle, func() []syntax.Edit { return problem.Fix }).preferred()}
}

// isContinuation recognises a line inside quotes or brackets that is not indented
// enough. All readers that descend from libyaml, as GitHub's does, take it as it was meant.
func isContinuation(doc *syntax.Document, problem syntax.Problem) bool {
	n := doc.NodeAt(problem.Start)
	isQuoted := n.Style() == syntax.SingleQuoted || n.Style() == syntax.DoubleQuoted
	return (isQuoted || n.InFlow() || n.Style() == syntax.Flow) && strings.Contains(problem.Message, "indentation")
}

package lint

import (
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
)

var invalidParameterRule = Rule{
	Name:     "invalid-parameter",
	Severity: Error,
	Summary:  "An entry of a template's parameters list is malformed, or its default fails its own check.",
	Doc: "It is an error where the template cannot be rendered as it stands: an entry without a name, an unknown type, an\n" +
		"enum without options, a pattern or generator that does not parse, or a default of the wrong type. An OpenShift\n" +
		"Template takes only strings as defaults, so `value: 45` must be quoted.\n\n" +
		"It is a warning where the entry works, but not as it reads: a misspelt field, `from` without `generate`, a generator\n" +
		"with nothing random in it, or a default that holds a placeholder, which is never filled.",
	Bad:        "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: team-${FLOOR}\nparameters:\n  - name: FLOOR\n    type: integer\n    value: three\n",
	Good:       "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: team-${FLOOR}\nparameters:\n  - name: FLOOR\n    type: integer\n    value: 3\n",
	file:       checkParameters,
	context:    parametersContext,
	supersedes: []string{"ambiguous-scalar"},
}

func checkParameters(p *filePass) {
	for t := range templatesIn(p.file) {
		if !t.Document.Sound() {
			continue
		}
		for d, fault := range t.MergeFaults() {
			p.reportIn(d, Finding{Span: fault.Span, Message: fault.Message})
		}
		for _, fault := range t.Faults() {
			finding := Finding{Span: fault.Span, Message: fault.Message}
			if fault.Gravity == template.Harmless {
				finding.Severity = Warning
			}
			if fault.Fix != nil {
				fix := newFix(fault.FixTitle, func() []syntax.Edit { return fault.Fix }).preferred()
				fix.Safe = fault.Safe
				finding.Fixes = []Fix{fix}
			}
			p.reportIn(t.Document, finding)
		}
	}
}

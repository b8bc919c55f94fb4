package lint

import (
	"github.com/kyaml/kyaml/analysis/helm"
)

var unbalancedActionRule = Rule{
	Name:     "unbalanced-action",
	Severity: Error,
	Summary:  "A Helm `if`, `with`, `range` or `define` has no `end`, or an `end` or `else` has no opener.",
	Doc: "Helm reports a missing `end` at the end of the file. This rule reports it at the opener, which it picks by how the\n" +
		"actions line up.",
	Bad:         "{{- if .Values.debug }}\nlevel: debug\n",
	Good:        "{{- if .Values.debug }}\nlevel: debug\n{{- end }}\n",
	ExamplePath: helmExample,
	file:        checkBalance,
}

func checkBalance(p *filePass) {
	for _, s := range helm.Read(p.file.File).Unbalanced {
		message := "This " + code(s.Keyword) + " follows no open `if`, `with` or `range`"
		if s.Opens() {
			message = "This " + code(s.Keyword) + " is never closed: add `{{ end }}` after its last line"
		}
		p.reportIn(s.Doc, Finding{Span: s.Span, Message: message})
	}
}

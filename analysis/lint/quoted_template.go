package lint

import (
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

var quotedTemplateRule = Rule{
	Name:     "quoted-template",
	Severity: Warning,
	Summary:  "A field that takes a boolean or a number holds `\"{{ … }}\"`.",
	Doc: "Filled in or not, what is in quotes stays a string, and the API server refuses it. Argo CD's ApplicationSet has\n" +
		"`templatePatch` for such fields.",
	Bad:   "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\nimmutable: \"{{ .frozen }}\"\n",
	Good:  "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\nimmutable: true\n",
	node:  checkQuotedTemplate,
	wants: notPlain,
}

func checkQuotedTemplate(p *pass, at nodeContext) {
	// In a chart, the rendering knows what the field gets.
	if text := at.Text(); len(text) < 3 || text[1:3] != "{{" || at.isKey() || at.Templated() || !p.doc.Root().Get("apiVersion").Exists() {
		return
	}
	if want := typing.At(p.file, at.Node).Types(); !want.Has(schema.String) && want&(schema.Number|schema.Boolean) != 0 {
		p.report(Finding{Span: head(at.Node), Message: label(at.Node) + " must be " + want.Phrase() + ", but a template in quotes gives a string"})
	}
}

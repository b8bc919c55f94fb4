package lint

import (
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
)

var embeddedPlaceholderRule = Rule{
	Name:     "embedded-placeholder",
	Severity: Error,
	Summary:  "A `${{NAME}}` stands inside a longer string.",
	Doc:      "`${{NAME}}` is filled only where it is the whole value, and elsewhere stays as written. The fix writes `${NAME}`.",
	Bad:      "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: team-${{FLOOR}}\nparameters:\n  - name: FLOOR\n",
	Good:     "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: team-${FLOOR}\nparameters:\n  - name: FLOOR\n",
	file:     checkEmbeddedPlaceholders,
}

var embeddedPlaceholders template.Digest[struct{}, template.Use]

func checkEmbeddedPlaceholders(p *filePass) {
	for t := range templatesIn(p.file) {
		embeddedIn := func(d *syntax.Document) (embedded []template.Use) {
			for _, use := range t.Uses(d) {
				if use.Double && !use.IsWhole() {
					embedded = append(embedded, use)
				}
			}
			return embedded
		}
		for d, use := range embeddedPlaceholders.Of(t, struct{}{}, embeddedIn) {
			if t.Lookup(use.Name) == nil {
				continue
			}
			single := "${" + use.Name + "}"
			p.reportIn(d, Finding{
				Span:    use.Span,
				Message: code(use.In(d.Text())) + " is filled only as a whole value; inside a string, write " + code(single),
				Fixes:   []Fix{replaceFix("Write "+code(single), use.Span, single).preferred()},
			})
		}
	}
}

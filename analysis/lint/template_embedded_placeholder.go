package lint

var embeddedPlaceholderRule = Rule{
	Name:     "embedded-placeholder",
	Severity: Error,
	Summary:  "A `${{NAME}}` stands inside a longer string.",
	Doc:      "`${{NAME}}` is filled only where it is the whole value, and elsewhere stays as written. The fix writes `${NAME}`.",
	Bad:      "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: team-${{FLOOR}}\nparameters:\n  - name: FLOOR\n",
	Good:     "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: team-${FLOOR}\nparameters:\n  - name: FLOOR\n",
	document: checkEmbeddedPlaceholders,
	context:  parametersContext,
}

func checkEmbeddedPlaceholders(p *pass) {
	for _, use := range declaredUses(p) {
		if use.Double && !use.IsWhole() {
			single := "${" + use.Name + "}"
			p.report(Finding{
				Span:    use.Span,
				Message: code(use.In(p.doc.Text())) + " is filled only as a whole value; inside a string, write " + code(single),
				Fixes:   []Fix{replaceFix("Write "+code(single), use.Span, single).preferred()},
			})
		}
	}
}

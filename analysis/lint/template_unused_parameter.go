package lint

import "github.com/kyaml/kyaml/analysis/template"

var unusedParameterRule = Rule{
	Name:     "unused-parameter",
	Severity: Warning,
	Summary:  "No placeholder refers to a parameter.",
	Doc: "The form asks for a value that changes nothing. Only `${NAME}` and `${{NAME}}` count as uses: `$NAME`, `$(NAME)`\n" +
		"and `${NAME:-x}` are left for a shell. The fix removes the entry; whoever still passes the name then gets an error.",
	Bad:  "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${TEAM}\nparameters:\n  - name: TEAM\n  - name: FLOOR\n",
	Good: "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${TEAM}\nparameters:\n  - name: TEAM\n",
	file: checkUnusedParameters,
}

func checkUnusedParameters(p *filePass) {
	for t := range templatesIn(p.file) {
		if !t.Document.Sound() {
			continue
		}
		unused := unusedNames(t)
		for _, parameter := range t.Parameters {
			if unused[parameter.Name] && t.Lookup(parameter.Name) == parameter {
				p.reportIn(t.Document, Finding{
					Span: parameter.NameNode().Content(), Message: "No placeholder uses the parameter " + code(parameter.Name), Unnecessary: true,
					Fixes: []Fix{removeParameterFix("Remove the parameter", parameter)},
				})
			}
		}
	}
}

// unusedNames leaves out what other rules report: a name that no placeholder can
// hold, and one that a placeholder misspells.
func unusedNames(t *template.Template) map[string]bool {
	unused := make(map[string]bool, len(t.Parameters))
	for _, parameter := range t.Parameters {
		if template.IsName(parameter.Name) {
			unused[parameter.Name] = true
		}
	}
	for _, use := range t.AllUses() {
		if delete(unused, use.Name); len(unused) == 0 {
			return nil
		}
	}
	for _, stray := range t.Strays() {
		delete(unused, stray.Near)
	}
	return unused
}

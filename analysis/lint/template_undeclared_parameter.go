package lint

import (
	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
)

var undeclaredParameterRule = Rule{
	Name:     "undeclared-parameter",
	Severity: Error,
	Summary:  "A placeholder names no parameter of its template.",
	Doc: "It reaches the manifest as written. The fixes change it to a parameter with a similar name, or declare it.\n\n" +
		"In a command or a text of several lines, `${HOME}` is likely meant for a shell: there it is a warning, and only if\n" +
		"it nearly matches a parameter. In a Swarm stack, Docker fills what is left from the environment, so a name that\n" +
		"matches nothing is information.",
	Bad:  "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${TAEM}\nparameters:\n  - name: TEAM\n",
	Good: "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${TEAM}\nparameters:\n  - name: TEAM\n",
	file: checkUndeclaredParameters,
}

func checkUndeclaredParameters(p *filePass) {
	for t := range templatesIn(p.file) {
		// A syntax error may have cut entries off the list.
		if !t.Document.Sound() {
			continue
		}
		for d, stray := range t.Strays() {
			finding := Finding{Span: stray.Shift(d.Offset), Message: code(stray.Name) + " is no parameter, so the placeholder stays as written"}
			switch {
			case stray.InScript:
				finding.Severity = Warning
			case t.Stack && stray.Near == "" && !stray.Double:
				finding.Severity = Information
				finding.Message = code(stray.Name) + " is no parameter, so Docker takes it from the environment"
			}
			if stray.Near != "" {
				finding.Message += "; did you mean " + code(stray.Near) + "?"
				finding.Fixes = []Fix{replaceFix("Change to "+code(stray.Near), stray.NameSpan().Shift(d.Offset), stray.Near).preferred()}
			}
			if t.CanDeclare() {
				finding.Fixes = append(finding.Fixes, declareFix(p.file.Writer(), t.Document, stray.Name))
			}
			p.report(finding)
		}
	}
}

// declareFix is never preferred: in bulk, it would declare a name once for each use.
func declareFix(w edit.Writer, doc syntax.Placed, name string) Fix {
	return newFix("Declare the parameter "+code(name), func() []syntax.Edit {
		entry := edit.Map{{Key: "name", Value: edit.String(name)}, {Key: "required", Value: edit.Literal("true")}}
		return syntax.ShiftEdits(template.DeclareWith(w, doc.Root(), entry), doc.Offset)
	})
}

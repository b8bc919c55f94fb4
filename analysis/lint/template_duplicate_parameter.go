package lint

var duplicateParameterRule = Rule{
	Name:     "duplicate-parameter",
	Severity: Warning,
	Summary:  "A template declares a parameter twice.",
	Doc: "The last entry counts and the others are ignored. In an OpenShift Template the last entry even beats a value given\n" +
		"with `-p`. The fixes remove either entry.",
	Bad:  "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${TEAM}\nparameters:\n  - name: TEAM\n  - name: TEAM\n    value: red\n",
	Good: "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${TEAM}\nparameters:\n  - name: TEAM\n    value: red\n",
	file: checkDuplicateParameters,
}

func checkDuplicateParameters(p *filePass) {
	for t := range templatesIn(p.file) {
		earlier := make(map[string]int, len(t.Parameters))
		for i, parameter := range t.Parameters {
			if at, found := earlier[parameter.Name]; found {
				ignored := t.Parameters[at]
				p.reportIn(t.Document, Finding{
					Span:    parameter.NameNode().Content(),
					Message: "The parameter " + code(parameter.Name) + " is declared again, so its earlier entry is ignored",
					Related: []Related{{Span: ignored.NameNode().Content(), Message: "the earlier entry"}},
					Fixes: []Fix{
						removeParameterFix("Remove the earlier entry", ignored).preferred(),
						removeParameterFix("Remove this entry", parameter),
					},
				})
			}
			earlier[parameter.Name] = i
		}
	}
}

package lint

import (
	"path/filepath"

	"github.com/kyaml/kyaml/analysis/workspace"
)

var invalidSettingRule = Rule{
	Name:        "invalid-setting",
	Severity:    Error,
	Summary:     "A `.kyaml.yaml` has an unknown key, an unknown rule or a bad value.",
	Doc:         "The setting has no effect. The fix writes the nearest valid spelling.",
	Bad:         "rules:\n  unused-ankor: off\n",
	Good:        "rules:\n  unused-anchor: off\n",
	ExamplePath: ".kyaml.yaml",
	file:        checkSettings,
	supersedes:  []string{"unknown-field", "misplaced-field", "wrong-type", "invalid-value", "missing-field"},
}

func checkSettings(p *filePass) {
	if filepath.Base(p.file.Path) == ".kyaml.yml" {
		p.report(Finding{Span: p.file.Document(0).Line(0), Severity: Warning, Message: "This file has no effect: name it `.kyaml.yaml`"})
	}
	if p.file.Kind != workspace.SettingsFile || !p.file.Document(0).Sound() {
		return
	}
	for _, problem := range workspace.SettingsProblems(p.file.File, ruleNames) {
		f := Finding{Span: problem.Span, Message: problem.Message}
		if near := problem.Suggestion; near != "" {
			f.Fixes = []Fix{replaceFix("Change to "+code(near), problem.Span, near).preferred()}
		}
		p.report(f)
	}
}

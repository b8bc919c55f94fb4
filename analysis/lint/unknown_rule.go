package lint

import "github.com/kyaml/kyaml/analysis/spell"

var unknownRuleRule = Rule{
	Name:     "unknown-rule",
	Severity: Warning,
	Summary:  "A `# kyaml: ignore[…]` comment names a rule that does not exist.",
	Doc:      "Such a comment silences nothing. The fix writes the nearest name.",
	Bad:      "port: 80 # kyaml: ignore[wrong-typ]\n",
	Good:     "port: 80 # kyaml: ignore[wrong-type]\n",
	document: checkIgnoredRules,
}

func checkIgnoredRules(p *pass) {
	if !mayHaveIgnores(p.doc) {
		return
	}
	for _, comment := range ignoresOf(p.doc).list {
		for _, span := range comment.rules {
			name := span.In(p.doc.Text())
			if ruleNamed(name) != nil {
				continue
			}
			f := Finding{Span: span, Message: "There is no rule " + code(name)}
			if near, found := spell.Nearest(name, ruleNames()); found {
				f.Message += "; did you mean " + code(near) + "?"
				f.Fixes = []Fix{replaceFix("Change to "+code(near), span, near).preferred()}
			}
			p.report(f)
		}
	}
}

package format

import (
	"testing"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func TestEachFindingInPastedBlockOffersTheRewrite(t *testing.T) {
	for _, text := range []string{
		"---\n{\n  name: \"web\",\n  args:\n    - --foo\n    - --bar\n}\n",
		"---\n{\n  containers: [{\n    name: \"web\",\n    resources:\n      limits:\n        cpu: 100m # c\n    args:\n    - a, b\n    - |\n      x\n" +
			"    env:\n      - name: A\n        value: b\n  }],\n}\n",
	} {
		f := open(text)
		findings, _ := lint.Check(background, f)
		checked := 0
		for i, finding := range findings {
			if finding.Rule != "syntax" {
				continue
			}
			checked++
			action := Actions(f, finding.Span, findings)[0]
			if action.Title != "Write these lines as KYAML" || action.Kind != QuickFix || action.Finding != &findings[i] {
				t.Fatalf("at %q, the first action is %+v", finding.In(text), action)
			}
			edits, err := action.Edits(background)
			if mended := syntax.Apply(text, edits); err != nil || !open(mended).Document(0).Sound() {
				t.Errorf("at %q, the action gives %v and\n%s", finding.In(text), err, mended)
			}
		}
		if checked == 0 {
			t.Errorf("no syntax finding in\n%s", text)
		}
	}
}

package lint

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

var accidentalTagRule = Rule{
	Name:     "accidental-tag",
	Severity: Warning,
	Summary:  "An unquoted value starts with `!`, so YAML takes its first word for a tag and leaves that out.",
	Doc: "It is reported in GitHub workflows, which have no tags but often negate a condition, and in a Kubernetes object\n" +
		"where the tag is all there is, as with a password. The fix quotes the text.",
	Bad:         "on: push\njobs:\n  report:\n    if: !cancelled()\n",
	Good:        "on: push\njobs:\n  report:\n    if: \"!cancelled()\"\n",
	ExamplePath: ".github/workflows/ci.yml",
	node:        checkAccidentalTag,
	wants:       withProperties,
}

func checkAccidentalTag(p *pass, at nodeContext) {
	tag, tagSpan := at.Tag()
	if tag == "" || strings.HasPrefix(tag, "!!") || !at.IsPlain() || at.isKey() || at.Templated() {
		return
	}
	isObject := p.file.Reader == scalar.Kubernetes && p.doc.Root().First().Value() == "apiVersion"
	if p.file.Kind != workspace.Workflow && (!isObject || !at.IsEmpty()) {
		return
	}
	f := Finding{Span: tagSpan, Message: "YAML takes " + code(tag) + " for a tag, and leaves it out of the value"}
	span := syntax.Span{Start: tagSpan.Start, End: at.Content().End}
	if at.IsEmpty() {
		span.End = tagSpan.End
	}
	if text := span.In(p.doc.Text()); !hasBreak(text) {
		f.Fixes = []Fix{replaceFix("Quote "+code(text), span, scalar.Quote(text)).preferred()}
	}
	p.report(f)
}

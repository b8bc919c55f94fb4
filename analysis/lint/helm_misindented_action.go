package lint

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/syntax"
)

var misindentedActionRule = Rule{
	Name:     "misindented-action",
	Severity: Warning,
	Summary:  "A Helm `indent` or `nindent` puts its lines under the wrong parent.",
	Doc: "The number counts from the left margin, wherever the action itself stands. With one too small, the key above stays\n" +
		"empty and the lines join a map further out, which is often still valid YAML. The rule also reports a number that lines\n" +
		"up with nothing, and an `indent` whose first line starts after other text, and so deeper than the rest.\n\n" +
		"The fix writes the number that the lines around it call for, or `nindent`.",
	Bad:         "metadata:\n  labels:\n    {{- toYaml .Values.labels | nindent 0 }}\n",
	Good:        "metadata:\n  labels:\n    {{- toYaml .Values.labels | nindent 4 }}\n",
	ExamplePath: helmExample,
	file:        onEachStatement(checkIndentation),
}

func checkIndentation(p actionPass, s *helm.Statement) {
	sp, found := asSplice(p, s)
	if !found {
		return
	}
	if !s.NewLine && s.Expr.YAMLWriter() != nil && sp.startsAfterText() {
		reportFirstLine(sp)
		return
	}
	if s.Role != syntax.Splice || !s.NewLine && (s.Doc.Column(s.Start) > 0 || trimsBefore(s)) {
		return
	}
	parent, column := sp.intended()
	if column < 0 || column == s.Indent {
		return
	}
	var needs facts
	if s.Expr.YAMLWriter() == nil && (sp.content.Calls() != "" || len(sp.content.Args) == 0) {
		needs = renderedFault // the text may bring indentation of its own, or be meant for where it lands
	}
	written := sp.call.Calls() + " " + strconv.Itoa(column)
	p.reportIn(s.Doc, Finding{
		Span:    syntax.Span{Start: sp.call.Start, End: sp.width.End},
		Message: fmt.Sprintf("`%s %d` %s; for %s, write `%s`", sp.call.Calls(), s.Indent, sp.landing(), describeParent(parent), written),
		Fixes:   []Fix{replaceFix("Write "+code(written), sp.width.Span, strconv.Itoa(column)).preferred()},
		needs:   needs,
	})
}

func reportFirstLine(sp splice) {
	s := sp.statement
	edits := []syntax.Edit{syntax.Insert(sp.call.Start, "n")}
	if !trimsBefore(s) {
		edits = append(edits, syntax.Edit{Span: syntax.Span{Start: s.Start, End: s.Code.Start}, Text: "{{- "})
	}
	sp.reportIn(s.Doc, Finding{
		Span:    syntax.Span{Start: sp.call.Start, End: sp.width.End},
		Message: "`indent` starts no new line, so the first line will not line up with the rest: use `nindent`",
		Fixes:   []Fix{newFix("Use `nindent`", func() []syntax.Edit { return edits }).preferred()},
	})
}

// landing says where the lines go as the action is written.
func (sp splice) landing() string {
	if n := sp.openAt(sp.statement.Indent); n.Exists() {
		return "puts these lines " + strings.Replace("under "+describeParent(n), "under the top", "at the top", 1)
	}
	return "lines up with nothing here"
}

// describeParent names the key or item whose value is n.
func describeParent(n syntax.Node) string {
	switch {
	case n.Key().Exists():
		return code(n.Key().Text())
	case n.Parent().Key().Exists():
		return "the item of " + code(n.Parent().Key().Text())
	case n.Parent().Exists():
		return "the item above"
	}
	return "the top level"
}

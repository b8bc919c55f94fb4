package lint

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/syntax"
)

var yamlInBracketsRule = Rule{
	Name:     "yaml-in-brackets",
	Severity: Error,
	Summary:  "A Helm action prints block YAML inside brackets.",
	Doc: "`toYaml` writes a map or a list without brackets or commas, which KYAML cannot hold. `toJson` writes one that fits\n" +
		"anywhere and needs no indentation. Where the default is empty or not known, the finding is a warning. The rule is\n" +
		"silent for a default that is a simple scalar.\n\n" +
		"The fix writes `toJson` and drops any `indent` or `nindent`.",
	Bad:         "---\n{\n  resources: {{ toYaml .Values.resources }},\n}\n",
	Good:        "---\n{\n  resources: {{ toJson .Values.resources }},\n}\n",
	ExamplePath: helmExample,
	file:        onEachStatement(checkYAMLInBrackets),
}

func checkYAMLInBrackets(p actionPass, s *helm.Statement) {
	writer := s.Expr.YAMLWriter()
	if writer == nil || !s.Prints() || s.InDefine() || isChartText(p.file) || !standsInBrackets(s) {
		return
	}
	f := Finding{
		Span:     writer.Head.Span,
		Severity: Warning,
		Message:  code(writer.Calls()) + " prints block YAML, which cannot stand inside brackets: use `toJson`",
	}
	if values := p.chart.Lookup(s.PathOf(writer.Input())); len(values) > 0 {
		if v := values[0]; v.First().Exists() {
			f.Severity = Error
		} else if v.Kind() == syntax.Scalar && v.Value() != "" && v.Value() != "null" && v.Value() != "~" && !strings.ContainsAny(v.Value(), "\n,[]{}") {
			return
		}
	}
	// Between entries, the brackets that toJson prints would make a value without a key.
	if before := s.Doc.NodeBefore(s.Start); wholeValue(s).Exists() || before.IsEmpty() {
		edits := toJSONEdits(s, writer)
		f.Fixes = []Fix{newFix("Use `toJson`", func() []syntax.Edit { return edits }).preferred()}
	}
	p.reportIn(s.Doc, f)
}

// standsInBrackets reports whether an action is in a flow collection, and in no quotes.
func standsInBrackets(s *helm.Statement) bool {
	if n := scalarAround(s); n.Exists() {
		return n.IsPlain() && n.InFlow()
	}
	for n := s.Doc.NodeBefore(s.Start); n.Exists(); n = n.Parent() {
		if n.Style() == syntax.Flow && n.Span().End > s.Start {
			return true
		}
	}
	return false
}

func toJSONEdits(s *helm.Statement, writer *helm.Expr) []syntax.Edit {
	text := s.Doc.Text()
	edits := []syntax.Edit{{Span: writer.Head.Span, Text: "toJson"}}
	_, layout := s.Expr.Unindented()
	for _, call := range layout {
		if pipe := strings.LastIndexByte(text[:call.Start], '|'); call.Piped && strings.HasSuffix(call.Calls(), "indent") {
			edits = append(edits, syntax.Edit{Span: syntax.Span{Start: blanksBefore(text, pipe), End: call.EndOfCall()}})
		}
	}
	// A value needs the space after its colon.
	if trimsBefore(s) {
		edits = append(edits, syntax.Edit{Span: syntax.Span{Start: s.Start, End: s.Start + len("{{-")}, Text: "{{"})
	}
	return edits
}

func trimsBefore(s *helm.Statement) bool { return s.Doc.TrimsBefore(s.Action) }

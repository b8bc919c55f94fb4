package lint

import (
	"strings"
	"unicode"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

var unquotedActionRule = Rule{
	Name:     "unquoted-action",
	Severity: Warning,
	Summary:  "A Helm action prints its default without quotes, and Kubernetes reads something else.",
	Doc: "Helm pastes a value as bare text, so the quotes in `values.yaml` do not survive: with `tag: \"1.20\"`, the line\n" +
		"`tag: {{ .Values.tag }}` gives 1.2. The rule also reports a string that is not YAML once pasted, such as `*/5 * * * *`,\n" +
		"and a number or boolean in a field that takes only strings. It is silent where the field takes what is read, and\n" +
		"information where no schema is known and only the type changes, as for `\"3\"`.\n\n" +
		"The fix adds `| quote`. It is safe when the field takes only strings.",
	Bad:          "tag: {{ .Values.tag }}\n",
	Good:         "tag: {{ .Values.tag | quote }}\n",
	ExampleFiles: map[string]string{"chart/values.yaml": "tag: \"1.20\"\n"},
	ExamplePath:  helmExample,
	file:         onEachStatement(checkUnquotedAction),
}

func checkUnquotedAction(p actionPass, s *helm.Statement) {
	// An action that is only a string is the way to print text as it stands.
	if !s.Prints() || s.Role != syntax.Inline || s.Expr.Kind == helm.String {
		return
	}
	for _, d := range p.chart.Defaults(s, s.Expr) {
		if isWord(d.Printed()) {
			continue
		}
		n := wholeValue(s)
		if !n.Exists() || isChartText(p.file) || isContinued(p, s) {
			return
		}
		harm, severity, allowed := harmOfPasting(p, d, n)
		if harm == "" {
			continue
		}
		fix := replaceFix("Add `| quote`", syntax.Span{Start: s.Code.End, End: s.Code.End}, " | quote").preferred()
		fix.Safe = allowed&^schema.Null == schema.String && !printsExponent(d)
		p.reportIn(s.Doc, Finding{
			Span:     s.Span,
			Severity: severity,
			Message:  nameOf(d) + " is " + code(d.String()) + ", but Helm prints it without quotes, and " + harm,
			Fixes:    []Fix{fix},
		})
		return
	}
}

// isWord reports whether a text is the same string wherever it is pasted.
func isWord(text string) bool {
	isOther := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_./-", r)
	}
	return text != "" && unicode.IsLetter(rune(text[0])) && !strings.ContainsFunc(text, isOther) && scalar.IsString(text)
}

// isContinued reports whether a trim marker joins more text to what an action prints.
func isContinued(p actionPass, s *helm.Statement) bool {
	text := s.Doc.Text()
	next := len(text) - len(strings.TrimLeft(text[s.End:], " \t\r\n"))
	if next == len(text) {
		return false
	}
	following := p.template.In(syntax.Span{Start: next, End: next + 1}.Shift(s.Doc.Offset))
	if len(following) == 0 {
		// Nobody means to join a key.
		key := s.Doc.NodeBefore(next)
		return s.Doc.TrimsAfter(s.Action) && (!key.IsKey() || key.Parent().After(key).Indicator() < 0)
	}
	other := following[0]
	if !s.Doc.TrimsAfter(s.Action) && !trimsBefore(other) {
		return false
	}
	// A named template, or an indented text, most likely starts a new line.
	return other.Prints() && other.Indent < 0 && other.PathOf(other.Expr) != nil || other.Opens() && other.Role == syntax.Inline
}

// harmOfPasting says what goes wrong when a default takes n's place, or returns "".
func harmOfPasting(p actionPass, d helm.Default, n syntax.Node) (harm string, severity Severity, allowed schema.Types) {
	text := d.Printed()
	// An empty default is one that the user is meant to set, or that a condition guards.
	if text == "" {
		return "", 0, 0
	}
	read, isScalar := readPasted(text, n.InFlow())
	if isScalar && read.Type == scalar.String && (read.Text == text || strings.ContainsAny(text[:1], `"'`) || strings.ContainsAny(text[:1], "|>") && read.Text != "") {
		return "", 0, 0
	}
	allowed = typing.At(p.file, n).Types()
	known := allowed != 0 && allowed != schema.Any
	switch {
	case known && !allowed.Has(schema.String), d.Path == nil && text == "null":
		return "", 0, 0
	case !isScalar && (d.Path == nil || !known && strings.ContainsAny(text[:1], "[{|>")):
		return "", 0, 0 // most likely YAML on purpose
	case !isScalar:
		return "Kubernetes no longer reads one string", Warning, allowed
	case known && !allowed.Has(typing.TypeOf(read)):
		return "the field takes " + allowed.Phrase(), Warning, allowed
	case d.Type != scalar.String || (known || d.Path == nil) && (read.Text == text || read.Type == scalar.Null):
		return "", 0, 0
	case read.Text == text:
		return "Kubernetes reads " + typing.TypeOf(read).Phrase(), Information, allowed
	}
	return "Kubernetes reads " + read.String(), Warning, allowed
}

// readPasted returns what Kubernetes reads from text as a value, if that is a scalar.
func readPasted(text string, inFlow bool) (scalar.Reading, bool) {
	entry := "key: " + text
	if inFlow {
		entry = "{" + entry + "}"
	}
	doc := syntax.Parse(entry, syntax.YAML).Document(0)
	n := doc.Root().Get("key")
	switch {
	case !doc.Sound() || doc.Root().Len() != 1 || n.Kind() != syntax.Scalar:
		return scalar.Reading{}, false
	case n.IsPlain():
		return scalar.Kubernetes.Value(n.Value()), true
	}
	return scalar.Reading{Text: n.Value()}, true
}

package lint

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

var largeIntegerRule = Rule{
	Name:     "large-integer",
	Severity: Warning,
	Summary:  "A Helm action prints an integer of a million or more, which comes out as `1e+06`.",
	Doc: "Helm holds every number of a values file as a float. With `maxBytes: 1000000`, `{{ .Values.maxBytes | quote }}` gives\n" +
		"`\"1e+06\"`, which few programs take for an integer. Where the action is the whole value of a numeric field, Kubernetes\n" +
		"still reads the right number, and the finding is information.\n\n" +
		"The fix passes the value through `int64`.",
	Bad:          "limit: {{ .Values.maxBytes | quote }}\n",
	Good:         "limit: {{ .Values.maxBytes | int64 | quote }}\n",
	ExampleFiles: map[string]string{"chart/values.yaml": "maxBytes: 1000000\n"},
	ExamplePath:  helmExample,
	file:         onEachStatement(checkLargeIntegers),
}

var floatVerb = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[-+# 0-9.]*[eEfFgGT]`) })

func checkLargeIntegers(p actionPass, s *helm.Statement) {
	// A condition prints nothing.
	if s.Keyword == "if" || s.Keyword == "else" {
		return
	}
	if s.Prints() {
		checkPrintedNumber(p, s, s.Expr)
	}
	checkConversions(p, s, s.Expr)
}

// checkConversions checks each call in e that makes text of a number.
func checkConversions(p actionPass, s *helm.Statement, e *helm.Expr) {
	if e == nil || slices.Contains([]string{"float64", "sha256sum", "empty"}, e.Calls()) {
		return // these do as well with an exponent
	}
	if slices.Contains([]string{"quote", "squote", "toString", "print", "println", "printf", "cat"}, e.Calls()) && len(e.Args) > 0 {
		if format, _ := e.Args[0].Literal(); !floatVerb().MatchString(format) {
			for _, argument := range e.Args {
				checkPrintedNumber(p, s, argument)
			}
		}
	}
	for _, argument := range e.Args {
		checkConversions(p, s, argument)
	}
}

func isInComment(s *helm.Statement) bool {
	line := s.Doc.Text()[s.Start-s.Doc.Column(s.Start) : s.Start]
	return !s.InDefine() && !scalarAround(s).Exists() && strings.HasPrefix(strings.TrimLeft(line, " \t"), "#")
}

func printsExponent(d helm.Default) bool {
	return d.IsNumber() && math.Abs(d.Number()) < math.MaxInt64 && d.Number() == math.Trunc(d.Number()) && strings.Contains(d.Printed(), "e")
}

func checkPrintedNumber(p actionPass, s *helm.Statement, printed *helm.Expr) {
	defaults := p.chart.Defaults(s, printed)
	i := slices.IndexFunc(defaults, printsExponent)
	if i < 0 || isInComment(s) && !isChartText(p.file) { // nothing reads a YAML comment
		return
	}
	d, e := defaults[i], defaults[i].From
	edits := []syntax.Edit{syntax.Insert(e.EndOfCall(), " | int64")}
	if !e.Leads && !e.Piped {
		edits = []syntax.Edit{syntax.Insert(e.Start, "(int64 "), syntax.Insert(e.End, ")")}
	}
	f := Finding{
		Span:    syntax.Span{Start: e.Start, End: e.EndOfCall()},
		Message: nameOf(d) + " is " + strconv.FormatFloat(d.Number(), 'f', 0, 64) + ", which Helm prints as " + code(d.Printed()),
		Fixes:   []Fix{newFix("Pass it through `int64`", func() []syntax.Edit { return edits }).preferred()},
	}
	if n := wholeValue(s); n.Exists() && printed == s.Expr {
		if allowed := typing.At(p.file, n).Types(); allowed != schema.Any && allowed.Has(schema.Integer) {
			f.Severity = Information
		}
	}
	p.reportIn(s.Doc, f)
}

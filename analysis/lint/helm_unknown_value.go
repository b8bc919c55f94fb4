package lint

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/internal/helmbuild"
	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
)

var unknownValueRule = Rule{
	Name:     "unknown-value",
	Severity: Warning,
	Summary:  "A Helm action names a value that nearly matches a real one.",
	Doc: "Helm prints nothing for a misspelt value, and an `if` on it is never true. A chart need not declare every value that it\n" +
		"takes, so a path is reported only when it is a typo away from one in `values.yaml` or in Helm's own objects, and neither\n" +
		"a comment in `values.yaml` nor `values.schema.json` names it. Another word or digit is no typo, as in\n" +
		"`minReplicas` beside `maxReplicas`. The fix writes the near name. Where the template uses\n" +
		"both names and tests whether the unknown one is set, it may be an optional value, and the finding is information.\n\n" +
		"The rule also reports `.Values`, `.Release` and the like inside a `with` or `range`, where the dot is no longer the root.\n" +
		"That fix writes `$.Values`.",
	Bad:          "replicas: {{ .Values.replicaCont }}\n",
	Good:         "replicas: {{ .Values.replicaCount }}\n",
	ExampleFiles: map[string]string{"chart/values.yaml": "replicaCount: 2\n"},
	ExamplePath:  helmExample,
	file:         onEachStatement(checkValuePaths),
}

func checkValuePaths(p actionPass, s *helm.Statement) {
	for e := range s.Expr.All() {
		if len(e.Fields) == 0 || len(p.chart.Lookup(s.PathTo(e, len(e.Fields)))) > 0 {
			continue
		}
		for i, field := range e.Fields {
			owner := s.PathTo(e, i)
			isBuiltin := slices.ContainsFunc(helm.Fields(owner), func(b helm.Builtin) bool { return b.Name == field.Text })
			if owner == nil || field.Text == "" || isBuiltin || len(p.chart.Lookup(s.PathTo(e, i+1))) > 0 {
				continue
			}
			if p.template.Usage().Widens(owner) {
				break
			}
			// A helper may add the key, to the values or to the root.
			if i == 0 && e.Kind == helm.Dot && owner.InValues() && helm.IsRootField(field.Text) && !p.chart.Sets(p.ctx, field.Text) {
				reportLostRoot(p, s, e, owner)
			} else if near, found := nearValue(p, owner, field.Text); found && !isFormerName(p, s, owner.To(near)) && !p.chart.Sets(p.ctx, field.Text) {
				reportNearValue(p, s, field, owner, near)
			}
			break
		}
	}
}

// isFormerName reports whether a statement names an unknown value on purpose:
// to refuse it or warn of it, or as a fallback for the one that it is near.
func isFormerName(p actionPass, s *helm.Statement, near helm.Path) bool {
	if namesAsChoice(s, near) || isInElseOf(p, s, near) {
		return true
	}
	rest := p.template.In(syntax.Span{Start: s.Doc.Offset + s.End, End: p.file.Len()})
	if s.Keyword != "if" || len(rest) == 0 || rest[0].Expr.Calls() != "fail" && !tellsOfRenaming(p, s, rest) {
		return false
	}
	// Any other function may make it a test that the values are missing, or clash.
	for e := range s.Expr.All() {
		if e.Calls() != "" && e.Calls() != "or" {
			return false
		}
	}
	return true
}

// tellsOfRenaming reports whether the text from a statement to the next end is about a former name.
func tellsOfRenaming(p actionPass, s *helm.Statement, rest []*helm.Statement) bool {
	const farthest = 4
	end := slices.IndexFunc(rest[:min(len(rest), farthest)], func(other *helm.Statement) bool { return other.Keyword == "end" })
	if end < 0 {
		return false
	}
	body := strings.ToLower(p.file.Slice(syntax.Span{Start: s.Doc.Offset + s.End, End: rest[end].Doc.Offset + rest[end].Start}))
	return slices.ContainsFunc([]string{"deprecated", "renamed", "no longer"}, func(words string) bool { return strings.Contains(body, words) })
}

// isInElseOf reports whether a statement is reached only after a test of a value has failed.
func isInElseOf(p actionPass, s *helm.Statement, path helm.Path) bool {
	for ; s != nil; s = s.Block {
		if s.Keyword != "else" {
			continue
		}
		for _, link := range slices.Backward(p.template.In(syntax.Span{End: s.Doc.Offset + s.Start})) {
			if link.Block != s.Block {
				continue
			}
			for e := range link.Expr.All() {
				if slices.Equal(link.PathOf(e), path) {
					return true
				}
			}
			if link.Opens() {
				break
			}
		}
	}
	return false
}

func namesAsChoice(s *helm.Statement, path helm.Path) bool {
	for e := range s.Expr.All() {
		if e.ChoosesAmong() && slices.ContainsFunc(e.Args, func(choice *helm.Expr) bool { return slices.Equal(s.PathOf(choice), path) }) {
			return true
		}
	}
	return false
}

func reportNearValue(p actionPass, s *helm.Statement, field helm.Name, owner helm.Path, near string) {
	path := owner.To(field.Text)
	f := Finding{
		Span:    field.Span,
		Message: "There is no " + code(path.String()) + "; did you mean " + code(near) + "?",
		Fixes:   []Fix{replaceFix("Write "+code(near), field.Span, near).preferred()},
	}
	if usage := p.template.Usage(); owner.InValues() && usage.Tests(path) && usage.Reads(owner.To(near)) {
		f.Severity, f.Fixes[0].Preferred = Information, false
	}
	p.reportIn(s.Doc, f)
}

func reportLostRoot(p actionPass, s *helm.Statement, e *helm.Expr, dot helm.Path) {
	written := e.In(s.Doc.Text())
	p.reportIn(s.Doc, Finding{
		Span:    e.Span,
		Message: "The dot is " + code(dot.String()) + " here, not the root: write " + code("$"+written),
		Fixes:   []Fix{replaceFix("Write "+code("$"+written), syntax.Span{Start: e.Start, End: e.Start}, "$").preferred()},
	})
}

// nearValue returns the member of owner that an absent name misspells.
func nearValue(p actionPass, owner helm.Path, name string) (string, bool) {
	if !owner.InValues() {
		var names []string
		for _, field := range helm.Fields(owner) {
			names = append(names, field.Name)
		}
		return spell.Nearest(name, names)
	}
	owners := p.chart.Lookup(owner)
	near, found := helm.Misspelt(owners, name)
	isInSchema := func(v helm.Value) bool { return typing.At(v.File, v.Node).Names(name) }
	return near, found && !slices.ContainsFunc(owners, isInSchema) && !isMergedIn(p, owner.To(name))
}

// isMergedIn reports whether Helm gives a value a default from another chart.
func isMergedIn(p actionPass, path helm.Path) bool {
	var steps []any
	for _, key := range path[1:] {
		steps = append(steps, key)
	}
	_, found := helmbuild.DefaultsOf(p.file.Reads(), p.file.ChartDir).At(steps)
	return found
}

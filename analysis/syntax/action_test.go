package syntax

import (
	"strings"
	"testing"
)

// outline writes a tree on one line, with ~ on each node that an action affects.
func outline(n Node) string {
	var children []string
	for child := range n.Children() {
		children = append(children, outline(child))
	}
	text := n.Text()
	if n.IsCollection() {
		text = "(" + strings.Join(children, " ") + ")"
	}
	if n.Templated() {
		return "~" + text
	}
	return text
}

func TestHelmTrees(t *testing.T) {
	for text, want := range map[string]string{
		"{{- if .a }}\na: 1\n{{- end }}\nb: 2\n":                                  "(a 1 b 2)",
		"a: x-{{ printf \"}} #: \" }}\nb: 2\n":                                    `(a ~x-{{ printf "}} #: " }} b 2)`,
		"{{ .key }}: 1\n":                                                         "~(~{{ .key }} 1)",
		"a: {{ list 1\n2 }}\nb: 2\n":                                              "(a ~{{ list 1\n2 }} b 2)",
		"a: 1 {{/* b: 2\n---\n*/}}\nc: 3\n":                                       "(a ~1 {{/* b: 2\n---\n*/}} c 3)",
		"a:\n  {{- toYaml .a | nindent 2 }}\nb: 2\n":                              "(a ~ b 2)",
		"a:\n  b: 1\n  {{- toYaml .a | nindent 2 }}\nc:\n  d: 2\n":                "(a ~(b 1) c (d 2))",
		"{{ define \"x\" }}\n[not: yaml\n{{ end }}\na: 1\n":                       "(a 1)",
		"{ a: {{ toJson .a }},\n{{- if .b }}\nb: \"{{ \"x\" }}\",\n{{- end }}\n}": `(a ~{{ toJson .a }} b ~"{{ "x" }}")`,
		"a: |\n  {{- if .a }}\n  x\n  {{- end }}\nb: 2\n":                         "(a ~|\n  {{- if .a }}\n  x\n  {{- end }} b 2)",
	} {
		f := Parse(text, Helm)
		if got := outline(f.Document(0).Root()); got != want || len(problemsOf(f)) > 0 {
			t.Errorf("%q is %q with the problems %v, want %q", text, got, problemsOf(f), want)
		}
	}
}

func TestWhatActionsMayCureIsNoProblem(t *testing.T) {
	for _, text := range []string{
		"spec:\n{{ include \"a\" . | indent 2 }}\n  - a\n  b: 1\n",
		"a:\n  b:\n{{ if .x }}\n    - c\n  d: 1\ne: 1\n{{ else }}\n    - c\n  d: 2\n{{ end }}\n",
		"a:\n{{ if .x }}\n  b: 1\nc:\n- d\n{{ end }}\n{{ if not .x }}\n  b: 2\n{{ end }}\n",
		"a:\n- {{ include \"key\" . }}\n  - b\n  c: 1\n",
		"a:\n  b: 1\n  {{ if .x -}}\n    c: 1\n  {{- end }}\n",
		"a:\n  b: 1\n{{ if .x }}  c:{{ end }}\n  - d\n  e: 1\n",
		"a: {{ if .x -}}\n\"b\"\n{{- end }}\n",
		"a: |\n  b\n\t{{- if .x }}\n  c\n\t{{- end }}\n",
	} {
		if problems := problemsOf(Parse(text, Helm)); len(problems) > 0 {
			t.Errorf("%q has the problems %v", text, problems)
		}
	}
}

func TestHelmMistakesAreStillFound(t *testing.T) {
	for text, says := range map[string]string{
		"a: {{ .a }}\nb: \"x\nc: 1\n":                            "Missing closing quote",
		"a: {{ .a\nb: 1\n":                                       "Missing `}}`",
		"{{ if .a }}\na: 1\n\tb: 2\nc: 3\n{{ end }}":             "tab",
		"a:\n  {{ if .x -}}\n  b: 1\n  c: 1\n   d: 1\n{{ end }}": "Bad indent",
	} {
		if problems := problemsOf(Parse(text, Helm)); len(problems) != 1 || !strings.Contains(problems[0].Message, says) {
			t.Errorf("%q has the problems %v, want one that says %s", text, problems, says)
		}
	}
}

func TestHelmBranches(t *testing.T) {
	root := Parse("a: 1\n{{ if .x }}\nb: 1\nc: 1\n{{ else }}\nd: 1\n{{ end }}\ne: 1\n", Helm).Document(0).Root()
	a, b, c, d, e := root.Get("a"), root.Get("b"), root.Get("c"), root.Get("d"), root.Get("e")
	if !a.SameBranch(e) || !b.SameBranch(c) || b.SameBranch(d) || a.SameBranch(b) {
		t.Error("keys are put in the wrong branches")
	}
	if a.Conditional() || !b.Conditional() || !d.Conditional() || e.Conditional() {
		t.Error("the wrong keys are conditional")
	}
}

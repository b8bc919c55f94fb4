package meaning

import (
	"testing"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func parse(text string) *syntax.Document { return syntax.Parse(text, syntax.YAML).Document(0).Document }

func TestCompareFindsEachKindOfHarm(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"a: b # c", `{"a": "b"} # c  `, ""},
		{"a:", "a: null", ""},
		{"a: null", "a:", ""},
		{"a: |\n x\n", `a: "x\n"`, ""},
		{"a: NO", `a: "NO"`, "this value"},
		{`a: "1"`, "a: 1", "this value"},
		{"a:", `a: ""`, "this value"},
		{"a:", `a: "null"`, "this value"},
		{"a: !t", "a: !t null", "this value"},
		{"a: |\n x\n", "a: |-\n x\n", "this value"},
		{"a: |1\n  x\n", "a: |2\n  x\n", "this value"},
		{"a:\n b: |1\n  x\n", "a:\n  b: |1\n    x\n", "this value"},
		{"<<: {a: 1}", `"<<": {a: 1}`, "this value"},
		{"a: !Ref b", "a: b", "this value"},
		{"a: &x 1", "a: &y 1", "this value"},
		{"[&x 1, &y 2, *x]", "[&x 1, &y 2, *y]", "this value"},
		{"[[a], b]", "[[a, b]]", "this value"},
		{"[a]", "[a, b]", "this value"},
		{"# c", "# c\na", "this document"},
		{"%YAML 1.1\n---\na", "a", "this directive"},
		{"a: 1 # c", "a: 1", "this comment"},
		{"a: 1", "a: 1 # c", "this comment"},
		{"# c\n# d\na: 1", "# d\n# c\na: 1", "this comment"},
	} {
		got := ""
		if d := Compare(parse(c.before), parse(c.after), scalar.Kubernetes); d != nil {
			got = d.What
		}
		if got != c.want {
			t.Errorf("%q and %q differ in %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestKubernetesAgrees(t *testing.T) {
	for _, c := range []struct {
		before, after string
		reader        scalar.Reader
		want          bool
	}{
		{"a: b", `{a: "b"}`, scalar.Kubernetes, true},
		{"a: no", `{a: "no"}`, scalar.Kubernetes, false},
		{"a: no", `{a: "no"}`, scalar.GoYAML3, true},
		{"{a:}", "{a: null}", scalar.Kubernetes, false},
	} {
		if got := KubernetesAgrees(parse(c.before), parse(c.after), c.reader); got != c.want {
			t.Errorf("%q and %q for %s: got %v", c.before, c.after, c.reader, got)
		}
	}
}

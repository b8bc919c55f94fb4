package edit

import (
	"strings"
	"testing"

	"github.com/kyaml/kyaml/analysis/syntax"
)

func TestEdits(t *testing.T) {
	remove := func(n syntax.Node) []syntax.Edit { return []syntax.Edit{Remove(n)} }
	set := func(n syntax.Node) []syntax.Edit {
		return Set(n.Parent(), Entry{Key: "a", Value: String("no")}, Entry{Key: "z", Value: Map{{Key: "k", Value: Literal("1")}}})
	}
	add := func(n syntax.Node) []syntax.Edit {
		if n.Kind() != syntax.Seq {
			n = n.Parent()
		}
		return Append(n, Map{{Key: "name", Value: String("x")}, {Key: "n", Value: List{Literal("1")}}})
	}
	for _, c := range []struct {
		name       string
		change     func(syntax.Node) []syntax.Edit
		text, want string // ‸ is at the start of the node
	}{
		{"block entry", remove, "a: 1\n‸b:\n  c: 2 # gone\n# kept\nd: 3\n", "a: 1\n# kept\nd: 3\n"},
		{"entry after a dash", remove, "- ‸a: 1\n  b: 2\n", "- b: 2\n"},
		{"only entry", remove, "m:\n  ‸a: 1\nb: 2\n", "m: {}\nb: 2\n"},
		{"only item of an anchored list", remove, "l: &x\n- ‸a\nb: 2\n", "l: &x []\nb: 2\n"},
		{"CRLF", remove, "‸a: 1\r\nb: 2\r\n", "b: 2\r\n"},
		{"flow line", remove, "{\n  ‸a: 1, # gone\n  b: 2,\n}", "{\n  b: 2,\n}"},
		{"last of JSON", remove, "{\n  \"a\": 1,\n  ‸\"b\": 2\n}", "{\n  \"a\": 1\n}"},
		{"pair without braces", remove, "[a: ‸1, b]", "[{}, b]"},
		{"first cuddled", remove, "[‸{\n  a: 1,\n}, {\n  b: 2,\n}]", "[{\n  b: 2,\n}]"},
		{"last cuddled", remove, "[{\n  a: 1,\n}, ‸{\n  b: 2,\n}]", "[{\n  a: 1,\n}]"},
		{"set in block", set, "m:\n  ‸a: 1 # kept\n  s: |\n    x\n", "m:\n  a: \"no\" # kept\n  s: |\n    x\n  z:\n    k: 1\n"},
		{"set in KYAML", set, "---\n{\n  ‸b: 1, # kept\n}\n", "---\n{\n  b: 1, # kept\n  a: \"no\",\n  z: {\n    k: 1,\n  },\n}\n"},
		{"set in JSON", set, "{\n  ‸\"b\": 1\n}", "{\n  \"b\": 1,\n  \"a\": \"no\",\n  \"z\": {\n    \"k\": 1\n  }\n}"},
		{"set in JSON after ---", set, "---\n{\n    ‸\"b\": 1\n}", "---\n{\n    \"b\": 1,\n    \"a\": \"no\",\n    \"z\": {\n        \"k\": 1\n    }\n}"},
		{"set before a comment", set, "m: {‸b: 1 # c\n  }\n", "m: {b: 1, # c\n    a: \"no\",\n    z: {k: 1}\n  }\n"},
		{"set after a lone ?", set, "m: {‸b: 1, ? }\n", "m: {b: 1, ? , a: \"no\", z: {k: 1} }\n"},
		{"append to block", add, "l:\r\n- ‸a\r\n", "l:\r\n- a\r\n- name: x\r\n  \"n\":\r\n  - 1\r\n"},
		{"append cuddled", add, "---\n{\n  l: [‸{\n    a: 1,\n  }],\n}", "---\n{\n  l: [{\n    a: 1,\n  }, {\n    name: \"x\",\n    \"n\": [\n      1,\n    ],\n  }],\n}"},
		{"append to empty", add, "l: ‸[]\n", "l: [{name: x, \"n\": [1]}]\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := strings.Replace(c.text, "‸", "", 1)
			n := syntax.Parse(text, syntax.YAML).Document(0).NodeBefore(strings.Index(c.text, "‸"))
			got := syntax.Apply(text, c.change(n))
			if got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
			if problems := syntax.Parse(got, syntax.YAML).Document(0).Problems(); len(problems) > 0 {
				t.Errorf("the result does not parse: %s", problems[0].Message)
			}
		})
	}
}

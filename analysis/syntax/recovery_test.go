package syntax

import (
	"strings"
	"testing"
)

// Each case has one mistake, which starts at the «. A cured text of "" means that no cure is certain.
var mistakes = []struct{ text, says, cured string }{
	{"a: 1\n«name till\nb: 2\n", "Missing colon after `name`", "a: 1\nname: till\nb: 2\n"},
	{"«name till\nb: 2\n", "Missing colon", "name: till\nb: 2\n"},
	{"a: 1\n«metadata\n  name: x\nb: 2\n", "Missing colon", "a: 1\nmetadata:\n  name: x\nb: 2\n"},
	{"spec:\n  «ports\n  - port: 1\nb: 2\n", "Missing colon", "spec:\n  ports:\n  - port: 1\nb: 2\n"},
	{"l:\n- «name x\n  image: y\n", "Missing colon", "l:\n- name: x\n  image: y\n"},
	{"a: 1\n«na\nb: 2\n", "Missing colon", ""},
	{"a: 1\n«image:nginx:1\nb: 2\n", "Missing space after the colon", "a: 1\nimage: nginx:1\nb: 2\n"},
	{"a: 1\n«b:\u00a02\n", "no-break space", "a: 1\nb: 2\n"},
	{"«```yaml\na: 1\n", "code fence", "a: 1\n"},
	{"«```json\n{\n  \"a\": 1,\n  \"b\": 2\n}\n", "code fence", "{\n  \"a\": 1,\n  \"b\": 2\n}\n"},
	{"{\n  a: 1,\n}\n«```\n", "code fence", "{\n  a: 1,\n}\n"},
	{"«// note: this\n{\n  a: 1,\n}\n", "starts no comment", "# note: this\n{\n  a: 1,\n}\n"},
	{"a: 1\n«// note\nb: 2\n", "starts no comment", "a: 1\n# note\nb: 2\n"},
	{"{\n  a: 1, «// one, two\n  b: 2,\n}\n", "starts no comment", "{\n  a: 1, # one, two\n  b: 2,\n}\n"},
	{"a:\n«|\n  text\nb: 2\n", "more indentation than its key", ""},
	{"s:\n  a: |\n  «b=c\n\n    d\n  e f\n  g: 1\n", "more indentation than its key", "s:\n  a: |\n    b=c\n\n      d\n    e f\n  g: 1\n"},
	{"a: 1\n«MODE=fast\n", "instead of `=`", "a: 1\nMODE: fast\n"},
	{"l:\n  - a\n  «-b\n  - c\n", "Missing space after the dash", "l:\n  - a\n  - b\n  - c\n"},
	{"l:\n- a\n«-b\n- c\n", "Missing space after the dash", "l:\n- a\n- b\n- c\n"},
	{"l:\n  - a\n  «b\n  - c\n", "Missing `- `", "l:\n  - a\n  - b\n  - c\n"},
	{"l:\n  - name: a\n  «image: b\n    ports: []\n  - name: c\n", "lines up with the dashes", ""},
	{"a: 1\n«- b\n- c\nd: 2\n", "list item cannot stand", ""},
	{"a: 1\n  «b: 2\nc: 3\n", "already has a value", "a: 1\nb: 2\nc: 3\n"},
	{"a: 1\n  «b: 2\n  c: 3\nd: 4\n", "already has a value", ""},
	{"s:\n  a: 1\n «b: 2\n  c: 3\n", "Bad indent: `b`", "s:\n  a: 1\n  b: 2\n  c: 3\n"},
	{"s:\n  a: 1\n «b:\n    x: 1\n  c: 3\n", "Bad indent: `b`", "s:\n  a: 1\n  b:\n    x: 1\n  c: 3\n"},
	{"s:\n  a: 1\n «t:\n  b: 2\n  c: 3\n", "Bad indent: `t`", "s:\n  a: 1\nt:\n  b: 2\n  c: 3\n"},
	{"s: 1\n  «t:\n  b: 2\nu: 3\n", "already has a value", "s: 1\nt:\n  b: 2\nu: 3\n"},
	{"s:\n  a: 1\n «l:\n  - x\n", "Bad indent: `l`", ""},
	{"s:\n  a: 1\n «b: 2\n", "Bad indent: `b`", ""},
	{"s:\n «a: 1\n  b:\n    x: 1\n  c: 3\n", "Bad indent: `a`", "s:\n  a: 1\n  b:\n    x: 1\n  c: 3\n"},
	{"s:\n    «a: 1\n  b:\n    x: 1\n  c: 3\n", "Bad indent: `a`", "s:\n  a: 1\n  b:\n    x: 1\n  c: 3\n"},
	{"a: 1\n  «b:\n    x: 1\n  c:\n  - y\n  d: 3\n", "already has a value", ""},
	{"s:\n  a:\n    x: 1\n«\tb:\n    y: 2\n", "tab", "s:\n  a:\n    x: 1\n  b:\n    y: 2\n"},
	{"l:\n  «-a: 1\n    b:\n      x: 1\n    c: 3\n  - a: 2\n", "Missing space after the dash", "l:\n  - a: 1\n    b:\n      x: 1\n    c: 3\n  - a: 2\n"},
	{"l:\n«-a: 'x'\n  b: 2\n- a: 2\n", "Missing space after the dash", "l:\n- a: 'x'\n  b: 2\n- a: 2\n"},
	{"a: 1\n«mode = fast\n", "instead of `=`", "a: 1\nmode: fast\n"},
	{"s:\n   «a: 1\n  b: 2\n  c: 3\n", "Bad indent: `a`", "s:\n  a: 1\n  b: 2\n  c: 3\n"},
	{"s:\n  - a: 1\n   «b: 2\n    c: 3\n", "Bad indent: `b`", "s:\n  - a: 1\n    b: 2\n    c: 3\n"},
	{"s:\n  - a: 1\n   «- b: 2\n  - c: 3\n", "Bad indent", "s:\n  - a: 1\n  - b: 2\n  - c: 3\n"},
	{"s:\n  a: 1\n  b: 2\n «- c\nd: 1\n", "list item cannot stand", ""},
	{" «a: 1\nb: 2\n", "silently drops", "a: 1\nb: 2\n"},
	{"s:\n  a: 1\n«\tb: 2\n  c: 3\n", "tab", "s:\n  a: 1\n  b: 2\n  c: 3\n"},
	{"s:\n«\ta: 1\n  b: 2\n", "tab", "s:\n  a: 1\n  b: 2\n"},
	{"s:\n  t:\n    a: 1\n«\tb: 2\n    c: 3\n", "tab", "s:\n  t:\n    a: 1\n    b: 2\n    c: 3\n"},
	{"s: |\n  one\n«\ttwo\n  three\nb: 1\n", "tab", "s: |\n  one\n  two\n  three\nb: 1\n"},
	{"s: |\n    one\n  «two\nb: 1\n", "less indented", "s: |\n    one\n    two\nb: 1\n"},
	{"a: «\"one\nb: \"two\"\n", "Missing closing quote", "a: \"one\"\nb: \"two\"\n"},
	{"a: «'one\nb: 2\n", "Missing closing quote", "a: 'one'\nb: 2\n"},
	{"a: «\"one'\nb: 2\n", "must close with it", "a: \"one\"\nb: 2\n"},
	{"a: 'it'«s'\nb: 2\n", "`''`", ""},
	{"a: \"C:«\\dir\\x\"\n", "not an escape", "a: \"C:\\\\dir\\\\x\"\n"},
	{"a: note«: this\nb: 2\n", "quote the value", "a: \"note: this\"\nb: 2\n"},
	{"a: «* * * * *\n", "cannot start with `*`", "a: \"* * * * *\"\n"},
	{"a: «*/5 * * * *\n", "alias", "a: \"*/5 * * * *\"\n"},
	{"a: «>=1.2\nb: 2\n", "quote the value", "a: \">=1.2\"\nb: 2\n"},
	{"a: «@daily\n", "cannot start with `@`", "a: \"@daily\"\n"},
	{"a: [x] «y\n", "quote the whole value", "a: \"[x] y\"\n"},
	{"a: \"x\"«,\nb: 2\n", "no commas", "a: \"x\"\nb: 2\n"},
	{"a: «- b\n", "next line", ""},
	{"a: [--zone, «${ZONE}]\nb: 1\n", "placeholder needs quotes", "a: [--zone, \"${ZONE}\"]\nb: 1\n"},
	{"a: {b: «x-${{N}}-${M}, c: 1}\n", "placeholder needs quotes", "a: {b: \"x-${{N}}-${M}\", c: 1}\n"},
	{"a: «[1, 2\nb: 3\n", "Missing `]`", "a: [1, 2]\nb: 3\n"},
	{"- «[x\n- y\n", "Missing `]`", "- [x]\n- y\n"},
	{"a: {b: «[1, 2}\nc: 3\n", "Missing `]`", "a: {b: [1, 2]}\nc: 3\n"},
	{"a: [1, 2«}\nc: 3\n", "closes with `]`", "a: [1, 2]\nc: 3\n"},
	{"a: [1, 2]«]\nc: 3\n", "no bracket to match", "a: [1, 2]\nc: 3\n"},
	{"a: [«\"x, \"y\"]\n", "Missing closing quote", "a: [\"x\", \"y\"]\n"},
	{"a: [\"x\", «\"y]\nb: 1\n", "Missing closing quote", "a: [\"x\", \"y\"]\nb: 1\n"},
	{"a: [1,«, 2]\n", "Extra comma", "a: [1, 2]\n"},
	{"a: {b: «1 c: 2}\n", "Missing comma", "a: {b: 1, c: 2}\n"},
	{"{\n  a: «3\n  b: \"x\",\n}\n", "Missing comma", "{\n  a: 3,\n  b: \"x\",\n}\n"},
	{"{\n  a: \"x«\"\n  b: 1,\n}\n", "Missing comma", "{\n  a: \"x\",\n  b: 1,\n}\n"},
	{"{\n  a: {\n  «}\n  b: 1,\n}\n", "Missing comma", "{\n  a: {\n  },\n  b: 1,\n}\n"},
	{"{\n  «a {\n  },\n}\n", "Missing colon", "{\n  a: {\n  },\n}\n"},
	{"{\n  a: «\"x,\n  b: \"y\",\n}\n", "Missing closing quote", "{\n  a: \"x\",\n  b: \"y\",\n}\n"},
	{"{\n  m: {\n    a: «\"${\n  },\n  b: \"y\",\n}\n", "Missing closing quote", "{\n  m: {\n    a: \"${\"\n  },\n  b: \"y\",\n}\n"},
	{"{\n  m: «{\n    a: 1,\n  s: {\n    b: 2,\n  },\n}\n", "Missing `}`", "{\n  m: {\n    a: 1,\n  },\n  s: {\n    b: 2,\n  },\n}\n"},
	{"{\n  l: [«{\n    a: 1,\n  b: 2,\n}\n", "Missing `}`", "{\n  l: [{\n    a: 1,\n  }],\n  b: 2,\n}\n"},
	{"{\n  l: «[{\n    a: 1,\n  },\n  b: 2,\n}\n", "Missing `]`", "{\n  l: [{\n    a: 1,\n  },\n  ],\n  b: 2,\n}\n"},
	{"{\n  m: «{\n    a: 1,\n}\n", "Missing `}`", "{\n  m: {\n    a: 1,\n  }\n}\n"},
	{"«{\n  a: 1,\n", "Missing `}`", "{\n  a: 1,\n}\n"},
	{"{\n  l: [\"a\"«},\n  b: 2,\n}\n", "closes with `]`", "{\n  l: [\"a\"],\n  b: 2,\n}\n"},
	{"{\n  m«:\n    a: 1,\n  },\n  b: 2,\n}\n", "Missing `{`", "{\n  m: {\n    a: 1,\n  },\n  b: 2,\n}\n"},
	{"{\n  m: {\n    a: 1,\n  },\n  «},\n  b: 2,\n}\n", "closes nothing", ""},
	{"{\n  l:\n    «- a\n    - b\n  c: 1,\n}\n", "Block YAML cannot stand", ""},
	{"{a: 1}\n«{b: 2}\n", "second root", "{a: 1}\n---\n{b: 2}\n"},
	{"{a: 1}\n«}\n", "silently drops", "{a: 1}\n\n"},
	{"a: \"x\"«# c\n", "needs a space", "a: \"x\" # c\n"},
	{"a: &x 1\n«*x: 2\n", "put a space", "a: &x 1\n*x : 2\n"},
	{"a: caf«\xe9\n", "UTF-8", ""},
	{"a: b«\x00c\n", "control character", ""},
	{"a: «{{ .Values.a }}\n", "template", ""},
	{"a: 1\n«{{- if .x }}\nb: 2\n", "template", ""},
}

func TestOneMistakeGivesOneProblem(t *testing.T) {
	for _, c := range mistakes {
		for _, lineBreak := range []string{"\n", "\r\n"} {
			marked := strings.ReplaceAll(c.text, "\n", lineBreak)
			text := strings.Replace(marked, "«", "", 1)
			problems := problemsOf(Parse(text, YAML))
			if len(problems) != 1 || problems[0].Start != strings.Index(marked, "«") || !strings.Contains(problems[0].Message, c.says) {
				t.Errorf("%q: want one problem that says %q, got %+v", marked, c.says, problems)
				break
			}
			cured := when(problems[0].FixTitle != "", Apply(text, problems[0].Fix))
			if cured != strings.ReplaceAll(c.cured, "\n", lineBreak) {
				t.Errorf("%q: the fix gives %q, want %q", marked, cured, c.cured)
				break
			}
			if left := problemsOf(Parse(cured, YAML)); len(left) > 0 {
				t.Errorf("%q: the fix leaves %+v", marked, left)
			}
		}
	}
}

func TestLaterLinesKeepTheirPlace(t *testing.T) {
	for _, c := range mistakes {
		text := strings.Replace(c.text, "«", "", 1) + "last: end\n"
		if strings.ContainsAny(text[:1], "{-") || strings.Contains(text, "\n{") {
			continue
		}
		if got := Parse(text, YAML).Document(0).Root().Get("last").Value(); got != "end" {
			t.Errorf("%q: the root lacks the last key", text)
		}
	}
}

func TestLimits(t *testing.T) {
	for name, text := range map[string]string{
		"flow":  strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000),
		"block": strings.Repeat("- ", 100_000) + "x\n",
		"keys":  strings.Repeat("? ", 100_000) + "x\n",
		"pairs": strings.Repeat("[a: ", 100_000),
		"size":  strings.Repeat("#", MaxFileSize+1),
	} {
		if problems := problemsOf(Parse(text, YAML)); len(problems) != 1 || problems[0].Class != Limit {
			t.Errorf("%s: got %d problems, want one limit", name, len(problems))
		}
	}
	if problems := problemsOf(Parse(strings.Repeat("[", MaxDepth)+strings.Repeat("]", MaxDepth), YAML)); len(problems) > 0 {
		t.Errorf("at the limit: %v", problems)
	}
}

package syntax

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
)

type suiteCase struct {
	ID, Name, YAML, Events string
	Error                  bool
}

func suiteCases(t testing.TB) []suiteCase {
	data, err := os.ReadFile(testenv.Data(t, "yaml-test-suite.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []suiteCase
	for line := range strings.Lines(string(data)) {
		var c suiteCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

// events writes a file in the notation of the YAML test suite.
func events(f *File) string {
	var out strings.Builder
	out.WriteString("+STR\n")
	for d := range f.Documents() {
		if !d.Root().Exists() {
			continue
		}
		out.WriteString("+DOC" + when(d.StartMarker() >= 0, " ---") + "\n")
		writeEvents(&out, d.Root())
		out.WriteString("-DOC" + when(d.EndMarker() >= 0, " ...") + "\n")
	}
	return out.String() + "-STR\n"
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func writeEvents(out *strings.Builder, n Node) {
	anchor, _ := n.Anchor()
	properties := when(anchor != "", " &"+anchor) + when(n.ResolvedTag() != "", " <"+n.ResolvedTag()+">")
	switch n.Kind() {
	case Alias:
		out.WriteString("=ALI *" + n.AliasName() + "\n")
	case Map, Seq:
		name, brackets := "MAP", " {}"
		if n.Kind() == Seq {
			name, brackets = "SEQ", " []"
		}
		out.WriteString("+" + name + when(n.Style() == Flow, brackets) + properties + "\n")
		for child := range n.Children() {
			writeEvents(out, child)
		}
		out.WriteString("-" + name + "\n")
	default:
		value := strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\t", `\t`, "\r", `\r`, "\b", `\b`).Replace(n.Value())
		out.WriteString("=VAL" + properties + " " + `:'"|>`[n.Style():n.Style()+1] + value + "\n")
	}
}

func problemsOf(f *File) []Problem {
	var all []Problem
	for d := range f.Documents() {
		for _, p := range d.Problems() {
			p.Span, p.Fix = p.Shift(d.Offset), ShiftEdits(p.Fix, d.Offset)
			all = append(all, p)
		}
	}
	return all
}

func TestYAMLTestSuite(t *testing.T) {
	for _, c := range suiteCases(t) {
		for _, lineBreak := range []string{"\n", "\r\n", "\r"} {
			text := strings.ReplaceAll(c.YAML, "\n", lineBreak)
			f := Parse(text, YAML)
			problems := problemsOf(f)
			if c.Error != (len(problems) > 0) {
				t.Errorf("%s (%s): invalid is %v, but the problems are %v\n%q", c.ID, c.Name, c.Error, problems, text)
				break
			}
			if got := events(f); !c.Error && got != c.Events {
				t.Errorf("%s (%s): %q\ngot\n%swant\n%s", c.ID, c.Name, text, got, c.Events)
				break
			}
		}
	}
}

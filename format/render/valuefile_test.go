package render

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

func TestReadValues(t *testing.T) {
	want := map[string]string{"A": "NO", "B": "1.20", "C": "a#b $x", "D": "one\ntwo", "E": ""}
	for _, c := range []struct{ name, text string }{
		{"v.env", "# note\n\nexport A=NO\nB = 1.20 # note\nC=a#b $x\nD=\"one\\ntwo\"\nE=\n"},
		{"v.env", "A: NO\nB='1.20'\nC=\"a#b \\$x\" # note\nD='one\ntwo'\nE= # note"},
		{"v.txt", "\ufeffA=NO\r\nB=1.20\r\nC=a#b $x\r\nD=\"one\r\ntwo\"\r\nE=\r\n"},
		{"v.yaml", "A: NO\nB: 1.20\nC: a#b $x\nD: |-\n  one\n  two\nE:\n"},
		{"v", "---\n{A: \"NO\", B: &b 1.20, C: \"a#b $x\"}\n---\n{D: \"one\\ntwo\", E: null}\n"},
		{"v.json", `{"A": "NO", "B": 1.20, "C": "a#b $x", "D": "one\ntwo", "E": ""}`},
	} {
		got, err := ReadValues(c.name, c.text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", c.text, err, diff)
		}
	}
	if got, err := ReadValues("v", "L: [1, {a: b}]\n"); got["L"] != `[1,{"a":"b"}]` {
		t.Errorf("a list gives %q, %v", got, err)
	}
}

func TestValueFileErrorsHoldNoValue(t *testing.T) {
	for text, want := range map[string]string{
		"A=1\nhunter2\n":             "v:2: expected NAME=value",
		"A=\"hunter2\n":              "v:1: the value of A has no closing quote",
		"A='hunter'2\n":              "v:1: the value of A goes on after its closing quote",
		"A='\n'\nA=hunter2\n":        "v:3: A has another value on line 1",
		"A: 1\nB: hunter2: x\n":      "v:2: ",
		"A: [a`hunter2`b: c: d]\n":   "v:1: ",
		"A: \"\\hunter2\"\n":         "v:1: ",
		"A: 1\nB:\u00a0hunter2\n":    "v:2: A no-break space",
		"```yaml\nA: hunter2\n```\n": "v:1: This is a Markdown code fence",
		"A: !hunter2\n":              "v:1: the value of A cannot be read",
		"A: &hunter2\n":              "v:1: the value of A cannot be read",
		"A: *hunter2\n":              "v:1: the value of A cannot be read",
		"- hunter2\n":                "v:1: expected NAME=value, or a map",
		"{A: 1, hunter2}\n":          "v:1: expected NAME: value",
		"A: 1\nhunter 2: three\n":    "v:2: expected NAME: value",
	} {
		_, err := ReadValues("v", text)
		if got := fmt.Sprint(err); !strings.HasPrefix(got, want) || strings.Contains(got, "hunter") {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestNoMistakeRevealsAPassword(t *testing.T) {
	marks := strings.Split(`" ' \ : # - ? { } [ ] , | > & * ! % @ = ${ {{ `+"` \t \n \x00 \u00a0", " ")
	marks = append(marks, " ", ": ", "\n ")
	for _, start := range []string{"A: ", "A=", `{"A": `} {
		for _, before := range marks {
			for _, after := range marks {
				text := start + before + "hunter" + after + " 2\nB: 1\n"
				// A line break before the word makes it a name.
				if _, err := ReadValues("v", text); strings.Contains(fmt.Sprint(err), "hunt") && !strings.ContainsAny(before, "\n,") {
					t.Errorf("%q gives %q", text, err)
				}
			}
		}
	}
}

// Whatever is read can be saved and read again.
func FuzzReadValues(f *testing.F) {
	for _, seed := range []string{"export A=\"x\\n\" # c\nB='y'\nC: z", "A: [1]\nB: |\n  x\n", `{"on": 1.0}`} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, dotenv bool) {
		values, err := ReadValues(map[bool]string{true: ".env"}[dotenv], text)
		if err != nil || !utf8.ValidString(text) || len(text) > 1000 {
			return
		}
		saved := (&Result{Values: values}).ValuesFile()
		if again, err := ReadValues(".env", saved); err != nil || !cmp.Equal(values, again) {
			t.Fatalf("%q was saved as\n%s\nand read as %q, %v", values, saved, again, err)
		}
	})
}

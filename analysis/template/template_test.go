package template

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/analysis/syntax"
)

func parse(text string) *Template { return Of(syntax.Parse(text, syntax.YAML)) }

func TestOf(t *testing.T) {
	const list = "parameters:\n- name: A\n"
	for text, want := range map[string]string{
		"kind: Pod\n" + list:                                         "certain [A]",
		"kind: Pod\n---\n" + list + "---\n# the end\n":               "certain [A]",
		"a: ${A}\n---\n" + list:                                      "certain [A]",
		"services: {web: {image: x}}\n" + list:                       "certain stack [A]",
		"kind: Pod\nparameters: []\n":                                "certain []",
		"apiVersion: v1\nkind: Template\n" + list + "---\nb: 1\n":    "certain OpenShift [A]",
		"apiVersion: template.openshift.io/v1\nkind: Template\n":     "certain OpenShift []",
		list + "steps:\n- script: ${{ parameters.A }}\n":             "[A]",
		list + "services: {redis: redis}\n":                          "[A]",
		"kind: StorageClass\nparameters: {name: x}\n":                "none",
		"kind: Query\nparameters: [a, b]\n":                          "none",
		"apiVersion: scaffolder.backstage.io/v1\nkind: Template\n":   "none",
		"kind: Pod\n" + list + "---\nkind: Service\n":                "none",
		"kind: Task\nspec:\n  parameters:\n  - name: A\n  x: ${A}\n": "none",
		"": "none",
	} {
		got := "none"
		if found := parse(text); found != nil {
			got = map[bool]string{true: "certain "}[found.Certain] + map[bool]string{true: "stack "}[found.Stack] +
				map[Shape]string{OpenShift: "OpenShift "}[found.Shape] + fmt.Sprint(found.Names())
		}
		if got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}

func TestUses(t *testing.T) {
	for text, want := range map[string]string{
		"kind: ${A} # ${B}\n${C}: | # ${D}\n  ${E} ${F:-x}\nparameters:\n- {name: A, value: '${G}'}\n":             "A C E",
		"services: {a: {b: '$${A} $$${B} ${{C}}'}}\nparameters: [name: A]\n":                                       "B C",
		"apiVersion: v1\nkind: Template\nmetadata: {name: '${A}'}\nlabels: {a: '${B}'}\nobjects: [{a: '$${C}'}]\n": "B C",
	} {
		var names []string
		for _, use := range parse(text).AllUses() {
			names = append(names, use.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%q uses %s, want %s", text, got, want)
		}
	}
}

func TestCheck(t *testing.T) {
	for _, c := range []struct{ entry, value, want string }{
		{"type: integer", "-12", ""},
		{"type: integer", "", "needs a value"},
		{"type: integer, required: false", "", ""},
		{"type: integer", "2.00", ""},
		{"type: integer", ".0", "must be a whole number"},
		{"type: integer", "1.5", "must be a whole number"},
		{"type: integer", "1_000", "must be a whole number"},
		{"type: integer", "0755", "must be written without leading zeros, which some readers take for octal"},
		{"type: integer", "9223372036854775808", "is too large: it must fit in 64 bits"},
		{"type: integer, minimum: 1, maximum: 9", "10", "must be from 1 to 9"},
		{"type: number, minimum: 0.5", "0.25", "must be at least 0.5"},
		{"type: number", "1e3", ""},
		{"type: number", "1,5", "must be a number, such as 2 or 0.5"},
		{"type: number", "NaN", "must be a number, such as 2 or 0.5"},
		{"type: boolean", "TRUE", ""},
		{"type: boolean", "1", "must be true or false"},
		{"options: [NO, 1.20]", "1.20", ""},
		{"options: [NO, 1.20]", "false", "must be one of NO, 1.20"},
		{"pattern: 'a|b'", "ab", "must match the pattern a|b"},
		{"pattern: 'a|b'", "a\n", "must match the pattern a|b"},
		{"pattern: 'a|b'", "", ""},
		{"required: true", "", "needs a value"},
	} {
		got := ""
		if err := parse("kind: X\nparameters: [{name: A, " + c.entry + "}]").Lookup("A").Check(c.value); err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("{%s} says %q of %q, want %q", c.entry, got, c.value, c.want)
		}
	}
}

func TestGenerate(t *testing.T) {
	for expression, pattern := range map[string]string{
		`user[A-Z0-9]{3}`:    `user[A-Z0-9]{3}`,
		`[\d]{2}-[\w]{255}`:  `\d\d-\w{255}`,
		`[\A]{40}`:           `[[:punct:]]{40}`,
		`[a-a]{3}`:           `aaa`,
		`[a-Z]{40}`:          `[a-zA-Z]{40}`,
		`[a-z]+ [a-z_]{4} [`: `\[a-z\]\+ \[a-z_\]\{4\} \[`,
	} {
		if got, err := Generate(expression); err != nil || !regexp.MustCompile("^"+pattern+"$").MatchString(got) {
			t.Errorf("%s gives %q, %v", expression, got, err)
		}
	}
	for _, expression := range []string{`[abc]{3}`, `[z-a]{3}`, `[a-z]{0}`, `[a-z]{256}`, `[\x]{1}`} {
		if got, err := Generate(expression); err == nil {
			t.Errorf("%s gives %q, want an error", expression, got)
		}
	}
	if got, _ := Generate(`[0-1]{255}`); !strings.Contains(got, "0") || !strings.Contains(got, "1") {
		t.Errorf("a range leaves out one of its ends: %s", got)
	}
}

func TestListSchema(t *testing.T) {
	for text, count := range map[string]int{"kind: Pod": 14, "{apiVersion: v1, kind: Template}": 7} {
		names := ListSchema(syntax.Parse(text, syntax.YAML).Document(0).Root()).Item(0).FieldNames()
		if len(names) != count || !slices.Contains(names, "displayName") {
			t.Errorf("the entries of %q have the fields %v", text, names)
		}
	}
}

// The expression is the one that oc process uses, with the other form beside it.
func FuzzPlaceholders(f *testing.F) {
	reference := regexp.MustCompile(`\$\{[a-zA-Z0-9_]+\}|\$\{\{[a-zA-Z0-9_]+\}\}`)
	for _, seed := range []string{"${A}${{b_1}}", "$${A} ${${B}} ${{C} ${} ${D:-x} ${é}", "${", "${{"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got []string
		for p := range Placeholders(text) {
			got = append(got, p.In(text))
			if p.NameSpan().In(text) != p.Name || !IsName(p.Name) {
				t.Fatalf("%q has the name %q", p.In(text), p.Name)
			}
		}
		want := reference.FindAllString(text, -1)
		if _, whole := Whole(text); !slices.Equal(got, want) || whole != (len(want) == 1 && want[0] == text) {
			t.Fatalf("found %q (whole: %t), want %q", got, whole, want)
		}
	})
}

func FuzzGenerate(f *testing.F) {
	generator := regexp.MustCompile(`\[[a-zA-Z0-9\\-]+\]\{([0-9]+)\}`)
	for _, seed := range []string{`a[a-z0-9]{8}b[\w\A]{2}`, `[[a-z]{1}{2}`, `[a-]{1}`, `[\]{99999999999999999999}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		got, err := Generate(expression)
		if err != nil {
			if !generator.MatchString(expression) {
				t.Fatalf("plain text is refused: %v", err)
			}
			return
		}
		shape := generator.ReplaceAllStringFunc(expression, func(match string) string {
			length, _ := strconv.Atoi(generator.FindStringSubmatch(match)[1])
			return strings.Repeat("?", length)
		})
		if len(got) != len(shape) {
			t.Fatalf("got %q, want the shape %q", got, shape)
		}
		for i := range len(shape) {
			if shape[i] != '?' && shape[i] != got[i] {
				t.Fatalf("got %q, want the shape %q", got, shape)
			}
		}
	})
}

// BenchmarkOfAfterKeystroke times an edit of a 10 MB file that is no template,
// with and without the question whether it is one.
func BenchmarkOfAfterKeystroke(b *testing.B) {
	document := "---\napiVersion: v1\nkind: ConfigMap\ndata:\n" + strings.Repeat("  key: some value of ${HOME}\n", 32)
	for name, ask := range map[string]func(*syntax.File) *Template{"edit": func(*syntax.File) *Template { return nil }, "edit+Of": Of} {
		b.Run(name, func(b *testing.B) {
			file := syntax.Parse(strings.Repeat(document, 10<<20/len(document)), syntax.YAML)
			at := file.DocumentAt(file.Len()/2).Span().End - 1
			Of(file)
			for b.Loop() {
				if file = file.Edit(syntax.Edit{Span: syntax.Span{Start: at - 1, End: at}, Text: "x"}); ask(file) != nil {
					b.Fatal("the file is taken for a template")
				}
			}
		})
	}
}

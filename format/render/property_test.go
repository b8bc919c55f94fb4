package render

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

// everyPlace has a placeholder in each style of scalar, in a key, and in brackets.
const everyPlace = `kind: Sample
plain: ${A}
inside: x${A}y${B} # one
single: '${B} ''q'''
double: "\t${A}"
literal: | # two
  ${A}
  ${B}
folded: >-
  ${B}
  end
list:
  - ${A}
  - ["${B}", {k: "${A}"}]
key-${B}: &anchor x${A}
again: *anchor
`

func everyPlaceWith(a, b string) map[string]any {
	return map[string]any{
		"kind": "Sample", "plain": a, "inside": "x" + a + "y" + b, "single": b + " 'q'", "double": "\t" + a,
		"literal": a + "\n" + b + "\n", "folded": b + " end", "list": []any{a, []any{b, map[string]any{"k": a}}},
		"key-" + b: "x" + a, "again": "x" + a,
	}
}

func bothShapes(t testing.TB) []*Template {
	const list = "parameters: [name: A, name: B]\n"
	return []*Template{
		mustOpen(t, everyPlace+list),
		mustOpen(t, "apiVersion: v1\nkind: Template\n"+list+"objects:\n- "+strings.ReplaceAll(everyPlace, "\n", "\n  ")),
	}
}

// checkStructure reads each output with sigs.k8s.io/yaml.
func checkStructure(t *testing.T, templates []*Template, a, b string) {
	for shape, template := range templates {
		for _, output := range []Output{KYAML, YAML, JSON} {
			result, err := template.Render(t.Context(), map[string]string{"A": a, "B": b}, output)
			if err != nil {
				t.Fatalf("A=%q B=%q, shape %d as %s: %v", a, b, shape, output, err)
			}
			var got map[string]any
			if output == JSON {
				var list struct{ Items [1]map[string]any }
				err = json.Unmarshal([]byte(result.Manifest), &list)
				got = list.Items[0]
			} else {
				err = yaml.UnmarshalStrict([]byte(result.Manifest), &got)
			}
			if diff := cmp.Diff(everyPlaceWith(a, b), got); err != nil || diff != "" || fileOf(result.Manifest).NumDocuments() != 1 {
				t.Fatalf("A=%q B=%q, shape %d: %v\n%s\n%s", a, b, shape, err, diff, result.Manifest)
			}
			if output != JSON && (!strings.Contains(result.Manifest, "# one") || !strings.Contains(result.Manifest, "# two")) {
				t.Fatalf("a comment is lost:\n%s", result.Manifest)
			}
		}
	}
}

func TestNoValueChangesTheStructure(t *testing.T) {
	pieces := []string{
		`"`, `'`, `\`, "\n", "\r", "\r\n", "\t", " ", "  ", ": ", " #", "- ", "? ", "\n---\n", "\n...\n", "{", "}", "[", "]", ",", "|", ">",
		"${A}", "${B}", "${{A}}", "${", "$", "&a", "*a", "!!", "%", "<<", "{{ x }}", "no", "null", "~", "007", "1.20", "a", "é", "🍐",
		"\x00", "\x1b", "\x7f", "\u0085", "\u00a0", "\u2028", "\ufeff", "\ufffd",
	}
	random, templates := rand.New(rand.NewPCG(1, 2)), bothShapes(t)
	value := func() (text string) {
		for range random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 400 {
		checkStructure(t, templates, value(), value())
	}
}

func FuzzValues(f *testing.F) {
	templates := bothShapes(f)
	f.Add("a\n---\nkind: \"Secret\" # ${B}", " ${A}\n")
	f.Fuzz(func(t *testing.T, a, b string) {
		// B also fills a key, whose length YAML limits.
		if utf8.ValidString(a) && utf8.ValidString(b) && len(b) < 200 {
			checkStructure(t, templates, a, b)
		}
	})
}

// Whatever the template, rendering gives a manifest that parses, or says why not.
func FuzzTemplate(f *testing.F) {
	f.Add(everyPlace+"parameters: [name: A, {name: B, type: integer}]\n", "7")
	f.Add("apiVersion: v1\nkind: Template\nlabels: {a: b}\nparameters: [name: A]\nobjects:\n- metadata:\n    namespace: x\n    a: ${{A}}\n- {metadata: {labels: {}}}\n", "null")
	f.Fuzz(func(t *testing.T, text, value string) {
		template, err := Open(fileOf(text))
		if err != nil {
			return
		}
		values := map[string]string{}
		for _, field := range template.Form().Parameters {
			values[field.Name] = value
		}
		result, err := template.Render(t.Context(), values, KYAML)
		if strings.Contains(fmt.Sprint(err), "internal error") {
			t.Fatal(err)
		}
		if err != nil {
			return
		}
		for d := range fileOf(result.Stack()).Documents() {
			if !d.Sound() {
				t.Fatalf("%s in\n%s", d.Problems()[0].Message, result.Stack())
			}
		}
	})
}

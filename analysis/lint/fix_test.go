package lint

import (
	"bufio"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/kyaml/kyaml/.ci/testenv"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// markerInputs returns the YAML files of every archive.
func markerInputs(t testing.TB) []string {
	paths, _ := filepath.Glob("testdata/*.txtar")
	var inputs []string
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, section := range archive.Files {
			if strings.HasSuffix(section.Name, "yaml") {
				inputs = append(inputs, withoutMarkers(string(section.Data)))
			}
		}
	}
	return inputs
}

// suiteInputs returns the cases of the YAML test suite by ID.
func suiteInputs(t testing.TB) map[string]string {
	file, err := os.Open(testenv.Data(t, "yaml-test-suite.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	inputs := map[string]string{}
	for lines := bufio.NewScanner(file); lines.Scan(); {
		var c struct{ ID, YAML string }
		if err := json.Unmarshal(lines.Bytes(), &c); err != nil {
			t.Fatal(err)
		}
		inputs[c.ID] = c.YAML
	}
	return inputs
}

// mutate makes a few slips of the kind that people make while typing.
func mutate(random *rand.Rand, text string) string {
	pieces := []string{
		"", "", " ", "  ", "\t", "\n", "\n  ", ":", ": ", ",", "- ", "? ", "?", "#", " # c", "[", "]", "{", "}", `"`, "'", "|",
		"&a ", "*a", "!t ", "<<: ", "no", "1.0", "---", "...", "\n---\n", `\/`, "\r\n",
	}
	for range 1 + random.IntN(3) {
		at := random.IntN(len(text) + 1)
		text = text[:at] + pieces[random.IntN(len(pieces))] + text[min(at+random.IntN(3), len(text)):]
	}
	return text
}

func TestEveryFixLeavesAFileThatParses(t *testing.T) {
	t.Setenv("KYAML_OFFLINE", "1")
	random, inputs := rand.New(rand.NewPCG(1, 2)), markerInputs(t)
	for i := 0; i < 3000 && !t.Failed(); i++ {
		checkAllFixes(t, mutate(random, inputs[i%len(inputs)]))
	}
}

func TestFixesOnTheSuite(t *testing.T) {
	for _, text := range suiteInputs(t) {
		checkAllFixes(t, text)
	}
}

func FuzzFixes(f *testing.F) {
	f.Setenv("KYAML_OFFLINE", "1")
	for _, text := range markerInputs(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkAllFixes(t, text) })
}

func checkAllFixes(t *testing.T, text string) {
	t.Helper()
	f := openText(text)
	findings := check(t, f)
	if !slices.IsSortedFunc(findings, func(a, b Finding) int { return a.Start - b.Start }) {
		t.Errorf("the findings of %q are out of order", text)
	}
	sound := countErrors(text, syntax.YAML) == 0
	for _, finding := range findings[:min(len(findings), 20)] {
		checkFixes(t, f, finding)
		if ignore, found := IgnoreFix(f, finding); found && sound {
			checkIgnored(t, text, finding, finding.Edits(ignore))
		}
	}
	for _, boldness := range []Boldness{SafeFixes, UnsafeFixes} {
		if fixed := fixAll(t, f, boldness).File.Text(); sound && countErrors(fixed, syntax.YAML) > 0 {
			t.Errorf("FixAll turns %q into %q, which does not parse", text, fixed)
		}
	}
}

// checkIgnored wants the comment to silence the finding, and to change no value.
func checkIgnored(t *testing.T, text string, finding Finding, edits []syntax.Edit) {
	t.Helper()
	ignored, start := syntax.Apply(text, edits), finding.Start
	if edits[0].End < start {
		start += len(ignored) - len(text)
	}
	if slices.ContainsFunc(check(t, openText(ignored)), func(f Finding) bool { return f.Rule == finding.Rule && f.Start == start }) {
		t.Errorf("%q still has the finding %q", ignored, finding.Message)
	}
	if !slices.Equal(scalarValues(text), scalarValues(ignored)) {
		t.Errorf("the comment in %q changes a value of %q", ignored, text)
	}
}

func scalarValues(text string) (values []string) {
	for doc := range syntax.Parse(text, syntax.YAML).Documents() {
		for n := range doc.Nodes() {
			values = append(values, n.Value())
		}
	}
	return values
}

func TestComposedEditsGiveTheSameText(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	someEdits := func(text string) (edits []syntax.Edit) {
		for at := random.IntN(4); at <= len(text); at += 1 + random.IntN(6) {
			end := min(at+random.IntN(4), len(text))
			edits, at = append(edits, syntax.Edit{Span: syntax.Span{Start: at, End: end}, Text: "XYZ"[:random.IntN(4)]}), end
		}
		return edits
	}
	const original = "abcdefghijklmnopqrst"
	for range 2000 {
		text, composed := original, []syntax.Edit(nil)
		for range 3 {
			edits := someEdits(text)
			text = syntax.Apply(text, edits)
			composed = compose(composed, edits, text)
		}
		if got := syntax.Apply(original, composed); got != text {
			t.Fatalf("%v gives %q, want %q", composed, got, text)
		}
	}
}

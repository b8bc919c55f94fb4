package format

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	reference "sigs.k8s.io/yaml/kyaml"

	"github.com/kyaml/kyaml/.ci/testenv"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// eachRealFile visits the corpus files that Kubernetes reads, Helm templates aside.
func eachRealFile(t *testing.T, visit func(t *testing.T, f *workspace.File)) {
	visited := 0
	for _, path := range testenv.YAMLFiles(t, "corpus") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		f := testWorkspace.Open(path, "", string(text))
		if _, err := kubectlReads(f.Text()); err == nil && f.Dialect() == syntax.YAML {
			_, name, _ := strings.Cut(path, "corpus")
			t.Run(name[1:], func(t *testing.T) { visit(t, f) })
			visited++
		}
	}
	if visited == 0 {
		t.Fatal("Kubernetes reads no file of the corpus")
	}
}

func TestCorpusRoundTrip(t *testing.T) {
	var files, same, sameAsKept, sameWithSetting, lines, sameLines int
	eachRealFile(t, func(t *testing.T, f *workspace.File) {
		kept, kyaml := checkFormat(t, f, Keep), f.WithText(checkFormat(t, f, KYAML))
		back := checkFormat(t, kyaml, Block)
		checkFormat(t, f, Block)
		files++
		if back == f.Text() {
			same++
		}
		if back == kept {
			sameAsKept++
		}
		if kept == asBlock(t, kyaml, true) || kept == asBlock(t, kyaml, false) {
			sameWithSetting++
		}
		left := map[string]int{}
		for line := range strings.Lines(back) {
			left[line]++
		}
		for line := range strings.Lines(f.Text()) {
			lines++
			if left[line]--; left[line] >= 0 {
				sameLines++
			}
		}
	})
	t.Logf("to KYAML and back, of %d files: %d are the same byte for byte, %d the same as after fmt, %d with indentLists set; %d of %d lines are the same",
		files, same, sameAsKept, sameWithSetting, sameLines, lines)
	// The share depends on the files: all that getdata downloads, or a sample of its repositories.
	least := 28
	if _, err := os.Stat(testenv.Data(t) + "/.getdata"); err == nil {
		least = 24
	}
	if same*100 < files*least {
		t.Errorf("only %d of %d files came back as they were", same, files)
	}
}

func asBlock(t *testing.T, f *workspace.File, indentLists bool) string {
	file, settings := *f, *f.Settings
	settings.IndentLists, file.Settings = &indentLists, &settings
	result, err := Format(background, &file, Block)
	if err != nil {
		t.Fatal(err)
	}
	return result.Text()
}

func TestCorpusConverts(t *testing.T) {
	eachRealFile(t, func(t *testing.T, f *workspace.File) {
		result := mustConvert(t, f, ConvertOptions{Ambiguous: KeepSpelled, SortKeys: true, ExpandAliases: true})
		checkSameValues(t, f, result.Text())
	})
}

func TestCorpusMatchesTheReferenceEncoder(t *testing.T) {
	eachRealFile(t, func(t *testing.T, f *workspace.File) {
		documents, _ := kubectlReads(f.Text())
		for _, document := range documents {
			checkAgainstReference(t, document)
		}
	})
}

// checkAgainstReference compares the KYAML of some JSON with that of
// sigs.k8s.io/yaml, wherever that keeps the value.
func checkAgainstReference(t fataler, document string) {
	t.Helper()
	var want strings.Builder
	if err := new(reference.Encoder).FromYAML(strings.NewReader(document), &want); err != nil {
		return
	}
	before, _ := kubectlReads(document)
	if after, err := kubectlReads(want.String()); err != nil || !slices.Equal(after, before) {
		return
	}
	for _, text := range []string{document, want.String()} {
		f := open(strings.TrimSuffix(text, "\n") + "\n")
		f.Reader = scalar.Kubernetes
		if got, err := Format(background, f, KYAML); err != nil || got.Text() != want.String() {
			t.Fatalf("%q gives\n%q, %v; want\n%q", text, got.Text(), err, want.String())
		}
	}
}

// TestYAMLTestSuite compares each formatted case with the suite's own events.
func TestYAMLTestSuite(t *testing.T) {
	data, err := os.ReadFile(testenv.Data(t, "yaml-test-suite.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c struct {
			ID, YAML, Events string
			Error            bool
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		if c.Error {
			continue
		}
		t.Run(c.ID, func(t *testing.T) {
			f := open(c.YAML)
			f.Reader = scalar.YAML12
			for _, style := range allStyles {
				result, err := Format(background, f, style)
				if err != nil {
					t.Fatalf("%s: %q: %v", style, c.YAML, err)
				}
				if got, want := eventsOf(result.Text()), withoutStyles(c.Events); !slices.Equal(got, want) {
					t.Errorf("%s: %q became %q, with events\n%q, want\n%q", style, c.YAML, result.Text(), got, want)
				}
				again := open(result.Text())
				again.Reader = f.Reader
				if second, err := Format(background, again, style); err != nil || second.Changed() {
					t.Errorf("%s: %q is not stable: %v", style, result.Text(), err)
				}
			}
		})
	}
}

// withoutStyles drops from the suite's events what formatting may change.
func withoutStyles(events string) []string {
	var kept []string
	for line := range strings.Lines(events) {
		event, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch event {
		case "+STR", "-STR", "-DOC":
			continue
		case "+DOC":
			rest = ""
		case "+MAP", "+SEQ":
			rest = strings.TrimSpace(strings.TrimLeft(rest, "{}[]"))
		case "=VAL":
			properties := ""
			for rest[0] == '&' || rest[0] == '<' {
				property, after, _ := strings.Cut(rest, " ")
				properties, rest = properties+property+" ", after
			}
			rest = properties + scalarEvent(rest[1:], rest[0] == ':' && !strings.Contains(properties, ":str>"))
		}
		kept = append(kept, strings.TrimSpace(event+" "+rest))
	}
	return kept
}

func scalarEvent(text string, plain bool) string {
	switch {
	case plain && (text == "" || text == "null"), text == "":
		return "(empty)"
	case plain && scalar.YAML12.TypeOf(text) != scalar.String:
		return text
	}
	return "'" + text + "'"
}

func eventsOf(text string) []string {
	var events []string
	escape := strings.NewReplacer("\\", `\\`, "\n", `\n`, "\t", `\t`, "\r", `\r`, "\b", `\b`)
	var visit func(n syntax.Node)
	visit = func(n syntax.Node) {
		properties := ""
		if name, _ := n.Anchor(); name != "" {
			properties += " &" + name
		}
		if tag := n.ResolvedTag(); tag != "" {
			properties += " <" + tag + ">"
		}
		switch n.Kind() {
		case syntax.Alias:
			events = append(events, "=ALI "+n.Text())
		case syntax.Scalar:
			events = append(events, "=VAL"+properties+" "+scalarEvent(escape.Replace(n.Value()), n.IsPlain() && !strings.Contains(properties, ":str>")))
		default:
			name := map[syntax.Kind]string{syntax.Map: "MAP", syntax.Seq: "SEQ"}[n.Kind()]
			events = append(events, "+"+name+properties)
			for child := range n.Children() {
				visit(child)
			}
			events = append(events, "-"+name)
		}
	}
	for d := range syntax.Parse(text, syntax.YAML).Documents() {
		if d.Root().Exists() {
			events = append(events, "+DOC")
			visit(d.Root())
		}
	}
	return events
}

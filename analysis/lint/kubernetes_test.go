package lint

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// kubectlReads splits and decodes text as kubectl does, without empty documents.
func kubectlReads(text string) (documents []any, err error) {
	for decoder := kubeyaml.NewYAMLOrJSONDecoder(strings.NewReader(text), len(text)+1); ; {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		var value any
		if err := json.NewDecoder(bytes.NewReader(raw)).Decode(&value); err == nil && value != nil {
			documents = append(documents, value)
		}
	}
}

// treeValue is what the tree means to a reader that keeps to YAML, but takes
// plain scalars as Kubernetes does. It is false where this test cannot tell.
func treeValue(n syntax.Node) (value any, known bool) {
	n = n.Resolve()
	if tag, _ := n.Tag(); tag != "" && tag != "!!str" {
		return nil, false
	}
	switch n.Kind() {
	case syntax.Map:
		entries := map[string]any{}
		for key, value := range n.MergedEntries() {
			name, named := keyReading(key, scalar.Kubernetes)
			_, taken := entries[name.Text]
			if entries[name.Text], known = treeValue(value); !known || !named || taken || key.Resolve().HasProperties() {
				return nil, false
			}
		}
		return entries, true
	case syntax.Seq:
		items := []any{}
		for item := range n.Items() {
			if value, known = treeValue(item); !known {
				return nil, false
			}
			items = append(items, value)
		}
		return items, true
	}
	switch reading := scalar.Kubernetes.Value(n.Value()); {
	case !n.IsPlain() || hasStringTag(n) || reading.Type == scalar.String:
		return n.Value(), true
	case reading.Type == scalar.Null:
		return nil, true
	case reading.Type == scalar.Bool:
		return reading.Text == "true", true
	default:
		return reading.Number(), true
	}
}

// compareWithKubectl wants an error of ours on valid YAML if, and only if,
// kubectl refuses it or reads something else. It reports whether it could judge.
func compareWithKubectl(t *testing.T, text string) bool {
	t.Helper()
	// kubectl adds a final line break, which a block scalar would take in.
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	f := openForKubernetes(t, text)
	if f.Kind != workspace.Generic || strings.Contains(text, "kyaml:") || strings.Contains(text, disableMarker) {
		return false
	}
	// What kubectl makes of a "..." after an opening JSON object is not modelled,
	// nor that it fails where fewer than four bytes of YAML follow one.
	if first := f.Document(0).Document; opensWithBrace(first) && first.IsJSON() {
		if rest := text[first.Root().Span().End:]; first.EndMarker() >= 0 || len(rest) < utf8.UTFMax && strings.TrimSpace(rest) != "" {
			return false
		}
	}
	// Nor is a --- after a lone CR, which a document cannot see from its own text.
	if strings.Contains(text, "\r---") {
		return false
	}
	var flagged []Finding
	for _, finding := range check(t, f) {
		switch finding.Rule {
		case "syntax", "nonstandard-syntax", "template-text", "undefined-alias", "duplicate-key":
			return false
		case "ambiguous-scalar":
			if strings.Contains(finding.Message, "Kubernetes refuses") {
				return false
			}
		case "kubernetes-syntax", "unfinished-entry":
			// A key that runs on is only a warning, but kubectl must refuse it too.
			doc := f.DocumentAt(finding.Start)
			if n := doc.NodeBefore(finding.Start - doc.Offset); finding.Severity == Error || finding.Rule == "unfinished-entry" && n.IsKey() && hasBreak(n.Text()) && n.Parent().After(n).Indicator() >= 0 {
				flagged = append(flagged, finding)
			}
		}
	}
	theirs, err := kubectlReads(text)
	if err != nil {
		if len(flagged) == 0 {
			t.Errorf("%q: no finding, but kubectl says: %v", text, err)
		}
		return true
	}
	var ours []any
	for doc := range f.Documents() {
		if !doc.Root().Exists() {
			continue
		}
		value, known := treeValue(doc.Root())
		if !known {
			return false
		}
		if value != nil {
			ours = append(ours, value)
		}
	}
	same := reflect.DeepEqual(ours, theirs)
	if !same && len(flagged) == 0 {
		t.Errorf("%q: no finding, but kubectl reads %#v for %#v", text, theirs, ours)
	}
	if same && slices.ContainsFunc(flagged, claimsRefusal) {
		t.Errorf("%q: kubectl reads it as written, against the finding %q", text, flagged[0].Message)
	}
	return true
}

// Text that Kubernetes takes in another way may come to the same value by chance.
func claimsRefusal(f Finding) bool { return strings.Contains(f.Message, "refuses") }

func TestKubernetesSyntaxAgainstKubectlOnTheSuite(t *testing.T) {
	judged := 0
	for _, text := range suiteInputs(t) {
		if compareWithKubectl(t, text) {
			judged++
		}
	}
	if judged < 250 {
		t.Errorf("only %d cases were judged", judged)
	}
}

func TestKubernetesSyntaxAgainstKubectlOnSlips(t *testing.T) {
	t.Setenv("KYAML_OFFLINE", "1")
	random, inputs := rand.New(rand.NewPCG(5, 6)), markerInputs(t)
	for i := range 5000 {
		lines := slices.Collect(strings.Lines(inputs[i%len(inputs)]))
		start := random.IntN(len(lines) + 1)
		compareWithKubectl(t, mutate(random, strings.Join(lines[start:min(start+1+random.IntN(6), len(lines))], "")))
	}
}

func TestACommentMayFollowAJSONObject(t *testing.T) {
	if !compareWithKubectl(t, "{\"path\": \"a\\/b\"}\n# note\n") {
		t.Error("the case was not judged")
	}
}

func TestDoubledReturns(t *testing.T) {
	for _, text := range []string{"a: b\r\r\n  c\n", "a: 'b\r\r\n  c'\n", "a: |\n  b\r\r\n  c\n", "a: |+\n  b\r\r\nc: d\n", "a: b\r\r\nc: d\r\r\n"} {
		if !compareWithKubectl(t, text) {
			t.Errorf("%q was not judged", text)
		}
	}
}

func FuzzKubernetesSyntax(f *testing.F) {
	f.Setenv("KYAML_OFFLINE", "1")
	for _, text := range markerInputs(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { compareWithKubectl(t, text) })
}

func openForKubernetes(t testing.TB, text string) *workspace.File {
	t.Helper()
	ws := workspace.New(workspace.Options{})
	if err := ws.SetEditorSettings([]byte(`{"reader": "kubernetes"}`), nil); err != nil {
		t.Fatal(err)
	}
	return ws.Open("", "", text)
}

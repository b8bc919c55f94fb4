package lint

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
	reference "sigs.k8s.io/yaml/kyaml"

	"github.com/kyaml/kyaml/.ci/testenv"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
)

// TestWrongIndentsAreUndone outdents a map's last entry, or indents the entry after
// a map, in each sound object of the corpus. It then applies the move that is
// offered, in block YAML, KYAML and JSON.
func TestWrongIndentsAreUndone(t *testing.T) {
	random, moves, undone := rand.New(rand.NewPCG(7, 8)), 0, 0
	for _, path := range testenv.YAMLFiles(t, "corpus", "manifests") {
		text, _ := os.ReadFile(path)
		for doc := range openText(string(text)).Documents() {
			f := openText(doc.Text())
			root := f.Document(0).Root()
			if typing.At(f, root.Get("spec")) == nil || len(check(t, f)) > 0 {
				continue
			}
			slipped := slip(random, root)
			value := valueOf(slipped)
			if value == nil {
				continue
			}
			var flow strings.Builder
			_ = new(reference.Encoder).FromYAML(strings.NewReader(slipped), &flow)
			asJSON, _ := json.MarshalIndent(value, "", "  ")
			for _, text := range []string{slipped, flow.String(), string(asJSON)} {
				if moved, found := applyMove(t, text); found {
					if moves++; reflect.DeepEqual(valueOf(moved), valueOf(doc.Text())) {
						undone++
					}
				}
			}
		}
	}
	// In the rest, the slip leaves two homes to choose from.
	if t.Logf("%d of %d moves restore the object", undone, moves); moves < 500 || undone < moves*98/100 {
		t.Error("too few")
	}
}

func valueOf(text string) (value any) {
	if yaml.UnmarshalStrict([]byte(text), &value) != nil {
		return nil
	}
	return value
}

// slip returns a document with one entry at the indent of a map beside it.
func slip(random *rand.Rand, root syntax.Node) string {
	doc := root.Document()
	var edits []syntax.Edit
	reindent := func(key syntax.Node, indent int) {
		if span := key.EntrySpan(); doc.OpensLine(span.Start) {
			margin := strings.Repeat(" ", indent)
			text := margin + syntax.Reindent(span.In(doc.Text()), key.Parent().Indent(), margin)
			edits = append(edits, syntax.Edit{Span: syntax.Span{Start: lineStart(doc, span.Start), End: span.End}, Text: text})
		}
	}
	for outer := range root.Subtree() {
		for _, inner := range outer.Entries() {
			if children := slices.Collect(inner.Children()); inner.Kind() == syntax.Map && inner.Style() == syntax.Block {
				reindent(children[len(children)-2], outer.Indent())
				if next := outer.After(inner); next.Exists() {
					reindent(next, inner.Indent())
				}
			}
		}
	}
	if len(edits) == 0 {
		return ""
	}
	return syntax.Apply(doc.Text(), []syntax.Edit{edits[random.IntN(len(edits))]})
}

// applyMove also requires that the move keeps the file's syntax and its comments.
func applyMove(t *testing.T, text string) (moved string, found bool) {
	f := openText(text)
	for _, finding := range check(t, f) {
		if finding.Rule != misplacedFieldRule.Name || len(finding.Fixes) == 0 {
			continue
		}
		moved = syntax.Apply(text, finding.Edits(finding.Fixes[0]))
		if valueOf(moved) == nil || strings.Count(moved, "#") != strings.Count(text, "#") || json.Valid([]byte(text)) && !json.Valid([]byte(moved)) {
			t.Errorf("the move in\n%s\ngives\n%s", text, moved)
		}
		return moved, true
	}
	return "", false
}

func TestShiftLinesKeepsEachKindOfLineBreak(t *testing.T) {
	for _, lineBreak := range []string{"\n", "\r\n", "\r"} {
		text, want := "a:"+lineBreak+lineBreak+"    b: 1", "a:"+lineBreak+lineBreak+"   b: 1"
		if got := syntax.Reindent(text, 2, " "); got != want {
			t.Errorf("shifting %q gives %q, want %q", text, got, want)
		}
	}
}

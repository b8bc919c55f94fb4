package format

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

var allStyles = []Style{Keep, KYAML, Block}

var background = context.Background()

var testWorkspace = workspace.New(workspace.Options{})

func open(text string) *workspace.File { return testWorkspace.Open("", "", text) }

// A fataler is a *testing.T or a *recorder.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// kubectlReads returns a file's documents as JSON, split and read as kubectl does.
func kubectlReads(text string) ([]string, error) {
	var documents []string
	split := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(strings.TrimPrefix(text, byteOrderMark))))
	for {
		document, err := split.Read()
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err != nil {
			return nil, err
		}
		value, err := yaml.YAMLToJSON(document)
		if err != nil {
			return nil, err
		}
		if string(value) != "null" {
			documents = append(documents, string(value))
		}
	}
}

func commentsOf(text string) []string {
	var comments []string
	for d := range syntax.Parse(text, syntax.YAML).Documents() {
		for span := range d.Comments() {
			comments = append(comments, strings.TrimRight(span.In(d.Text()), " \t"))
		}
	}
	return comments
}

// kubectlSplitsAlike excludes what kubectl's line splitter reads otherwise than
// its own YAML library: lone CRs, longer markers, and one after U+0085.
func kubectlSplitsAlike(text string) bool {
	for line := range strings.Lines(strings.TrimPrefix(text, byteOrderMark)) {
		if rest, found := strings.CutPrefix(strings.TrimLeft(line, " "), "---"); found && strings.TrimSpace(rest) != "" && !strings.HasPrefix(rest, " #") {
			return false
		}
	}
	return !strings.Contains(text, "\u0085---") && strings.Count(text, "\r") == strings.Count(text, "\r\n")
}

func checkSameValues(t fataler, f *workspace.File, after string) {
	t.Helper()
	want, err := kubectlReads(f.Text())
	// Kustomize, unlike kubectl, adds no line break to a last block scalar.
	lacksLastBreak := f.FirstReader() == scalar.Kustomize && !strings.HasSuffix(f.Text(), "\n")
	if err != nil || f.Reader != scalar.Kubernetes || !kubectlSplitsAlike(f.Text()) || lacksLastBreak {
		return
	}
	if got, err := kubectlReads(after); err != nil || !slices.Equal(got, want) {
		t.Fatalf("%q\nbecame\n%q\nwhich reads as %q, %v; want %q", f.Text(), after, got, err, want)
	}
}

// checkFormat formats a file, and holds the result to the formatter's promises.
func checkFormat(t fataler, f *workspace.File, style Style) string {
	t.Helper()
	result, err := Format(background, f, style)
	if err != nil {
		t.Fatalf("%s: %q: %v", style, f.Text(), err)
	}
	text := result.Text()
	if got := syntax.Apply(f.Text(), result.Edits()); got != text {
		t.Fatalf("%s: %q: the edits give %q, want %q", style, f.Text(), got, text)
	}
	checkSameValues(t, f, text)
	if got, want := commentsOf(text), commentsOf(f.Text()); !slices.Equal(got, want) {
		t.Fatalf("%s: %q: comments are %q, want %q", style, f.Text(), got, want)
	}
	again, err := Format(background, f.WithText(text), style)
	if err != nil {
		t.Fatalf("%s: %q\nbecame\n%q\nand then: %v", style, f.Text(), text, err)
	}
	if again.Changed() {
		t.Fatalf("%s: %q\nbecame\n%q\nand then\n%q", style, f.Text(), text, again.Text())
	}
	return text
}

func mustConvert(t fataler, f *workspace.File, options ConvertOptions) Result {
	t.Helper()
	result, err := Convert(background, f, options)
	if err != nil {
		t.Fatalf("%+v: %q: %v", options, f.Text(), err)
	}
	return result
}

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s\ngot  %q\nwant %q", got, want, got, want)
	}
}

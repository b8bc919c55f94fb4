package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// reported returns the report of one finding on the word NO.
func reported(t *testing.T, format Format, name, text, message string) string {
	t.Helper()
	at := strings.Index(text, "NO")
	finding := lint.Finding{Span: syntax.Span{Start: at, End: at + 2}, Rule: "rule", Severity: lint.Warning, Message: message}
	var out strings.Builder
	r := New(&out, format, Palette{}, "v1")
	r.Add(NewSection(name, syntax.Parse(text, syntax.YAML), slices.Values([]lint.Finding{finding})))
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestCaretsStandUnderTheSpan(t *testing.T) {
	for text, want := range map[string][2]string{
		"a: 1\r\n---\r\nb: NO\r\n": {"    3 | b: NO", "      |    ^^"},
		"\ufeffb: NO":              {"    1 | b: NO", "      |    ^^"},
		"国😀e\u0301:\tNO # x":       {"    1 | 国😀e\u0301:    NO # x", "      |           ^^"},
		"\x1b\u202e: NO":           {`    1 | \x1b\u202e: NO`, "      |             ^^"},
	} {
		if lines := strings.Split(reported(t, Text, "a.yaml", text, "m"), "\n"); [2]string(lines[1:]) != want {
			t.Errorf("%q:\n%s", text, strings.Join(lines, "\n"))
		}
	}
}

func TestALongLineIsCut(t *testing.T) {
	filler := strings.Repeat("é, ", 5000)
	lines := strings.Split(reported(t, Text, "a.yaml", "["+filler+"NO, "+filler+"]", "m"), "\n")
	source, carets := []rune(lines[1]), lines[2]
	if len(source) > 2*reach || strings.Count(lines[1], "…") != 2 || strings.Contains(lines[1], `\x`) ||
		!strings.HasPrefix(string(source[strings.Index(carets, "^"):]), "NO") {
		t.Errorf("got\n%s\n%s", lines[1], carets)
	}
}

const (
	oddName    = "a b,c:d%#\n.yaml"
	oddMessage = "say \"hi\" \\ 100%\n::error::é\x7f\xff"
)

func TestJSONHoldsAnyText(t *testing.T) {
	var got []struct {
		Path, Message     string
		Column, EndColumn int
	}
	if err := json.Unmarshal([]byte(reported(t, JSON, oddName, "\ufeff😀: NO", oddMessage)), &got); err != nil {
		t.Fatal(err)
	}
	if f := got[0]; f.Path != oddName || f.Message != strings.ToValidUTF8(oddMessage, "\ufffd") || f.Column != 4 || f.EndColumn != 6 {
		t.Errorf("got %+v", f)
	}
}

func TestAnAnnotationStaysOneCommand(t *testing.T) {
	got := reported(t, GitHub, oddName, "a: NO", oddMessage)
	if strings.Count(got, "\n") != 1 || !strings.HasPrefix(got, "::warning file=a b%2Cc%3Ad%25#%0A.yaml,line=1,") || !strings.Contains(got, "100%25%0A::error") {
		t.Errorf("got %q", got)
	}
}

func TestSARIFNamesFilesByURI(t *testing.T) {
	got := reported(t, SARIF, oddName, "a: NO", oddMessage)
	if !json.Valid([]byte(got)) || !strings.Contains(got, `"uri":"./a%20b,c:d%25%23%0A.yaml"`) {
		t.Errorf("got %s", got[strings.LastIndex(got, "results"):])
	}
}

func TestProgressIsDrawnAndErased(t *testing.T) {
	screen, terminal, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	p := Progress{terminal: terminal, timer: time.NewTimer(0), verb: "Checking", total: 3}
	ready := make(chan struct{})
	go func() {
		p.Await(ready, "a.yaml")
		p.Clear()
		terminal.Close()
	}()
	const want = eraseLine + "Checking 1 of 3: a.yaml"
	first := make([]byte, len(want))
	_, _ = io.ReadFull(screen, first)
	close(ready)
	if rest, _ := io.ReadAll(screen); string(first) != want || !strings.HasSuffix(string(rest), eraseLine) {
		t.Errorf("got %q, then %q", first, rest)
	}
}

func TestSARIFKeepsTheMostSevere(t *testing.T) {
	findings := slices.Repeat([]lint.Finding{{Rule: "unknown-kind", Severity: lint.Hint}}, MostSARIFResults+1)
	var out bytes.Buffer
	r := New(&out, SARIF, Palette{}, "test")
	r.Add(NewSection("a.yaml", syntax.Parse("a", syntax.YAML), slices.Values(append(findings, lint.Finding{Rule: "syntax", Severity: lint.Error}))))
	var report struct {
		Runs []struct {
			Results     []struct{ Level string }
			Invocations []struct{ ToolExecutionNotifications []struct{ Message sarifText } }
		}
	}
	if err := errors.Join(r.Close(), json.Unmarshal(out.Bytes(), &report)); err != nil {
		t.Fatal(err)
	}
	run := report.Runs[0]
	if note := run.Invocations[0].ToolExecutionNotifications[0].Message.Text; len(run.Results) != MostSARIFResults || run.Results[0].Level != "error" || !strings.Contains(note, "the 2 least") {
		t.Errorf("%d results, the first %v, and the note %q", len(run.Results), run.Results[0], note)
	}
}

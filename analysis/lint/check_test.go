package lint

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

func describe(t *testing.T, f *workspace.File) (lines []string) {
	for _, finding := range check(t, f) {
		lines = append(lines, fmt.Sprint(finding.Span, markers(f, finding)))
	}
	return lines
}

func TestCachedFindingsEqualFreshOnes(t *testing.T) {
	t.Setenv("KYAML_OFFLINE", "1")
	random, inputs := rand.New(rand.NewPCG(7, 8)), markerInputs(t)
	pick := func() string { return inputs[random.IntN(len(inputs))] }
	for range 30 {
		f := openText(pick() + "---\n" + pick() + "---\n" + pick())
		for range 10 {
			check(t, f)
			at := random.IntN(f.Len() + 1)
			f = f.Edit(syntax.Edit{Span: syntax.Span{Start: at, End: min(at+random.IntN(4), f.Len())}, Text: mutate(random, "")})
			if got, want := describe(t, f), describe(t, f.WithText(f.Text())); !slices.Equal(got, want) {
				t.Fatalf("%q after edits:\n%q\nafresh:\n%q", f.Text(), got, want)
			}
		}
	}
}

func TestAnEditLeavesOtherDocumentsUnchecked(t *testing.T) {
	f := openText("a: NO\n---\nb: NO\n")
	before := check(t, f)
	after := check(t, f.Edit(syntax.Insert(0, "z: 1\n")))
	if len(after) != 2 || after[1].Start != before[1].Start+5 || &after[1].Fixes[0] != &before[1].Fixes[0] {
		t.Errorf("the second document's finding was not reused: %+v", after)
	}
}

func TestCancelledCheck(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	f := openText("a: NO\n")
	if _, err := FixAll(ctx, f, UnsafeFixes); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if findings := check(t, f); len(findings) != 1 {
		t.Errorf("after a cancelled check, got %v", findings)
	}
}

func TestChartNotesAreNotReadAsYAML(t *testing.T) {
	w, dir := workspace.New(workspace.Options{}), t.TempDir()
	for name, want := range map[string]bool{"NOTES.txt": false, "notes.yaml": true} {
		findings := check(t, w.Open(filepath.Join(dir, name), "helm", "Installed: see: the docs\nReady: NO\n"))
		if got := len(findings) > 0; got != want {
			t.Errorf("%s: got %v", name, findings)
		}
	}
}

func TestAmbiguities(t *testing.T) {
	f := openText("a: NO\nb: off\nc: 12:30\non: x\ntag: 1.20\nd: y # kyaml: ignore[ambiguous-scalar]\nmode: 0644\n")
	var got []string
	for _, a := range Ambiguities(f, f.Document(0).Document) {
		got = append(got, fmt.Sprint(a.Node.Text(), a.Quote, a.Resolve, a.Preferred))
	}
	want := []string{
		`NO{"NO" true} {false false} {"NO" true}`,
		`off{"off" true} {false false} {false false}`,
		`12:30{"12:30" false} {"12:30" false} {"12:30" false}`,
		`on{"on" true} {"true" false} {"on" true}`,
		`1.20{"1.20" true} {1.2 false} {"1.20" true}`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func repeated(count int, format string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.ReplaceAll(format, "%d", fmt.Sprint(i)))
	}
	return text.String()
}

const deployment = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-%d
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: example.com/web:1.4.2
          args: ["--port", "8080"]
          ports:
            - containerPort: 8080
          resources:
            limits: {cpu: 500m, memory: 256Mi}
`

func BenchmarkCheck(b *testing.B) {
	text := repeated(2500, deployment)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		check(b, openText(text))
	}
}

func BenchmarkKeystroke(b *testing.B) {
	for _, megabytes := range []int{1, 10} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			f := openText(repeated(2500*megabytes, deployment))
			at := strings.Index(f.Text(), "web-1250")
			check(b, f)
			for b.Loop() {
				f = f.Edit(syntax.Edit{Span: syntax.Span{Start: at, End: at + 1}, Text: "x"})
				check(b, f)
			}
		})
	}
}

// BenchmarkManyFindings shows that checking and fixing are linear.
func BenchmarkManyFindings(b *testing.B) {
	for _, shape := range []struct{ name, start, entry, end string }{
		{"ambiguous", "", "key%d: NO\n", ""},
		{"documents", "", "---\nkey: NO\n", ""},
		{"one line", "list: [", "NO, ", "]\n"},
		{"duplicates", "", "key: 1\n", ""},
		{"ignored", "", "key%d: NO # kyaml: ignore[ambiguous-scalar]\n", ""},
		{"comments", "", "# kyaml: ignore[rule%d]\n", "key: NO\n"},
		{"anchors", "", "a%d: &anchor%d 1\nb%d: *other%d\n", ""},
		{"merges", "m: &m {a: 1}\n", "m%d: &m {a: 2, <<: *m}\n", ""},
		{"tabs", "", "key%d: 'a'\n\t# comment\n", ""},
		{"kyaml", "---\n{\n", "  key%d: [\n    text\n  ],\n", "}\n"},
	} {
		for _, count := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(shape.name, "/", count), func(b *testing.B) {
				text := shape.start + repeated(count, shape.entry) + shape.end
				for b.Loop() {
					fixAll(b, openText(text), UnsafeFixes)
				}
			})
		}
	}
}

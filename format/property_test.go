package format

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

var seeds = flag.Uint64("seeds", 1000, "how many generated files each property is tried on")

// eachGenerated tries a property on the files of a share of the seeds.
func eachGenerated(t *testing.T, share uint64, check func(t fataler, f *workspace.File)) {
	tryEach(t, *seeds/share, func(seed uint64) string {
		text := generate(seed)
		if !isSound(open(text).File) {
			t.Fatalf("seed %d: the generator wrote invalid YAML: %q", seed, text)
		}
		return text
	}, check)
}

// tryEach reports each failure on the smallest text that it can find.
func tryEach(t *testing.T, count uint64, textOf func(seed uint64) string, check func(fataler, *workspace.File)) {
	const mostFailures = 10
	failures := map[string]bool{}
	for seed := uint64(0); seed < count && len(failures) < mostFailures; seed++ {
		if text := textOf(seed); failureOn(text, check) != "" {
			if failure := failureOn(shrink(text, check), check); !failures[failure] {
				failures[failure] = true
				t.Errorf("seed %d: %s", seed, failure)
			}
		}
	}
}

// A recorder ends its goroutine at the first failure, as a *testing.T does.
type recorder struct{ failure string }

func (*recorder) Helper() {}

func (r *recorder) Fatalf(format string, args ...any) {
	r.failure = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func failureOn(text string, check func(fataler, *workspace.File)) string {
	var r recorder
	var done sync.WaitGroup
	if f := open(text); isSound(f.File) && utf8.ValidString(text) {
		done.Go(func() { check(&r, f) })
	}
	done.Wait()
	return r.failure
}

// shrink cuts out of a text whatever the failure does not need.
func shrink(text string, check func(fataler, *workspace.File)) string {
	for size := len(text) / 2; size > 0; size = size * 2 / 3 {
		for at := 0; at+size <= len(text); {
			if shorter := text[:at] + text[at+size:]; failureOn(shorter, check) != "" {
				text = shorter
			} else {
				at += 1 + size/8
			}
		}
	}
	return text
}

func isSound(f *syntax.File) bool {
	for d := range f.Documents() {
		if !d.Sound() {
			return false
		}
	}
	return true
}

func TestStylesKeepValuesAndComments(t *testing.T) {
	eachGenerated(t, 1, func(t fataler, f *workspace.File) {
		checkFormat(t, f, Keep)
		checkFormat(t, f, Block)
		checkFormat(t, f.WithText(checkFormat(t, f, KYAML)), Block)
	})
}

func TestKYAMLIsTheReferenceEncoders(t *testing.T) {
	eachGenerated(t, 2, func(t fataler, f *workspace.File) {
		documents, _ := kubectlReads(f.Text())
		for _, document := range documents {
			checkAgainstReference(t, document)
		}
	})
}

func TestConvertKeepsValuesAndComments(t *testing.T) {
	eachGenerated(t, 4, func(t fataler, f *workspace.File) {
		for _, options := range []ConvertOptions{
			{Ambiguous: Resolve, SortKeys: true},
			{Ambiguous: KeepSpelled, ExpandAliases: true},
			{Ambiguous: KeepSpelled, To: Block, SortKeys: true, ExpandAliases: true},
		} {
			text := mustConvert(t, f, options).Text()
			checkSameValues(t, f, text)
			checkSameCommentSet(t, f, text)
			if again := mustConvert(t, f.WithText(text), options); again.Changed() && options.To != Block {
				t.Fatalf("%+v: %q became\n%q and then\n%q", options, f.Text(), text, again.Text())
			}
		}
	})
}

func checkSameCommentSet(t fataler, f *workspace.File, text string) {
	t.Helper()
	got, want := slices.Sorted(slices.Values(commentsOf(text))), slices.Sorted(slices.Values(commentsOf(f.Text())))
	if !slices.Equal(got, want) {
		t.Fatalf("%q became %q, with other comments", f.Text(), text)
	}
}

func TestJSONIsWhatKubernetesReads(t *testing.T) {
	eachGenerated(t, 2, func(t fataler, f *workspace.File) {
		want, err := kubectlReads(f.Text())
		if err != nil || !kubectlSplitsAlike(f.Text()) {
			return
		}
		var got []string
		for d := range f.Documents() {
			data, err := JSON(d.Root(), f.Reader)
			var value any
			if err = cmp.Or(err, json.Unmarshal(data, &value)); err != nil {
				t.Fatalf("%q: %v", f.Text(), err)
			}
			if sorted, _ := json.Marshal(value); value != nil {
				got = append(got, string(sorted))
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q gives %q, want %q", f.Text(), got, want)
		}
	})
}

// spansOf returns a few cursors and selections that depend only on the text.
func spansOf(f *workspace.File) []syntax.Span {
	spans := []syntax.Span{{Start: f.Len() / 3, End: f.Len() / 2}, {Start: f.Len() / 2, End: f.Len()}}
	for d := range f.Documents() {
		for n := range d.Nodes() {
			if n.Kind() == syntax.Alias || n.ID()%5 == 2 {
				spans = append(spans, n.Span().Shift(d.Offset))
			}
		}
	}
	return spans
}

func TestEditorEditsLeaveAFileThatParses(t *testing.T) {
	offered, refused, log := 0, 0, t.Logf
	eachGenerated(t, 10, func(t fataler, f *workspace.File) {
		findings, _ := lint.Check(background, f)
		for _, span := range spansOf(f) {
			if result, err := Range(background, f, span); err == nil {
				checkSameValues(t, f, result.Text())
			} else {
				log("formatting %v in %q: %v", span, f.Text(), err)
				refused++
			}
			for _, action := range Actions(f, span, findings) {
				edits, err := action.Edits(background)
				if offered++; err != nil {
					log("%s at %v in %q: %v", action.Title, span, f.Text(), err)
					refused++
				}
				text := syntax.Apply(f.Text(), edits)
				if !isSound(syntax.Parse(text, syntax.YAML)) {
					t.Fatalf("%s at %v turns %q into %q", action.Title, span, f.Text(), text)
				}
				if strings.HasPrefix(action.Title, "Inline the alias") {
					checkSameValues(t, f, text)
					checkSameCommentSet(t, f, text)
				}
			}
		}
	})
	if refused*100 > offered {
		t.Errorf("%d of %d actions were refused", refused, offered)
	}
}

func addSeeds(f *testing.F) {
	for seed := range uint64(20) {
		f.Add(generate(seed))
	}
	for _, text := range []string{"a: 1\n", "- a # c\n- - b\n", "---\n{a: [{b: c}], # d\n}\n", "a: &a |+\n  x\n\nb: *a\n", "? [a]\n: !t\n...\n",
		"%YAML 1.1\n--- >\n a\n", "{\n\t\"a\": [1,2]\n}", " - |+1\n ", "\ufeff\ufeff:", "\u0085|+\n\n", "b\n...\n!\n:\n", " ---\ta:", ">\n\n", `{0":}`, "[[#\n \t #\n]]", "\n---\n---\n\ufeff",
		"a:  1\n# kyaml: fmt off\nb:  2\n# kyaml: fmt on\n"} {
		f.Add(text)
	}
}

// mayRefuse holds for the refusals that are no fault of the formatter.
func mayRefuse(err error) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && !strings.Contains(refusal.Message, "bug in kyaml")
}

// readsAtRandom reports whether a map has keys such as 1 and "1", of which
// Kubernetes keeps one by chance.
func readsAtRandom(f *workspace.File) bool {
	for d := range f.Documents() {
		spellings := map[string]string{}
		for n := range d.Nodes() {
			if key := n.Resolve(); n.IsKey() && key.Kind() == syntax.Scalar {
				name, spelling := f.Reader.Key(key.Value()).Text, key.Span().In(d.Text())
				if other, found := spellings[name]; found && other != spelling && !scalar.IsString(name) {
					return true
				}
				spellings[name] = spelling
			}
		}
	}
	return false
}

func checkAnyFormat(t fataler, f *workspace.File) {
	if readsAtRandom(f) {
		return
	}
	for _, style := range allStyles {
		if _, err := Format(background, f, style); !mayRefuse(err) {
			checkFormat(t, f, style)
		}
	}
}

func checkAnyConvert(t fataler, f *workspace.File) {
	if readsAtRandom(f) {
		return
	}
	for _, to := range []Style{KYAML, Block} {
		options := ConvertOptions{To: to, Ambiguous: KeepSpelled, SortKeys: true, ExpandAliases: f.Len()%2 == 0}
		if _, err := Convert(background, f, options); !mayRefuse(err) {
			converted := mustConvert(t, f, options).Text()
			checkSameValues(t, f, converted)
			checkSameCommentSet(t, f, converted)
		}
	}
}

// TestScraps reaches the corners of YAML that no generator of sensible files does.
func TestScraps(t *testing.T) {
	tryEach(t, *seeds*10, scraps, func(t fataler, f *workspace.File) {
		checkAnyFormat(t, f)
		checkAnyConvert(t, f)
	})
}

func FuzzFormat(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) { checkAnyFormat(t, open(text)) })
}

func FuzzConvert(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) { checkAnyConvert(t, open(text)) })
}

// FuzzEditor tries a cursor and a selection in any text, half typed ones too.
func FuzzEditor(f *testing.F) {
	for seed := range uint64(20) {
		f.Add(generate(seed), uint16(seed*7), uint16(seed*3))
	}
	f.Add("---\n{\n  a: [{\n\n}\n", uint16(14), uint16(0))
	f.Fuzz(func(t *testing.T, text string, start, length uint16) {
		file := open(text)
		span := syntax.Span{Start: int(start) % (len(text) + 1)}
		span.End = min(span.Start+int(length), len(text))
		for _, typed := range AllOnTypeTriggers {
			syntax.Apply(text, OnType(file, span.Start, string(typed)))
		}
		if result, err := Range(background, file, span); err == nil {
			checkSameCommentSet(t, file, result.Text())
		}
		findings, _ := lint.Check(background, file)
		for _, action := range Actions(file, span, findings) {
			edits, err := action.Edits(background)
			if after := syntax.Apply(text, edits); err == nil && isSound(file.File) && !isSound(syntax.Parse(after, syntax.YAML)) {
				t.Fatalf("%s at %v turns %q into %q", action.Title, span, text, after)
			}
		}
	})
}

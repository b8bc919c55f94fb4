package syntax

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
)

var samples = []string{
	manifests(2), kyamlManifests(1), nestedSchema(600),
	"%YAML 1.2\n%TAG !e! tag:x,2026:\n--- !e!root\n? [a, b]\n: - &x 'it''s'\n  - *x\nk: >-\n  one\n\n   two\nm: !e!t\n  n: \"a\n   b\"\n...\n# c\nplain\n text\n---\n",
	"a: [1, {b: c, d}, e: f, ? g]\nh: {\n  i: [\n    j,\n  ],\n}\nk:\n- - l\n  - m: |+\n      n\n\n-\n",
	`{"a": [1, 2, {"b": "c"}], "d": {"e": null, "f": [[], {}]}, "g":"h"}`,
	"{{- if .Values.on }}\nkind: {{ .Values.kind | quote }}\nmetadata:\n  labels:\n    {{- include \"l\" . | nindent 4 }}\n    a: b\n" +
		"  {{/* x\n---\n*/}}\n  name: x-{{ printf \"}}\"\n  }}\n---\nlist:\n{{- range .Values.l }}\n- {{ . }}\n{{- else }}\n  []\n{{- end }}\nz: 1\n{{- end }}\n{{ define \"d\" }}\nx\n{{ end }}\n",
	"a: {{ .a }} {{ .b }}\n{{ if .c }}\nb:\n  {{- toYaml .b | nindent 2 }}\n{{ end }}\n---\nc: {{ `d` }}\r\n---\n{{/* e */}}\nf: 1",
}

var typed = []string{
	"", "", "a", " ", "  ", ": ", ":", "\n", "\n", "\n  ", "\n    ", "\r\n", "\r", "\t", "- ", "-", "? ", "#", " # c", `"`, "'", `\`,
	"{", "}", "[", "]", ",", "é", "\xff", "\ufeff", "---", "\n---\n", "\n...\n", ".", "%", "|", ">+", "|2", "&a ", "*a", "!t ", "!e!",
	"${X}", "{{", "}}", "{{ end }}", "{{ if .a }}", "{{/*", "*/}}", "`", "k: v\n",
}

func randomEdit(rng *rand.Rand, text string) Edit {
	start := rng.IntN(len(text) + 1)
	if rng.IntN(4) == 0 {
		start = lineStart(text, start)
	}
	end := min(start+[]int{0, 0, 0, 1, 1, 2, 9, 60}[rng.IntN(8)], len(text))
	return Edit{Span{start, end}, typed[rng.IntN(len(typed))]}
}

// sameAsCold checks an edited file against a parse of its text, and its tree's invariants.
func sameAsCold(edited *File, text string) error {
	cold := Parse(text, edited.dialect)
	if edited.Text() != text || edited.total != cold.total {
		return fmt.Errorf("the text or its extent differs: %+v, want %+v", edited.total, cold.total)
	}
	for want := range cold.Documents() {
		got := edited.Document(want.Index)
		switch {
		case got.text != want.text || got.Offset != want.Offset || got.FirstLine != want.FirstLine || got.place != want.place:
			return fmt.Errorf("document %d is %q, want %q", want.Index, got.text, want.text)
		case !slices.Equal(got.nodes, want.nodes):
			return fmt.Errorf("document %q has nodes\n%v, want\n%v", want.text, got.nodes, want.nodes)
		case !reflect.DeepEqual(got.problems, want.problems) && len(got.problems)+len(want.problems) > 0:
			return fmt.Errorf("document %q has problems\n%v, want\n%v", want.text, got.problems, want.problems)
		case !slices.Equal(got.Actions(), want.Actions()) || got.src != want.src:
			return fmt.Errorf("document %q has other actions", want.text)
		}
		if err := wellFormed(want.Document); err != nil {
			return fmt.Errorf("document %q: %w", want.text, err)
		}
	}
	return nil
}

func wellFormed(d *Document) error {
	inside := func(s, outer Span) bool { return outer.Start <= s.Start && s.Start <= s.End && s.End <= outer.End }
	whole := Span{0, len(d.text)}
	for n := range d.Nodes() {
		outer := whole
		if n.Parent().Exists() {
			outer = n.Parent().Span()
		}
		if !inside(n.Span(), outer) || !inside(n.Content(), n.Span()) || n.Previous().Span().End > n.Span().Start {
			return fmt.Errorf("node %d at %v is out of place in %v: %v", n.ID(), n.Span(), outer, d.nodes)
		}
		if n.Kind() == Map && len(slices.Collect(n.Children()))%2 != 0 {
			return fmt.Errorf("map %d has a key without a value", n.ID())
		}
		_, _ = n.Value(), n.ResolvedTag()
	}
	for _, p := range d.problems {
		if !inside(p.Span, whole) || slices.ContainsFunc(p.Fix, func(e Edit) bool { return !inside(e.Span, whole) }) {
			return fmt.Errorf("problem %+v is out of place", p)
		}
	}
	for comment := range d.Comments() {
		if !inside(comment, whole) || d.src[comment.Start] != '#' {
			return fmt.Errorf("comment %v is out of place", comment)
		}
	}
	return nil
}

// checkEdits makes random edits. It undoes most of them, since a tree with few
// problems is the one whose entries get reused.
func checkEdits(t *testing.T, text string, dialect Dialect, seed uint64, edits int) {
	t.Helper()
	rng := rand.New(rand.NewPCG(seed, 0))
	f := Parse(text, dialect)
	apply := func(edit Edit) {
		before := text
		f, text = f.Edit(edit), Apply(text, []Edit{edit})
		if err := sameAsCold(f, text); err != nil {
			t.Fatalf("dialect %d, seed %d, after %+v in %q:\n%v", dialect, seed, edit, before, err)
		}
	}
	for range edits {
		edit := randomEdit(rng, text)
		undo := Edit{Span{edit.Start, edit.Start + len(edit.Text)}, edit.In(text)}
		if apply(edit); rng.IntN(5) > 0 {
			apply(undo)
		}
	}
}

func TestEditsGiveTheColdTree(t *testing.T) {
	for seed := range uint64(40) {
		for _, text := range samples {
			checkEdits(t, text, YAML, seed, 40)
			checkEdits(t, text, Helm, seed, 10)
		}
	}
}

// Recovery from a wrong indent looks at later lines, which reuse must allow for.
func TestPairsOfSlipsGiveTheColdTree(t *testing.T) {
	const sound = "s:\n  a: 1\n  t:\n    l:\n    - b: 2\n      c:\n        d: 3\n    - e: 4\n  m:\n    - f: 5\n      g: 6\nu:\n  h: 7\n  i: 8\n"
	slips := func(text string) (edits []Edit) {
		at := 0
		for line := range strings.Lines(text) {
			edits = append(edits, Insert(at, " "), Insert(at, "  "), Edit{Span{at, at + 1}, ""}, Edit{Span{at, at + 2}, ""}, Edit{Span{at, at + 2}, "\t"})
			if dash := strings.Index(line, "- "); dash >= 0 {
				edits = append(edits, Edit{Span{at + dash + 1, at + dash + 2}, ""})
			}
			at += len(line)
		}
		return edits
	}
	for _, first := range slips(sound) {
		once := Apply(sound, []Edit{first})
		before := Parse(once, YAML)
		for _, second := range slips(once) {
			after := before.Edit(second)
			undone := after.Edit(Edit{Span{second.Start, second.Start + len(second.Text)}, second.In(once)})
			if err := errors.Join(sameAsCold(after, Apply(once, []Edit{second})), sameAsCold(undone, once)); err != nil {
				t.Fatalf("after %+v in %q:\n%v", second, once, err)
			}
		}
	}
}

func TestEditsAcrossGroupsGiveTheColdTree(t *testing.T) {
	checkEdits(t, strings.Repeat("---\na: 1\n", 3*groupSize), YAML, 1, 400)
}

func TestEditsOfOutsideFilesGiveTheColdTree(t *testing.T) {
	for i, c := range suiteCases(t) {
		checkEdits(t, c.YAML, YAML, uint64(i), 30)
	}
	for i, path := range testenv.YAMLFiles(t, "corpus") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if dialect := YAML; len(text) < 8<<10 {
			if strings.Contains(string(text), "{{") {
				dialect = Helm
			}
			checkEdits(t, string(text), dialect, uint64(i), 3)
		}
	}
}

func TestEditKeepsUntouchedDocuments(t *testing.T) {
	for _, dialect := range []Dialect{YAML, Helm} {
		f := Parse(manifests(100), dialect)
		touched := f.Document(70)
		edited := f.Edit(Insert(touched.Offset+touched.Root().Get("kind").Span().End, "s"))
		for d := range edited.Documents() {
			if shared := d.Document == f.Document(d.Index).Document; shared == (d.Index == touched.Index) {
				t.Errorf("dialect %d, document %d: shared is %v", dialect, d.Index, shared)
			}
		}
	}
}

func TestEditReusesUntouchedEntries(t *testing.T) {
	for _, text := range []string{nestedSchema(50_000), "[" + strings.Repeat(`{a: "x", b: [1]}, `, 3000) + "]\n"} {
		f := Parse(text, YAML)
		// Only a copy of the old nodes can carry this mark into the new tree.
		for n := range f.Document(0).Nodes() {
			n.markTemplated()
		}
		at := strings.Index(text[len(text)/2:], ": ") + len(text)/2
		parsed := 0
		for n := range f.Edit(Insert(at, "x")).Document(0).Nodes() {
			if !n.Templated() {
				parsed++
			}
		}
		if parsed > 60 {
			t.Errorf("%d of %d nodes were parsed again", parsed, f.Document(0).Root().Size())
		}
	}
}

func fuzzEdits(f *testing.F, dialect Dialect) {
	for i, text := range samples {
		f.Add(text, uint16(len(text)/2), uint8(i), typed[i], uint64(i))
	}
	f.Fuzz(func(t *testing.T, text string, start uint16, length uint8, insert string, seed uint64) {
		edit := Edit{Text: insert}
		edit.Start = int(start) % (len(text) + 1)
		edit.End = min(edit.Start+int(length), len(text))
		if err := sameAsCold(Parse(text, dialect).Edit(edit), Apply(text, []Edit{edit})); err != nil {
			t.Fatal(err)
		}
		checkEdits(t, text, dialect, seed, 3)
	})
}

func FuzzEdit(f *testing.F)     { fuzzEdits(f, YAML) }
func FuzzHelmEdit(f *testing.F) { fuzzEdits(f, Helm) }

func TestAPanicInAWorkerReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "broken") {
			t.Errorf("got %s", cause)
		}
	}()
	inParallel(make([]int, 100), func(*int) { panic("broken") })
}

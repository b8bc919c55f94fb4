package syntax

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func ExampleFile_Edit() {
	f := Parse("spec:\n  ports:\n    - port: 80\n", YAML)
	f = f.Edit(Insert(strings.Index(f.Text(), "80"), "80"))
	port := f.Document(0).Root().Get("spec").Get("ports").First().Get("port")
	fmt.Println(port.Path(), port.Value())
	// Output: spec.ports[0].port 8080
}

func TestComments(t *testing.T) {
	for text, want := range map[string]string{
		"# 1\na: b#c # 2\n'#': \"#\" # 3\n# 4":            "# 1|# 2|# 3|# 4",
		"a: | # 1\n  # text\n# 2\nb: &x#y [] # 3":         "# 1|# 2|# 3",
		"# 1\na: | # 2\n":                                 "# 1|# 2",
		"# 1\n? > # 2\n# 3\n":                             "# 1|# 2|# 3",
		"%YAML 1.2 # 1\n--- # 2\n{ # 3\n} # 4\n... # 5\n": "# 1|# 2|# 3|# 4|# 5",
	} {
		var got []string
		for span := range Parse(text, YAML).Document(0).Comments() {
			got = append(got, span.In(text))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q has the comments %q, want %s", text, got, want)
		}
	}
}

func TestSearchedLinksEqualBuiltOnes(t *testing.T) {
	for _, text := range append([]string{"{a: 1}\n{b: [2]}\n"}, samples...) {
		d := Parse(text, YAML).Document(0)
		for id, want := range d.buildLinks() {
			if got := d.Node(id).searchLink(); got != want {
				t.Fatalf("node %d of %q has the link %v, want %v", id, text, got, want)
			}
		}
	}
}

func TestSearchesAndLinesFollowEdits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"", "$", "x", "$x", "$x$x", "$$$", "\n", "\r", "\r\n", "\n\n", strings.Repeat("y", 3*markInterval), strings.Repeat("$x", mostOffsets)}
	for range 10 {
		f := Parse(nestedSchema(largeDocument+4*markInterval), YAML)
		at := markInterval + rng.IntN(largeDocument/2)
		for range 30 {
			at += rng.IntN(7) - 3
			f = f.Edit(Edit{Span{at, at + rng.IntN(3)}, pieces[rng.IntN(len(pieces))]})
			d, cold := f.Document(0), Parse(f.Text(), YAML)
			for _, part := range []string{"$x", "$$", "\r\n", "#"} {
				var want []int
				for _, match := range regexp.MustCompile(regexp.QuoteMeta(part)).FindAllStringIndex(d.text, -1) {
					want = append(want, match[0])
				}
				if got := slices.Collect(d.Occurrences(part)); !slices.Equal(got, want) || d.Contains(part) != (want != nil) {
					t.Fatalf("%q is at %v, want %v", part, got, want)
				}
			}
			for _, offset := range []int{at, at + 1, at + 2, at + markInterval, rng.IntN(f.Len()), f.Len()} {
				want := cold.Position(offset, UTF8)
				if got := f.Position(offset, UTF8); got != want || f.Offset(want, UTF8) != cold.Offset(want, UTF8) {
					t.Fatalf("offset %d is at %v, want %v", offset, got, want)
				}
			}
		}
	}
}

func TestLookupFollowsAliasesAndMerges(t *testing.T) {
	root := Parse("a: &a {x: 1, y: 1}\nb: &b {<<: *a, y: 2, z: 2}\nc: {<<: [*b, {w: 3, x: 3}], z: 4}\nd: &d {<<: *d}\n", YAML).Document(0).Root()
	for key, want := range map[string]string{"w": "3", "x": "1", "y": "2", "z": "4", "v": ""} {
		if got := root.Get("c").Lookup(key).Value(); got != want {
			t.Errorf("c.%s is %q, want %q", key, got, want)
		}
	}
	if root.Get("d").Lookup("x").Exists() {
		t.Error("a map that merges itself has a key that nobody wrote")
	}
}

func TestCacheComputesOnlyWhatAnEditTouches(t *testing.T) {
	var cache Cache[int, string]
	var computed atomic.Int32
	collect := func(ctx context.Context, f *File, key int) (names []string, err error) {
		computed.Store(0)
		all, err := cache.Collect(ctx, f, key, func(d *Document) (string, bool) {
			computed.Add(1)
			return d.Root().Get("metadata").Get("name").Value(), true
		})
		for _, name := range all {
			names = append(names, name)
		}
		return names, err
	}
	const count = 500
	f := Parse(manifests(count), YAML)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := collect(cancelled, f, 0); !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled call gives %v", err)
	}
	want, _ := collect(t.Context(), f, 0)
	want[250] = "xshop-250"
	f = f.Edit(Insert(strings.Index(f.Text(), "shop-250"), "x"))
	if got, _ := collect(t.Context(), f, 0); !slices.Equal(got, want) || computed.Load() != 1 {
		t.Errorf("after an edit, %d documents were computed, and the 250th is %s", computed.Load(), got[250])
	}
	if _, err := collect(t.Context(), f, 1); err != nil || computed.Load() != count {
		t.Errorf("under a new key, %d documents were computed: %v", computed.Load(), err)
	}
}

// BenchmarkManyMistakes shows that recovery is linear.
func BenchmarkManyMistakes(b *testing.B) {
	for _, shape := range [][2]string{
		{"", "a: [\n"}, {"", "a: \"x\n"}, {"", "\ta: 1\n"}, {"", "a: b: c\n"}, {"", "a: {{ x\n"}, {"{", "a: ${X}, "}, {"[", `"a" `}, {"[", "{} "},
	} {
		for _, count := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("%q/%d", shape[1], count), func(b *testing.B) {
				for text := shape[0] + strings.Repeat(shape[1], count); b.Loop(); {
					Parse(text, YAML)
					Parse(text, Helm)
				}
			})
		}
	}
}

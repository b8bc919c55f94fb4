package format

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func TestCutLinesOfOwnDocumentsAreNeverMerged(t *testing.T) {
	var paths []string
	for _, dir := range []string{"format/render/base", "docs/examples", "editors/form/testdata", ".golangci.yml", ".pre-commit-hooks.yaml"} {
		err := filepath.WalkDir(filepath.Join(testenv.Root(t), dir), func(path string, _ fs.DirEntry, err error) error {
			if slices.Contains([]string{".yaml", ".yml", ".kyaml"}, filepath.Ext(path)) {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	cutLinesOf(t, paths, 20)
}

func TestCutLinesOfTheCorpusAreNeverMerged(t *testing.T) {
	cutLinesOf(t, testenv.YAMLFiles(t, "corpus"), max(int(*seeds/1000), 1))
}

// cutLinesOf cuts some lines of one document of each file, as block YAML and as KYAML.
func cutLinesOf(t *testing.T, paths []string, linesEach int) {
	const largest = 4 << 10
	random, cuts, held := rand.New(rand.NewPCG(11, 12)), 0, 0
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		whole := testWorkspace.Open(path, "", string(data))
		doc := whole.Document(random.IntN(whole.NumDocuments()))
		if len(doc.Text()) > largest || doc.Dialect() != syntax.YAML || !doc.Sound() || !doc.Root().IsCollection() {
			continue
		}
		for _, style := range []Style{Block, KYAML} {
			text := checkFormat(t, open(doc.Text()), style)
			lines := strings.SplitAfter(text, "\n")
			for range linesEach {
				tried, left := cutLine(t, lines, random.IntN(len(lines)))
				cuts, held = cuts+tried, held+left
			}
		}
	}
	t.Logf("of %d cuts, %d parse but are left as unfinished", cuts, held)
	if held == 0 {
		t.Error("no cut left a document that parses and is unfinished")
	}
}

// cutLine cuts a line at each column. Wherever a style then rewrites the text, no
// scalar may reach from that line into one that held another scalar.
func cutLine(t *testing.T, lines []string, index int) (cuts, held int) {
	before, line, after := strings.Join(lines[:index], ""), strings.TrimRight(lines[index], "\r\n"), strings.Join(lines[index+1:], "")
	lineBreak, whole := lines[index][len(line):], open(before+lines[index]+after).Document(0)
	for column := len(line) - len(strings.TrimLeft(line, " ")) + 1; column < len(line); column++ {
		f, cut := open(before+line[:column]+lineBreak+after), len(before)+column
		if cuts++; f.Document(0).Sound() && len(f.Document(0).Unfinished()) > 0 {
			held++
		}
		n := f.Document(0).NodeBefore(cut - 1)
		if n.Kind() != syntax.Scalar || n.Span().End <= cut || !f.Document(0).Sound() {
			continue
		}
		// What the scalar takes in must have been one value, which the cut line did not start with a key.
		taken := whole.NodeBefore(n.Span().End - 1 + len(line) - column)
		if taken.Span().Start < len(before)+len(line) && !whole.NodeBefore(n.Span().Start).IsKey() {
			continue
		}
		for _, style := range allStyles {
			if result, err := Format(background, f, style); err == nil && result.Changed() {
				t.Errorf("%s: cutting %q to %q makes one scalar of %q", style, line, line[:column], n.Text())
				return cuts, held
			}
		}
	}
	return cuts, held
}

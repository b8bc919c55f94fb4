package lint

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
)

// TestOutdentedKeysAreMovedBack slips each later key of an item to the column of
// its dash, alone and with its block, and applies the preferred fix.
func TestOutdentedKeysAreMovedBack(t *testing.T) {
	slips, undone := 0, 0
	for _, path := range testenv.YAMLFiles(t, "corpus", "manifests") {
		data, _ := os.ReadFile(path)
		f := openText(openText(string(data)).Document(0).Text())
		doc := f.Document(0)
		for key := range doc.Nodes() {
			item, list := key.Parent(), key.Parent().Parent()
			if !key.IsKey() || key == item.First() || list.Kind() != syntax.Seq || list.Style() != syntax.Block ||
				item.Style() != syntax.Block || list.Indent() <= list.Parent().Indent() || !typing.At(f, item).Names(key.Value()) {
				continue
			}
			lines := syntax.Span{Start: doc.Line(key.Span().Start).Start, End: key.EntrySpan().End}
			blanks := strings.Repeat(" ", item.Indent()-list.Indent())
			alone := lines.In(doc.Text())[len(blanks):]
			for _, text := range []string{alone, strings.ReplaceAll(alone, "\n"+blanks, "\n")} {
				slipped := f.WithText(syntax.Apply(doc.Text(), []syntax.Edit{{Span: lines, Text: text}}))
				mended := ""
				for _, finding := range check(t, slipped) {
					if fix, found := finding.Preferred(); found && finding.Start == lines.Start+list.Indent() {
						mended = syntax.Apply(slipped.Text(), finding.Edits(fix))
					}
				}
				if slips++; reflect.DeepEqual(valueOf(mended), valueOf(doc.Text())) {
					undone++
				} else {
					t.Logf("%s: not undone:\n%s", path, text)
				}
			}
		}
	}
	if t.Logf("%d of %d slips were undone", undone, slips); undone*100 < slips*98 || slips == 0 {
		t.Fail()
	}
}

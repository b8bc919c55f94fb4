package analysis

import (
	"strings"
	"testing"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// megabyteOf repeats a document, with the cursor at the mark in the middle one.
func megabyteOf(b *testing.B, marked string) (*workspace.File, int) {
	plain, _ := unmark(marked)
	half := strings.Repeat(plain, (1<<19)/len(plain))
	text, offset := unmark(half + marked + half)
	return openSample(b, text, false), offset
}

func BenchmarkAfterKeystroke(b *testing.B) {
	block := "---\n" + blockSample
	places := []struct{ name, marked string }{
		{"key", strings.Replace(block, "imagePull", "im‸agePull", 1)},
		{"blank line", strings.Replace(block, "imagePullPolicy: Always", "‸", 1)},
		{"kyaml", strings.Replace(kyamlSample, `imagePullPolicy: "Always",`, "im‸", 1)},
		{"kind", strings.Replace(block, "Deployment", "Dep‸", 1)},
	}
	for _, place := range places {
		for name, feature := range map[string]func(*workspace.File, int) bool{
			"complete": func(file *workspace.File, offset int) bool { return len(Complete(file, offset)) > 0 },
			"hover":    func(file *workspace.File, offset int) bool { Hover(file, offset); return true },
		} {
			b.Run(name+"/"+place.name, func(b *testing.B) {
				file, offset := megabyteOf(b, place.marked)
				at := offset - strings.Index(place.marked, cursorMark) + strings.Index(strings.Replace(place.marked, cursorMark, "", 1), "the name")
				b.ReportAllocs()
				for b.Loop() {
					file = file.Edit(syntax.Edit{Span: syntax.Span{Start: at, End: at + 1}, Text: "T"})
					if !feature(file, offset) {
						b.Fatal("no answer")
					}
				}
			})
		}
	}
}

func BenchmarkWholeFile(b *testing.B) {
	const limit = 5000
	for name, feature := range map[string]func(*workspace.File){
		"symbols": func(file *workspace.File) { Symbols(file, limit) },
		"folds":   func(file *workspace.File) { Folds(file, limit) },
		"links":   func(file *workspace.File) { Links(b.Context(), file, limit) },
		"tokens": func(file *workspace.File) {
			Tokens(file, syntax.Span{End: file.Len()})(func(Token) bool { return true })
		},
	} {
		b.Run(name, func(b *testing.B) {
			file, _ := megabyteOf(b, "---\n"+blockSample)
			b.ReportAllocs()
			for b.Loop() {
				feature(file)
			}
		})
	}
}

package lint

import (
	"github.com/kyaml/kyaml/analysis/syntax"
	"os"
	"strings"
	"testing"
)

func BenchmarkZCheck(b *testing.B) {
	t, _ := os.ReadFile("/tmp/docs/k8s-10mb.yaml")
	s := string(t)
	for b.Loop() {
		check(b, openText(s))
	}
}
func BenchmarkZKey(b *testing.B) {
	t, _ := os.ReadFile("/tmp/docs/crd-1mb.yaml")
	s := string(t)
	f := openText(s)
	at := strings.Index(s, "probe-b") + 6
	i := 0
	for b.Loop() {
		i++
		f = f.Edit(syntax.Edit{Span: syntax.Span{Start: at, End: at + 1}, Text: "ab"[i%2 : i%2+1]})
		check(b, f)
	}
}

package lsp

import (
	"fmt"
	"strings"
	"testing"
)

func manifests(bytes int) string {
	const deployment = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-%d
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - name: web
        image: "nginx:1.29" # é🍐
        ports:
        - containerPort: 80
`
	var text strings.Builder
	for i := 0; text.Len() < bytes; i++ {
		fmt.Fprintf(&text, deployment, i)
	}
	return text.String()
}

// The benchmarks include the client's share of each round trip.

func BenchmarkKeystroke(b *testing.B) {
	for _, bytes := range []int{10_000, 1_000_000, 10_000_000} {
		for _, method := range []string{"diagnostic", "completion", "hover"} {
			b.Run(fmt.Sprintf("%dKB/%s", bytes/1000, method), func(b *testing.B) {
				e := start(b, pull)
				doc := e.open("a.yaml", manifests(bytes))
				e.typeAndAsk(b, doc, method, e.after(doc, "imag"))
			})
		}
	}
}

// BenchmarkKeystrokeWithEveryView asks for all that an editor shows again after a change.
func BenchmarkKeystrokeWithEveryView(b *testing.B) {
	for _, bytes := range []int{10_000, 1_000_000, 10_000_000} {
		for _, method := range []string{"codeAction", "documentLink", "documentSymbol", "foldingRange", "inlayHint", "semanticTokens/range"} {
			b.Run(fmt.Sprintf("%dKB/%s", bytes/1000, strings.TrimSuffix(method, "/range")), func(b *testing.B) {
				e := start(b, pull, literals, `textDocument.codeAction.resolveSupport={"properties":["edit"]}`,
					"textDocument.documentSymbol.hierarchicalDocumentSymbolSupport")
				doc := e.open("a.yaml", manifests(bytes))
				screen := about(doc, object{"range": textRange{End: position{Line: 60}}, "context": object{"diagnostics": []any{}}})
				e.typeAndAsk(b, doc, method, screen)
			})
		}
	}
}

func (e *editor) typeAndAsk(b *testing.B, doc, method string, params object) {
	typed := e.find(doc, "app-20")
	e.request("textDocument/"+method, params)
	for n := 0; b.Loop(); n++ {
		e.sendChanges(doc, object{"range": typed, "text": fmt.Sprint("web-2", n%10)})
		if reply := e.request("textDocument/"+method, params); reply.Error != nil {
			b.Fatal(reply.Error)
		}
	}
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		e := start(b, pull)
		e.diagnostics(e.open("a.yaml", manifests(1000)))
		e.in.Close()
		<-e.ended
	}
}

// BenchmarkGrowth shows that opening is linear: the bytes a second stay level.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range []struct{ name, before, each, after string }{
		{"keys", "", "key%d: value\n", ""},
		{"documents", "", "---\nkey: value%d\n", ""},
		{"findings", "", "key%d: NO\n", ""},
		{"line", "[", `{name: "item%d", text: "é🍐", list: [1, 2, 3]}, `, "]"},
	} {
		for _, count := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(shape.name, "/", count), func(b *testing.B) {
				var items strings.Builder
				for i := range count {
					fmt.Fprintf(&items, shape.each, i)
				}
				benchmarkOpen(b, shape.before+items.String()+shape.after)
			})
		}
	}
}

func BenchmarkOpen(b *testing.B) { benchmarkOpen(b, manifests(1_000_000)) }

func benchmarkOpen(b *testing.B, text string) {
	e := start(b, pull)
	doc := e.uri("a.yaml")
	open := jsonOf(object{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": object{"textDocument": object{"uri": doc, "text": text}}})
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_ = e.sendBody(open)
		e.diagnostics(doc)
	}
}

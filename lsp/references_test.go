package lsp

import (
	"slices"
	"strings"
	"testing"
)

func TestReferencesReachOtherFiles(t *testing.T) {
	const (
		prices = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: prices\ndata:\n  vat: high\n"
		pod    = "apiVersion: v1\nkind: Pod\nmetadata: {name: shop}\nspec:\n  containers:\n    - name: shop\n      image: shop\n" +
			"      env: [{name: TAX, valueFrom: {configMapKeyRef: {name: prices, key: duty}}}]\n"
	)
	e := start(t, "textDocument.diagnostic.relatedInformation", "textDocument.codeAction.codeActionLiteralSupport")
	e.write("prices.yaml", prices)
	doc, other := e.open("pod.yaml", pod), e.uri("prices.yaml")
	e.eventually(func() bool { return slices.Contains(codes(e.diagnostics(doc)), "undefined-key") })
	want(t, "related", e.diagnostics(doc)[0].RelatedInformation[0].Location, location{other, textRange{position{3, 8}, position{3, 14}}})

	actions := call[[]struct{ Edit workspaceEdit }](e, "textDocument/codeAction", about(doc, object{"range": e.find(doc, "duty"), "context": object{}}))
	want(t, "fixed", applyEdits(prices, actions[0].Edit.of(other)), prices+"  duty: \"\"\n")
	want(t, "edits here", len(actions[0].Edit.of(doc)), 0)

	at := e.after(doc, "name: pri")
	at["newName"] = "rates"
	renamed := call[workspaceEdit](e, "textDocument/rename", at)
	for name, text := range map[string]string{doc: pod, other: prices} {
		want(t, "renamed", applyEdits(text, renamed.of(name)), strings.Replace(text, "prices", "rates", 1))
	}

	e.replace(e.open("prices.yaml", prices), "vat", "duty")
	e.eventually(func() bool { return len(e.diagnostics(doc)) == 0 })
}

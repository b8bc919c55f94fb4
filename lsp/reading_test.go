package lsp

import (
	"fmt"
	"strings"
	"testing"
)

const service = `# See https://example.com/web
apiVersion: v1
kind: Service
metadata:
  name: web
  labels: &labels
    é🍐: NO
spec:
  selector: *labels
`

func TestAnchorNavigation(t *testing.T) {
	e := start(t, "textDocument.rename.prepareSupport")
	doc := e.open("a.yaml", service)
	declared, used := textRange{position{5, 11}, position{5, 17}}, textRange{position{8, 13}, position{8, 19}}
	at := e.after(doc, "*lab")
	want(t, "definition", call[[]location](e, "textDocument/definition", at), []location{{doc, declared}})
	want(t, "references", call[[]location](e, "textDocument/references", at), []location{{doc, used}})
	type highlight struct {
		Range textRange
		Kind  int
	}
	want(t, "highlights", call[[]highlight](e, "textDocument/documentHighlight", at), []highlight{{declared, 3}, {used, 2}})
	want(t, "before renaming", call[location](e, "textDocument/prepareRename", at).Range, used)

	at["newName"] = "shared"
	renamed := strings.NewReplacer("&labels", "&shared", "*labels", "*shared").Replace(service)
	want(t, "renamed", applyEdits(service, call[workspaceEdit](e, "textDocument/rename", at).of(doc)), renamed)
	at["newName"] = "two words"
	e.wantError("textDocument/rename", at, -32803, "anchor")
}

type symbol struct {
	Name, ContainerName string
	Kind                int
	Location            location
	Children            []symbol
}

func TestOutlineSuitsTheClient(t *testing.T) {
	e := start(t, "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport", `textDocument.documentSymbol.symbolKind={"valueSet":[5,19]}`)
	nested := call[[]symbol](e, "textDocument/documentSymbol", about(e.open("a.yaml", service), nil))
	want(t, "the document", nested[0].Name, "Service/web")
	want(t, "a map's kind", nested[0].Children[2].Kind, 19)

	e = start(t)
	doc := e.open("a.yaml", service)
	flat := call[[]symbol](e, "textDocument/documentSymbol", about(doc, nil))
	if got := flat[3]; got.Name != "metadata" || got.ContainerName != "Service/web" || got.Kind > 18 || got.Location.URI != doc {
		t.Errorf("flat: %+v", got)
	}
}

func TestWorkspaceSymbolInAClosedFile(t *testing.T) {
	e := newEditor(t)
	e.write("a.yaml", "\uFEFF{apiVersion: v1, kind: Service, metadata: {name: web}}\n")
	found := call[[]symbol](e.initialize(nil), "workspace/symbol", object{"query": "web"})
	want(t, "symbols", found, []symbol{{Name: "Service/web", Kind: 5, Location: location{e.uri("a.yaml"), textRange{position{0, 49}, position{0, 52}}}}})
}

func TestFoldsSelectionsAndLinks(t *testing.T) {
	e := start(t, "textDocument.foldingRange.rangeLimit=2")
	doc := e.open("a.yaml", service)
	type fold struct{ StartLine, EndLine int }
	want(t, "folds", call[[]fold](e, "textDocument/foldingRange", about(doc, nil)), []fold{{3, 6}, {7, 8}})

	type selection struct {
		Range  textRange
		Parent *selection
	}
	selected := call[[]selection](e, "textDocument/selectionRange", about(doc, object{"positions": []position{e.find(doc, "NO").Start}}))[0]
	want(t, "selections", []textRange{selected.Range, selected.Parent.Range}, []textRange{e.find(doc, "NO"), e.find(doc, "é🍐: NO")})

	type link struct {
		Range  textRange
		Target string
	}
	const url = "https://example.com/web"
	want(t, "links", call[[]link](e, "textDocument/documentLink", about(doc, nil)), []link{{e.find(doc, url), url}})
}

// tokens returns "text=type" for each token of an answer.
func (e *editor) tokens(doc, method string, params object) (tokens []string) {
	e.t.Helper()
	data := call[struct{ Data []int }](e, "textDocument/semanticTokens/"+method, about(doc, params)).Data
	text, types := e.texts[doc], e.capabilities.list("semanticTokensProvider.legend.tokenTypes")
	for at := (position{}); len(data) > 0; data = data[5:] {
		if data[0] > 0 {
			at = position{Line: at.Line + data[0]}
		}
		at.Character += data[1]
		tokens = append(tokens, fmt.Sprint(text[offsetIn(text, at):offsetIn(text, position{at.Line, at.Character + data[2]})], "=", types[data[3]]))
	}
	return tokens
}

func TestTokensUseTheClientsTypes(t *testing.T) {
	const text = "é🍐: NO\nb: [\"NO\", 1.20]\n"
	for types, tokens := range map[string]string{
		`["property","string","number","keyword"]`: `é🍐=property NO=keyword b=property "NO"=string 1.20=number`,
		`["boolean","keyword","number"]`:           `NO=boolean 1.20=number`,
	} {
		e := start(t, "textDocument.semanticTokens.tokenTypes="+types)
		want(t, types, strings.Join(e.tokens(e.open("a.yaml", text), "full", nil), " "), tokens)
	}
}

func TestLargeFileGetsRangeTokensAndACappedOutline(t *testing.T) {
	e := start(t, "textDocument.semanticTokens.requests.range")
	doc := e.open("a.yaml", strings.Repeat("---\nkey: value\n", largeFile/10)+"last: NO\n")
	want(t, "all tokens", call[any](e, "textDocument/semanticTokens/full", about(doc, nil)), nil)
	want(t, "a range", e.tokens(doc, "range", object{"range": e.find(doc, "last: NO")}), []string{"last=property", "NO=boolean"})
	want(t, "symbols", len(call[[]symbol](e, "textDocument/documentSymbol", about(doc, nil))), 5000)
}

func TestValueHintsAreOptional(t *testing.T) {
	e := start(t)
	doc := e.open("a.yaml", service)
	type hint struct {
		Position position
		Label    string
	}
	hints := func() []hint {
		return call[[]hint](e, "textDocument/inlayHint", about(doc, object{"range": e.find(doc, service)}))
	}
	want(t, "by default", hints(), []hint{})
	e.notify("workspace/didChangeConfiguration", object{"settings": object{"kyaml": object{"inlayHints": object{"values": true}}}})
	if got := hints(); len(got) != 1 || got[0].Position != e.find(doc, "NO").End || !strings.Contains(got[0].Label, "false") {
		t.Errorf("turned on: %+v", got)
	}
}

// VS Code takes null for a file's complete tokens, and then drops those of ranges.
// Neovim logs a cancellation as an error, and warns of a command that it lacks.
func TestOnlyVSCodeGetsItsOwnAnswers(t *testing.T) {
	const trigger, ranges = "editor.action.triggerSuggest", "textDocument.semanticTokens.requests.range"
	for e, isVSCode := range map[*editor]bool{
		newEditor(t).initialize(object{"clientInfo": object{"name": "Visual Studio Code"}}, ranges):            true,
		start(t, ranges, `general.markdown.parser="marked"`, `general.regularExpressions.engine="ECMAScript"`): true,
		newEditor(t).initialize(object{"clientInfo": object{"name": "Neovim"}}, ranges):                        false,
	} {
		item := e.complete(e.open("a.yaml", "apiVersion: v1\nkind: Pod\nspec:\n  dnsPol\n"), "dnsPol", "dnsPolicy")
		want(t, "a command to suggest again", strings.Contains(string(item), trigger), isVSCode)
		large := e.open("b.yaml", "a: "+strings.Repeat("x", largeFile))
		want(t, "cancelled", e.request("textDocument/semanticTokens/full", about(large, nil)).Error != nil, isVSCode)
	}
}

package lsp

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

const norway = "# markets\nmarkets: [\"🍐\", DK, NO]\nrelease: 1.20\n"

type codeAction struct {
	Title, Kind string
	Edit        *workspaceEdit
	Command     any
	Arguments   []any
	Diagnostics []diagnostic
	raw         json.RawMessage
}

func (e *editor) actions(doc, at string, only ...string) (actions []codeAction) {
	e.t.Helper()
	params := about(doc, object{"range": e.find(doc, at), "context": object{"diagnostics": []any{}, "only": only}})
	for _, raw := range call[[]json.RawMessage](e, "textDocument/codeAction", params) {
		action := parse[codeAction](e.t, raw)
		action.raw = raw
		actions = append(actions, action)
	}
	return actions
}

func TestQuickFixesComeWithTheirEdits(t *testing.T) {
	e := start(t, literals)
	doc := e.open("a.yaml", norway)
	var results []string
	for _, action := range e.actions(doc, "NO", "quickfix") {
		if action.Kind != "quickfix" || action.Edit == nil || len(action.Diagnostics) != 1 {
			t.Fatalf("offered %s", action.raw)
		}
		results = append(results, applyEdits(norway, action.Edit.Changes[doc]))
	}
	wantText(t, "the results", strings.Join(results, "\n"),
		strings.Replace(norway, "NO", `"NO"`, 1), strings.Replace(norway, "NO", "false", 1),
		"# kyaml: ignore[ambiguous-scalar]", "    \"NO\",\n  ],\n  release: \"1.20\",\n}\n")
}

func TestOnlyMatchesKindsByTheirParts(t *testing.T) {
	e := start(t, literals)
	doc := e.open("values.yaml", "at: 12:30\n")
	for only, kind := range map[string]string{"source.fixAll": "source.fixAll.kyaml", "refactor": "refactor.rewrite", "refact": ""} {
		var got string
		if actions := e.actions(doc, "12", only); len(actions) > 0 {
			got = actions[0].Kind
		}
		want(t, only, got, kind)
	}
}

func TestConversionIsListedOnce(t *testing.T) {
	e := start(t, literals)
	var titles []string
	for _, action := range e.actions(e.open("a.yaml", norway), "NO") {
		if strings.HasPrefix(action.Title, "Convert the document") {
			titles = append(titles, action.Title)
		}
	}
	want(t, "the conversions", titles, []string{"Convert the document to KYAML, settling 2 ambiguous values"})
}

func TestTemplateRefactoringsAreOffered(t *testing.T) {
	e := start(t, literals)
	doc := e.open("a.yaml", "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n")
	manifest := e.texts[doc]
	extracted := applyEdits(manifest, e.actions(doc, "shop", "refactor.extract")[0].Edit.of(doc))
	wantText(t, "the template", extracted, "  name: ${NAME}\nparameters:\n", "value: shop\n")

	doc = e.open("b.yaml", extracted)
	wantText(t, "the manifest", applyEdits(extracted, e.actions(doc, "NAME", "refactor.inline")[0].Edit.of(doc)), manifest)
}

func TestActionsResolveLater(t *testing.T) {
	e := start(t, literals, `textDocument.codeAction.resolveSupport={"properties":["edit"]}`, "workspace.workspaceEdit.documentChanges")
	doc := e.open("a.yaml", norway)
	actions := e.actions(doc, "NO")
	if slices.ContainsFunc(actions, func(a codeAction) bool { return a.Edit != nil }) {
		t.Error("edits were computed ahead")
	}
	edit := call[codeAction](e, "codeAction/resolve", actions[0].raw).Edit
	want(t, "the version", edit.DocumentChanges[0].TextDocument.Version, new(1))
	want(t, "the text", applyEdits(norway, edit.of(doc)), strings.Replace(norway, "NO", `"NO"`, 1))

	e.replace(doc, "DK", "SE")
	e.wantError("codeAction/resolve", actions[0].raw, -32801, "")
}

func (e *editor) appliedEdit() workspaceEdit {
	e.t.Helper()
	return hear[struct{ Edit workspaceEdit }](e, "workspace/applyEdit", nil).Edit
}

func TestActionsAreCommandsForAnOldClient(t *testing.T) {
	e := start(t, "workspace.applyEdit")
	doc := e.open("a.yaml", norway)
	first := e.actions(doc, "NO")[0]
	call[any](e, "workspace/executeCommand", object{"command": first.Command, "arguments": first.Arguments})
	want(t, "the text", applyEdits(norway, e.appliedEdit().of(doc)), strings.Replace(norway, "NO", `"NO"`, 1))
}

func TestFormatOnSave(t *testing.T) {
	const untidy, tidy = "a:   1  \nb:\n- NO # kept\n", "a: 1\nb:\n- NO # kept\n"
	e := start(t)
	doc := e.open("a.yaml", untidy)
	save := func(reason int) []textEdit {
		return call[[]textEdit](e, "textDocument/willSaveWaitUntil", about(doc, object{"reason": reason}))
	}
	edits := save(1)
	want(t, "by hand", applyEdits(untidy, edits), tidy)
	want(t, "the last line touched", edits[len(edits)-1].Range.End.Line, 0)
	want(t, "on a timer", len(save(2)), 0)
	want(t, "on losing focus", save(3), edits)

	e.notify("workspace/didChangeConfiguration", object{"settings": object{"kyaml": object{"formatOnSave": false}}})
	want(t, "turned off", len(save(1)), 0)
	want(t, "on request", call[[]textEdit](e, "textDocument/formatting", about(doc, nil)), edits)
}

func TestUnopenedBufferGetsNoEditsMeantForTheDisk(t *testing.T) {
	e := start(t)
	e.write("a.yaml", "a:   1\n")
	doc := e.uri("a.yaml")
	e.notify("textDocument/didChange", about(doc, object{"contentChanges": []object{{"text": "other: 1\n"}}}))
	e.wantError("textDocument/willSaveWaitUntil", about(doc, object{"reason": 1}), -32602, "reload the file")

	e.notify("textDocument/didClose", about(doc, nil))
	want(t, "once closed", applyEdits("a:   1\n", call[[]textEdit](e, "textDocument/formatting", about(doc, nil))), "a: 1\n")
}

func TestRefusalIsToldOnce(t *testing.T) {
	e := start(t)
	doc := e.open("my file.yaml", "a:   1\nb: \"open\n")
	save := func() []string {
		call[[]textEdit](e, "textDocument/willSaveWaitUntil", about(doc, object{"reason": 1}))
		return e.shown()
	}
	wantText(t, "the first save's message", strings.Join(save(), ""), "my file.yaml:2: ", "quote")
	e.change(doc, 0, 0, "# moved down\n")
	want(t, "the second save", save(), nil)
	e.replace(doc, "open", `open"`)
	want(t, "when mended", save(), nil)
	e.replace(doc, `open"`, "open")
	want(t, "when broken anew", len(save()), 1)
}

func TestRangeAndOnTypeFormatting(t *testing.T) {
	e := start(t)
	doc := e.open("a.yaml", "a:   1\nb:   2\nc:   3\n")
	edits := call[[]textEdit](e, "textDocument/rangeFormatting", about(doc, object{"range": e.find(doc, "b:   2")}))
	want(t, "the range", applyEdits(e.texts[doc], edits), "a:   1\nb: 2\nc:   3\n")

	doc = e.open("b.yaml", "---\n{\n  a: 1\n\n}\n")
	edits = call[[]textEdit](e, "textDocument/onTypeFormatting", about(doc, object{"position": position{3, 0}, "ch": "\n"}))
	want(t, "a new line", applyEdits(e.texts[doc], edits), "---\n{\n  a: 1,\n  \n}\n")
}

type completionEntry struct {
	Label            string
	InsertTextFormat int
	TextEdit         textEdit
	Documentation    *struct{ Kind, Value string }
}

const namespaceTemplate = `apiVersion: v1
kind: Namespace
metadata:
  name: ${NAME}
parameters:
  - name: NAME
    description: Names the team.
    required: true
`

func (e *editor) complete(doc, after, label string) json.RawMessage {
	e.t.Helper()
	items := call[struct{ Items []json.RawMessage }](e, "textDocument/completion", e.after(doc, after)).Items
	i := slices.IndexFunc(items, func(raw json.RawMessage) bool { return parse[completionEntry](e.t, raw).Label == label })
	if i < 0 {
		e.t.Fatalf("no %s among %s", label, items)
	}
	return items[i]
}

func TestCompletionForAPlainClient(t *testing.T) {
	e := start(t)
	doc := e.open("a.yaml", strings.Replace(namespaceTemplate, "${NAME}", "${", 1))
	item := parse[completionEntry](t, e.complete(doc, "${", "NAME"))
	want(t, "the text", applyEdits(e.texts[doc], []textEdit{item.TextEdit}), namespaceTemplate)
	want(t, "the format", item.Documentation.Kind, "plaintext")
	wantText(t, "the documentation", item.Documentation.Value, "Names the team.")
}

func TestCompletionUsesSnippetsAndResolves(t *testing.T) {
	const text = "---\n{\n  apiVersion: \"v1\",\n  kind: \"Pod\",\n  spe\n}\n"
	e := start(t, completionItem+"snippetSupport", documentationFormat+`=["markdown"]`, completionItem+`resolveSupport={"properties":["documentation"]}`)
	raw := e.complete(e.open("a.yaml", text), "spe", "spec")
	if item := parse[completionEntry](t, raw); item.InsertTextFormat != 2 || !strings.Contains(item.TextEdit.NewText, "$") || item.Documentation != nil {
		t.Errorf("offered %s", raw)
	}
	want(t, "the format", call[completionEntry](e, "completionItem/resolve", raw).Documentation.Kind, "markdown")

	e = start(t)
	if raw = e.complete(e.open("a.yaml", text), "spe", "spec"); strings.Contains(parse[completionEntry](t, raw).TextEdit.NewText, "$") {
		t.Errorf("a snippet was offered to a client without them: %s", raw)
	}
}

func TestNoMenuOpensWhereEnterComesNext(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\n"
	e := start(t)
	for text, opens := range map[string]bool{
		pod + "spec: ":                                 false,
		pod + "spec:\n  dnsPolicy: ":                   true,
		"---\n{\n  apiVersion: v1, kind: Pod, spec: {": false,
		"parameters: [{name: A}]\na: ${":               true,
	} {
		params := e.after(e.open("a.yaml", text), text)
		count := func(context object) int {
			params["context"] = context
			return len(call[struct{ Items []any }](e, "textDocument/completion", params).Items)
		}
		want(t, "asked, after "+text, count(object{"triggerKind": 1}) > 0, true)
		want(t, "unasked, after "+text, count(object{"triggerKind": 2, "triggerCharacter": text[len(text)-1:]}) > 0, opens)
	}
}

func TestNoMenuStaysOpenOnAValueTypedInFull(t *testing.T) {
	const invoked, typedOn = 1, 3
	e := start(t)
	for _, c := range []struct {
		before, after string
		trigger       int
		open          bool
	}{
		{"apiVersion: apps/v", "", typedOn, true},
		{"apiVersion: apps/v1", "", typedOn, false},
		{"apiVersion: apps/v1", "", invoked, false},
		{"apiVersion: v1\nkind: Service", "", typedOn, false},
		{"apiVersion: v1\nkind: Service", "", invoked, true}, // for ServiceAccount
		{"kind: Deployment", "", typedOn, true},              // it brings its apiVersion
		{"---\n{\n  apiVersion: \"apps/v1", "\"\n}", typedOn, false},
		{"---\n{\n  apiVersion: v1, kind: Secret,\n  immutable: true", "\n}", typedOn, false},
	} {
		params := e.after(e.open("a.yaml", c.before+c.after), c.before)
		params["context"] = object{"triggerKind": c.trigger}
		list := call[struct {
			IsIncomplete bool
			Items        []any
		}](e, "textDocument/completion", params)
		want(t, "open, and asking again, after "+c.before, []bool{len(list.Items) > 0, list.IsIncomplete}, []bool{c.open, c.open})
	}
}

func TestPlainText(t *testing.T) {
	want(t, "plain text", plainText("**a\\_b** is `c\\_**`\n```yaml\nd: \"\\\\ **\"\n```\n"), "a_b is `c\\_**`\nd: \"\\\\ **\"\n")
}

func TestLargeFileIsRewrittenOnlyWhenPicked(t *testing.T) {
	e := start(t, literals, "workspace.applyEdit")
	text := "a: NO\n---\nb: " + strings.Repeat("x", largeFile) + "\n"
	doc := e.open("a.yaml", text)
	actions := e.actions(doc, "NO")
	want(t, "the quick fix", actions[0].Edit.of(doc)[0].Range.Start, position{0, 3})
	actions = e.actions(doc, "a:")
	rewrite := actions[slices.IndexFunc(actions, func(a codeAction) bool { return a.Kind == "refactor.rewrite" })]
	if rewrite.Edit != nil {
		t.Fatal("a rewrite was computed ahead")
	}
	call[any](e, "workspace/executeCommand", rewrite.Command)
	wantText(t, "the text", applyEdits(text, e.appliedEdit().of(doc))[:40], "{\n  a: \"NO\",\n}\n")
	if e.actions(doc, "NO", "refactor")[0].Edit == nil {
		t.Error("a rewrite that was asked for has no edits")
	}
}

func TestActionsWithManyEditsKeepTheReplySmall(t *testing.T) {
	const count = 20_000
	text := strings.Repeat("- NO\n", count)
	for _, capabilities := range [][]string{{literals, "workspace.applyEdit"}, {literals}} {
		e := start(t, capabilities...)
		doc := e.open("a.yaml", text)
		reply := e.request("textDocument/codeAction", about(doc, object{"range": e.find(doc, "NO"), "context": object{"diagnostics": []any{}}}))
		if len(reply.Result) > 2*maxInlineEdits {
			t.Errorf("with %v the reply has %d bytes", capabilities, len(reply.Result))
		}
		actions := parse[[]codeAction](t, reply.Result)
		want(t, "the first quick fix", len(actions[0].Edit.of(doc)), 1)
		settle := actions[slices.IndexFunc(actions, func(a codeAction) bool { return strings.Contains(a.Title, "settling") })]
		if settle.Edit != nil {
			want(t, "values settled", strings.Count(applyEdits(text, settle.Edit.of(doc)), `"NO"`), count)
		} else {
			call[any](e, "workspace/executeCommand", settle.Command)
			wantText(t, "the edits", jsonOf(e.appliedEdit().of(doc)[:3]), `\"`)
		}
		asked := e.actions(doc, "NO", "refactor.rewrite")[0].Edit.of(doc)
		if len(asked) != 1 || strings.Count(applyEdits(text, asked), `"NO"`) != count {
			t.Errorf("a rewrite that was asked for has %d edits, or loses values", len(asked))
		}
	}
}

package lsp

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

const execute = "workspace/executeCommand"

func TestCommandsThatEdit(t *testing.T) {
	for name, c := range map[string]struct {
		command      string
		argument     object
		text, result string
	}{
		"to KYAML":     {"kyaml.convert", object{}, "a: NO\n", "---\n{\n  a: \"NO\",\n}\n"},
		"to block":     {"kyaml.convert", object{"to": "block"}, "a: 1\n---\n{\n  b: \"c\",\n}\n", "a: 1\n---\nb: c\n"},
		"one document": {"kyaml.convert", object{"range": textRange{position{2, 0}, position{2, 0}}}, "a: 1\n---\nb: 2\n", "a: 1\n---\n{\n  b: 2,\n}\n"},
		"safe fixes":   {"kyaml.fixAll", object{}, "kind: A\nmetadata: {}\na: 12:30\nb: NO\n", "kind: A\nmetadata: {}\na: \"12:30\"\nb: NO\n"},
		"template":     {"kyaml.makeTemplate", object{}, "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n", "parameters:"},
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, "workspace.applyEdit")
			doc := e.openURI("untitled:1", c.text)
			c.argument["uri"] = doc
			want(t, "the answer", call[applied](e, execute, commandOf(c.command, c.argument)), applied{[]string{doc}})
			wantText(t, "the result", applyEdits(c.text, e.appliedEdit().of(doc)), c.result)
		})
	}
}

func TestConvertSaysWhatHappened(t *testing.T) {
	e := start(t, "workspace.applyEdit")
	doc := e.open("a.yaml", "a: 1\nb: NO\n")
	convert := commandOf("kyaml.convert", object{"uri": doc})
	call[any](e, execute, convert)
	wantText(t, "the message", strings.Join(e.shown(), ""), "a.yaml:2: ", "NO")

	e.wantError(execute, commandOf("kyaml.convert", object{"uri": doc, "to": "toml"}), -32602, "toml")
	e.on("workspace/applyEdit", func(message) any { return object{"applied": false, "failureReason": "read-only"} })
	e.wantError(execute, convert, -32803, "read-only")
	e.replace(doc, "NO", "[")
	e.wantError(execute, convert, -32803, "a.yaml:2: ")

	e = start(t)
	e.wantError(execute, commandOf("kyaml.convert", object{"uri": e.open("a.yaml", "a: 1\n")}), -32803, "does not let")
}

func TestConvertFolder(t *testing.T) {
	e := start(t, "workspace.applyEdit", "workspace.workspaceEdit.documentChanges", "workspace.workspaceEdit.changeAnnotationSupport={}")
	e.write("app/closed.yaml", "\uFEFFa: b\n")
	e.write("app/deep/open.yaml", "stale: 1\n")
	e.write("app/done.yaml", "---\n{\n  a: 1,\n}\n")
	e.write("app/broken.yaml", "a: [\n")
	e.write("outside.yaml", "a: b\n")
	open := e.open("app/deep/open.yaml", "fresh: 1\n")
	params := commandOf("kyaml.convertFolder", object{"uri": e.uri("app")})
	params["workDoneToken"] = "mine"
	want(t, "the answer", call[applied](e, execute, params), applied{[]string{e.uri("app/closed.yaml"), open}})

	edit := e.appliedEdit()
	want(t, "the closed file", applyEdits("a: b\n", edit.of(e.uri("app/closed.yaml"))), "---\n{\n  a: \"b\",\n}\n")
	want(t, "the open file", applyEdits("fresh: 1\n", edit.of(open)), "---\n{\n  fresh: 1,\n}\n")
	want(t, "versions", []*int{edit.DocumentChanges[0].TextDocument.Version, edit.DocumentChanges[1].TextDocument.Version}, []*int{nil, new(1)})
	want(t, "the preview", edit.ChangeAnnotations[edit.of(open)[0].AnnotationID].NeedsConfirmation, true)
	wantText(t, "the message", strings.Join(e.shown(), ""), "broken.yaml:1: ")
	hear(e, "$/progress", func(p progress) bool { return p.Token == "mine" && p.Value.Message == "4 of 4 files" })
	hear(e, "$/progress", func(p progress) bool { return p.Token == "mine" && p.Value.Kind == "end" })

	e.wantError(execute, commandOf("kyaml.convertFolder", object{"uri": open}), -32602, "not a folder")
}

func TestAFolderTellsOfChangedMeaningsBeforeTheChoice(t *testing.T) {
	e := start(t, "workspace.applyEdit")
	e.write("app/a/x.yaml", "a: NO\n")
	e.write("app/b/x.yaml", "version: 1.20\n")
	convert := func(argument object) (folderConversion, string) {
		argument["uri"] = e.uri("app")
		return call[folderConversion](e, execute, commandOf("kyaml.convertFolder", argument)), strings.Join(e.shown(), "")
	}
	plan, shown := convert(object{"dryRun": true})
	want(t, "a dry run's changes and messages", []int{len(plan.Changed), len(shown)}, []int{0, 0})
	wantText(t, "the second file's meanings", plan.Files[1].Meanings[0], filepath.Join("b", "x.yaml")+":1: `1.20` is now")

	done, shown := convert(object{"preview": false, "files": []string{plan.Files[0].URI}})
	want(t, "the chosen files", done.Changed, []string{e.uri("app/a/x.yaml")})
	want(t, "what is told of them", []bool{strings.Contains(shown, "`NO`"), strings.Contains(shown, "1.20")}, []bool{true, false})

	e.on("workspace/applyEdit", func(message) any { return object{"applied": false} })
	_, shown = convert(object{})
	wantText(t, "what a preview is told", shown, "Converting will change", "`NO`", "`1.20`")
}

func TestAConvertingActionTellsOfChangedMeanings(t *testing.T) {
	const resolves = "textDocument.codeAction.resolveSupport="
	for name, capabilities := range map[string][]string{
		"a command":          {"workspace.applyEdit"},
		"an edit":            {literals},
		"a resolved edit":    {literals, resolves + `{"properties":["edit"]}`},
		"a resolved command": {literals, resolves + `{"properties":["edit","command"]}`},
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, capabilities...)
			raw := e.actions(e.open("a.yaml", norway), "release", "refactor.rewrite")[0].raw
			if name != "a command" {
				raw = e.request("codeAction/resolve", raw).Result
				raw = parse[struct{ Command json.RawMessage }](t, raw).Command
			}
			if raw != nil {
				want(t, "before it is applied", e.shown(), nil)
				call[any](e, execute, raw)
			}
			wantText(t, "the message", strings.Join(e.shown(), ""), "`NO` is now `\"NO\"`", "`1.20` is now")
		})
	}
}

func TestAFolderIsConvertedAsItIsNow(t *testing.T) {
	e := start(t)
	count := func(folder string) int {
		return len(call[folderConversion](e, execute, commandOf("kyaml.convertFolder", object{"uri": e.uri(folder), "dryRun": true})).Files)
	}
	e.write("app/a.yaml", "a: 1\n")
	want(t, "files at first", count(""), 1)
	e.write("app/b.yaml", "a: 1\n")
	want(t, "files in a folder that was listed before", count("app"), 2)
}

func TestCancellingProgressStopsAFolder(t *testing.T) {
	e := newEditor(t).initialize(object{"rootUri": nil}, "workspace.applyEdit", "window.workDoneProgress")
	e.write("a.yaml", "a: b\n")
	e.on("window/workDoneProgress/create", func(m message) any {
		e.notify("window/workDoneProgress/cancel", m.Params)
		return nil
	})
	e.wantError(execute, commandOf("kyaml.convertFolder", object{"uri": e.uri("")}), -32800, "")
	if m, found := e.take("workspace/applyEdit"); found {
		t.Errorf("applied %s", m.Params)
	}
}

func TestCommandsThatAnswer(t *testing.T) {
	e := start(t)
	doc := e.open("a.yaml", namespaceTemplate)
	want(t, "the key path", call[string](e, execute, commandOf("kyaml.keyPath", object{"uri": doc, "position": position{3, 3}})), "metadata.name")
	wantText(t, "the form", jsonOf(call[any](e, execute, commandOf("kyaml.parameters", object{"uri": doc}))), `"name":"NAME"`, "Names the team.")

	got := call[fileStatus](e, execute, commandOf("kyaml.status", object{"uri": doc}))
	if got.Reader != "Kubernetes" || got.Style != "keep" || !got.Template || !strings.Contains(got.Schema, "Namespace") {
		t.Errorf("the status: %+v", got)
	}
	e.wantError(execute, commandOf("kyaml.parameters", object{"uri": e.open("b.yaml", "a: 1\n")}), -32803, "parameters")
}

func TestRender(t *testing.T) {
	e := start(t)
	doc := e.open("a.yaml", "apiVersion: v1\nkind: Secret\nmetadata:\n  name: ${NAME}\nstringData:\n  key: ${KEY}\nparameters:\n"+
		"  - {name: NAME, required: true}\n  - {name: KEY, type: password, generate: expression, from: '[a-z]{20}'}\n")
	type rendered struct {
		Manifest  string
		Errors    []struct{ Name string }
		Generated map[string]string
	}
	render := func(argument object) rendered {
		argument["uri"] = doc
		return call[rendered](e, execute, commandOf("kyaml.render", argument))
	}
	preview := render(object{})
	wantText(t, "a preview without values", preview.Manifest, `name: "${NAME}"`)
	want(t, "its error", preview.Errors[0].Name, "NAME")
	want(t, "its generated values", len(preview.Generated), 0)

	refused := render(object{"final": true})
	want(t, "a final one without values", []string{refused.Manifest, refused.Errors[0].Name}, []string{"", "NAME"})

	final := render(object{"final": true, "output": "yaml", "values": object{"NAME": "shop"}})
	want(t, "the password's length", len(final.Generated["KEY"]), 20)
	wantText(t, "a final manifest", final.Manifest, "name: shop\n", final.Generated["KEY"])
	e.wantError(execute, commandOf("kyaml.render", object{"uri": doc, "output": "toml"}), -32602, "toml")
}

func TestPreviewOffersEachFileWhole(t *testing.T) {
	e := start(t, "workspace.applyEdit")
	const text = "---\na: b\nc: [d]\n"
	e.write("a.yaml", text)
	call[any](e, "workspace/executeCommand", commandOf("kyaml.convertFolder", object{"uri": e.uri("")}))
	edits := e.appliedEdit().of(e.uri("a.yaml"))
	want(t, "edits", len(edits), 1)
	want(t, "the text", applyEdits(text, edits), "---\n{\n  a: \"b\",\n  c: [\n    \"d\",\n  ],\n}\n")
}

func TestCommandPickedWithoutAFileSaysWhatToDo(t *testing.T) {
	e := start(t)
	e.wantError(execute, object{"command": "kyaml.convert"}, -32602, "uri")
	wantText(t, "the message", strings.Join(e.shown(), ""), "code actions")
}

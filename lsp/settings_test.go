package lsp

import (
	"strings"
	"sync/atomic"
	"testing"
)

const ambiguityOff = "rules:\n  ambiguous-scalar: off\n"

func severityOf(level string) object { return object{"rules": object{"ambiguous-scalar": level}} }

func TestInitializationOptions(t *testing.T) {
	for _, options := range []object{severityOf("error"), {"kyaml": severityOf("error")}} {
		e := newEditor(t).initialize(object{"initializationOptions": options}, pull)
		doc := e.open("a.yaml", "a: NO\n")
		want(t, "at the start", e.diagnostics(doc)[0].Severity, 1)

		e.notify("workspace/didChangeConfiguration", object{"settings": object{"kyaml": object{"style": "block"}}})
		want(t, "under another setting", e.diagnostics(doc)[0].Severity, 1)
		e.notify("workspace/didChangeConfiguration", object{"settings": object{"kyaml": severityOf("hint")}})
		want(t, "overridden", e.diagnostics(doc)[0].Severity, 4)
	}
}

func TestEachFolderHasItsSettings(t *testing.T) {
	e := newEditor(t)
	var levels atomic.Value
	levels.Store(map[string]string{e.uri("one"): "error", e.uri("two"): "hint", e.uri("three"): "information"})
	e.on("workspace/configuration", func(m message) any {
		var values []any
		for _, item := range parse[struct {
			Items []struct{ ScopeURI, Section string }
		}](t, m.Params).Items {
			values = append(values, nil)
			if level, set := levels.Load().(map[string]string)[item.ScopeURI]; set && item.Section == "kyaml" {
				values[len(values)-1] = severityOf(level)
			}
		}
		return values
	})
	folder := func(name string) object { return object{"uri": e.uri(name), "name": name} }
	e.initialize(object{"workspaceFolders": []object{folder("one"), folder("two")}}, pull, "workspace.configuration")
	docs := []string{e.open("one/a.yaml", "a: NO\n"), e.open("two/a.yaml", "a: NO\n"), e.open("three/a.yaml", "a: NO\n")}
	await := func(severities ...int) {
		t.Helper()
		for i, doc := range docs {
			e.eventually(func() bool { return e.diagnostics(doc)[0].Severity == severities[i] })
		}
	}
	await(1, 4, 2)
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []object{folder("three")}, "removed": []object{folder("one")}}})
	await(2, 4, 3)
	levels.Store(map[string]string{e.uri("two"): "error"})
	e.notify("workspace/didChangeConfiguration", object{"settings": nil})
	await(2, 1, 2)
}

func TestSettingsFileIsSeenWithoutWatching(t *testing.T) {
	t.Parallel()
	const method = "textDocument/publishDiagnostics"
	e := start(t)
	e.open("deep/a.yaml", "a: NO\n")
	hear(e, method, func(p published) bool { return len(p.Diagnostics) == 1 })
	e.write(".kyaml.yaml", ambiguityOff)
	hear(e, method, func(p published) bool { return len(p.Diagnostics) == 0 })
}

func TestWatchedChangeAsksForARefresh(t *testing.T) {
	e := start(t, pull, "workspace.diagnostics.refreshSupport", "workspace.didChangeWatchedFiles.dynamicRegistration")
	wantText(t, "the registration", jsonOf(hear[any](e, "client/registerCapability", nil)), "didChangeWatchedFiles", "yaml")
	doc := e.open("a.yaml", "a: NO\n")
	want(t, "before", len(e.diagnostics(doc)), 1)
	e.write(".kyaml.yaml", ambiguityOff)
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.uri(".kyaml.yaml"), "type": 1}}})
	hear[any](e, "workspace/diagnostic/refresh", nil)
	want(t, "after", len(e.diagnostics(doc)), 0)
}

func TestBadSettingsAreToldOnce(t *testing.T) {
	e := newEditor(t)
	e.write(".kyaml.yaml", "stile: block\n")
	e.initialize(object{"initializationOptions": object{"reader": "nobody"}}, pull)
	e.diagnostics(e.open("a.yaml", "a: 1\n"))
	e.diagnostics(e.open("b.yaml", "a: 1\n"))
	shown := e.shown()
	want(t, "messages", len(shown), 2)
	wantText(t, "the messages", strings.Join(shown, "\n"), "nobody", ".kyaml.yaml:1", "stile")
}

func TestNothingIsRewrittenUnderBadSettings(t *testing.T) {
	const text = "apiVersion: v1\nkind: ConfigMap\ndata:\n  country:   NO\nlist:\n"
	for _, settings := range []string{"exlude: vendor/\n", "exclude: [vendor/\n"} {
		e := start(t, "workspace.applyEdit", "textDocument.codeAction.codeActionLiteralSupport={}")
		e.write(".kyaml.yaml", settings)
		e.write("vendor/a.yaml", text)
		e.open(".kyaml.yaml", settings)
		doc := e.open("vendor/a.yaml", text)
		rewrites := func() []bool {
			offers := func(method string, params object) bool {
				return len(call[[]any](e, "textDocument/"+method, about(doc, params))) > 0
			}
			return []bool{
				offers("willSaveWaitUntil", object{"reason": 1}),
				offers("formatting", nil),
				offers("rangeFormatting", object{"range": e.find(doc, "country")}),
				offers("onTypeFormatting", object{"position": position{Line: 5}, "ch": "\n"}),
				offers("codeAction", object{"range": e.find(doc, "country"), "context": object{"diagnostics": []any{}, "only": []string{"source.fixAll"}}}),
			}
		}
		want(t, "under "+settings, rewrites(), []bool{false, false, false, false, false})
		shown := e.shown()
		want(t, "messages", len(shown), 1)
		wantText(t, "the message", shown[0], "until this is mended", ".kyaml.yaml:1:")
		e.wantError(execute, commandOf("kyaml.fixAll", object{"uri": doc}), -32803, "until this is mended")
		want(t, "the folder", call[applied](e, execute, commandOf("kyaml.convertFolder", object{"uri": e.uri("vendor")})).Changed, []string{})

		e.write(".kyaml.yaml", "exclude: other/\n")
		want(t, "once mended", rewrites(), []bool{true, true, true, true, true})
	}
}

func TestSwitchesOfYAMLLanguageServer(t *testing.T) {
	e := start(t, pull)
	doc := e.open("a.yaml", "a:   NO\nb: &x 1\nc: *")
	answered := func() []bool {
		return []bool{
			len(e.diagnostics(doc)) > 0,
			call[any](e, "textDocument/hover", e.after(doc, "N")) != nil,
			len(call[struct{ Items []any }](e, "textDocument/completion", e.after(doc, "*")).Items) > 0,
			len(call[[]any](e, "textDocument/formatting", about(e.open("b.yaml", "a:   1\n"), nil))) > 0,
		}
	}
	want(t, "on", answered(), []bool{true, true, true, true})
	off := object{"validate": false, "hover": false, "completion": false, "format": object{"enable": false}}
	e.notify("workspace/didChangeConfiguration", object{"settings": object{"yaml": off}})
	want(t, "off", answered(), []bool{false, false, false, false})
}

const widgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          size: {type: integer}
`

const widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nsize: large\n"

type progress struct {
	Token any
	Value struct {
		Kind, Title, Message string
		Cancellable          bool
	}
}

func hasWrongType(p published) bool {
	return len(p.Diagnostics) == 1 && p.Diagnostics[0].Code == "wrong-type"
}

func TestIndexReportsProgressAndRefreshesFindings(t *testing.T) {
	e := newEditor(t)
	e.write("crds/widget.yaml", widgetCRD)
	e.initialize(nil, "window.workDoneProgress")
	doc := e.open("a.yaml", widget)
	hear(e, "textDocument/publishDiagnostics", hasWrongType)
	token := hear[progress](e, "window/workDoneProgress/create", nil).Token
	if begin := hear[progress](e, "$/progress", nil); begin.Token != token || begin.Value.Kind != "begin" || !begin.Value.Cancellable {
		t.Errorf("began with %+v", begin)
	}
	hear(e, "$/progress", func(p progress) bool { return p.Value.Kind == "end" })

	e.replace(e.open("crds/widget.yaml", widgetCRD), "integer", "string")
	hear(e, "textDocument/publishDiagnostics", func(p published) bool { return p.URI == doc && len(p.Diagnostics) == 0 })
}

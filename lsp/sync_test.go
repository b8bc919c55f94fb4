package lsp

import (
	"fmt"
	"strings"
	"testing"

	"go.lsp.dev/uri"
)

func TestPositionEncodings(t *testing.T) {
	for offered, c := range map[string]struct {
		chosen string
		width  int // of "é🍐"
	}{
		`[]`:                  {"utf-16", 3},
		`["utf-16", "utf-8"]`: {"utf-16", 3},
		`["utf-8", "utf-16"]`: {"utf-8", 6},
		`["other", "utf-32"]`: {"utf-32", 2},
	} {
		e := start(t, pull, "general.positionEncodings="+offered)
		want[any](t, offered, e.capabilities.at("positionEncoding"), c.chosen)
		doc := e.open("a.yaml", "a: 1\r\nb: 2\ré🍐: DK\n")
		value := textRange{position{2, c.width + 2}, position{2, c.width + 4}}
		e.sendChanges(doc, object{"range": value, "text": "NO"})
		if items := e.diagnostics(doc); len(items) != 1 || items[0].Range != value {
			t.Errorf("%s: %+v", offered, items)
		}
	}
}

func TestChangesApplyInTurn(t *testing.T) {
	e := start(t, pull)
	doc := e.open("a.yaml", "gone: 1.20\n")
	e.sendChanges(doc,
		object{"range": nil, "text": "a: 1\n"},
		object{"range": textRange{position{9, 0}, position{9, 0}}, "text": "b: N"},
		object{"range": textRange{position{1, 99}, position{1, 99}}, "text": "O\n"})
	if items := e.diagnostics(doc); len(items) != 1 || items[0].Range != (textRange{position{1, 3}, position{1, 5}}) {
		t.Errorf("%+v", items)
	}
}

func TestPushFollowsTheBuffer(t *testing.T) {
	const method = "textDocument/publishDiagnostics"
	e := start(t)
	if e.capabilities.has("diagnosticProvider") {
		t.Error("pulling is offered to a client that cannot")
	}
	doc := e.open("a.yaml", "country: NO\n")
	first := hear[published](e, method, nil)
	want(t, "on opening", codes(first.Diagnostics), []string{"ambiguous-scalar"})
	wantText(t, "the message", first.Diagnostics[0].Message, "Kubernetes reads `NO` as false")

	e.replace(doc, "country: NO", "version: 1.20")
	e.replace(doc, "1.20", "1.30")
	last := hear(e, method, func(p published) bool { return p.Version == 3 })
	wantText(t, "the message", last.Diagnostics[0].Message, "1.30")

	e.close(doc)
	want(t, "on closing", hear[published](e, method, nil), published{URI: doc, Diagnostics: []diagnostic{}})
}

func TestPullIsNotAlsoPushed(t *testing.T) {
	e := start(t, pull)
	doc := e.open("a.yaml", "country: NO\n")
	want(t, "findings", codes(e.diagnostics(doc)), []string{"ambiguous-scalar"})
	e.close(doc)
	call[any](e, "shutdown", nil)
	if m, found := e.take("textDocument/publishDiagnostics"); found || !e.capabilities.has("diagnosticProvider") {
		t.Errorf("pushed %s under %v", m.Params, e.capabilities)
	}
}

func TestDiagnosticExtrasNeedSupport(t *testing.T) {
	const text = "a: &unused 1\na: 2\n"
	extras := func(e *editor) (count int) {
		for _, item := range e.diagnostics(e.open("a.yaml", text)) {
			count += len(item.Tags) + len(item.RelatedInformation)
		}
		return count
	}
	want(t, "without", extras(start(t, pull)), 0)
	want(t, "with", extras(start(t, pull, "textDocument.publishDiagnostics.relatedInformation",
		`textDocument.publishDiagnostics.tagSupport={"valueSet":[1,2]}`)), 2)
}

func TestFindingsAreCappedWorstFirst(t *testing.T) {
	var text strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&text, "key%d: NO\n", i)
	}
	e := start(t, pull)
	items := e.diagnostics(e.open("a.yaml", text.String()+"key0: again\n"))
	want(t, "count", len(items), 1000)
	want(t, "the last", items[999].Code, "duplicate-key")
	wantText(t, "the note", items[998].Message, "2002 more", "1,000")
}

func TestBuffersWithoutAFile(t *testing.T) {
	e := start(t, pull)
	for _, doc := range []string{"untitled:Untitled-1", "file://", "git:/a.yaml?%7B%22ref%22%7D"} {
		e.openURI(doc, "a: &x NO\nb: *x\n")
		want(t, doc, codes(e.diagnostics(doc)), []string{"ambiguous-scalar"})
		want(t, doc, call[[]location](e, "textDocument/definition", e.after(doc, "*x")), []location{{doc, e.find(doc, "x")}})
	}
}

func TestNoEditsWhereTheClientCannotPlaceThem(t *testing.T) {
	e := start(t, pull, literals)
	for doc, offered := range map[string]bool{"untitled:Untitled-1": true, "file://": false} {
		e.openURI(doc, "a: &x NO\nb: *x\n")
		want(t, doc+" actions", len(e.actions(doc, "NO")) > 0, offered)
		renamed := e.request("textDocument/rename", about(doc, object{"position": e.find(doc, "x").Start, "newName": "z"}))
		want(t, doc+" rename", renamed.Error == nil, offered)
	}
}

func TestRepliesKeepTheClientsSpelling(t *testing.T) {
	e := newEditor(t)
	e.write("a@b é/maps/one two.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n")
	root := e.uri("") + "/a@b%20%c3%a9"
	e.initialize(object{"rootUri": root})
	doc := e.openURI(root+"/%70od.yaml", "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n"+
		"  - {name: web, image: web, envFrom: [{configMapRef: {name: settings}}]}\n")
	want(t, "findings", hear[published](e, "textDocument/publishDiagnostics", nil).URI, doc)

	respelled := about(e.uri("a@b é/pod.yaml"), object{"position": e.find(doc, "sett").End, "context": object{"includeDeclaration": true}})
	var uris []string
	for _, place := range call[[]location](e, "textDocument/references", respelled) {
		uris = append(uris, place.URI)
	}
	want(t, "references", uris, []string{root + "/maps/one%20two.yaml", doc})
}

func TestWindowsPaths(t *testing.T) {
	windows := platform{uri.PlatformWindows, `\`}
	for spelled, path := range map[string]string{
		"file:///C:/My%20Work/a.yaml":   `c:\My Work\a.yaml`,
		"file:///c%3A/My%20Work/a.yaml": `c:\My Work\a.yaml`,
		"file:///C%3a/My Work/a.yaml":   `c:\My Work\a.yaml`,
		"file://server/share/%23.yaml":  `\\server\share\#.yaml`,
		"untitled:c%3A/a.yaml":          "",
		"a.yaml":                        "",
	} {
		want(t, spelled, windows.path(spelled), path)
	}
	folders := []folder{{"file:///C:/Work/", `c:\Work`}, {"file:///c%3A/Work/inner", `c:\Work\inner`}, {"file:///D:/", `d:\`}}
	for path, spelled := range map[string]uri.URI{
		`c:\Work\k8s\a #1.yaml`: "file:///C:/Work/k8s/a%20%231.yaml",
		`c:\Work\inner\a.yaml`:  "file:///c%3A/Work/inner/a.yaml",
		`d:\a.yaml`:             "file:///D:/a.yaml",
		`c:\Workshop\a.yaml`:    "file:///c%3A/Workshop/a.yaml",
	} {
		want(t, path, windows.spell(path, folders), spelled)
	}
}

func TestLoneSurrogateKeepsItsColumn(t *testing.T) {
	e := start(t, pull)
	_ = e.sendBody(`{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":` +
		`{"uri":"untitled:a","version":1,"text":"a: [\"\ud83c\", \"\ud83c\udf50\", NO]\n"}}}`)
	want(t, "the place", e.diagnostics("untitled:a")[0].Range.Start, position{0, 15})
}

func TestLimitIsOneFindingUntilAnEditLiftsIt(t *testing.T) {
	e := start(t, pull)
	deep := strings.Repeat("[", 2000) + strings.Repeat("]", 2000)
	doc := e.open("a.yaml", "a:  "+deep+"\n")
	items := e.diagnostics(doc)
	want(t, "findings", codes(items), []string{"syntax"})
	wantText(t, "the message", items[0].Message, "1,000")
	want(t, "edits", call[[]textEdit](e, "textDocument/formatting", about(doc, nil)), []textEdit{})
	e.replace(doc, deep, "NO")
	want(t, "findings afterwards", codes(e.diagnostics(doc)), []string{"ambiguous-scalar"})
}

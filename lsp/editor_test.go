package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
)

// patience is how long a test waits for what should come at once.
const patience = 3 * time.Minute

func TestMain(m *testing.M) {
	os.Setenv("KYAML_OFFLINE", "1")
	m.Run()
}

type object = map[string]any

// The types below are the tests' own reading of the protocol.
type (
	position struct {
		Line      int `json:"line"`
		Character int `json:"character"`
	}
	textRange struct {
		Start position `json:"start"`
		End   position `json:"end"`
	}
	textEdit struct {
		Range        textRange
		NewText      string
		AnnotationID string
	}
	location struct {
		URI   string
		Range textRange
	}
	diagnostic struct {
		Range              textRange
		Severity           int
		Code, Message      string
		RelatedInformation []struct{ Location location }
		Tags               []int
	}
	published struct {
		URI         string
		Version     int
		Diagnostics []diagnostic
	}
	workspaceEdit struct {
		Changes         map[string][]textEdit
		DocumentChanges []struct {
			TextDocument struct {
				URI     string
				Version *int
			}
			Edits []textEdit
		}
		ChangeAnnotations map[string]struct{ NeedsConfirmation bool }
	}
	message struct {
		ID     json.RawMessage
		Method string
		Params json.RawMessage
		Result json.RawMessage
		Error  *struct {
			Code    int
			Message string
		}
	}
)

// An editor drives a server through its pipes.
type editor struct {
	t            testing.TB
	root         string
	capabilities tree // the server's
	logs         *observer.ObservedLogs
	logLevel     zap.AtomicLevel
	in           *io.PipeWriter
	out          *io.PipeReader
	ended        chan error
	texts        map[string]string
	versions     map[string]int

	mu       sync.Mutex
	lastID   int
	waiting  map[string]chan message
	heard    []message // the server's requests and notifications, until they are taken
	news     chan struct{}
	handlers map[string]func(message) any
}

// connect starts a server whose output nobody reads yet.
func connect(t testing.TB) *editor {
	t.Helper()
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	level := zap.NewAtomicLevelAt(zap.WarnLevel)
	core, logs := observer.New(level)
	e := &editor{
		t: t, root: t.TempDir(), logs: logs, logLevel: level, in: in, out: out, ended: make(chan error, 1),
		texts: map[string]string{}, versions: map[string]int{},
		waiting: map[string]chan message{}, news: make(chan struct{}, 1), handlers: map[string]func(message) any{},
	}
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		e.ended <- Serve(ctx, serverIn, serverOut, Options{Version: "test", Logger: zap.New(core)})
		close(e.ended)
		serverIn.Close()
		serverOut.Close()
	}()
	t.Cleanup(func() {
		stop()
		in.Close()
		out.Close()
		<-e.ended
		for _, entry := range logs.FilterLevelExact(zap.ErrorLevel).All() {
			t.Errorf("%s: %v", entry.Message, entry.ContextMap())
		}
	})
	return e
}

func newEditor(t testing.TB) *editor {
	t.Helper()
	e := connect(t)
	go e.listen()
	return e
}

// start returns an initialized editor. Each capability is "dotted.path" or "dotted.path=JSON".
func start(t testing.TB, capabilities ...string) *editor {
	t.Helper()
	return newEditor(t).initialize(nil, capabilities...)
}

const (
	pull     = "textDocument.diagnostic={}"
	literals = `textDocument.codeAction.codeActionLiteralSupport={"codeActionKind":{"valueSet":["quickfix"]}}`
)

func (e *editor) initialize(extra object, capabilities ...string) *editor {
	e.t.Helper()
	offered := object{}
	for _, capability := range capabilities {
		path, value, found := strings.Cut(capability, "=")
		if !found {
			value = "true"
		}
		keys, at := strings.Split(path, "."), offered
		for _, key := range keys[:len(keys)-1] {
			if at[key] == nil {
				at[key] = object{}
			}
			at = at[key].(object)
		}
		at[keys[len(keys)-1]] = json.RawMessage(value)
	}
	params := object{"processId": nil, "rootUri": e.uri(""), "capabilities": offered}
	maps.Copy(params, extra)
	e.capabilities = call[struct{ Capabilities tree }](e, "initialize", params).Capabilities
	e.notify("initialized", object{})
	return e
}

func (e *editor) listen() {
	stream := jsonrpc2.NewStream(struct {
		io.ReadCloser
		io.Writer
	}{e.out, nil}).(interface {
		ReadFrame(context.Context) ([]byte, int64, error)
	})
	for {
		body, _, err := stream.ReadFrame(context.Background())
		var m message
		if err != nil || json.Unmarshal(body, &m) != nil {
			return
		}
		e.mu.Lock()
		handler := e.handlers[m.Method]
		if reply, awaited := e.waiting[string(m.ID)]; awaited && m.Method == "" {
			delete(e.waiting, string(m.ID))
			reply <- m
		} else if handler == nil || m.ID != nil {
			e.heard = append(e.heard, m)
		}
		e.mu.Unlock()
		select {
		case e.news <- struct{}{}:
		default:
		}
		if m.Method != "" && m.ID != nil {
			go e.answer(m, handler)
		} else if handler != nil {
			handler(m)
		}
	}
}

func (e *editor) answer(request message, handler func(message) any) {
	var result any
	if handler != nil {
		result = handler(request)
	} else if request.Method == "workspace/applyEdit" {
		result = object{"applied": true}
	}
	e.send(object{"id": request.ID, "result": result})
}

// on answers a request of the server, or takes all notifications of one method.
func (e *editor) on(method string, handler func(message) any) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.handlers[method] = handler
}

func (e *editor) sendBody(body string) error {
	_, err := fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	return err
}

func (e *editor) send(m object) {
	m["jsonrpc"] = "2.0"
	_ = e.sendBody(jsonOf(m)) // A server that has ended shows as a missing reply.
}

func jsonOf(value any) string {
	body, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(body)
}

func (e *editor) notify(method string, params any) {
	e.send(object{"method": method, "params": params})
}

// begin sends a request and does not wait.
func (e *editor) begin(method string, params any) (id int, reply chan message) {
	e.mu.Lock()
	e.lastID++
	id, reply = e.lastID, make(chan message, 1)
	e.waiting[fmt.Sprint(id)] = reply
	e.mu.Unlock()
	e.send(object{"id": id, "method": method, "params": params})
	return id, reply
}

func receive[T any](t testing.TB, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatal("gave up waiting for the server")
	}
	return value
}

func (e *editor) request(method string, params any) message {
	e.t.Helper()
	_, reply := e.begin(method, params)
	return receive(e.t, reply)
}

func parse[T any](t testing.TB, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%v in %s", err, data)
	}
	return value
}

func call[T any](e *editor, method string, params any) T {
	e.t.Helper()
	reply := e.request(method, params)
	if reply.Error != nil {
		e.t.Fatalf("%s failed: %+v", method, *reply.Error)
	}
	return parse[T](e.t, reply.Result)
}

func (e *editor) wantError(method string, params any, code int, text string) {
	e.t.Helper()
	if reply := e.request(method, params); reply.Error == nil || reply.Error.Code != code || !strings.Contains(reply.Error.Message, text) {
		e.t.Errorf("%s gave %s and error %+v, want error %d with %q", method, reply.Result, reply.Error, code, text)
	}
}

func commandOf(name string, argument object) object {
	return object{"command": name, "arguments": []any{argument}}
}

// take removes the first message of a method that the server has sent.
func (e *editor) take(method string) (message, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	i := slices.IndexFunc(e.heard, func(m message) bool { return m.Method == method })
	if i < 0 {
		return message{}, false
	}
	found := e.heard[i]
	e.heard = slices.Delete(e.heard, i, i+1)
	return found, true
}

// hear waits for a message of the server that accept takes, dropping those that it does not.
func hear[T any](e *editor, method string, accept func(T) bool) T {
	e.t.Helper()
	for {
		m, found := e.take(method)
		if !found {
			receive(e.t, e.news)
			continue
		}
		var params T
		if m.Params != nil {
			params = parse[T](e.t, m.Params)
		}
		if accept == nil || accept(params) {
			return params
		}
	}
}

// shown takes the messages that the user has been shown so far.
func (e *editor) shown() (texts []string) {
	for m, found := e.take("window/showMessage"); found; m, found = e.take("window/showMessage") {
		texts = append(texts, parse[struct{ Message string }](e.t, m.Params).Message)
	}
	return texts
}

func (e *editor) uri(name string) string { return string(uri.File(filepath.Join(e.root, name))) }

func (e *editor) write(name, text string) {
	e.t.Helper()
	path := filepath.Join(e.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		e.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) open(name, text string) string { return e.openURI(e.uri(name), text) }

func (e *editor) openURI(doc, text string) string {
	e.texts[doc], e.versions[doc] = text, 1
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": doc, "languageId": "yaml", "version": 1, "text": text}})
	return doc
}

func (e *editor) close(doc string) {
	delete(e.texts, doc)
	e.notify("textDocument/didClose", about(doc, nil))
}

func (e *editor) change(doc string, from, to int, text string) {
	old := e.texts[doc]
	e.texts[doc] = old[:from] + text + old[to:]
	e.sendChanges(doc, object{"range": textRange{positionIn(old, from), positionIn(old, to)}, "text": text})
}

func (e *editor) sendChanges(doc string, changes ...object) {
	e.versions[doc]++
	e.notify("textDocument/didChange", object{"textDocument": object{"uri": doc, "version": e.versions[doc]}, "contentChanges": changes})
}

func (e *editor) replace(doc, old, text string) {
	at := strings.Index(e.texts[doc], old)
	e.change(doc, at, at+len(old), text)
}

func about(doc string, more object) object {
	params := object{"textDocument": object{"uri": doc}}
	maps.Copy(params, more)
	return params
}

// find returns the range of the first occurrence of a text.
func (e *editor) find(doc, text string) textRange {
	e.t.Helper()
	at := strings.Index(e.texts[doc], text)
	if at < 0 {
		e.t.Fatalf("no %q in the document", text)
	}
	return textRange{positionIn(e.texts[doc], at), positionIn(e.texts[doc], at+len(text))}
}

// after addresses the cursor at the end of a text.
func (e *editor) after(doc, text string) object {
	e.t.Helper()
	return about(doc, object{"position": e.find(doc, text).End})
}

func (e *editor) diagnostics(doc string) []diagnostic {
	e.t.Helper()
	return call[struct{ Items []diagnostic }](e, "textDocument/diagnostic", about(doc, nil)).Items
}

func codes(items []diagnostic) (all []string) {
	for _, item := range items {
		all = append(all, item.Code)
	}
	return all
}

func positionIn(text string, offset int) position {
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	return position{strings.Count(text[:start], "\n"), len(utf16.Encode([]rune(text[start:offset])))}
}

func offsetIn(text string, p position) int {
	start := 0
	for range p.Line {
		start += strings.IndexByte(text[start:], '\n') + 1
	}
	line, _, _ := strings.Cut(text[start:], "\n")
	return start + len(string(utf16.Decode(utf16.Encode([]rune(line))[:p.Character])))
}

func applyEdits(text string, edits []textEdit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b textEdit) int { return offsetIn(text, a.Range.Start) - offsetIn(text, b.Range.Start) })
	result, done := "", 0
	for _, edit := range edits {
		result += text[done:offsetIn(text, edit.Range.Start)] + edit.NewText
		done = offsetIn(text, edit.Range.End)
	}
	return result + text[done:]
}

func (w workspaceEdit) of(doc string) []textEdit {
	for _, change := range w.DocumentChanges {
		if change.TextDocument.URI == doc {
			return change.Edits
		}
	}
	return w.Changes[doc]
}

func want[T any](t testing.TB, what string, got, expected T) {
	t.Helper()
	if jsonOf(got) != jsonOf(expected) {
		t.Errorf("%s:\n got %s\nwant %s", what, jsonOf(got), jsonOf(expected))
	}
}

func wantText(t testing.TB, what, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, got)
		}
	}
}

// eventually polls for what the server does in the background and does not announce.
func (e *editor) eventually(holds func() bool) {
	e.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			e.t.Fatal("gave up waiting for the server")
		}
	}
}

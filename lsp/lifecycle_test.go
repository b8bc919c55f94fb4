package lsp

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

func TestLifecycle(t *testing.T) {
	e := newEditor(t)
	e.wantError("textDocument/hover", object{}, -32002, "initialize")
	early := e.openURI("untitled:early", "a: 1\n")
	e.initialize(nil, pull)
	e.wantError("textDocument/diagnostic", about(early, nil), -32602, "not open")
	e.wantError("initialize", object{}, -32600, "twice")
	want(t, "shutdown", call[any](e, "shutdown", nil), nil)
	e.wantError("textDocument/hover", object{}, -32600, "shut down")
	e.notify("exit", nil)
	if err := receive(t, e.ended); err != nil {
		t.Errorf("ended with %v", err)
	}
}

func TestExitWithoutShutdown(t *testing.T) {
	e := start(t)
	e.notify("exit", nil)
	if err := receive(t, e.ended); !errors.Is(err, ErrNoShutdown) {
		t.Errorf("ended with %v", err)
	}
}

func TestEndOfInputEndsTheSession(t *testing.T) {
	e := newEditor(t)
	_, reply := e.begin("initialize", object{"capabilities": object{}})
	e.in.Close()
	if receive(t, reply).Result == nil {
		t.Error("the last answer was lost")
	}
	if err := receive(t, e.ended); err != nil {
		t.Errorf("ended with %v", err)
	}
}

func TestClosedOutputEndsTheSession(t *testing.T) {
	e := connect(t)
	e.out.Close()
	e.begin("initialize", object{})
	if receive(t, e.ended) == nil {
		t.Error("ended without an error")
	}
}

// The pipes stay open here, as they do when the editor's other children inherit them.
func TestDeathOfTheClientEndsTheSession(t *testing.T) {
	if os.Getenv("KYAML_TEST_CLIENT") != "" {
		_, _ = os.Stdin.Read(make([]byte, 1))
		return
	}
	t.Parallel()
	client := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	client.Env = append(os.Environ(), "KYAML_TEST_CLIENT=1")
	input, err := client.StdinPipe()
	if err = errors.Join(err, client.Start()); err != nil {
		t.Fatal(err)
	}
	e := newEditor(t).initialize(object{"processId": client.Process.Pid})
	if err := errors.Join(input.Close(), client.Wait()); err != nil {
		t.Fatal(err)
	}
	if err := receive(t, e.ended); !errors.Is(err, errClientDied) {
		t.Errorf("ended with %v", err)
	}
}

func TestBadMessagesLeaveTheBuffer(t *testing.T) {
	e := start(t, pull)
	doc := e.open("a.yaml", "first: 1\nmarket: NO\n")
	place := func(line any) object {
		return object{"start": object{"line": line, "character": 0}, "end": object{"line": line, "character": 0}}
	}
	e.notify("$/unheardOf", object{})
	e.notify("textDocument/didChange", object{"textDocument": 7})
	e.notify("textDocument/didChange", nil)
	e.notify("textDocument/didOpen", object{})
	e.notify("$/cancelRequest", object{"id": []int{}})
	e.notify("initialized", object{})
	e.sendChanges(doc, object{"range": place(-1), "text": ""})
	e.sendChanges(doc, object{"range": place(1 << 40), "text": ""})
	e.sendChanges(doc, object{"range": place("0"), "text": ""})
	e.sendChanges(doc, object{"range": place(0), "text": "\n"}, object{})
	e.sendChanges(doc+"x", object{"text": ""})
	_ = e.sendBody(`{"jsonrpc": "2.0", "method": `)
	e.wantError("no/suchMethod", nil, -32601, "no/suchMethod")
	e.wantError("textDocument/hover", nil, -32602, "")
	e.wantError("textDocument/hover", about(doc, object{"position": position{-1, 0}}), -32602, "")
	e.wantError("textDocument/hover", about(doc+"x", nil), -32602, "not open")
	e.wantError("workspace/executeCommand", object{"command": "kyaml.convert"}, -32602, "one argument")
	e.wantError("workspace/executeCommand", commandOf("other", object{}), -32602, "other")

	e.replace(doc, "first", "First")
	items := e.diagnostics(doc)
	if len(items) != 1 || items[0].Range != e.find(doc, "NO") {
		t.Errorf("findings afterwards: %+v", items)
	}
}

func TestOddCapabilitiesAreTakenAsAbsent(t *testing.T) {
	e := start(t, "workspace=[]", "textDocument.hover=3", `general.positionEncodings=[{},"utf-32"]`, pull)
	want(t, "encoding", e.capabilities.at("positionEncoding"), "utf-32")
}

func TestPanicCostsOneMessage(t *testing.T) {
	// With no workspace, whatever needs one panics.
	s := &server{ctx: t.Context(), log: zap.NewNop(), phase: serving}
	err := s.notified(protocol.MethodTextDocumentDidOpen, []byte(`{"textDocument":{"uri":"untitled:a"}}`))
	if err == nil || !strings.Contains(err.Error(), "bug in textDocument/didOpen") {
		t.Errorf("got %v", err)
	}
	if _, open := s.buffers.snapshot("untitled:a"); open {
		t.Error("half a buffer was kept")
	}
}

func TestCancelledRequest(t *testing.T) {
	e := start(t, "workspace.applyEdit")
	undecided, decide := context.WithCancel(t.Context())
	defer decide()
	e.on("workspace/applyEdit", func(message) any { return <-undecided.Done() })
	doc := e.open("a.yaml", "a: NO\n")
	id, reply := e.begin("workspace/executeCommand", commandOf("kyaml.convert", object{"uri": doc}))
	hear[any](e, "workspace/applyEdit", nil)

	if call[any](e, "textDocument/hover", e.after(doc, "N")) == nil {
		t.Error("no hover beside the running request")
	}
	e.notify("$/cancelRequest", object{"id": id})
	if answer := receive(t, reply); answer.Error == nil || answer.Error.Code != -32800 {
		t.Errorf("got %+v", answer)
	}
}

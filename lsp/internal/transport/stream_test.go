package transport

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"go.lsp.dev/jsonrpc2"
)

func frame(body string) string { return string(appendFrame(nil, []byte(body))) }

func note(method string) string { return frame(`{"jsonrpc":"2.0","method":"` + method + `"}`) }

// exchange feeds a stream, and returns the methods it read and the bodies it answered with.
func exchange(t *testing.T, in io.Reader) (methods, replies []string) {
	t.Helper()
	var out bytes.Buffer
	stream := New(in, &out, Events{Malformed: func(error) {}, Ended: func(error) {}})
	for {
		message, _, err := stream.Read(t.Context())
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatalf("the stream ended before its input: %v", err)
		}
		if request, ok := message.(jsonrpc2.RequestMessage); ok {
			methods = append(methods, request.Method())
		}
	}
	stream.Close()
	<-stream.Flushed()
	for frames := (frameReader{bufio.NewReader(&out)}); ; {
		body, err := frames.next()
		if err != nil {
			return methods, replies
		}
		replies = append(replies, string(body))
	}
}

func TestBadInputCostsOneMessage(t *testing.T) {
	for name, c := range map[string]struct{ input, reply string }{
		"cut JSON":         {frame(`{"jsonrpc": "2.0", "method": `), `"id":null,"error":{"code":-32700`},
		"no version":       {frame(`{"id":7,"method":"x"}`), `"id":7,"error":{"code":-32600`},
		"bad response":     {frame(`{"id":7,"result":1}`), `"id":null,"error":{"code":-32600`},
		"batch":            {frame(`[]`), `-32600`},
		"empty body":       {frame(""), `-32700`},
		"negative length":  {"Content-Length: -2\r\n\r\n{}", "Content-Length"},
		"huge length":      {"Content-Length: 99999999999\r\n\r\n{}", "256 MiB"},
		"short length":     {"Content-Length: 3\r\n\r\n" + `{"jsonrpc":"2.0","method":"x"}`, `-32700`},
		"no header":        {`{"jsonrpc":"2.0","method":"x"}`, ""},
		"stray lines":      {"hello\n\r\n\n", ""},
		"header cut apart": {strings.Repeat("x", 2*readBufferSize-5), ""},
	} {
		t.Run(name, func(t *testing.T) {
			methods, replies := exchange(t, strings.NewReader(note("before")+c.input+note("after")))
			if !slices.Equal(methods, []string{"before", "after"}) {
				t.Errorf("read %q", methods)
			}
			if got := strings.Join(replies, "\n"); !strings.Contains(got, c.reply) || (got == "") != (c.reply == "") {
				t.Errorf("answered %q, want %q", got, c.reply)
			}
		})
	}
}

func TestHeaderVariants(t *testing.T) {
	const body = `{"jsonrpc":"2.0","method":"m"}`
	input := "content-length:30\n\n" + body +
		"Content-Type: application/vscode-jsonrpc; charset=utf-8\r\nContent-Length: 30\r\n\r\n" + body +
		"Content-Length: 30\r\nContent-Type: x\r\n\r\n" + body
	if methods, replies := exchange(t, iotest.OneByteReader(strings.NewReader(input))); len(methods) != 3 || replies != nil {
		t.Errorf("read %q, answered %q", methods, replies)
	}
}

func TestBodyLongerThanTrusted(t *testing.T) {
	method := strings.Repeat("m", trustedLength+1)
	if methods, _ := exchange(t, strings.NewReader(note(method))); !slices.Equal(methods, []string{method}) {
		t.Error("the message did not arrive whole")
	}
}

func FuzzFraming(f *testing.F) {
	f.Add(note("a") + frame(`{"jsonrpc":"2.0","id":1,"method":"b","params":{"c":["\u00e9"]}}`))
	f.Add("Content-Length: 5\r\n\r\n{}")
	f.Add("content-length: x\n\n" + frame(`{"jsonrpc":"2.0","id":"1","error":{"code":1,"message":""}}`))
	f.Fuzz(func(t *testing.T, input string) {
		whole, replies := exchange(t, strings.NewReader(input))
		if bytewise, _ := exchange(t, iotest.OneByteReader(strings.NewReader(input))); !slices.Equal(whole, bytewise) {
			t.Errorf("read %q at once, but %q byte by byte", whole, bytewise)
		}
		for _, reply := range replies {
			if _, err := jsonrpc2.DecodeMessage([]byte(reply)); err != nil {
				t.Errorf("answered %q: %v", reply, err)
			}
		}
		if methods, _ := exchange(t, strings.NewReader(frame(input)+note("next"))); len(methods) == 0 || methods[len(methods)-1] != "next" {
			t.Errorf("the message after this body was lost: read %q", methods)
		}
	})
}

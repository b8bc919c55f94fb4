//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

type object = map[string]any

// A session is an editor with one file open. It reads only while it waits, so
// it takes no CPU from the server that it times.
type session struct {
	server   *exec.Cmd
	in       io.WriteCloser
	out      *textproto.Reader
	watchdog *time.Timer

	dir, text       string
	lastID, version int
	pulls           bool
	takesEdits      bool // rather than the whole text on each change
	duplicate       bool
	published       []diagnostic // since the last edit; nil until the server has spoken
}

type message struct {
	ID                    json.RawMessage
	Method                string
	Params, Result, Error json.RawMessage
}

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type diagnostic struct{ Range struct{ Start position } }

var incrementalSync = regexp.MustCompile(`"(textDocumentSync|change)":2`)

func connect(t tool, dir, text string) (*session, error) {
	s := &session{server: t.command(dir, t.server...), dir: dir, text: text}
	in, inErr := s.server.StdinPipe()
	out, outErr := s.server.StdoutPipe()
	if err := errors.Join(inErr, outErr, s.server.Start()); err != nil {
		return nil, err
	}
	s.in, s.out, s.watchdog = in, textproto.NewReader(bufio.NewReader(out)), time.AfterFunc(2*time.Minute, s.kill)
	result, err := s.call("initialize", object{
		"processId": nil, "rootUri": "file://" + dir, "workspaceFolders": []object{{"uri": "file://" + dir, "name": "compare"}},
		"capabilities": object{
			"workspace":    object{"configuration": true},
			"textDocument": object{"diagnostic": object{}, "publishDiagnostics": object{}},
		},
	})
	s.pulls = strings.Contains(string(result), `"diagnosticProvider":{`)
	s.takesEdits = incrementalSync.Match(result)
	if err = errors.Join(err, s.notify("initialized", object{})); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *session) pid() int { return s.server.Process.Pid }

func (s *session) kill() {
	for _, pid := range family(s.pid()) {
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended by itself
	}
}

func (s *session) close() {
	s.watchdog.Stop()
	s.kill()
	_ = s.server.Wait() // its error is the kill
}

func (s *session) send(m object) error {
	m["jsonrpc"] = "2.0"
	body, err := json.Marshal(m)
	if err == nil {
		_, err = fmt.Fprintf(s.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return err
}

func (s *session) notify(method string, params object) error {
	return s.send(object{"method": method, "params": params})
}

func (s *session) call(method string, params object) (json.RawMessage, error) {
	s.lastID++
	err := s.send(object{"id": s.lastID, "method": method, "params": params})
	for m := (message{}); err == nil; {
		if m, err = s.receive(); err == nil && m.Method == "" && string(m.ID) == strconv.Itoa(s.lastID) {
			if m.Error != nil {
				return nil, fmt.Errorf("%s: %s", method, m.Error)
			}
			return m.Result, nil
		}
	}
	return nil, fmt.Errorf("%s: %w", method, err)
}

// receive reads one message, and does what the server asks in it.
func (s *session) receive() (m message, err error) {
	header, err := s.out.ReadMIMEHeader()
	if err != nil {
		return m, err
	}
	length, _ := strconv.Atoi(header.Get("Content-Length"))
	if err := json.NewDecoder(io.LimitReader(s.out.R, int64(length))).Decode(&m); err != nil {
		return m, err
	}
	var params struct {
		URI         string
		Diagnostics []diagnostic
		Items       []struct{ Section string }
	}
	_ = json.Unmarshal(m.Params, &params) // other methods have other parameters
	switch {
	case m.Method == "textDocument/publishDiagnostics" && params.URI == s.uri():
		s.published = append([]diagnostic{}, params.Diagnostics...)
	case m.Method == "workspace/configuration":
		settings := make([]object, len(params.Items))
		for i, item := range params.Items {
			settings[i] = s.settings(item.Section)
		}
		err = s.send(object{"id": m.ID, "result": settings})
	case m.Method != "" && m.ID != nil:
		err = s.send(object{"id": m.ID, "result": nil})
	}
	return m, err
}

// settings keeps yaml-language-server off the network.
func (s *session) settings(section string) object {
	if section != "yaml" || filepath.Base(s.server.Path) == "kyaml" {
		return object{}
	}
	off := object{"enable": false}
	return object{"schemaStore": off, "kubernetesCRDStore": off, "schemas": object{"file://" + filepath.Join(s.dir, schemaName): inputName}}
}

func (s *session) uri() string { return "file://" + filepath.Join(s.dir, inputName) }

func (s *session) positionOf(offset int) position {
	before := s.text[:offset]
	return position{strings.Count(before, "\n"), offset - strings.LastIndexByte(before, '\n') - 1}
}

func (s *session) open() error {
	return s.notify("textDocument/didOpen", object{"textDocument": object{"uri": s.uri(), "languageId": "yaml", "version": 0, "text": s.text}})
}

func (s *session) openAndSettle() error { return errors.Join(s.open(), s.settle()) }

// typeOver replaces the last letter of the second key.
func (s *session) typeOver(letter string) error {
	end := strings.Index(s.text, secondKey) + len(secondKey)
	s.version, s.published = s.version+1, nil
	change := object{"range": object{"start": s.positionOf(end - 1), "end": s.positionOf(end)}, "text": letter}
	if !s.takesEdits {
		change = object{"text": s.text[:end-1] + letter + s.text[end:]}
	}
	return s.notify("textDocument/didChange", object{"textDocument": object{"uri": s.uri(), "version": s.version}, "contentChanges": []object{change}})
}

func (s *session) toggleDuplicate() error {
	key := secondKey
	if s.duplicate = !s.duplicate; s.duplicate {
		key = firstKey
	}
	return s.typeOver(key[len(key)-1:])
}

// settle waits for findings that mark the two keys if, and only if, they are duplicates.
func (s *session) settle() error {
	first, second := s.positionOf(strings.Index(s.text, firstKey)), s.positionOf(strings.Index(s.text, secondKey))
	areRight := func(found []diagnostic) bool {
		return s.duplicate == slices.ContainsFunc(found, func(d diagnostic) bool { return d.Range.Start == first || d.Range.Start == second })
	}
	if s.pulls {
		var report struct{ Items []diagnostic }
		result, err := s.call("textDocument/diagnostic", object{"textDocument": object{"uri": s.uri()}})
		if err == nil && (json.Unmarshal(result, &report) != nil || !areRight(report.Items)) {
			err = fmt.Errorf("the findings are stale or wrong: %.300s", result)
		}
		return err
	}
	for s.published == nil || !areRight(s.published) {
		if _, err := s.receive(); err != nil {
			return fmt.Errorf("waiting for findings: %w", err)
		}
	}
	return nil
}

// ask makes a request at the cursor, and fails on an empty answer.
func (s *session) ask(method string) error {
	from := strings.Index(s.text, secondKey)
	result, err := s.call(method, object{
		"textDocument": object{"uri": s.uri()},
		"position":     s.positionOf(from + strings.Index(s.text[from:], cursorKey) + 1),
		"options":      object{"tabSize": 2, "insertSpaces": true},
	})
	if err == nil && !slices.ContainsFunc([]string{`"label"`, `"value"`, `"newText"`}, func(field string) bool { return strings.Contains(string(result), field) }) {
		err = fmt.Errorf("%s has the empty answer %s", method, result)
	}
	return err
}

package lsp

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/lsp/internal/transport"
)

var full = flag.Bool("full", false, "run the load tests at full size")

func size(small, large int) int {
	if *full {
		return large
	}
	return small
}

func liveHeap() int {
	runtime.GC()
	runtime.GC() // The second empties the pools.
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// stamped returns a file whose only finding names a number and moves with it,
// so that an answer shows which text it is about.
func stamped(stamp int) string {
	return strings.Repeat("# é🍐\n", stamp%7) + fmt.Sprintf("%sversion: %d.10\n", strings.Repeat("🍐-", stamp%3), stamp)
}

func checkStamp(t *testing.T, items []diagnostic, stamp int) {
	t.Helper()
	text, value := stamped(stamp), fmt.Sprintf("%d.10", stamp)
	if len(items) != 1 || items[0].Range.Start != positionIn(text, strings.Index(text, value)) || !strings.Contains(items[0].Message, "`"+value+"`") {
		t.Errorf("the answer about %s is %+v", value, items)
	}
}

func TestEditsRequestsAndCancellations(t *testing.T) {
	for _, mode := range []string{"pull", "push"} {
		t.Run(mode, func(t *testing.T) { testLoad(t, mode == "push") })
	}
}

func testLoad(t *testing.T, push bool) {
	files, edits := size(20, 200), size(2000, 100_000)
	e, capabilities := newEditor(t), []string{pull}
	pushed := make(chan published, files)
	if push {
		capabilities = nil
	}
	e.initialize(nil, capabilities...)

	// File i at version v holds the stamp v*files+i.
	docs, numbers := make([]string, files), map[string]int{}
	for i := range docs {
		docs[i] = e.uri(fmt.Sprint(i, ".yaml"))
		numbers[docs[i]] = i
	}
	latest := make([]int, files)
	e.on("textDocument/publishDiagnostics", func(m message) any {
		p := parse[published](t, m.Params)
		i := numbers[p.URI]
		if p.Version == 0 {
			pushed <- p
		} else if checkStamp(t, p.Diagnostics, p.Version*files+i); p.Version <= latest[i] {
			t.Errorf("version %d was published after %d", p.Version, latest[i])
		}
		latest[i] = p.Version
		return nil
	})
	tail := strings.Repeat("---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  generateName: web-\n  labels: &labels\n    app: web\ndata: *labels\n", 20)
	for i, doc := range docs {
		e.openURI(doc, stamped(files+i)+tail)
	}

	var checks []func()
	settle := func() {
		for _, check := range checks {
			check()
		}
		checks = nil
	}
	random := rand.New(rand.NewPCG(1, 2))
	var early int
	for n := range edits {
		i := random.IntN(files)
		doc := docs[i]
		stamp := (e.versions[doc]+1)*files + i
		e.change(doc, 0, len(stamped(stamp-files)), stamped(stamp))
		if random.IntN(2) == 0 {
			checks = append(checks, e.askAbout(t, doc, stamp, random))
		}
		if len(checks) == 500 || n == edits/4 {
			settle()
		}
		if n == edits/4 {
			early = liveHeap()
		}
	}
	settle()
	late := liveHeap()
	t.Logf("live heap: %d KiB after a quarter of the edits, %d KiB after all", early>>10, late>>10)
	if late > early+1<<20 {
		t.Error("the heap grew")
	}
	for _, doc := range docs {
		if e.close(doc); push {
			receive(t, pushed)
		}
	}
}

// askAbout sends a request, which it may cancel, and returns the check of its answer.
func (e *editor) askAbout(t *testing.T, doc string, stamp int, random *rand.Rand) func() {
	method, value := "textDocument/diagnostic", fmt.Sprintf("%d.10", stamp)
	if random.IntN(2) == 0 {
		method = "textDocument/hover"
	}
	id, reply := e.begin(method, e.after(doc, value))
	cancelled := random.IntN(4) == 0
	if cancelled {
		e.notify("$/cancelRequest", object{"id": id})
	}
	return func() {
		switch answer := receive(t, reply); {
		case answer.Error != nil:
			if !cancelled || answer.Error.Code != -32800 {
				t.Errorf("%s failed: %+v", method, *answer.Error)
			}
		case method == "textDocument/hover":
			wantText(t, "the hover", string(answer.Result), fmt.Sprintf("`%d.1", stamp))
		default:
			checkStamp(t, parse[struct{ Items []diagnostic }](t, answer.Result).Items, stamp)
		}
	}
}

func TestClosingFreesMemory(t *testing.T) {
	e := start(t, pull)
	text := strings.Repeat("---\n"+service, size(200, 1000))
	use := func(name string) string {
		doc := e.open(name, text)
		e.diagnostics(doc)
		call[any](e, "textDocument/completion", e.after(doc, "*"))
		return doc
	}
	kept := use("kept.yaml")
	before := liveHeap()
	var docs []string
	for i := range size(20, 200) {
		docs = append(docs, use(fmt.Sprint(i, ".yaml")))
	}
	held := liveHeap() - before
	for _, doc := range docs {
		e.close(doc)
	}
	e.diagnostics(kept)
	e.eventually(func() bool { return liveHeap()-before < held/10 })
}

func TestLargeWorkspace(t *testing.T) {
	for _, cancel := range []bool{false, true} {
		e := newEditor(t)
		for i := range size(200, 20_000) {
			e.write(fmt.Sprintf("team%d/app%d.yaml", i%100, i), service)
		}
		e.write("zone/crd.yaml", widgetCRD)
		// The index cannot begin until its progress is granted.
		granted := make(chan struct{})
		e.on("window/workDoneProgress/create", func(message) any { return <-granted })
		e.initialize(nil, "window.workDoneProgress")
		e.open("a.yaml", widget)
		if first := hear[published](e, "textDocument/publishDiagnostics", nil); hasWrongType(first) {
			t.Error("the first findings waited for the index")
		}
		if token := hear[any](e, "window/workDoneProgress/create", nil); cancel {
			e.notify("window/workDoneProgress/cancel", token)
		}
		close(granted)
		end := hear(e, "$/progress", func(p progress) bool { return p.Value.Kind == "end" })
		if want(t, "cancelled", end.Value.Message == "Cancelled", cancel); !cancel {
			hear(e, "textDocument/publishDiagnostics", hasWrongType)
		}
	}
}

func TestClientThatStopsReading(t *testing.T) {
	e := connect(t)
	e.begin("initialize", object{})
	goroutines := runtime.NumGoroutine()
	// Each answer repeats the method's name.
	request := jsonOf(object{"jsonrpc": "2.0", "id": 1, "method": strings.Repeat("m", 1<<16)})
	// The write that is stuck may hold as much as the queue behind it.
	for sent := 0; sent < 2*33<<20 && e.sendBody(request) == nil; sent += len(request) {
		if now := runtime.NumGoroutine(); now > goroutines+2*maxRunning {
			t.Fatalf("%d goroutines wait to answer", now)
		}
	}
	if err := receive(t, e.ended); !errors.Is(err, transport.ErrNotReading) {
		t.Errorf("ended with %v", err)
	}
}

func TestClientThatStopsReadingAndLeaves(t *testing.T) {
	t.Parallel()
	e := connect(t)
	e.begin("initialize", object{})
	doc := e.open("a.yaml", service)
	for range 10 * maxRunning {
		e.begin("textDocument/hover", e.after(doc, "N"))
	}
	e.in.Close()
	if err := receive(t, e.ended); err != nil {
		t.Errorf("ended with %v", err)
	}
}

func TestSupersededCheckOfALargeFileIsDropped(t *testing.T) {
	s := &server{folders: newFolders(), log: zap.NewNop()}
	file := workspace.New(workspace.Options{}).Open("", "", "a: NO\nb: "+strings.Repeat("x", largeFile))
	old := document{File: file, buffer: &buffer{}, version: 1}
	latest := old
	latest.version = 2
	for _, step := range []struct {
		doc document
		err error
	}{{old, nil}, {latest, nil}, {old, errSuperseded}, {latest, nil}} {
		if _, err := s.pullDiagnostics(t.Context(), step.doc, nil); !errors.Is(err, step.err) {
			t.Errorf("version %d gave %v, want %v", step.doc.version, err, step.err)
		}
	}
}

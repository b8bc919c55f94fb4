package lsp

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync/atomic"
	"testing"
)

func TestCatalogsAreUsedOnlyAfterTheUserAgrees(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, `{"schemas": [], "type": "object", "properties": {"size": {"type": "string"}, "country": {"type": "boolean"}}}`)
	}))
	defer server.Close()
	t.Setenv("KYAML_OFFLINE", "")
	session := func(answer string) (e *editor, doc string, asked chan string) {
		e, asked = newEditor(t), make(chan string, 2)
		e.on("window/showMessageRequest", func(m message) any {
			want(t, "requests before the answer", requests.Load(), 0)
			asked <- string(m.Params)
			return object{"title": answer}
		})
		e.initialize(object{"initializationOptions": object{"yaml": object{
			"kubernetesCRDStore": object{"url": server.URL}, "schemaStore": object{"url": server.URL},
		}}}, pull, "window.showMessage={}")
		return e, e.open("gadget.yaml", gadget), asked
	}
	hasSchema := func(e *editor, doc string) func() bool {
		return func() bool { return slices.Contains(codes(e.diagnostics(doc)), "wrong-type") }
	}

	t.Setenv("KYAML_CACHE_DIR", t.TempDir())
	e, doc, asked := session(stayOffline)
	wantText(t, "the question", receive(t, asked), "no schema for Gadget")
	e.eventually(func() bool { kept, _ := os.ReadDir(os.Getenv("KYAML_CACHE_DIR")); return len(kept) == 1 })
	want(t, "after declining", []any{hasSchema(e, doc)(), requests.Load()}, []any{false, 0})

	t.Setenv("KYAML_CACHE_DIR", t.TempDir())
	e, doc, _ = session(lookUpOnline)
	e.eventually(hasSchema(e, doc))
	e, doc, asked = session(stayOffline)
	e.eventually(hasSchema(e, doc))
	want(t, "questions in a later session", len(asked), 0)
}

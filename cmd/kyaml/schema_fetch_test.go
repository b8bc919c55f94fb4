package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
)

func TestSchemaFetch(t *testing.T) {
	var sizeType atomic.Value
	sizeType.Store("integer")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case sizeType.Load() == "":
			fmt.Fprint(w, `{"message": "rate limit"}`)
		case r.URL.Path == "/crds/example.com/gadget_v1.json" && sizeType.Load() != "lost":
			fmt.Fprintf(w, `{"type": "object", "properties": {"size": {"type": %q}, "extra": {"type": "object"}}}`, sizeType.Load())
		case r.URL.Path == "/store.json":
			fmt.Fprintf(w, `{"schemas": [{"url": "http://%s/latest", "fileMatch": ["mkdocs.yml"]}]}`, r.Host)
		case r.URL.Path == "/latest":
			http.Redirect(w, r, "/v1/site.json", http.StatusFound)
		case r.URL.Path == "/v1/site.json":
			fmt.Fprint(w, `{"properties": {"title": {"$ref": "text.json"}}}`)
		case r.URL.Path == "/v1/text.json":
			fmt.Fprint(w, `{"type": "string"}`)
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	expect := gadgetProject(t, fmt.Sprintf("crdCatalogUrl: %[1]s/crds\nschemaStoreUrl: %[1]s/store.json\n", server.URL), "size: large\nextra: {a: 1}\n")
	for name, text := range map[string]string{"mkdocs.yml": "title: [a]\n", "widget.yaml": "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\n"} {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	fetch := func(want string) {
		t.Helper()
		t.Setenv("KYAML_OFFLINE", "")
		t.Setenv("KYAML_CACHE_DIR", t.TempDir())
		expect(want, "schema", "fetch")
		t.Setenv("KYAML_OFFLINE", "1")
		t.Setenv("KYAML_CACHE_DIR", t.TempDir())
	}
	t.Setenv("KYAML_OFFLINE", "1")
	expect("3 documents had no schema: run `kyaml schema fetch`", "check")
	expect("KYAML_OFFLINE is set", "schema", "fetch")

	fetch("  example.com/v1 Widget\n3 schemas in " + filepath.Join(".kyaml", "schemas") + ", 3 new or changed.\n <nil>")
	expect("`size` must be an integer", "check")
	expect("`title` must be a string", "check")
	expect("2 errors, 1 hint. 1 document had no schema", "check")

	sizeType.Store("")
	fetch("which is no schema")
	expect("2 errors, 1 hint", "check")

	sizeType.Store("lost")
	fetch("  example.com/v1 Gadget\n")
	expect("2 errors, 1 hint", "check")

	sizeType.Store("string")
	if err := os.Remove("mkdocs.yml"); err != nil {
		t.Fatal(err)
	}
	fetch("1 schema in " + filepath.Join(".kyaml", "schemas") + ", 1 new or changed.\nRemoved 2 schemas")
	expect("Checked 3 files: 1 hint", "check")
	if left, _ := filepath.Glob(".kyaml/schemas/*"); len(left) != 2 {
		t.Errorf("want the index and one copy, got %v", left)
	}
}

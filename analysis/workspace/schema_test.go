package workspace

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kyaml/kyaml/analysis/internal/settings"
)

const portSchema = `{"properties": {"port": {"type": "integer"}}}`

// serveSchemas allows downloads, from a server on loopback and into an empty cache.
func serveSchemas(t *testing.T, handler http.HandlerFunc) string {
	t.Setenv("KYAML_OFFLINE", "")
	t.Setenv("KYAML_CACHE_DIR", t.TempDir())
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// portType says what a file's schema makes of the field port, or why there is none.
func portType(f *File) string {
	c := f.SchemaFor(f.Document(0).Document, false)
	if c.Err != nil {
		return c.Err.Error()
	}
	return c.Schema.Field("port").Types().String()
}

func naming(w *Workspace, source string) *File {
	return w.Open("", "", "# yaml-language-server: $schema="+source+"\nport: 1\n")
}

func TestDownloadsAreCached(t *testing.T) {
	var requests atomic.Int32
	var broken atomic.Bool
	url := serveSchemas(t, func(w http.ResponseWriter, r *http.Request) {
		switch requests.Add(1); {
		case broken.Load():
			fmt.Fprint(w, "<html>Log in</html>")
		case r.URL.Path == "/root.yaml":
			fmt.Fprint(w, "$ref: part.json\n")
		default:
			fmt.Fprint(w, portSchema)
		}
	}) + "/root.yaml"
	expectRun := func(what string, total int32) {
		t.Helper()
		expectEqual(t, what, portType(naming(New(Options{}), url)), "integer")
		expectEqual(t, "requests after "+what, requests.Load(), total)
	}
	t.Setenv("KYAML_OFFLINE", "1")
	expectEqual(t, "offline at first", portType(naming(New(Options{}), url)), ErrOffline.Error())
	t.Setenv("KYAML_OFFLINE", "")
	expectRun("the first run", 2)
	expectRun("the second run", 2)

	if old := time.Now().Add(-48 * time.Hour); os.Chtimes(cachedAt(url), old, old) != nil {
		t.Fatal("the cache has no copy")
	}
	broken.Store(true)
	expectRun("a failed renewal", 3)
	t.Setenv("KYAML_OFFLINE", "1")
	expectRun("an old copy offline", 3)
}

func TestFailedDownloadsSayWhy(t *testing.T) {
	url := serveSchemas(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/huge":
			fmt.Fprint(w, strings.Repeat(" ", 16<<20+1))
		case "/local":
			fmt.Fprint(w, `{"$ref": "file:///schema.json"}`)
		case "/empty":
		default:
			http.NotFound(w, r)
		}
	})
	for path, want := range map[string]string{
		"/huge":   "it is larger than the limit of 16 MiB",
		"/absent": "the server answered 404 Not Found",
		"/empty":  "it is empty",
		"/local":  "it refers to file:///schema.json, and a remote schema may refer only to URLs",
	} {
		expectEqual(t, path, portType(naming(New(Options{}), url+path)), want)
	}
}

func TestAServerDoesNotWaitForADownload(t *testing.T) {
	release, changed := make(chan struct{}), make(chan struct{}, 1)
	url := serveSchemas(t, func(w http.ResponseWriter, _ *http.Request) {
		<-release
		fmt.Fprint(w, portSchema)
	})
	w := New(Options{Live: true})
	w.OnChange(func() { changed <- struct{}{} })
	f := naming(w, url)
	expectEqual(t, "during the download", portType(f), "any")
	close(release)
	<-changed
	expectEqual(t, "after it", portType(f), "integer")
}

// Go reads the proxy's variables once, so this runs in a process of its own.
func TestDownloadsUseTheProxy(t *testing.T) {
	const url = "http://schemas.invalid/port.json"
	if os.Getenv("KYAML_TEST_PROXIED") != "" {
		expectEqual(t, "through the proxy", portType(naming(New(Options{}), url)), "integer")
		return
	}
	var asked atomic.Value
	proxy := serveSchemas(t, func(w http.ResponseWriter, r *http.Request) {
		asked.Store(r.RequestURI)
		fmt.Fprint(w, portSchema)
	})
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "KYAML_TEST_PROXIED=1", "HTTP_PROXY="+proxy, "http_proxy="+proxy, "NO_PROXY=", "no_proxy=")
	if out, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	expectEqual(t, "the proxy's request", asked.Load(), url)
}

func TestTheCatalogIsOptIn(t *testing.T) {
	var requests atomic.Int32
	url := serveSchemas(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); r.URL.Path == "/catalog" {
			fmt.Fprintf(w, `{"schemas": [{"url": "http://%s/port", "fileMatch": ["**/.shop/*.yml"]}]}`, r.Host)
		} else {
			fmt.Fprint(w, portSchema)
		}
	})
	open := func(text, name string) *File {
		dir := folderWith(t, map[string]string{settings.FileName: text + "schemaStoreUrl: " + url + "/catalog\n"})
		return New(Options{}).Open(filepath.Join(dir, name), "", "port: 1\n")
	}
	expectEqual(t, "by default", portType(open("", ".shop/a.yml")), "any")
	expectEqual(t, "requests by default", requests.Load(), int32(0))
	expectEqual(t, "a listed name", portType(open("schemaStore: true\n", ".shop/a.yml")), "integer")
	expectEqual(t, "another name", portType(open("schemaStore: true\n", "a.yml")), "any")
}

func TestAnEditedSchemaApplies(t *testing.T) {
	dir := folderWith(t, map[string]string{"a b#.json": "\ufeff" + portSchema, "root.yaml": "$ref: a%20b%23.json\n"})
	w, part := New(Options{Live: true}), filepath.Join(dir, "a b#.json")
	f := w.Open(filepath.Join(dir, "app.yaml"), "", "$schema: root.yaml\n")
	expectEqual(t, "on disk", portType(f), "integer")
	w.SetBuffer(w.Open(part, "", strings.Replace(portSchema, "integer", "string", 1)))
	expectEqual(t, "in a buffer", portType(f), "string")
	w.DropBuffer(part)
	expectEqual(t, "closed again", portType(f), "integer")
}

func TestABadAnswerLeavesTheCachedCopy(t *testing.T) {
	var answer atomic.Value
	url := serveSchemas(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, answer.Load()) })
	for i, bad := range []string{
		"Please sign in", "", portSchema[:20], `{"message":"rate limit"}`, "{}", "error: try later",
		`{"type": "about:blank", "title": "Too Many Requests"}`, `{"error": {"code": 429}}`,
	} {
		address := fmt.Sprint(url, "/", i)
		answer.Store(portSchema)
		portType(naming(New(Options{}), address))
		old := time.Now().Add(-48 * time.Hour)
		expectEqual(t, "the error", os.Chtimes(cachedAt(address), old, old), nil)
		answer.Store(bad)
		for range 2 {
			expectEqual(t, "after "+bad, portType(naming(New(Options{}), address)), "integer")
		}
	}
}

func cachedAt(url string) string {
	return filepath.Join(os.Getenv("KYAML_CACHE_DIR"), "schemas", fmt.Sprintf("%x", sha256.Sum256([]byte(url))))
}

func TestReferencesStartFromWhereARedirectLeads(t *testing.T) {
	url := serveSchemas(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/latest.json":
			http.Redirect(w, r, "/v2/root.json", http.StatusFound)
		case "/v2/root.json":
			fmt.Fprint(w, `{"$ref": "#/$defs/a", "$defs": {"a": {"$ref": "part.json"}}}`)
		case "/v2/part.json":
			fmt.Fprint(w, portSchema)
		default:
			http.NotFound(w, r)
		}
	}) + "/latest.json"
	expectEqual(t, "downloaded", portType(naming(New(Options{}), url)), "integer")
	t.Setenv("KYAML_OFFLINE", "1")
	expectEqual(t, "from the cache", portType(naming(New(Options{}), url+"#/$defs/a")), "integer")
}

func TestASchemaMayHaveComments(t *testing.T) {
	dir := folderWith(t, map[string]string{"a.json": "\ufeff// Ports.\n{/* note */" + strings.Replace(portSchema[1:], "}}}", "},}}", 1) + " // the end"})
	expectEqual(t, "the type", portType(naming(New(Options{}), filepath.Join(dir, "a.json"))), "integer")
}

func TestYAMLLanguageServersMappings(t *testing.T) {
	dir := folderWith(t, map[string]string{"b/t.json": portSchema})
	w := New(Options{Roots: []string{filepath.Join(dir, "a"), filepath.Join(dir, "b")}})
	err := w.SetEditorSettings(nil, []byte(`{"schemas": {"b/t.json": "!(skip).@(yml|yaml)"}, "disableSchemaDetection": ["plain.yml"]}`))
	expectEqual(t, "the error", err, nil)
	for name, want := range map[string]string{"a/x.yml": "integer", "b/x.yaml": "integer", "a/skip.yaml": "any", "a/plain.yml": "any"} {
		expectEqual(t, name, portType(w.Open(filepath.Join(dir, name), "", "port: 1\n")), want)
	}
}

package workspace

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

var widgetKind = schema.Kind{APIVersion: "example.com/v1", Name: "Widget"}

func widgetCRD(sizeType string) string {
	return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget}
  versions: [{name: v1, schema: {openAPIV3Schema: {properties: {size: {type: ` + sizeType + `}}}}}]
`
}

// sizeType says what a file's definition of Widget makes of size, or why there is none.
func sizeType(f *File) string {
	d, err := f.Definition(widgetKind)
	if d == nil {
		return fmt.Sprint("none: ", err)
	}
	return d.Schema().Field("size").Types().String()
}

// awaitSizeType waits for the index, which follows a change in the background.
func awaitSizeType(t *testing.T, f *File, want string) {
	t.Helper()
	for start := time.Now(); sizeType(f) != want; time.Sleep(time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("size stays %s, want %s", sizeType(f), want)
		}
	}
}

func TestTheIndexFollowsEdits(t *testing.T) {
	dir := folderWith(t, map[string]string{"crds/widget.yaml": widgetCRD("integer")})
	w, path := New(Options{Roots: []string{dir}, Live: true}), filepath.Join(dir, "crds", "widget.yaml")
	f := w.Open(filepath.Join(dir, "a.yaml"), "", "")
	after := func(what, want string, change func()) {
		t.Helper()
		before := f.Revision()
		sizeType(f) // A revision moves only for what was read under it.
		change()
		awaitSizeType(t, f, want)
		expectEqual(t, "the revision moves after "+what, f.Revision() != before, true)
	}
	expectEqual(t, "at first", sizeType(f), "none: "+ErrIndexing.Error())
	after("indexing", "integer", func() { expectEqual(t, "the error", w.Index(t.Context(), nil), nil) })
	after("an edit", "string", func() { w.SetBuffer(w.Open(path, "", widgetCRD("string"))) })
	after("closing", "integer", func() { w.DropBuffer(path) })
	after("a write", "boolean", func() {
		putFile(t, path, widgetCRD("boolean"))
		w.ChangedOnDisk(path)
	})
	settingsPath, moved := filepath.Join(dir, settings.FileName), filepath.Join(dir, "moved")
	polled := func(what, want string, change func() error) {
		t.Helper()
		after(what, want, func() {
			expectEqual(t, "the error", change(), nil)
			w.store.Poll()
		})
	}
	polled("excluding the folder", "none: <nil>", func() error { return os.WriteFile(settingsPath, []byte("exclude: crds/"), 0o644) })
	polled("renaming it", "boolean", func() error { return os.Rename(filepath.Dir(path), moved) })
	polled("ignoring it", "none: <nil>", func() error { return os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("moved"), 0o644) })
	polled("taking it back", "boolean", func() error { return errors.Join(os.Remove(settingsPath), os.Rename(moved, filepath.Dir(path))) })
	after("removing the folder", "none: <nil>", func() {
		expectEqual(t, "the error", os.RemoveAll(filepath.Dir(path)), nil)
		w.ChangedOnDisk(filepath.Dir(path))
	})
}

func TestAFileSeesItsOwnCRDAtOnce(t *testing.T) {
	text := widgetCRD("integer")
	f := New(Options{Live: true}).Open("", "", text)
	at := strings.Index(text, "integer")
	edited := f.Edit(syntax.Edit{Span: syntax.Span{Start: at, End: at + len("integer")}, Text: "string"})
	expectEqual(t, "types, and whether caches are kept", []any{sizeType(f), sizeType(edited), f.Revision() == edited.Revision()}, []any{"integer", "string", false})
}

func TestCRDsInSettingsOutrankTheRest(t *testing.T) {
	url := serveSchemas(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, widgetCRD("boolean")) })
	for source, want := range map[string]string{"../vendor/a.yaml": "string", "../vendor": "string", "../v*/*.yaml": "string", url: "boolean", "absent": "integer"} {
		dir := folderWith(t, map[string]string{
			"vendor/a.yaml": widgetCRD("string"), "app/crd.yaml": widgetCRD("integer"), "app/" + settings.FileName: "crds: [\"" + source + "\"]\n",
		})
		w := New(Options{Roots: []string{filepath.Join(dir, "app")}})
		expectEqual(t, source, sizeType(w.Open(filepath.Join(dir, "app", "a.yaml"), "", "")), want)
	}
}

func TestSavedCRDsServeTheFilesBelow(t *testing.T) {
	dir := folderWith(t, map[string]string{".gitignore": ".kyaml/\n"})
	w := New(Options{Roots: []string{filepath.Join(dir, "app")}, Live: true})
	f := w.Open(filepath.Join(dir, "app", "a.yaml"), "", "")
	expectEqual(t, "the error", w.Index(t.Context(), nil), nil)
	expectEqual(t, "at first", sizeType(f), "none: <nil>")
	for _, want := range []string{"integer", "string"} {
		var crd map[string]any
		expectEqual(t, "the error", yaml.Unmarshal([]byte(widgetCRD(want)), &crd), nil)
		if _, err := SaveCRDs(dir, []map[string]any{crd}); err != nil {
			t.Fatal(err)
		}
		w.store.Poll()
		expectEqual(t, "after a pull", sizeType(f), want)
		expectEqual(t, "the kinds", f.CustomKinds(), []schema.Kind{widgetKind})
	}
	_, err := SaveCRDs(dir, []map[string]any{{"metadata": map[string]any{"name": "../out.side"}}})
	expectEqual(t, "a name that is a path", fmt.Sprint(err), `the cluster sent a CRD with the invalid name "../out.side"`)
}

func largeWorkspace(t testing.TB, files int) string {
	dir := t.TempDir()
	err := os.WriteFile(filepath.Join(dir, "zone.yaml"), []byte(widgetCRD("integer")), 0o644)
	// A hard link is made much faster than a file.
	const perFolder = 200
	for i := 0; i < files-1 && err == nil; i++ {
		first := filepath.Join(dir, fmt.Sprint("team", i/perFolder), "app.yaml")
		if i%perFolder == 0 {
			err = errors.Join(os.Mkdir(filepath.Dir(first), 0o755), os.WriteFile(first, []byte("apiVersion: v1\nkind: Namespace\n"), 0o644))
		} else {
			err = os.Link(first, filepath.Join(filepath.Dir(first), fmt.Sprint(i, ".yaml")))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestIndexingALargeWorkspace(t *testing.T) {
	const files, stopAt = 20_000, 100
	dir := largeWorkspace(t, files)
	w := New(Options{Roots: []string{dir}, Live: true})
	f := w.Open(filepath.Join(dir, "a.yaml"), "", "")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	reached := 0
	err := w.Index(ctx, func(done, total int) {
		if reached = done; done == stopAt {
			// The index stands still here, so an answer that waited for it would never come.
			expectEqual(t, "during indexing", sizeType(f), "none: "+ErrIndexing.Error())
			expectEqual(t, "the total", total, files)
			cancel()
		}
	})
	expectEqual(t, "cancelled", errors.Is(err, context.Canceled), true)
	expectEqual(t, "the files read", reached, stopAt)
	expectEqual(t, "the second run's error", w.Index(t.Context(), nil), nil)
	expectEqual(t, "after the second run", sizeType(f), "integer")
}

func BenchmarkIndex(b *testing.B) {
	dir := largeWorkspace(b, 20_000)
	for b.Loop() {
		if err := New(Options{Roots: []string{dir}, Live: true}).Index(b.Context(), nil); err != nil {
			b.Fatal(err)
		}
	}
}

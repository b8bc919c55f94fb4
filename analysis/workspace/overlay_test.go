package workspace

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func TestRefreshSeesChangesOnDisk(t *testing.T) {
	dir := t.TempDir()
	f := New(Options{Live: true}).Open(filepath.Join(dir, "templates", "a.yaml"), "", "a: 1\n")
	if f.Refresh() != f {
		t.Error("a refresh with no change gave another file")
	}
	putFile(t, filepath.Join(dir, settings.FileName), "style: kyaml\n")
	putFile(t, filepath.Join(dir, "Chart.yaml"), "name: a\n")
	f = f.Refresh()
	expectEqual(t, "after writing", []any{f.Settings.Style, f.Dialect(), f.Text()}, []any{KYAMLStyle, syntax.Helm, "a: 1\n"})

	// The same size, and on many file systems the same time.
	putFile(t, filepath.Join(dir, settings.FileName), "style: block\n")
	expectEqual(t, "after writing again", f.Refresh().Settings.Style, BlockStyle)

	if err := os.Remove(filepath.Join(dir, settings.FileName)); err != nil {
		t.Fatal(err)
	}
	expectEqual(t, "after removing", f.Refresh().Settings.Style, KeepStyle)
}

func TestPollingTellsListeners(t *testing.T) {
	dir := t.TempDir()
	w := New(Options{Live: true})
	w.SetBuffer(w.Open(filepath.Join(dir, "a.yaml"), "", ""))
	told := make(chan bool, 1)
	w.OnChange(func() { told <- true })
	before := w.Generation()
	w.store.Poll()
	expectEqual(t, "generation with no change", w.Generation(), before)

	putFile(t, filepath.Join(dir, ".editorconfig"), "[*]\nindent_size = 4\n")
	w.store.Poll()
	if w.Generation() == before {
		t.Fatal("the change went unnoticed")
	}
	<-told
}

func TestDependencies(t *testing.T) {
	dir := folderWith(t, map[string]string{"values.yaml": "a: 1\n", "other.yaml": "b: 1\n"})
	values, other := filepath.Join(dir, "values.yaml"), filepath.Join(dir, "other.yaml")
	w := New(Options{Live: true})
	step := func(name string, rises bool, wantValues string, change func()) {
		t.Helper()
		before := w.Generation()
		change()
		expectEqual(t, name, []any{w.Generation() > before, w.Depend(values).Text()}, []any{rises, wantValues})
	}
	step("loading", false, "a: 1\n", func() { w.Load(other) })
	step("editing another file", false, "a: 1\n", func() { w.SetBuffer(w.Open(other, "", "b: 2\n")) })
	step("editing it", true, "a: 2\n", func() { w.SetBuffer(w.Open(values, "", "a: 2\n")) })
	step("closing it", true, "a: 1\n", func() { w.DropBuffer(values) })
	step("changing it on disk", true, "a: 33\n", func() { putFile(t, values, "a: 33\n"); w.store.Poll() })
	if first, second := w.Load(values), w.Load(values); first.File != second.File {
		t.Error("an unchanged file was parsed again")
	}
}

package analysis

// Marker tests are the archives testdata/**/*.txtar. A section whose name opens
// with @ is a case, and the section after it holds what is expected:
//
//	-- @accept replicas in web.yaml --
//	spec:
//	  rep‸
//	-- want --
//
// The name gives a feature of markerFeatures, its argument if it takes one, and
// after " in " the path of the input, which is otherwise input.yaml. ‸ is the
// cursor, and ∎ ends an input that has no final line break. Every other section
// is a file of the workspace. Run `go test ./analysis -update` to write the
// expectations, which need not exist yet.

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/kyaml/kyaml/analysis/workspace"
)

var update = flag.Bool("update", false, "rewrite the expectations of marker tests")

const cursorMark = "‸"

func TestMain(m *testing.M) {
	os.Setenv("KYAML_OFFLINE", "1")
	os.Exit(m.Run())
}

type markerCase struct {
	*testing.T
	root     string
	file     *workspace.File
	offset   int
	argument string
}

func TestMarkers(t *testing.T) {
	err := filepath.WalkDir("testdata", func(path string, _ fs.DirEntry, err error) error {
		if name, found := strings.CutSuffix(path, ".txtar"); found {
			t.Run(filepath.ToSlash(name[len("testdata/"):]), func(t *testing.T) { runArchive(t, path) })
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func runArchive(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	for _, section := range archive.Files {
		if section.Name != "want" && !strings.HasPrefix(section.Name, "@") {
			writeFile(t, filepath.Join(root, section.Name), string(section.Data))
		}
	}
	var updated []txtar.File
	for i, section := range archive.Files {
		if section.Name == "want" {
			continue
		}
		updated = append(updated, section)
		if !strings.HasPrefix(section.Name, "@") {
			continue
		}
		want := txtar.File{Name: "want"}
		expected := i+1 < len(archive.Files) && archive.Files[i+1].Name == "want"
		if expected {
			want = archive.Files[i+1]
		}
		t.Run(section.Name[1:], func(t *testing.T) {
			got := runCase(t, root, section)
			if *update {
				want.Data = []byte(got)
			} else if !expected || got != string(want.Data) {
				t.Errorf("input:\n%s\ngot:\n%s\nwant:\n%s", section.Data, got, want.Data)
			}
		})
		updated = append(updated, want)
	}
	if *update {
		writeFile(t, path, string(txtar.Format(&txtar.Archive{Comment: archive.Comment, Files: updated})))
	}
}

func runCase(t *testing.T, root string, section txtar.File) string {
	command, path, found := strings.Cut(section.Name[1:], " in ")
	if !found {
		path = "input.yaml"
	}
	feature, argument, _ := strings.Cut(command, " ")
	run := markerFeatures[feature]
	if run == nil {
		t.Fatalf("no feature is called %q", feature)
	}
	text, offset := unmark(strings.TrimSuffix(string(section.Data), "∎\n"))
	ws := workspace.New(workspace.Options{Roots: []string{root}})
	file := ws.Open(filepath.Join(root, path), "", text)
	ws.SetBuffer(file)
	got := run(markerCase{t, root, file, offset, argument})
	if got != "" && !strings.HasSuffix(got, "\n") {
		got += "\n"
	}
	return got
}

// unmark returns a text without its cursor, and the cursor's offset or 0.
func unmark(marked string) (string, int) {
	return strings.Replace(marked, cursorMark, "", 1), max(strings.Index(marked, cursorMark), 0)
}

func writeFile(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

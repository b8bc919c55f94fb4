package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/analysis/syntax"
)

func mustRead(t *testing.T, path string) *Source {
	t.Helper()
	source, err := ReadSource(path)
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func TestEncodingsRoundTrip(t *testing.T) {
	for stored, want := range map[string]string{
		"":                              "",
		"\xef\xbb\xbfa:":                "\ufeffa:",
		"caf\xe9":                       "caf\xe9",
		"\xff\xfea\x00\x3d\xd8\x00\xde": "a😀",
		"\xfe\xff\x00a\xd8\x3d\xde\x00": "a😀",
		"a\x00:\x00":                    "a:",
		"\x00a\x00:":                    "a:",
	} {
		source, err := ReadStream(strings.NewReader(stored))
		if err != nil {
			t.Fatalf("%q: %v", stored, err)
		}
		expectEqual(t, stored, []string{source.Text, source.Encode(source.Text)}, []string{want, stored})
	}
}

func TestUnreadableEncodings(t *testing.T) {
	for stored, want := range map[string]string{
		"\xff\xfe\n\x00a":               "not valid UTF-16: line 2",
		"\xff\xfe\x00\xd8a\x00":         "not valid UTF-16: line 1",
		"\xff\xfea\x00\x3d\xd8":         "not valid UTF-16",
		"\xff\xfe\x00\x00a\x00\x00\x00": "UTF-32",
	} {
		if _, err := ReadStream(strings.NewReader(stored)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", stored, err, want)
		}
	}
}

func TestTooLargeAFile(t *testing.T) {
	path := filepath.Join(folderWith(t, map[string]string{"a.yaml": ""}), "a.yaml")
	if err := os.Truncate(path, syntax.MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadSource(path); err == nil || !strings.Contains(err.Error(), "64 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestWriteKeepsLinkAndMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix modes and links")
	}
	dir := folderWith(t, map[string]string{"target.yaml": "old"})
	target, link := filepath.Join(dir, "target.yaml"), filepath.Join(dir, "link.yaml")
	if err := errors.Join(os.Chmod(target, 0o660), os.Symlink("target.yaml", link)); err != nil {
		t.Fatal(err)
	}
	// A reader that has the file open sees the old text whole, as after a kill.
	before, err := os.Open(target)
	if err != nil {
		t.Fatal(err)
	}
	defer before.Close()
	if err := mustRead(t, link).Write("new"); err != nil {
		t.Fatal(err)
	}
	held := make([]byte, 3)
	_, _ = before.Read(held)
	info, _ := os.Stat(target)
	to, _ := os.Readlink(link)
	expectEqual(t, "result", []any{mustRead(t, target).Text, string(held), info.Mode(), to}, []any{"new", "old", os.FileMode(0o660), "target.yaml"})
}

func TestWriteSparesAChangedFile(t *testing.T) {
	for _, theirs := range []string{"a: 2", "a: 1 ", "a:", ""} {
		dir := folderWith(t, map[string]string{"a.yaml": "a: 1"})
		path := filepath.Join(dir, "a.yaml")
		source := mustRead(t, path)
		putFile(t, path, theirs)
		if err := source.Write("ours"); !strings.HasPrefix(fmt.Sprint(err), "changed while") {
			t.Errorf("%q: got %v", theirs, err)
		}
		left, _ := os.ReadDir(dir)
		expectEqual(t, "text and files", []any{mustRead(t, path).Text, len(left)}, []any{theirs, 1})
	}
}

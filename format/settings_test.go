package format

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/kyaml/kyaml/analysis/workspace"
)

// openBeside opens a text in a new folder that also holds one other file.
func openBeside(t *testing.T, otherName, otherText, name, text string) *workspace.File {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, otherName), []byte(otherText), 0o644); err != nil {
		t.Fatal(err)
	}
	return testWorkspace.Open(filepath.Join(folder, name), "", text)
}

func TestSettingsShapeBlockStyle(t *testing.T) {
	for _, c := range []struct{ settings, text, want string }{
		{"indentLists: true", "{kind: Pod, args: [a]}\n", "kind: Pod\nargs:\n  - a\n"},
		{"indentLists: false", "{args: [a]}\n", "args:\n- a\n"},
		{"indent: 4", "{a: {args: [a]}}\n", "a:\n    args:\n        - a\n"},
		{"indentLists: false", "own:\n  - example\nargs: [a]\n", "own:\n  - example\nargs:\n  - a\n"},
	} {
		expectText(t, checkFormat(t, openBeside(t, ".kyaml.yaml", c.settings+"\nstyle: block\n", "a.yaml", c.text), ""), c.want)
	}
}

func TestFormsAreKept(t *testing.T) {
	for text, want := range map[string]string{
		"a:   1\r\nb:  |\r\n  x\r\n": "---\r\n{\r\n  a: 1,\r\n  b: \"\\\r\n     x\\n\\\r\n    \",\r\n}\r\n",
		byteOrderMark + "a:   1\n":   byteOrderMark + "---\n{\n  a: 1,\n}\n",
		"a:   1":                     "---\n{\n  a: 1,\n}",
	} {
		expectText(t, checkFormat(t, open(text), KYAML), want)
	}
	expectText(t, checkFormat(t, open("a:   1\r\nb:   2\nc:   3\r\n"), Keep), "a: 1\r\nb: 2\nc: 3\r\n")
}

func TestBlockScalarOnAnUnendedLastLine(t *testing.T) {
	for name, want := range map[string]string{
		"pod.yaml":     "---\n{\n  run: \"\\\n     make\\n\\\n    \",\n}",
		"compose.yaml": "---\n{\n  run: \"make\",\n}",
	} {
		f := testWorkspace.Open(filepath.Join(t.TempDir(), name), "", "run:   |\n  make")
		expectText(t, checkFormat(t, f, Keep), "run: |\n  make")
		expectText(t, mustConvert(t, f, ConvertOptions{}).Text(), want)
		expectText(t, mustConvert(t, f, ConvertOptions{SortKeys: true}).Text(), want)
	}
}

package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kyaml/kyaml/.ci/testenv"
)

// localCopies has git look for GitHub's repositories in a folder, and returns a way to commit there.
func localCopies(t *testing.T) (commit func(repository string, files map[string]string) string) {
	home, program := t.TempDir(), testenv.Program(t, "git")
	config := "[url \"" + filepath.ToSlash(home) + "/\"]\ninsteadOf = https://github.com/\n[uploadpack]\nallowFilter = true\n[user]\nname = a\nemail = a@example.invalid\n"
	if err := write(filepath.Join(home, "config"), []byte(config)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, "config"))
	t.Setenv("GIT_ALLOW_PROTOCOL", "file")
	return func(repository string, files map[string]string) string {
		for name, text := range files {
			if err := write(filepath.Join(home, repository, name), []byte(text)); err != nil {
				t.Fatal(err)
			}
		}
		var out []byte
		for _, command := range []string{"init", "add .", "commit -m a", "rev-parse HEAD"} {
			var err error
			if out, err = exec.Command(program, append([]string{"-C", filepath.Join(home, repository)}, strings.Fields(command)...)...).Output(); err != nil {
				t.Fatalf("git %s: %v", command, err)
			}
		}
		return strings.TrimSpace(string(out))
	}
}

func expectFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if text, notFile := os.ReadFile(filepath.Join(dir, name)); notFile == nil && name != ".getdata" {
			got[name] = string(text)
		}
		return err
	})
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestGetsThePinnedCommits(t *testing.T) {
	commit := localCopies(t)
	suite := commit("yaml/yaml-test-suite", map[string]string{
		"AAAA/===": "Good\n", "AAAA/in.yaml": "a\n", "AAAA/test.event": "+STR\n", "BBBB/00/in.yaml": "[", "BBBB/00/error": "",
	})
	pinned := commit("a/b", map[string]string{".gitattributes": "*.yaml export-ignore eol=crlf\n", "chart/a.yaml": "old\n", "chart/NOTES.txt": "hi"})
	later := commit("a/b", map[string]string{"chart/a.yaml": "new\n"})
	dir := filepath.Join(t.TempDir(), "cache", "data")
	if err := get("# sources\nsuite yaml/yaml-test-suite "+suite+" .\ncharts/one a/b "+pinned+" chart\nall a/b "+pinned+" .\n", dir); err != nil {
		t.Fatal(err)
	}
	want := map[string]string{
		"charts/one/a.yaml": "old\n", "charts/one/NOTES.txt": "hi", "all/chart/a.yaml": "old\n",
		"suite.jsonl": `{"error":false,"events":"+STR\n","id":"AAAA","name":"Good","yaml":"a\n"}` + "\n" +
			`{"error":true,"events":"","id":"BBBB/00","name":"","yaml":"["}` + "\n",
	}
	expectFiles(t, dir, want)

	for _, broken := range []string{"x a/absent " + later + " .", "x a/b " + later + " absent"} {
		if err := get(broken, dir); err == nil {
			t.Errorf("%s gave no error", broken)
		}
		expectFiles(t, dir, want)
	}
	if err := get("one.yaml a/b "+later+" chart/a.yaml", dir); err != nil {
		t.Fatal(err)
	}
	expectFiles(t, dir, map[string]string{"one.yaml": "new\n"})
}

func TestLeavesAnotherFolderAlone(t *testing.T) {
	dir := t.TempDir()
	if err := write(filepath.Join(dir, "mine"), []byte("a")); err != nil || get("# none", dir) == nil {
		t.Error("the folder was taken", err)
	}
	expectFiles(t, dir, map[string]string{"mine": "a"})
}

func TestEachSourceIsPinned(t *testing.T) {
	form := regexp.MustCompile(`^(# .*|\S+ \S+/\S+ [0-9a-f]{40} \S+)\n$`)
	for line := range strings.Lines(sources) {
		if !form.MatchString(line) {
			t.Errorf("%q is not a folder, a repository, a commit and a path", line)
		}
	}
}

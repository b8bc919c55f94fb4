package workspace

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/settings"
)

func discovered(t *testing.T, top, start string) []string {
	t.Helper()
	paths, failures := New(Options{}).Discover(t.Context(), filepath.Join(top, start))
	if failures != nil {
		t.Fatal(failures)
	}
	for i, path := range paths {
		paths[i], _ = disk.Below(top, path)
	}
	return paths
}

func TestDiscover(t *testing.T) {
	dir := folderWith(t, map[string]string{
		".git/info/exclude": "mine.yaml\n", ".git/a.yaml": "", ".gitignore": "*.out.yaml\n",
		settings.FileName: "exclude: [vendor, '!vendor/ours.yaml']\n", ".github/workflows/ci.yml": "",
		"a.kyaml": "", "a.json": "", "mine.yaml": "", "vendor/lib.yaml": "", "vendor/ours.yaml": "",
		"sub/b.YAML": "", "sub/b.out.yaml": "", "sub/mine.yaml": "",
	})
	expectEqual(t, "from the top", discovered(t, dir, "."), []string{".github/workflows/ci.yml", settings.FileName, "a.kyaml", "sub/b.YAML", "vendor/ours.yaml"})
	expectEqual(t, "from below", discovered(t, dir, "sub"), []string{"sub/b.YAML"})

	nested := folderWith(t, map[string]string{settings.FileName: "exclude: lib/\n", "lib/a/" + settings.FileName: "", "lib/a/b.yaml": ""})
	expectEqual(t, "an excluded folder with settings of its own", discovered(t, nested, "."), []string{settings.FileName})

	charts := folderWith(t, map[string]string{
		"shop/Chart.yaml": "", "shop/templates/NOTES.txt": "", "shop/templates/db/_helpers.tpl": "", "shop/templates/a.md": "",
		"shop/files/_a.tpl": "", "site/templates/_header.tpl": "",
	})
	expectEqual(t, "a chart's helpers", discovered(t, charts, "."), []string{"shop/Chart.yaml", "shop/templates/NOTES.txt", "shop/templates/db/_helpers.tpl"})

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New(Options{Roots: []string{dir}}).Files(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: got %v", err)
	}
}

func TestIgnoresAsGitDoes(t *testing.T) {
	git := testenv.Program(t, "git")
	files := map[string]string{
		".gitignore": strings.Join([]string{
			"\ufeff/top.yaml", "# x.yaml", "", "build/", "!build/x.yaml", "out/**", "!out/x.yaml", "**/gen/*.yaml", "a/**/deep.yaml",
			"{b,c}.yaml", `\#h.yaml`, `\!i.yaml`, "[0-9].yaml", "sp.yaml  ", "q?.yaml", "y.yaml/", "[!a-w]z.yaml", "open[.yaml",
		}, "\r\n"),
		"a/.gitignore": "!1.yaml\n/x.yaml\n",
	}
	for _, folder := range []string{"", "a/", "a/b/", "build/", "a/build/", "out/", "out/sub/", "a/gen/", "a/gen/sub/"} {
		for _, name := range []string{"top", "x", "y", "deep", "b", "{b,c}", "#h", "!i", "1", "sp", "q1", "xz", "az"} {
			files[folder+name+".yaml"] = ""
		}
	}
	dir := folderWith(t, files)
	var listed []byte
	for _, arguments := range [][]string{{"init", "-q"}, {"ls-files", "-z", "--others", "--exclude-per-directory=.gitignore", "*.yaml"}} {
		cmd := exec.CommandContext(t.Context(), git, arguments...)
		cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
		var err error
		if listed, err = cmd.Output(); err != nil {
			t.Fatal(err)
		}
	}
	want := strings.Split(strings.TrimSuffix(string(listed), "\x00"), "\x00")
	expectEqual(t, "files", slices.Sorted(slices.Values(discovered(t, dir, "."))), slices.Sorted(slices.Values(want)))
}

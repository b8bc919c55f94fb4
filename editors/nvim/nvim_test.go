package nvim

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
)

func TestPlugin(t *testing.T) {
	testenv.Program(t, "nvim")
	path := onPath(testenv.Binary(t))
	for _, script := range []string{"main_job", "settings", "commands", "builds"} {
		t.Run(script, func(t *testing.T) {
			project := t.TempDir()
			if err := os.Mkdir(filepath.Join(project, ".git"), 0o777); err != nil {
				t.Fatal(err)
			}
			run(t, project, script, []string{path}, "-u", inPlugin(t, "testdata", "init.lua"))
		})
	}
}

func TestTryingItFromAClone(t *testing.T) {
	testenv.Program(t, "nvim")
	// Go's cache would otherwise move with Neovim's.
	cache, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE", "GOENV").Output()
	if err != nil {
		t.Fatal(err)
	}
	values := strings.Split(string(cache), "\n")
	env := []string{"GOCACHE=" + values[0], "GOENV=" + values[1]}
	run(t, testenv.Root(t), "example", env, "-u", "editors/nvim/try.lua", "docs/examples/shop.yaml")
}

func onPath(program string) string {
	return "PATH=" + filepath.Dir(program) + string(filepath.ListSeparator) + os.Getenv("PATH")
}

func inPlugin(t *testing.T, parts ...string) string {
	return filepath.Join(append([]string{testenv.Root(t), "editors", "nvim"}, parts...)...)
}

func run(t *testing.T, dir, script string, env []string, args ...string) {
	t.Helper()
	args = append(args, "--headless", "-n", "-l", inPlugin(t, "testdata", "run.lua"))
	nvim := exec.CommandContext(t.Context(), "nvim", args...)
	nvim.Dir = dir
	nvim.Env = append(nvim.Environ(), "KYAML_OFFLINE=1", "KYAML_PLUGIN="+inPlugin(t), "KYAML_SCRIPT="+inPlugin(t, "testdata", script+".lua"))
	for _, kind := range []string{"CONFIG", "DATA", "STATE", "CACHE"} {
		nvim.Env = append(nvim.Env, "XDG_"+kind+"_HOME="+t.TempDir())
	}
	nvim.Env = append(nvim.Env, env...)
	if out, err := nvim.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	} else if len(out) > 0 {
		t.Logf("%s", out)
	}
}

package main

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kyaml/kyaml/.ci/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"kyaml": main}) }

// TestScripts runs testdata/script, where these commands join testscript's own:
//
//	exits STATUS COMMAND...  runs a command that must end with that status
//	unescape FILE...         turns the Go escapes in a file into bytes, and drops its line breaks
//	isjson FILE              requires a file, or stdout, to be valid JSON
func TestScripts(t *testing.T) { runScripts(t, filepath.Join("testdata", "script"), *update) }

func TestScriptsWithGit(t *testing.T) {
	testenv.Program(t, "git")
	runScripts(t, filepath.Join("testdata", "git"), *update)
}

func runScripts(t *testing.T, dir string, update bool) {
	testscript.Run(t, testscript.Params{
		Dir:           dir,
		UpdateScripts: update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("KYAML_OFFLINE", "1")
			env.Setenv("KUBECONFIG", os.DevNull)
			env.Setenv("DOCKER_HOST", "unix://"+filepath.Join(env.WorkDir, "no-docker.sock"))
			env.Setenv("XDG_STATE_HOME", filepath.Join(env.WorkDir, ".tmp", "state"))
			env.Setenv("XDG_CACHE_HOME", filepath.Join(env.WorkDir, ".tmp", "cache"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "unescape": unescape, "isjson": isJSON},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", status, args[0])
	}
}

func unescape(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		var data []byte
		for text := ts.ReadFile(name); text != ""; {
			if text[0] == '\n' {
				text = text[1:]
				continue
			}
			value, multibyte, rest, err := strconv.UnquoteChar(text, 0)
			ts.Check(err)
			if text = rest; multibyte {
				data = append(data, string(value)...)
			} else {
				data = append(data, byte(value))
			}
		}
		ts.Check(os.WriteFile(ts.MkAbs(name), data, 0o644))
	}
}

func isJSON(ts *testscript.TestScript, _ bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &value))
}

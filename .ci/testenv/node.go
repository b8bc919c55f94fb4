package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Node returns a command that runs a script with the packages of the editors folder.
func Node(t testing.TB, script string, args ...string) *exec.Cmd {
	t.Helper()
	if _, err := os.Stat(filepath.Join(Root(t), "editors", "node_modules")); err != nil {
		Missing(t, "the npm packages are absent: run npm ci in editors")
	}
	return exec.Command(Program(t, "node"), append([]string{script}, args...)...)
}

// Browser is like [Node] for a script that drives Chromium, whose path it gets as CHROMIUM.
func Browser(t testing.TB, script string) *exec.Cmd {
	t.Helper()
	cmd := Node(t, script)
	cmd.Env = append(os.Environ(), "CHROMIUM="+Program(t, "chromium"))
	return cmd
}

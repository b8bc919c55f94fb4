package review

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// A git runs the user's git in one folder.
type git struct {
	ctx context.Context
	dir string
	env []string
}

func (g git) run(input string, arguments ...string) (string, error) {
	// These would have an index of our own write to the repository, or run its hooks.
	settings := []string{"-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}
	cmd := exec.CommandContext(g.ctx, "git", append(settings, arguments...)...)
	cmd.Dir, cmd.Stdin, cmd.Env = g.dir, strings.NewReader(input), append(os.Environ(), g.env...)
	out, err := cmd.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		cause, _, _ := strings.Cut(strings.TrimSpace(string(failure.Stderr)), "\n")
		err = errors.New("git: " + cause)
	}
	return string(out), err
}

// missing says why a revision may be absent, and how to get it.
func (g git) missing(name string) error {
	if shallow, _ := g.run("", "rev-parse", "--is-shallow-repository"); strings.TrimSpace(shallow) == "true" {
		return fmt.Errorf("this shallow clone lacks the revision %s\n"+
			"Fetch it, or all history: `fetch-depth: 0` in GitHub Actions, `GIT_DEPTH: 0` in GitLab, or `git fetch --unshallow`", name)
	}
	return fmt.Errorf("git knows no revision %s; check its spelling, or run `git fetch`", name)
}

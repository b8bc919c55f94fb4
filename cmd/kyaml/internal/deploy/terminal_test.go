package deploy_test

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/kyaml/kyaml/.ci/testenv"
)

// converse runs a command in a terminal. The turns are pairs of a question to await and the keys that answer it.
func (c command) converse(t *testing.T, args []string, turns ...string) outcome {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.binary, args...)
	cmd.Dir, cmd.Env = t.TempDir(), append(append(os.Environ(), "KYAML_OFFLINE=1"), c.env...)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 500})
	if errors.Is(err, pty.ErrUnsupported) {
		t.Skip("this system has no pseudo-terminals")
	} else if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	var screen strings.Builder
	for ; len(turns) > 0; turns = turns[2:] {
		for start := screen.Len(); !strings.Contains(screen.String()[start:], turns[0]); {
			if _, err := io.CopyN(&screen, terminal, 1); err != nil {
				t.Fatalf("it never asked %q:\n%s", turns[0], &screen)
			}
		}
		if _, err := terminal.WriteString(turns[1]); err != nil {
			t.Fatal(err)
		}
	}
	_, _ = io.Copy(&screen, terminal) // Linux ends a terminal's output with an error.
	_ = cmd.Wait()                    // The status is the caller's to judge.
	return outcome{stdout: screen.String(), status: cmd.ProcessState.ExitCode()}
}

func TestPastingAtAPrompt(t *testing.T) {
	kyaml := command{binary: testenv.Binary(t)}
	for pasted, want := range map[string]string{
		"BEGIN\r\rkey\rEND\r": `"BEGIN\n\nkey\nEND\n"`,
		"two\r\nlines":        `"two\nlines"`,
		"token\r":             `"token"`,
		"token":               `"token"`,
	} {
		o := kyaml.converse(t, flags("render secret -p PASSWORD= -o json"), "Password: ", "\x1b[200~"+pasted+"\x1b[201~\r")
		o.has(t, 0, `^[^{]*\{.*"password": `+regexp.QuoteMeta(want))
		if prompts, _, _ := strings.Cut(o.stdout, "{"); strings.Contains(prompts, pasted[:3]) {
			t.Errorf("the password was echoed:\n%s", prompts)
		}
	}
}

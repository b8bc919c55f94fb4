package deploy_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kyaml/kyaml/cmd/kyaml/internal/deploy"
)

// command runs the built binary, as a user would.
type command struct {
	binary   string
	env      []string
	settings string
}

// trusting runs in a folder whose settings leave bad values for the server to refuse.
func (c command) trusting() command {
	c.settings = `rules: {invalid-value: "off"}`
	return c
}

type outcome struct {
	stdout, stderr string
	status         int
}

// apply gives a template on standard input, unless it is one word: a base template or a path.
func (c command) apply(t *testing.T, template string, flags ...string) outcome {
	t.Helper()
	if !strings.Contains(template, "\n") {
		return c.feed(t, "", append([]string{"apply", template}, flags...))
	}
	return c.feed(t, template, append([]string{"apply", "-"}, flags...))
}

func (c command) run(t *testing.T, line string) outcome {
	t.Helper()
	return c.feed(t, "", flags(line))
}

func (c command) with(stdin string, args []string) *exec.Cmd {
	cmd := exec.Command(c.binary, args...)
	cmd.Stdin, cmd.Env = strings.NewReader(stdin), append(append(os.Environ(), "KYAML_OFFLINE=1"), c.env...)
	return cmd
}

func (c command) feed(t *testing.T, stdin string, args []string) outcome {
	t.Helper()
	cmd := c.with(stdin, args)
	cmd.Dir = t.TempDir()
	if c.settings != "" {
		if err := os.WriteFile(filepath.Join(cmd.Dir, ".kyaml.yaml"), []byte(c.settings), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// expect requires one "status object" for each result, and the exit status that goes with them.
func (c command) expect(t *testing.T, template string, flags []string, want ...string) deploy.Report {
	t.Helper()
	o := c.apply(t, template, append(flags, "--report=json")...)
	var report deploy.Report
	if err := json.Unmarshal([]byte(o.stdout), &report); err != nil {
		t.Fatalf("no report: %v\n%+v", err, o)
	}
	var got []string
	for _, result := range slices.Concat(report.Results, report.Removals, report.Rollouts) {
		got = append(got, fmt.Sprint(result.Status, " ", result.Object))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("results (-want +got):\n%s\n%+v", diff, o)
	}
	if ok := !strings.Contains(strings.Join(want, " "), "failed"); report.OK != ok || (o.status == 0) != ok {
		t.Fatalf("ok is %v and the status %d\n%+v", report.OK, o.status, o)
	}
	return report
}

func (o outcome) has(t *testing.T, status int, pattern string) {
	t.Helper()
	if o.status != status {
		t.Errorf("the exit status is %d, want %d\n%+v", o.status, status, o)
	}
	matches(t, o.stderr+o.stdout, pattern)
}

func (o outcome) lacks(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(o.stderr+o.stdout, text) {
			t.Errorf("%q is in:\n%+v", text, o)
		}
	}
}

func matches(t *testing.T, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile("(?s)" + pattern).MatchString(text) {
		t.Errorf("no match for %s in:\n%s", pattern, text)
	}
}

func flags(line string) []string { return strings.Fields(line) }

package deploy_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kyaml/kyaml/cmd/kyaml/internal/deploy"
)

// command runs the built binary, as a user would.
type command struct {
	binary string
	env    []string
}

type outcome struct {
	stdout, stderr string
	status         int
}

// apply gives a template on standard input, unless it is one word: a base template or a path.
func (c command) apply(t *testing.T, template string, flags ...string) outcome {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), c.binary, "apply", "-")
	if cmd.Stdin = strings.NewReader(template); !strings.Contains(template, "\n") {
		cmd.Args[2], cmd.Stdin = template, nil
	}
	cmd.Args = append(cmd.Args, flags...)
	cmd.Dir, cmd.Env = t.TempDir(), append(append(os.Environ(), "KYAML_OFFLINE=1"), c.env...)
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
	for _, result := range report.Results {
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

func matches(t *testing.T, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile("(?s)" + pattern).MatchString(text) {
		t.Errorf("no match for %s in:\n%s", pattern, text)
	}
}

func flags(line string) []string { return strings.Fields(line) }

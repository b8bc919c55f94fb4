package deploy

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
)

// tool runs kubectl or docker.
type tool struct {
	program string
	// flags go before each call's own arguments.
	flags []string
	dir   string
	// mask hides passwords. It is nil where the tool is given none.
	mask func(string) string
}

// output is what a call printed. Only stderr is free of secrets.
type output struct {
	stdout []byte
	stderr string
}

// run gives the input on standard input, where no other process can see it.
// The error's text is the program's own complaint.
func (t tool) run(ctx context.Context, input []byte, args ...string) (output, error) {
	cmd := exec.CommandContext(ctx, t.program, slices.Concat(t.flags, args)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr = t.dir, bytes.NewReader(input), &stderr
	cmd.WaitDelay = 2 * time.Second // A login plugin may outlive its killed parent and hold the pipes.
	stdout, err := cmd.Output()
	out := output{stdout: stdout, stderr: strings.TrimSpace(stderr.String())}
	if t.mask != nil {
		out.stderr = t.mask(out.stderr)
	}
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return out, nil
	case ctx.Err() != nil:
		return out, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return out, setupError(fmt.Sprintf("%s is not on PATH: install it, since kyaml deploys through your own %[1]s", t.program))
	case out.stderr != "":
		return out, complaint{plain(out.stderr), stderr.String()}
	}
	return out, fmt.Errorf("%s failed: %w", t.program, err)
}

// A complaint is what a tool said as it failed.
type complaint struct {
	text string
	// unmasked is only for [mentions]: a password may equal a name, or a word of the message.
	unmasked string
}

func (c complaint) Error() string { return c.text }

// mentions is how we tell failures apart, since kubectl and docker exit with 1 for all of them.
func mentions(err error, phrases ...string) bool {
	said, _ := errors.AsType[complaint](err)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(said.unmasked, phrase) })
}

// A setupError says that the user has not installed a tool, or not pointed it at a target.
type setupError string

func (e setupError) Error() string { return string(e) }

// IsNotSetUp reports whether an error means that the user does not use that platform.
func IsNotSetUp(err error) bool {
	_, found := errors.AsType[setupError](err)
	return found
}

// explain puts context before a failure, unless the tool never ran.
func explain(err error, format string, args ...any) error {
	if IsNotSetUp(err) || errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), err)
}

// flag joins name and value, so that a value that starts with a dash stays a value.
func flag(name, value string) []string {
	if value == "" {
		return nil
	}
	return []string{"--" + name + "=" + value}
}

// plain drops the log lines, prefixes and general advice around a tool's complaint.
func plain(stderr string) string {
	complaint, _, _ := strings.Cut(stderr, "\nPlease review the fields above")
	var lines []string
	for line := range strings.Lines(complaint) {
		line = strings.TrimRight(line, " \r\n")
		if line == "" || isLogLine(line) {
			continue
		}
		for _, prefix := range []string{"error: ", "Error: ", "Error response from daemon: "} {
			line = strings.TrimPrefix(line, prefix)
		}
		if strings.HasPrefix(line, "Error from server") {
			_, line, _ = strings.Cut(line, ": ")
		}
		for _, noise := range []string{`error when creating "STDIN": `, `error validating "STDIN": `, ` from "STDIN"`} {
			line = strings.ReplaceAll(line, noise, "")
		}
		lines = append(lines, withoutDumps(line))
	}
	return cmp.Or(strings.Join(lines, "\n"), stderr)
}

// withoutDumps drops the server's copy of a whole refused structure, which buries the reason after it.
func withoutDumps(line string) string {
	return regexp.MustCompile(`Invalid value: [\w.]*\{.{200,}?\}: `).ReplaceAllString(line, "")
}

// isLogLine recognises the header of Kubernetes' logs, as in "E1225 07:30:00.000000".
func isLogLine(line string) bool {
	const header = "0102 15:04:05"
	if len(line) <= len(header) || !strings.ContainsRune("IWEF", rune(line[0])) {
		return false
	}
	_, err := time.Parse(header, line[1:1+len(header)])
	return err == nil
}

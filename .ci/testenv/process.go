package testenv

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

const (
	// patience is how long a real program may take to get ready on a slow, busy machine.
	patience  = 4 * time.Minute
	maxStarts = 10
)

// Process is a program that runs in the background for the length of one test.
type Process struct {
	name    string
	logPath string
	exited  chan struct{}
	failure error // set before exited closes
}

// Start runs a command in the background. When the test ends, the command is
// killed together with the processes that it started.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{name: filepath.Base(cmd.Path), logPath: filepath.Join(t.TempDir(), "log"), exited: make(chan struct{})}
	log, err := os.Create(p.logPath)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	isolate(cmd)
	if err := cmd.Start(); err != nil {
		t.Fatalf("starting %s: %v", p.name, err)
	}
	go func() {
		p.failure = waitForTree(cmd)
		close(p.exited)
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // It may have exited already.
		<-p.exited
	})
	return p
}

// Output returns what the program has printed so far, on both streams.
func (p *Process) Output() string {
	text, _ := os.ReadFile(p.logPath)
	return string(text)
}

// StartServer starts a command and waits until it is ready. It tries again if the
// command exits first, as servers with start-up deadlines of their own do on a busy machine.
func StartServer(t testing.TB, command func() *exec.Cmd, ready func(*Process) bool) *Process {
	t.Helper()
	for attempt := 1; ; attempt++ {
		p := Start(t, command())
		if p.poll(t, "a ready server", func() bool { return ready(p) }) {
			return p
		}
		if attempt == maxStarts {
			t.Fatalf("%s exited %d times before it was ready:\n%s", p.name, attempt, p.Output())
		}
	}
}

// Await polls until ready holds. The test fails if the program exits first.
func (p *Process) Await(t testing.TB, what string, ready func() bool) {
	t.Helper()
	if !p.poll(t, what, ready) {
		t.Fatalf("%s exited while the test waited for %s:\n%s", p.name, what, p.Output())
	}
}

// Ended waits until the program has exited, with any status.
func (p *Process) Ended(t testing.TB) {
	t.Helper()
	p.poll(t, "the end", func() bool { return false })
}

// poll reports whether ready held before the program exited.
func (p *Process) poll(t testing.TB, what string, ready func() bool) bool {
	t.Helper()
	deadline := time.After(patience)
	for !ready() {
		select {
		case <-p.exited:
			return ready()
		case <-deadline:
			t.Fatalf("gave up waiting for %s from %s:\n%s", what, p.name, p.Output())
		case <-time.After(100 * time.Millisecond):
		}
	}
	return true
}

// Wait fails the test unless the program succeeds. It gives up shortly before
// the test's own time-out would, which would lose what the program printed.
func (p *Process) Wait(t *testing.T) {
	t.Helper()
	var timeout <-chan time.Time
	if deadline, limited := t.Deadline(); limited {
		timeout = time.After(time.Until(deadline) - 10*time.Second)
	}
	select {
	case <-p.exited:
		if p.failure != nil {
			t.Fatalf("%s: %v\n%s", p.name, p.failure, p.Output())
		}
		t.Log(p.Output())
	case <-timeout:
		t.Fatalf("%s did not finish in time:\n%s", p.name, p.Output())
	}
}

// FreeAddresses returns distinct loopback addresses on which nothing listens.
func FreeAddresses(t testing.TB, count int) []string {
	t.Helper()
	addresses := make([]string, count)
	for i := range addresses {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close() // Held until all are chosen, so that none repeats.
		addresses[i] = listener.Addr().String()
		if err := reserve(listener); err != nil {
			t.Fatal(err)
		}
	}
	return addresses
}

// reserve leaves a port in TIME_WAIT. For a minute the kernel then gives it to
// no one who asks for any free port, while a server can still ask for it by number.
func reserve(listener net.Listener) error {
	client, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		return err
	}
	defer client.Close()
	accepted, err := listener.Accept()
	if err != nil {
		return err
	}
	return accepted.Close()
}

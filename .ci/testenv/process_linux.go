package testenv

import (
	"errors"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// isolate gives a command its own process group, and has the kernel kill it if
// the test binary dies without cleaning up, as it does on a time-out.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// waitForTree waits for a command, and kills what it leaves behind in its group.
// It does so before reaping the command, while no other process can have the group's id.
func waitForTree(cmd *exec.Cmd) error {
	err := error(unix.EINTR)
	for errors.Is(err, unix.EINTR) {
		err = unix.Waitid(unix.P_PID, cmd.Process.Pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil)
	}
	if err == nil {
		_ = unix.Kill(-cmd.Process.Pid, unix.SIGKILL) // The group may be empty.
	}
	return cmd.Wait()
}

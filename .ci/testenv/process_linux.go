package testenv

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives a command its own process group, and has the kernel kill it if
// the test binary dies without cleaning up, as it does on a time-out.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

func killTree(process *os.Process) {
	_ = syscall.Kill(-process.Pid, syscall.SIGKILL) // It may have exited already.
}

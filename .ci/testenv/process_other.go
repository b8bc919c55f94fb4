//go:build !linux

package testenv

import (
	"os"
	"os/exec"
)

func isolate(*exec.Cmd) {}

func killTree(process *os.Process) {
	_ = process.Kill() // It may have exited already.
}

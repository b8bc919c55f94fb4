//go:build !linux

package testenv

import "os/exec"

func isolate(*exec.Cmd) {}

func waitForTree(cmd *exec.Cmd) error { return cmd.Wait() }

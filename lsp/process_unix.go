//go:build unix

package lsp

import (
	"context"
	"errors"
	"syscall"
	"time"
)

// watchProcess calls ended when a process ends. It does not watch one that it
// cannot see at the start, as from inside a container.
func watchProcess(ctx context.Context, pid int, ended func()) {
	exists := func() bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }
	if !exists() {
		return
	}
	go func() {
		for exists() {
			select {
			case <-ctx.Done():
				return
			case <-time.After(3 * time.Second):
			}
		}
		ended()
	}()
}

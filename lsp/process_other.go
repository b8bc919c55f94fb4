//go:build !unix

package lsp

import (
	"context"
	"os"
)

// watchProcess calls ended when a process ends. It does not watch one that it
// cannot see at the start, as from inside a container.
func watchProcess(_ context.Context, pid int, ended func()) {
	if process, err := os.FindProcess(pid); err == nil {
		go func() {
			if _, err := process.Wait(); err == nil {
				ended()
			}
		}()
	}
}

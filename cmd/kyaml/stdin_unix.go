//go:build unix

package main

import (
	"io"
	"io/fs"
	"os"
	"syscall"
)

// pollable returns standard input in a form that Go waits for without a thread, and a
// function that undoes that. While a thread is in a read, the runtime wakes some
// sixty times to look at it, which is a third of the cost of a keystroke.
func pollable(in io.Reader) (_ io.Reader, restore func()) {
	input, _ := os.Stdin.Stat()
	output, _ := os.Stdout.Stat()
	// A terminal, or one socket for both directions, would change for others too.
	isOwn := in == os.Stdin && input != nil && input.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 && !os.SameFile(input, output)
	if !isOwn || syscall.SetNonblock(syscall.Stdin, true) != nil {
		return in, func() {}
	}
	return os.NewFile(uintptr(syscall.Stdin), os.Stdin.Name()), func() { _ = syscall.SetNonblock(syscall.Stdin, false) }
}

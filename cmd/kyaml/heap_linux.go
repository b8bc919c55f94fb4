package main

import (
	"runtime"
	"syscall"
)

// useHugePages leaves the heap a free stretch that the kernel maps 2 MiB at a
// time. Faulting in small pages takes an eighth of a run over a large file.
func useHugePages(size int64) {
	if syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}

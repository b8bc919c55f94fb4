package main

import (
	"runtime"
	"strings"
	"syscall"
	"unsafe"
)

// useHugePages leaves the heap a free stretch that the kernel maps 2 MiB at a
// time. Faulting in small pages takes an eighth of a run over a large file.
func useHugePages(size int64) {
	if syscall.Madvise(untouched(int(size)), syscall.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}

// untouched allocates without clearing, which make may do, and so map every page.
func untouched(size int) []byte {
	var room strings.Builder
	room.Grow(size)
	room.WriteByte(0)
	return unsafe.Slice(unsafe.StringData(room.String()), size)
}

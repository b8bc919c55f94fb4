package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// How much is allocated between garbage collections, at the least. With the
// runtime's own 4 MiB, the first would come before any work is done.
const (
	batchHeadroom  = 64 << 20
	serverHeadroom = 16 << 20
)

// ballast is never touched, so it takes address space and no memory.
var ballast []byte //nolint:unused // the collector counts it

// postponeCollection lets most runs end before their first garbage collection.
// After one, a ballast keeps the headroom and the heap only doubles, which a
// high GOGC would not ensure. A user's own tuning stands.
func postponeCollection(headroom int) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	usual := debug.SetGCPercent(100 * headroom / (4 << 20))
	afterCollection(func() {
		// The goal must make room for the ballast, or that would start the next collection at once.
		debug.SetGCPercent(3 * usual)
		afterCollection(func() { debug.SetGCPercent(usual) })
		ballast = make([]byte, headroom)
	})
}

func afterCollection(do func()) { runtime.AddCleanup(new(*int), func(do func()) { do() }, do) }

// collectEagerly is for a run that may expand aliases to 64 MiB, and copies the
// text a few times on the way. Past this much, no dead copy is kept waiting.
func collectEagerly() {
	const softLimit = 160 << 20
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softLimit)
	}
}

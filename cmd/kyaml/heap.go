package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// headroom is how much a short run allocates between garbage collections, at
// the least. The runtime's own 4 MiB suits a server.
const headroom = 64 << 20

// ballast is never touched, so it takes address space and no memory.
var ballast []byte //nolint:unused // the collector counts it

// postponeCollection lets most runs end before their first garbage collection.
// After one, a ballast keeps the headroom and the heap only doubles, which a
// high GOGC would not ensure. A user's own tuning stands.
func postponeCollection() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	usual := debug.SetGCPercent(100 * headroom / (4 << 20))
	runtime.AddCleanup(new(*int), func(percent int) {
		ballast = make([]byte, headroom)
		debug.SetGCPercent(percent)
	}, usual)
}

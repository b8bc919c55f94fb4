package main

import "os"

// ballast is never touched, so it takes address space and no memory.
var ballast []byte

// postponeCollection lets a short run allocate 64 MiB or so between garbage
// collections, where the runtime would start at 4 MiB. Most runs then end
// before the first. A large heap still only doubles, which a higher GOGC would
// not ensure.
func postponeCollection() {
	if ballast == nil && os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 64<<20)
	}
}

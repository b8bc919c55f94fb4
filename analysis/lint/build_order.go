package lint

import (
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/builders"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

// checkBuilds returns the faults of each target. A server starts with the builds of
// the open file that has the fewest, so an open overlay does not wait for all others of its base.
func checkBuilds(r *store.Reader, targets []build.Target) []map[string][]build.Fault {
	if r.Live() && len(targets) > 1 {
		wanted := map[build.Target]bool{}
		for _, t := range targets {
			wanted[t] = true
		}
		// The order changes no result, so what decides it is not recorded.
		unrecorded := r.Store().Reader(r.Context())
		var byFile [][]build.Target
		for _, path := range disk.OpenPaths(unrecorded) {
			byFile = append(byFile, slices.DeleteFunc(builders.Targets(unrecorded, path), func(t build.Target) bool { return !wanted[t] }))
		}
		slices.SortStableFunc(byFile, func(a, b []build.Target) int { return len(a) - len(b) })
		for _, some := range byFile {
			checkedBuilds.GetAll(r, some)
		}
	}
	return checkedBuilds.GetAll(r, targets)
}

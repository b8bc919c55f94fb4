package syntax

import "github.com/sourcegraph/conc/iter"

// inParallel runs do on each job. A panic in one is raised again in the caller.
func inParallel[T any](jobs []T, do func(*T)) {
	// Below this many jobs, waking another core costs more than it saves.
	if len(jobs) >= 4 {
		iter.ForEach(jobs, do)
		return
	}
	for i := range jobs {
		do(&jobs[i])
	}
}

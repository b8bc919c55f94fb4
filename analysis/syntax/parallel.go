package syntax

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Below this many jobs, waking another core costs more than it saves.
const leastParallelJobs = 4

// inParallel runs do for each job from 0 up to jobs. A panic in one is raised
// again in the caller, who may then recover from it.
func inParallel(jobs int, do func(job int)) {
	if jobs < leastParallelJobs {
		for job := range jobs {
			do(job)
		}
		return
	}
	var next atomic.Int64
	var failure atomic.Pointer[string]
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), jobs) {
		workers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
				}
			}()
			for job := next.Add(1) - 1; job < int64(jobs); job = next.Add(1) - 1 {
				do(int(job))
			}
		})
	}
	workers.Wait()
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
}

package deploy

import (
	"context"
	"fmt"
	"slices"
	"time"
)

const pollInterval = time.Second

// await follows the workloads until each is ready or has failed, or the time is up.
// It tells progress of each change, and returns the last word on each.
func (p *Plan) await(ctx context.Context, r *record, progress func(Result)) []Result {
	var results []Result
	for _, made := range p.rollout.objects() {
		if at := slices.IndexFunc(r.Objects, made.is); at >= 0 && isWorkload(made.reference) {
			result := r.Objects[at].result(waiting, "")
			result.about = r.Objects[at]
			results = append(results, result)
		}
	}
	isWaiting := func(result Result) bool { return result.Status == waiting }
	update := func(result *Result, status Status, message string) {
		message = p.mask(message)
		changed := status != result.Status || message != result.Message
		if result.Status, result.Message = status, message; changed && progress != nil {
			progress(*result)
		}
	}
	for deadline := time.Now().Add(p.Options.Wait); slices.ContainsFunc(results, isWaiting); {
		late := !time.Now().Before(deadline)
		for i := range results {
			result := &results[i]
			if !isWaiting(*result) {
				continue
			}
			status, message, err := p.backend.readiness(ctx, result.about)
			if err != nil {
				status, message = waiting, err.Error() // The next try may get an answer.
			}
			switch {
			case ctx.Err() != nil:
				update(result, unknown, "interrupted")
			case status == waiting && late:
				update(result, failed, fmt.Sprintf("not ready after %v: %s", p.Options.Wait, message))
			default:
				update(result, status, message)
			}
		}
		if slices.ContainsFunc(results, isWaiting) {
			sleep(ctx, min(pollInterval, time.Until(deadline)))
		}
	}
	return results
}

func isWorkload(o reference) bool {
	_, known := workloads[o.groupKind()]
	return known || o.APIVersion == "" && o.Kind == "service"
}

// sleep reports whether the whole time has passed.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}

// pauseBefore waits between two tries, and reports whether there is time for another.
func pauseBefore(ctx context.Context, deadline time.Time) bool {
	return sleep(ctx, 200*time.Millisecond) && time.Now().Before(deadline)
}

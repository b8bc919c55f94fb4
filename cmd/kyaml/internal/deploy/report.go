package deploy

import (
	"fmt"
	"slices"
	"strings"
)

// Status says what became of an object, or in a dry run what would.
type Status string

const (
	created   Status = "created"
	updated   Status = "updated"
	unchanged Status = "unchanged"
	applied   Status = "applied"   // accepted, but we may not read what was there before
	valid     Status = "valid"     // a dry run that does not ask the target
	unchecked Status = "unchecked" // a dry run cannot judge it
	failed    Status = "failed"
	skipped   Status = "skipped" // never sent
	unknown   Status = "unknown" // sent, and no answer came

	pruned  Status = "pruned"
	deleted Status = "deleted"
	absent  Status = "absent" // to be removed, and gone already
	kept    Status = "kept"   // to be removed, but for a reason

	waiting Status = "waiting"
	ready   Status = "ready"
)

func (s Status) bad() bool { return s == failed || s == skipped || s == unknown }

// Result is the outcome for one object.
type Result struct {
	// Object is a kind and a name, as in Deployment/web.
	Object    string `json:"object"`
	Namespace string `json:"namespace,omitempty"`
	Status    Status `json:"status"`
	Message   string `json:"message,omitempty"`
	// Needs is the permission that would let the step go ahead.
	Needs Permission `json:"needs,omitempty"`
	// Conflict is the cluster's account of the fields that another tool manages.
	Conflict string   `json:"conflict,omitempty"`
	Changes  []Change `json:"changes,omitempty"`

	// about is the object, as well as it is known. It is zero for a whole stack.
	about reference
}

// Report is the outcome of a deployment or a deletion.
type Report struct {
	Target     Target   `json:"target"`
	Deployment Outline  `json:"deployment"`
	DryRun     bool     `json:"dryRun"`
	OK         bool     `json:"ok"`
	Results    []Result `json:"results"`
	// Removals are about the recorded objects that the template no longer makes, or about all in a deletion.
	Removals []Result `json:"removals,omitempty"`
	// Rollouts are about the awaited workloads.
	Rollouts []Result `json:"rollouts,omitempty"`
	// Summary says what was and was not done.
	Summary  string   `json:"summary"`
	Cautions []string `json:"cautions,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}

// Outline says which deployment a report is about.
type Outline struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace,omitempty"`
	// Existed and Recorded say whether it had a record before the run, and whether the run left one.
	Existed  bool `json:"existed"`
	Recorded bool `json:"recorded"`
	// TakenFrom is the other template that the record came from.
	TakenFrom string `json:"takenFrom,omitempty"`
	// Generated names the values that were made for this run.
	Generated []string `json:"generated,omitempty"`
}

// An Event is one line of a report that is sent as it grows: each result, and then the whole.
type Event struct {
	Result *Result `json:"result,omitempty"`
	Report *Report `json:"report,omitempty"`
}

func (r *Report) conclude() {
	good := objectsWith(r.Results, created, updated, unchanged, applied, valid)
	refused, unanswered := objectsWith(r.Results, failed, skipped), objectsWith(r.Results, unknown)
	r.OK = allGood(r.Results) && allGood(r.Removals) && allGood(r.Rollouts)
	switch {
	case r.DryRun:
		r.Summary = "Dry run: " + share(len(good), len(r.Results)) + " passed, and nothing was changed."
		r.list("Could not be checked", objectsWith(r.Results, unchecked))
		r.list("Did not pass", slices.Concat(refused, unanswered))
		r.list("Would be pruned", objectsWith(r.Removals, pruned))
	case allGood(r.Results):
		r.Summary = "Applied " + share(len(good), len(good)) + "."
		r.list("Pruned", objectsWith(r.Removals, pruned))
	default:
		r.Summary = "Applied " + share(len(good), len(r.Results)) + "."
		r.list("Applied", good)
		r.list("Not applied", refused)
		r.list("No answer for", unanswered)
		r.Summary += "\nIt is safe to deploy again with the same values."
	}
	r.list("Not pruned", objectsWith(r.Removals, failed, skipped))
	r.list("Ready", objectsWith(r.Rollouts, ready))
	r.list("Not ready", objectsWith(r.Rollouts, failed, unknown))
}

func (r *Report) concludeDeletion() {
	r.OK = allGood(r.Removals)
	count := share(len(objectsWith(r.Removals, deleted)), len(r.Removals)-len(objectsWith(r.Removals, absent)))
	if r.Summary = "Deleted " + count + "."; r.DryRun {
		r.Summary = "Dry run: " + count + " would be deleted, and nothing was changed."
	}
	r.list("Kept", objectsWith(r.Removals, kept))
	r.list("Not deleted", objectsWith(r.Removals, failed, skipped))
}

func (r *Report) list(label string, objects []string) {
	if len(objects) > 0 {
		r.Summary += "\n" + label + ": " + strings.Join(objects, ", ") + "."
	}
}

func objectsWith(results []Result, statuses ...Status) []string {
	var names []string
	for _, result := range results {
		if slices.Contains(statuses, result.Status) {
			names = append(names, result.Object)
		}
	}
	return names
}

func allGood(results []Result) bool {
	return !slices.ContainsFunc(results, func(r Result) bool { return r.Status.bad() })
}

func share(count, total int) string {
	noun := "objects"
	if total == 1 {
		noun = "object"
	}
	if count == total {
		return fmt.Sprintf("%d %s", total, noun)
	}
	return fmt.Sprintf("%d of %d %s", count, total, noun)
}

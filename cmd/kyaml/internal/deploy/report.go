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
)

func (s Status) bad() bool { return s == failed || s == skipped || s == unknown }

// Result is the outcome for one object.
type Result struct {
	// Object is a kind and a name, as in Deployment/web.
	Object    string `json:"object"`
	Namespace string `json:"namespace,omitempty"`
	Status    Status `json:"status"`
	Message   string `json:"message,omitempty"`
}

// Report is the outcome of a deployment.
type Report struct {
	Target  Target   `json:"target"`
	DryRun  bool     `json:"dryRun"`
	OK      bool     `json:"ok"`
	Results []Result `json:"results"`
	// Summary says what was and was not applied.
	Summary string   `json:"summary"`
	Notes   []string `json:"notes,omitempty"`
}

func (r *Report) conclude() {
	good := r.objects(func(s Status) bool { return !s.bad() })
	refused := r.objects(func(s Status) bool { return s == failed || s == skipped })
	unanswered := r.objects(func(s Status) bool { return s == unknown })
	r.OK = len(good) == len(r.Results)

	var sentences []string
	list := func(label string, objects []string) {
		if len(objects) > 0 {
			sentences = append(sentences, label+": "+strings.Join(objects, ", ")+".")
		}
	}
	switch {
	case r.DryRun:
		notJudged := r.objects(func(s Status) bool { return s == unchecked })
		sentences = append(sentences, "Dry run: "+share(len(good)-len(notJudged), len(r.Results))+" passed, and nothing was changed.")
		list("Could not be checked", notJudged)
		list("Did not pass", slices.Concat(refused, unanswered))
	case r.OK:
		sentences = append(sentences, "Applied "+share(len(good), len(good))+".")
	default:
		sentences = append(sentences, "Applied "+share(len(good), len(r.Results))+".")
		list("Applied", good)
		list("Not applied", refused)
		list("No answer for", unanswered)
		sentences = append(sentences, "It is safe to deploy again with the same values.")
	}
	r.Summary = strings.Join(sentences, "\n")
}

func (r *Report) objects(wanted func(Status) bool) []string {
	var names []string
	for _, result := range r.Results {
		if wanted(result.Status) {
			names = append(names, result.Object)
		}
	}
	return names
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

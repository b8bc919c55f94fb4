package builtin

import (
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // the verdict must not depend on the machine's own zones

	"github.com/robfig/cron/v3"
	batchv1 "k8s.io/api/batch/v1"

	"github.com/kyaml/kyaml/schema/internal/verdict"
)

func jobRules(t table) {
	on[batchv1.Job](t, nil, need("spec.template"), jobSelector, indexedHostNames)
	indexed := onlyWith("completionMode", "Indexed")
	on[batchv1.JobSpec](t, fields{
		"parallelism": notNegative, "completions": notNegative, "activeDeadlineSeconds": notNegative,
		"backoffLimit": notNegative, "ttlSecondsAfterFinished": notNegative,
		"backoffLimitPerIndex": since(29, notNegative, indexed),
		"maxFailedIndexes":     since(29, between(0, 100_000), indexed, needsBeside("backoffLimitPerIndex"), withinCompletions),
		"managedBy":            since(32, is(both(domainPath, longest(63)))),
		"completionMode":       indexedJob,
		"successPolicy":        indexed,
		"template":             at("spec", endingPod),
		"podReplacementPolicy": since(29, func(v value) {
			if v.Beside("podFailurePolicy").Exists() {
				amongFor("in a Job with a `podFailurePolicy`", "Failed")(v)
			}
		}),
	})
	ignore[batchv1.JobSpec](t, "successPolicy", olderThan(31))

	on[batchv1.PodFailurePolicy](t, fields{"rules": mostItems(20)})
	on[batchv1.PodFailurePolicyRule](t, fields{"onPodConditions": mostItems(20), "action": func(v value) {
		if v.Text() == "FailIndex" && !jobOf(v).Has("backoffLimitPerIndex") {
			v.Invalid("can be `FailIndex` only in a Job with `backoffLimitPerIndex`")
		}
	}}, exactlyOne("onExitCodes", "onPodConditions"))
	on[batchv1.PodFailurePolicyOnExitCodesRequirement](t, fields{
		"values": all(mostItems(255), unique(), each(exitCode)),
		"containerName": func(v value) {
			pod := jobOf(v).Get("template", "spec")
			refersTo(v, "a container of the pod", pod.Get("containers"), pod.Get("initContainers"))
		},
	})
	on[batchv1.PodFailurePolicyOnPodConditionsPattern](t, fields{"type": is(labelKey), "status": among("True", "False", "Unknown")})
	on[batchv1.SuccessPolicy](t, fields{"rules": mostItems(20)})
	on[batchv1.SuccessPolicyRule](t, fields{"succeededCount": all(notNegative, withinCompletions), "succeededIndexes": succeededIndexes}, func(v value) {
		if !v.Has("succeededIndexes") && !v.Has("succeededCount") {
			v.Lacks("", "succeededIndexes", "succeededCount")
		}
	})

	on[batchv1.CronJob](t, nil, need("spec.jobTemplate.spec.template"))
	on[batchv1.CronJobSpec](t, fields{
		"schedule": schedule, "timeZone": timeZone,
		"startingDeadlineSeconds": notNegative, "successfulJobsHistoryLimit": notNegative, "failedJobsHistoryLimit": notNegative,
	})
	generated := forbid("in a CronJob, which gives each Job its own selector")
	on[batchv1.JobTemplateSpec](t, fields{"spec": all(at("selector", generated), at("manualSelector", ifSet(generated)))})
}

// jobOf returns the spec of the Job that a value is in.
func jobOf(v value) value {
	for v.Name() != "spec" {
		v = v.Parent()
	}
	return v
}

func endingPod(pod value) {
	policy, reason, policies := pod.Get("restartPolicy"), "in a Job", []string{"Never", "OnFailure"}
	if !policy.Exists() {
		pod.Report(verdict.Finding{Fault: verdict.Missing, Names: []string{"restartPolicy"}, Detail: "in a Job: `Never` or `OnFailure`", Meant: "Never"})
		return
	}
	if policy.Text() == "OnFailure" && pod.Parent().Beside("podFailurePolicy").Exists() {
		reason, policies = "in a Job with a `podFailurePolicy`", policies[:1]
	}
	amongFor(reason, policies...)(policy)
}

// jobSelector checks what the server's own selector and labels, made from the Job's name, must agree with.
func jobSelector(job value) {
	spec, name := job.Get("spec"), job.Get("metadata", "name")
	if manual := spec.Get("manualSelector"); manual.IsTrue() {
		needsBeside("selector")(manual)
		return
	}
	name.Apply(is(longest(63)))
	isName := func(key string) bool { return strings.TrimPrefix(key, "batch.kubernetes.io/") == "job-name" }
	for label := range spec.Get("template", "metadata", "labels").Each() {
		switch {
		case isName(label.Name()) && label.Text() != name.Text():
			label.Conflict(name, "must be the Job's name: leave it to the server")
		case strings.TrimPrefix(label.Name(), "batch.kubernetes.io/") == "controller-uid":
			label.Conflict(label, "is set by the server for each new Job: leave it out")
		}
	}
	selector := spec.Get("selector")
	for label := range selector.Get("matchLabels").Each() {
		if !isName(label.Name()) || label.Text() != name.Text() {
			selector.Conflict(selector, "is made by the server, unless the Job has `manualSelector: true`")
		}
	}
}

func indexedJob(mode value) {
	spec := mode.Parent()
	if mode.Text() != "Indexed" {
		return
	}
	spec.Apply(at("parallelism", atMost(100_000)))
	// A Job with neither gets 1 for both; a CronJob's template does not.
	if !spec.Has("completions") && (spec.Has("parallelism") || spec.Parent().Name() == "jobTemplate") {
		spec.Lacks(when(mode), "completions")
	}
}

func indexedHostNames(job value) {
	name := job.Get("metadata", "name")
	if job.Get("spec", "completionMode").Text() != "Indexed" || !name.IsSet() {
		return
	}
	if count := completionsOf(job.Get("spec")); count > 0 {
		if fault := dnsLabel(name.Text() + "-" + strconv.FormatInt(count-1, 10)); fault != "" {
			name.Invalid("with an index added is the host name of a pod, which %s", fault)
		}
	}
}

func completionsOf(spec value) int64 {
	if completions := spec.Get("completions"); completions.Exists() {
		return completions.Int()
	}
	return 1
}

func withinCompletions(v value) {
	if most := completionsOf(jobOf(v)); v.Int() > most {
		v.Invalid("must be at most %d, the Job's `completions`", most)
	}
}

func exitCode(v value) {
	if v.Int() == 0 && v.Parent().Beside("operator").Text() == "In" {
		v.Invalid("must not be 0, which is no failure")
	}
	if before := v.Parent().Item(v.Index() - 1); before.Exists() && before.Int() > v.Int() {
		v.Invalid("is less than the code before it: list them in rising order")
	}
}

func succeededIndexes(v value) {
	last, total := -1, 0
	for interval := range strings.SplitSeq(v.Text(), ",") {
		from, to, isRange := strings.Cut(interval, "-")
		low, err := strconv.Atoi(from)
		high := low
		if isRange && err == nil {
			high, err = strconv.Atoi(to)
		}
		if v.Text() != "" && (err != nil || low <= last || isRange && high <= low) {
			v.Invalid("must list indexes and ranges in rising order, as in `0,2-4`")
			return
		}
		last, total = high, total+high-low+1
	}
	if most := completionsOf(jobOf(v)); v.Text() != "" && int64(last) >= most {
		v.Invalid("must have only indexes below %d, the Job's `completions`", most)
	}
	if count := v.Beside("succeededCount"); count.Int() > int64(min(total, len(v.Text())*total)) {
		count.Invalid("is more than the number of `succeededIndexes`")
	}
}

func schedule(v value) {
	const form = "minute, hour, day of the month, month and day of the week"
	text := v.Text()
	if strings.Contains(text, "TZ") {
		since(29, func(v value) { v.Invalid("cannot name a time zone: set `timeZone` beside it") })(v)
		return // the parser panics on some such texts
	}
	if _, err := cron.ParseStandard(text); err == nil {
		return
	}
	parts := strings.Fields(text)
	switch {
	case strings.HasPrefix(text, "@"):
		v.Unlisted("(or `@every` and a duration, or five fields)", "@hourly", "@daily", "@midnight", "@weekly", "@monthly", "@yearly", "@annually")
		return
	case len(parts) != 5:
		v.Invalid("must have 5 fields, and has %d: %s", len(parts), form)
		return
	}
	ranges := [...]string{
		"minute, which is from 0 to 59", "hour, which is from 0 to 23", "day of the month, which is from 1 to 31",
		"month, which is from 1 to 12 or `jan` to `dec`", "day of the week, which is from 0 (Sunday) to 6 or `sun` to `sat`",
	}
	for i, part := range parts {
		alone := []string{"*", "*", "*", "*", "*"}
		alone[i] = part
		if _, err := cron.ParseStandard(strings.Join(alone, " ")); err != nil {
			f := verdict.Finding{Detail: "has `" + part + "` for its " + ranges[i]}
			if i == 4 && part == "7" {
				f.Meant = strings.Join(parts[:4], " ") + " 0"
			}
			v.Report(f)
			return
		}
	}
}

func timeZone(v value) {
	isZone := func(name string) bool {
		if characters(name, true, "/._+-", 64) != "" || strings.EqualFold(name, "Local") {
			return false
		}
		_, err := time.LoadLocation(name)
		return err == nil
	}
	text := v.Text()
	if isZone(text) {
		return
	}
	f := verdict.Finding{Detail: "must be a name from the time zone database, such as `Europe/Paris` or `Etc/UTC`"}
	title := []byte(strings.ToLower(strings.ReplaceAll(strings.TrimSpace(text), " ", "_")))
	for i, c := range title {
		if 'a' <= c && c <= 'z' && (i == 0 || !isAlphanumeric(title[i-1])) {
			title[i] -= 'a' - 'A'
		}
	}
	for _, near := range [...]string{strings.ToUpper(text), string(title)} {
		if isZone(near) {
			f.Meant = near
		}
	}
	v.Report(f)
}

package deploy

import (
	"context"
	"errors"
	"slices"
)

// Run deploys, prunes and waits. It calls progress, unless that is nil, with each
// result as it becomes known. An error, such as a [BusyError], means that the
// record could not be written, and so nothing was deployed.
func (p *Plan) Run(ctx context.Context, progress func(Result)) (Report, error) {
	values, passwords := p.valuesToRecord()
	r := p.recordBeforehand(values, passwords)
	var held *claim
	if !p.Options.DryRun && p.unrecorded == nil {
		ctx, held, p.unrecorded = claimRecord(ctx, p.backend, *r)
		if _, busy := errors.AsType[BusyError](p.unrecorded); busy {
			return Report{}, p.unrecorded
		}
		if p.unrecorded != nil && (!p.earlier.isNew() || !errors.Is(p.unrecorded, errNoAccess)) {
			return Report{}, explain(p.unrecorded, "nothing was deployed, since the record of the deployment %s cannot be written", r)
		}
	}
	report := Report{Target: p.target, DryRun: p.Options.DryRun, Cautions: p.Cautions}
	report.Deployment = Outline{Name: r.Name, Namespace: r.namespace, Existed: !p.earlier.isNew(), TakenFrom: p.takenFrom, Generated: p.generated}
	notes := p.rollout.run(ctx, collect(&report.Results, progress))
	p.recordResults(r, report.Results)
	if !allGood(report.Results) {
		p.restoreUnsent(r, report.Results)
	}
	p.prune(ctx, r, allGood(report.Results), collect(&report.Removals, progress))
	if p.Options.Wait > 0 && !p.Options.DryRun && allGood(report.Results) {
		report.Rollouts = p.await(ctx, r, progress)
	}
	report.conclude()

	if r.State = stateFailed; report.OK {
		r.State, r.Values, r.Previous = stateDeployed, values, nil
	}
	report.Notes = slices.Concat(p.job.notes, notes)
	if held != nil {
		report.Deployment.Recorded = true
		if err := held.release(ctx, r); err != nil {
			report.Notes = append(report.Notes, "Warning: the record has this run's values and objects, but not its outcome: "+err.Error())
		}
	} else if p.unrecorded != nil {
		report.Notes = append(report.Notes, "Warning: this deployment's record cannot be kept, so its values are not remembered: "+p.unrecorded.Error())
	}
	if message := p.job.rendered.Message; message != "" && report.OK && !report.DryRun {
		report.Notes = append(report.Notes, message)
	}
	return report, nil
}

func collect(results *[]Result, progress func(Result)) func(Result) {
	return func(result Result) {
		*results = append(*results, result)
		if progress != nil {
			progress(result)
		}
	}
}

// recordBeforehand returns the record to write before anything is sent. It adds
// to the earlier one, so that the run may be killed at any point.
func (p *Plan) recordBeforehand(values map[string]string, passwords []string) *record {
	r := *p.earlier
	r.Template, r.Stack, r.State, r.Passwords = p.origin, p.target.stack, stateDeploying, passwords
	r.Objects = append([]reference{}, r.Objects...)
	r.overlay(values)
	for _, o := range p.rollout.objects() {
		// Another tool's object joins only once the target has accepted our change to it.
		if o.maker == "" && !r.lists(o.reference) {
			r.add(o.reference)
		}
		if o.leavesVolumes() && !slices.Contains(r.Volumes, o.String()) {
			r.Volumes = append(slices.Clip(r.Volumes), o.String())
		}
	}
	return &r
}

func (p *Plan) recordResults(r *record, results []Result) {
	for _, result := range results {
		switch o := result.about; {
		case o.Name == "", result.Status == unknown:
		case !result.Status.bad(), o.UID != "": // A CRD may be stored, and then fail.
			r.add(o)
		case !p.earlier.lists(o):
			r.drop(o)
		}
	}
}

// prune reports each recorded object that the template no longer makes, and removes it if it may.
func (p *Plan) prune(ctx context.Context, r *record, applied bool, report func(Result)) {
	made := p.rollout.objects()
	leftovers := slices.DeleteFunc(slices.Clone(r.Objects), func(o reference) bool {
		return slices.ContainsFunc(made, func(m planned) bool { return m.is(o) })
	})
	// A dry run shows them despite a failure, which the user may cure in the same step.
	if p.Options.allows(Prune) && (applied || p.Options.DryRun) {
		removal{backend: p.backend, options: p.Options, record: r, done: pruned}.run(ctx, leftovers, report)
		return
	}
	for _, o := range leftovers {
		result := o.result(kept, "the template no longer makes it")
		if p.Options.allows(Prune) {
			result.Message += ", but nothing is pruned after a failure"
		} else {
			result.Needs = Prune
		}
		report(result)
	}
}

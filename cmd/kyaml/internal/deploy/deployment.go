package deploy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/kyaml/kyaml/format/render"
)

// A Deployment is what a record tells, without the values.
type Deployment struct {
	Name      string        `json:"name"`
	Platform  render.Target `json:"platform"`
	Namespace string        `json:"namespace,omitempty"`
	Stack     string        `json:"stack,omitempty"`
	Template  string        `json:"template"`
	Status    string        `json:"status"`
	Updated   time.Time     `json:"updated,omitzero"`
	Objects   []Listed      `json:"objects"`
	// Problem says why the record cannot be used.
	Problem string `json:"problem,omitempty"`

	record *record
	target Target
}

// Listed is an object in a record.
type Listed struct {
	Object    string `json:"object"`
	Namespace string `json:"namespace,omitempty"`
}

func describe(r *record, target Target) Deployment {
	d := Deployment{
		Name: r.Name, Platform: target.platform, Namespace: r.namespace, Stack: r.Stack, Template: r.Template.Name,
		Status: string(r.State), Updated: r.Updated, Objects: []Listed{}, record: r, target: target,
	}
	if r.problem != nil {
		d.Status, d.Problem = "unreadable", r.problem.Error()
	} else if r.Lock != nil && !r.Lock.holds() {
		d.Status = "interrupted"
	}
	for _, o := range r.Objects {
		d.Objects = append(d.Objects, Listed{o.String(), o.Namespace})
	}
	return d
}

// Platforms returns those on which the user may have deployments. It spares most users a run of docker.
func Platforms() []render.Target {
	if _, err := os.Stat(swarmRecordsFolder()); err != nil {
		return []render.Target{render.Kubernetes}
	}
	return []render.Target{render.Kubernetes, render.Swarm}
}

func locateSite(ctx context.Context, platform render.Target, options Options) (Target, error) {
	if platform == render.Swarm {
		return locateSwarm(ctx, options)
	}
	return locateCluster(ctx, options)
}

// List returns a platform's deployments: those of the options' namespace, or of every one that the user may read.
func List(ctx context.Context, platform render.Target, options Options) ([]Deployment, error) {
	target, err := locateSite(ctx, platform, options)
	if err != nil {
		return nil, err
	}
	records, err := connect(target, options, nil).allRecords(ctx)
	if err != nil {
		return nil, explain(err, "cannot list the deployments of context %q at %s", target.Context, target.Server)
	}
	deployments := []Deployment{}
	for _, r := range records {
		if platform == render.Swarm || r.namespace == cmp.Or(options.Namespace, r.namespace) {
			deployments = append(deployments, describe(r, target))
		}
	}
	return deployments, nil
}

// MadeFrom keeps the deployments that a template has made, by the test that apply uses.
func MadeFrom(ctx context.Context, t *render.Template, deployments []Deployment) []Deployment {
	wanted := originOf(t)
	return slices.DeleteFunc(deployments, func(d Deployment) bool {
		r := d.record
		return !r.Template.mayBe(wanted) || !r.cameFrom(wanted, nil) && !r.cameFrom(wanted, d.objectsFrom(ctx, t))
	})
}

// objectsFrom returns the objects of its own that a template would make with the deployment's values.
func (d Deployment) objectsFrom(ctx context.Context, t *render.Template) []reference {
	preview, err := t.Preview(ctx, d.Values(false), render.KYAML)
	if err != nil {
		return nil
	}
	target := Target{platform: d.Platform, namespace: d.Namespace, stack: d.Stack}
	return slices.DeleteFunc(previewedObjects(preview, target), reference.isOftenShared)
}

// Find returns the deployment that the options name, in their namespace or else the context's.
func Find(ctx context.Context, platform render.Target, options Options) (Deployment, error) {
	if err := checkName(platform, options.Name); err != nil {
		return Deployment{}, err
	}
	target, err := locateSite(ctx, platform, options)
	if err != nil {
		return Deployment{}, err
	}
	s := connect(target, options, nil)
	found, err := s.records(ctx, target.namespace, options.Name)
	if err != nil {
		return Deployment{}, explain(err, "cannot read the record of the deployment %q", options.Name)
	}
	if len(found) == 0 {
		namesakes, _ := s.allRecords(ctx) // They only make the message better.
		namesakes = slices.DeleteFunc(namesakes, func(r *record) bool { return r.Name != options.Name })
		return Deployment{}, fmt.Errorf("there is no deployment %q on %s%s", options.Name, target.Description, suggest("There is", "", namesakes))
	}
	if platform == render.Swarm {
		target = target.withStack(found[0].Stack)
	}
	return describe(found[0], target), found[0].problem
}

// Target returns where the deployment is.
func (d Deployment) Target() Target { return d.target }

// Values returns the recorded values, passwords included. With previous, they
// are those from before a run that did not finish.
func (d Deployment) Values(previous bool) map[string]string {
	values := map[string]string{}
	if maps.Copy(values, d.record.Values); previous {
		maps.Copy(values, d.record.Previous)
	}
	return values
}

// Delete removes the objects that the record lists, and then the record, unless something stays. It calls
// progress, unless that is nil, with each result as it becomes known.
func (d Deployment) Delete(ctx context.Context, options Options, progress func(Result)) (Report, error) {
	r := *d.record
	r.Objects, r.State = slices.Clone(r.Objects), stateDeleting
	if r.Lock.holds() {
		return Report{}, BusyError{&r}
	}
	s := connect(d.target, options, nil)
	err := s.reach(ctx)
	var held *claim
	if err == nil && !options.DryRun {
		ctx, held, err = claimRecord(ctx, s, r)
		if _, busy := errors.AsType[BusyError](err); err != nil && !busy {
			err = explain(err, "nothing was deleted, since the record cannot be written")
		}
	}
	if err != nil {
		return Report{}, err
	}
	report := Report{Target: d.target, DryRun: options.DryRun, Results: []Result{}, Deployment: Outline{Name: r.Name, Namespace: r.namespace, Existed: true}}
	removal{backend: s, options: options, record: &r, done: deleted}.run(ctx, r.Objects, collect(&report.Removals, progress))
	report.concludeDeletion()

	// The flag cannot remove these volumes, so it counts only once the user has been told of them.
	if d.record.State == stateDeleted && options.allows(DeleteVolumes) {
		r.Volumes = nil
	}
	left := &r
	if !report.OK {
		r.State = stateFailed
	} else if reasons := r.reasonsToStay(report.Removals); len(reasons) > 0 {
		r.State, report.Notes = stateDeleted, append(report.Notes, reasons...)
	} else {
		left = nil
	}
	report.Deployment.Recorded = left != nil
	if held != nil {
		if err := held.release(ctx, left); err != nil {
			report.Notes = append(report.Notes, "Warning: the record is left as it was: "+err.Error())
		}
	}
	return report, nil
}

// reasonsToStay says why a record outlives its deployment, if it does.
func (r *record) reasonsToStay(removals []Result) (reasons []string) {
	if slices.Contains(objectsWith(removals, deleted), "Namespace/"+r.namespace) {
		return nil // The record goes with its Namespace.
	}
	if slices.ContainsFunc(r.Objects, func(o reference) bool { return permissionToRemove(o) == DeleteVolumes }) {
		reasons = append(reasons, "The record stays as long as the volumes do, since their data may need its passwords.")
	} else if len(r.Objects) > 0 {
		reasons = append(reasons, "The record stays, so that a later delete can remove what was kept.")
	}
	if len(r.Volumes) > 0 {
		reasons = append(reasons, fmt.Sprintf("The record stays, since the volumes of %s do, and their data may need its passwords. "+
			"Remove them yourself, and then run kyaml delete again with --%s to erase the record.", strings.Join(r.Volumes, ", "), DeleteVolumes))
	}
	return reasons
}

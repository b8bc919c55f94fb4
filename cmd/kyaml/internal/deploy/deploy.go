// Package deploy sends a rendered template to Kubernetes or Docker Swarm. It
// runs the user's own kubectl or docker, so that their contexts and logins
// apply, and never a shell.
package deploy

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/kyaml/kyaml/format/render"
)

// Options choose where and how to deploy. An empty one leaves the choice to kubectl or docker.
type Options struct {
	Context string
	DryRun  bool

	// For Kubernetes.
	Kubeconfig     string
	Namespace      string
	ForceConflicts bool

	// For Swarm. The stack is named after the template unless it is given.
	Stack            string
	ResolveImage     string
	WithRegistryAuth bool
}

// Target is the place that a deployment would change.
type Target struct {
	Context string `json:"context"`
	Server  string `json:"server"`
	// Description names the place in full, for a person.
	Description string `json:"description"`

	namespace, stack string
}

// Locate finds the target in the user's configuration, without contacting it.
func Locate(ctx context.Context, form render.Form, options Options) (Target, error) {
	if form.Target == render.Swarm {
		return locateSwarm(ctx, cmp.Or(options.Stack, stackNamedAfter(form.Name)), options)
	}
	return locateCluster(ctx, options)
}

// Plan is a job whose target has answered, and which has changed nothing yet.
type Plan struct {
	// Replacements has a sentence for each deployed object that would get a newly generated value.
	Replacements []string

	job    *Job
	target Target
	dryRun bool
	// run reports each object once, and returns what else the tool had to say.
	run func(ctx context.Context, record func(Result)) (notes []string)
}

// Prepare checks that a target from [Locate] can be reached, and looks at what it holds.
func Prepare(ctx context.Context, target Target, job *Job, options Options) (*Plan, error) {
	// The current context may change while we work.
	options.Context, options.Stack = target.Context, target.stack
	plan := &Plan{job: job, target: target, dryRun: options.DryRun}
	prepare := plan.prepareCluster
	if job.rendered.Target == render.Swarm {
		prepare = plan.prepareSwarm
	}
	if err := prepare(ctx, options); err != nil {
		return nil, err
	}
	return plan, nil
}

// Run deploys. It calls progress, unless that is nil, as each object's result is known.
func (p *Plan) Run(ctx context.Context, progress func(Result)) Report {
	report := Report{Target: p.target, DryRun: p.dryRun}
	notes := p.run(ctx, func(result Result) {
		report.Results = append(report.Results, result)
		if progress != nil {
			progress(result)
		}
	})
	report.conclude()
	report.Notes = slices.Concat(p.job.warnings, notes)
	if message := p.job.rendered.Message; message != "" && report.OK && !p.dryRun {
		report.Notes = append(report.Notes, message)
	}
	return report
}

func (p *Plan) noteReplacement(object, parameter string) {
	p.Replacements = append(p.Replacements,
		fmt.Sprintf("%s is deployed already, and its generated value for %q would change.", object, parameter))
}

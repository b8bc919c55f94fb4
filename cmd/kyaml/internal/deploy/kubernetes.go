package deploy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

// rollout applies objects one at a time, so that each gets its own result.
type rollout struct {
	cluster
	defaultNamespace string
	// foundations are the Namespaces and CRDs, which the rest may need.
	foundations, rest []object
	// before is what the cluster held at the start, as far as we may read it.
	before   []object
	complete bool
	// broken holds the foundations that the cluster refused.
	broken []object
	// kindsDue is when the kinds of our own CRDs should be known. It is zero in a dry run.
	kindsDue time.Time
	// stopped says why nothing more is sent.
	stopped string
	// advice is what would cure the failures, each said once.
	advice []string
}

func (p *Plan) prepareCluster(ctx context.Context, options Options) error {
	objects, err := parseObjects(p.job.objects)
	if err != nil {
		return err
	}
	r := &rollout{cluster: cluster{kubectl: kubectl(options), options: options}, defaultNamespace: p.target.namespace}
	r.kubectl.mask = p.job.rendered.Mask
	if err := r.ping(ctx); err != nil {
		return explain(err, "cannot reach the cluster of context %q at %s", p.target.Context, p.target.Server)
	}
	r.before, r.complete = r.read(ctx, objects)
	for _, o := range objects {
		if o.isNamespace() || o.isCRD() {
			r.foundations = append(r.foundations, o)
		} else {
			r.rest = append(r.rest, o)
		}
		if _, exists := r.previous(o); exists {
			for _, parameter := range generatedIn(o.fields, p.job.generated) {
				p.noteReplacement(o.String(), parameter)
			}
		}
	}
	p.run = r.run
	return nil
}

func (r *rollout) run(ctx context.Context, record func(Result)) []string {
	for _, o := range r.foundations {
		result := r.send(ctx, o)
		if o.isCRD() && !result.Status.bad() && !r.options.DryRun {
			if err := r.awaitEstablished(ctx, o); err != nil {
				result.Status, result.Message = failed, "stored, but not established: "+err.Error()
			}
		}
		if result.Status.bad() {
			r.broken = append(r.broken, o)
		}
		record(result)
	}
	if !r.options.DryRun {
		r.kindsDue = time.Now().Add(crdPatience)
	}
	for _, o := range r.rest {
		record(r.send(ctx, o))
	}
	return r.advice
}

func (r *rollout) send(ctx context.Context, o object) Result {
	result := Result{Object: o.String(), Namespace: o.namespace()}
	if reason := r.obstacle(ctx, o); reason != "" {
		result.Status, result.Message = skipped, reason
		return result
	}
	stored, warnings, err := r.apply(ctx, o)
	for err != nil && r.kindIsComing(o, err) && pauseBefore(ctx, r.kindsDue) {
		stored, warnings, err = r.apply(ctx, o)
	}
	if err != nil {
		result.Status, result.Message = r.judgeFailure(ctx, o, err)
		return result
	}
	result.Namespace, result.Message = stored.namespace(), warnings
	switch previous, existed := r.previous(o); {
	case existed && previous.sameContent(stored):
		result.Status = unchanged
	case existed:
		result.Status = updated
	case r.complete:
		result.Status = created
	default:
		result.Status = applied
	}
	return result
}

// kindIsComing reports whether an object was refused only because discovery lags behind its established CRD.
func (r *rollout) kindIsComing(o object, err error) bool {
	serves := func(crd object) bool { return crd.serves(o) }
	return mentions(err, "no matches for kind") && slices.ContainsFunc(r.foundations, serves) && !slices.ContainsFunc(r.broken, serves)
}

// obstacle says why an object should not be sent, if there is a reason.
func (r *rollout) obstacle(ctx context.Context, o object) string {
	if ctx.Err() != nil {
		return "interrupted"
	}
	if r.stopped != "" || o.isNamespace() || o.isCRD() {
		return r.stopped
	}
	for _, foundation := range r.broken {
		// One that was there before still serves, though our change to it was refused.
		if _, exists := r.previous(foundation); !exists && r.complete && (foundation.defines(o) || foundation.contains(o, r.defaultNamespace)) {
			return "it needs " + foundation.String()
		}
	}
	return ""
}

func (r *rollout) judgeFailure(ctx context.Context, o object, err error) (Status, string) {
	switch {
	case ctx.Err() != nil:
		return unknown, "interrupted"
	case mentions(err, "Apply failed with"):
		return failed, err.Error() + "\nAnother tool manages these fields; --force-conflicts takes them over."
	case mentions(err, "no matches for kind"):
		if i := slices.IndexFunc(r.foundations, func(f object) bool { return f.serves(o) }); i >= 0 && r.options.DryRun {
			return unchecked, fmt.Sprintf("its kind comes with %s, which a dry run does not create", r.foundations[i])
		}
		return failed, fmt.Sprintf("the cluster has no kind %s in %s; is its CRD installed?", o.kind(), o.text("apiVersion"))
	case r.options.DryRun && r.lacksOwnNamespace(o, err):
		return r.judgeElsewhere(ctx, o)
	case r.ping(ctx) != nil:
		r.stopped = "the cluster stopped answering"
		return unknown, err.Error()
	}
	if advice := r.adviceFor(o, err); advice != "" && !slices.Contains(r.advice, advice) {
		r.advice = append(r.advice, advice)
	}
	return failed, err.Error()
}

func (r *rollout) adviceFor(o object, err error) string {
	namespace := cmp.Or(o.namespace(), r.defaultNamespace)
	switch {
	case mentions(err, fmt.Sprintf("namespaces %q not found", namespace)):
		return "Choose a namespace that exists, or create this one: kubectl create namespace " + namespace
	case mentions(err, "is immutable", "updates to statefulset spec"):
		return o.String() + " exists, and cannot be changed in this way. Use another name, or its earlier values."
	}
	return ""
}

// lacksOwnNamespace reports whether an object was refused only for want of a Namespace that this job creates.
func (r *rollout) lacksOwnNamespace(o object, err error) bool {
	return slices.ContainsFunc(r.foundations, func(f object) bool {
		return f.contains(o, r.defaultNamespace) && mentions(err, fmt.Sprintf("namespaces %q not found", f.name()))
	})
}

func (r *rollout) judgeElsewhere(ctx context.Context, o object) (Status, string) {
	switch err := r.validateElsewhere(ctx, o); {
	case err == nil:
		return created, ""
	case mentions(err, "is invalid", "cannot be handled as"):
		return failed, err.Error()
	}
	return unchecked, "its Namespace does not exist yet, and a dry run does not create it"
}

func (r *rollout) previous(o object) (object, bool) {
	namespace := cmp.Or(o.namespace(), r.defaultNamespace)
	for _, held := range r.before {
		if held.name() == o.name() && held.groupKind() == o.groupKind() && cmp.Or(held.namespace(), namespace) == namespace {
			return held, true
		}
	}
	return object{}, false
}

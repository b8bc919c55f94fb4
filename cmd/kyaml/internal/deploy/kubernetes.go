package deploy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

// clusterRollout applies objects one at a time, so that each gets its own result.
type clusterRollout struct {
	*cluster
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
	// notes tell of the dropped fields, and once each what would cure the failures.
	notes []string
}

func (c *cluster) survey(ctx context.Context, j *job) (rollout, error) {
	objects, err := parseObjects(j.objects)
	if err != nil {
		return nil, err
	}
	r := &clusterRollout{cluster: c}
	r.before, r.complete = c.read(ctx, objects)
	c.namespaces = map[string]object{}
	for _, o := range objects {
		if o.isNamespace() {
			c.namespaces[o.name()] = o
		}
		if o.isNamespace() || o.isCRD() {
			r.foundations = append(r.foundations, o)
		} else {
			r.rest = append(r.rest, o)
		}
	}
	return r, nil
}

func (r *clusterRollout) objects() []planned {
	var objects []planned
	for _, o := range slices.Concat(r.foundations, r.rest) {
		made := planned{reference: o.reference(r.target.namespace), fields: o.fields}
		if held, exists := r.previous(o); exists {
			made.reference, made.exists = held.reference(""), true
			if managers := held.managers(); len(managers) > 0 && !slices.Contains(managers, fieldManager) {
				made.maker = managers[0]
			}
		}
		objects = append(objects, made)
	}
	return objects
}

func (r *clusterRollout) run(ctx context.Context, report func(Result)) []string {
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
		report(result)
	}
	if !r.options.DryRun {
		r.kindsDue = time.Now().Add(crdPatience)
	}
	for _, o := range r.rest {
		report(r.send(ctx, o))
	}
	return r.notes
}

func (r *clusterRollout) send(ctx context.Context, o object) Result {
	result := Result{Object: o.String(), Namespace: o.namespace(), about: o.reference(r.target.namespace)}
	if reason := r.obstacle(ctx, o); reason != "" {
		result.Status, result.Message = skipped, reason
		return result
	}
	stored, warnings, err := r.applyKnown(ctx, &o)
	for err != nil && r.kindIsComing(o, err) && pauseBefore(ctx, r.kindsDue) {
		stored, warnings, err = r.applyKnown(ctx, &o)
	}
	previous, existed := r.previous(o)
	if err != nil && ctx.Err() == nil && mentions(err, "Apply failed with") {
		result.Status, result.Needs, result.Conflict = failed, ForceConflicts, err.Error()
		result.Message = result.Conflict + "\nAnother tool manages these fields; --force-conflicts takes them over."
		if r.options.Diff {
			stored, _, _ = r.apply(ctx, o, "--force-conflicts") // A dry run, only to show what that would change.
		}
	} else if err != nil {
		result.Status, result.Message = r.judgeFailure(ctx, o, err)
		if len(undeclaredFields(err)) > 0 && !r.options.allows(DropUnknownFields) {
			result.Needs = DropUnknownFields
		}
	}
	if r.options.Diff && existed && stored.fields != nil {
		result.Changes = stored.changesFrom(previous, r.kubectl.mask)
	} else if r.options.Diff && !existed && r.complete && !result.Status.bad() {
		result.Changes = o.changesFrom(object{}, r.kubectl.mask)
	}
	if err != nil {
		return result
	}
	result.Namespace, result.Message, result.about = stored.namespace(), warnings, stored.reference("")
	switch {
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
func (r *clusterRollout) kindIsComing(o object, err error) bool {
	serves := func(crd object) bool { return crd.serves(o) }
	return mentions(err, "no matches for kind") && slices.ContainsFunc(r.foundations, serves) && !slices.ContainsFunc(r.broken, serves)
}

// obstacle says why an object should not be sent, if there is a reason.
func (r *clusterRollout) obstacle(ctx context.Context, o object) string {
	if ctx.Err() != nil {
		return "interrupted"
	}
	if r.stopped != "" || o.isNamespace() || o.isCRD() {
		return r.stopped
	}
	for _, foundation := range r.broken {
		// One that was there before still serves, though our change to it was refused.
		if _, exists := r.previous(foundation); !exists && r.complete && (foundation.defines(o) || foundation.contains(o, r.target.namespace)) {
			return "it needs " + foundation.String()
		}
	}
	return ""
}

func (r *clusterRollout) judgeFailure(ctx context.Context, o object, err error) (Status, string) {
	switch {
	case ctx.Err() != nil:
		return unknown, "interrupted"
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
	case mentions(err, "Timeout", "timed out", "EOF", "connection reset"):
		return unknown, err.Error()
	}
	if advice := r.adviceFor(o, err); advice != "" && !slices.Contains(r.notes, advice) {
		r.notes = append(r.notes, advice)
	}
	return failed, err.Error()
}

func (r *clusterRollout) adviceFor(o object, err error) string {
	namespace := cmp.Or(o.namespace(), r.target.namespace)
	switch {
	case lacksNamespace(err, namespace):
		return "Choose a namespace that exists, or create this one: kubectl create namespace " + namespace
	case mentions(err, "is immutable", "updates to statefulset spec"):
		return o.String() + " exists, and cannot be changed in this way. Use another name, or its earlier values."
	}
	return ""
}

// lacksOwnNamespace reports whether an object was refused only for want of a Namespace that this job creates.
func (r *clusterRollout) lacksOwnNamespace(o object, err error) bool {
	return slices.ContainsFunc(r.foundations, func(f object) bool {
		return f.contains(o, r.target.namespace) && lacksNamespace(err, f.name())
	})
}

func (r *clusterRollout) judgeElsewhere(ctx context.Context, o object) (Status, string) {
	switch err := r.validateElsewhere(ctx, o); {
	case err == nil:
		return created, ""
	case mentions(err, "is invalid", "cannot be handled as"):
		return failed, err.Error()
	}
	return unchecked, "its Namespace does not exist yet, and a dry run does not create it"
}

func (r *clusterRollout) previous(o object) (object, bool) {
	namespace := cmp.Or(o.namespace(), r.target.namespace)
	for _, held := range r.before {
		if held.name() == o.name() && held.groupKind() == o.groupKind() && cmp.Or(held.namespace(), namespace) == namespace {
			return held, true
		}
	}
	return object{}, false
}

// Package deploy sends a template to Kubernetes or Docker Swarm, keeps a record
// of each deployment, and removes it again. It runs the user's own kubectl or
// docker, so that their contexts and logins apply, and never a shell.
package deploy

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/kyaml/kyaml/format/render"
)

// Options choose where and how to deploy. An empty one leaves the choice to kubectl or docker.
type Options struct {
	Context string
	// Name is the deployment's. By default it is the manifest's [render.Result.Identity], or the stack's.
	Name    string
	DryRun  bool
	Allowed []Permission
	// Diff adds the changed fields to each result of a dry run.
	Diff bool
	// Wait is how long to follow the rollout, or zero.
	Wait time.Duration

	// For Kubernetes.
	Kubeconfig string
	Namespace  string

	// For Swarm. The stack is named after the deployment or the template unless it is given.
	Stack            string
	ResolveImage     string
	WithRegistryAuth bool
}

// DefaultWait is how long a rollout may take unless the user says otherwise.
const DefaultWait = 5 * time.Minute

// A Permission allows a step that could lose something. It is a flag of that
// name on the command line, and a checkbox in the form.
type Permission string

// The permissions.
const (
	Prune             Permission = "prune"
	ForceConflicts    Permission = "force-conflicts"
	TakeOver          Permission = "take-over"
	DropUnknownFields Permission = "drop-unknown-fields"
	DeleteVolumes     Permission = "delete-volumes"
	DeleteCRDs        Permission = "delete-crds"
	DeleteNamespaces  Permission = "delete-namespaces"
)

// Permissions returns them all.
func Permissions() []Permission {
	return []Permission{Prune, ForceConflicts, TakeOver, DropUnknownFields, DeleteVolumes, DeleteCRDs, DeleteNamespaces}
}

func (o Options) allows(p Permission) bool { return slices.Contains(o.Allowed, p) }

// Target is the place that a deployment would change.
type Target struct {
	Context string `json:"context"`
	Server  string `json:"server"`
	// Description names the place in full, for a person.
	Description string `json:"description"`

	platform         render.Target
	namespace, stack string
}

// Locate finds a template's target in the user's configuration, without contacting it.
func Locate(ctx context.Context, form render.Form, options Options) (Target, error) {
	if form.Target == render.Swarm {
		return locateStack(ctx, cmp.Or(options.Stack, options.Name, stackNamedAfter(form.Name)), options)
	}
	return locateCluster(ctx, options)
}

// A backend is a cluster or a swarm, with the records of what is deployed there.
type backend interface {
	store
	// reach says why the backend cannot be used, if it cannot.
	reach(ctx context.Context) error
	// survey looks at what the backend holds of a job's objects, and changes nothing.
	survey(ctx context.Context, j *job) (rollout, error)
	// presence tells whether a recorded object is still there, and still the deployment's.
	presence(ctx context.Context, o reference, r *record) (presence, error)
	// holdsVolumes reports whether a Namespace has volume claims.
	holdsVolumes(ctx context.Context, namespace string) (bool, error)
	remove(ctx context.Context, o reference) error
	// readiness says how far a workload's rollout has come.
	readiness(ctx context.Context, o reference) (Status, string, error)
}

// A rollout is a job that is ready to be sent.
type rollout interface {
	objects() []planned
	// run reports each object once, and returns what else the tool had to say.
	run(ctx context.Context, report func(Result)) (notes []string)
}

// planned is an object that a job makes.
type planned struct {
	reference
	// fields is what will be sent, as decoded JSON.
	fields any
	exists bool
	// maker names the tool that made an existing object, unless that was kyaml.
	maker string
}

// connect does not contact the target. The mask hides passwords in what its tool says.
func connect(target Target, options Options, mask func(string) string) backend {
	options.Context = target.Context // The current one may change while we work.
	if target.platform == render.Swarm {
		s := &swarm{docker: docker(options), options: options, target: target, recordFolder: recordFolderOf(target), seen: map[string]time.Time{}}
		s.docker.mask = mask
		return s
	}
	c := &cluster{kubectl: kubectl(options), options: options, target: target}
	c.kubectl.mask = mask
	return c
}

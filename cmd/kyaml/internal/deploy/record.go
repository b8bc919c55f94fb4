package deploy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
)

// recordVersion rises only with a change that an older kyaml would misread.
const recordVersion = 1

// A record is what is remembered of a deployment. docs/deploying.md gives its format.
type record struct {
	Version  int         `json:"version"`
	Name     string      `json:"name"`
	Stack    string      `json:"stack,omitempty"`
	Template origin      `json:"template"`
	State    state       `json:"status"`
	Updated  time.Time   `json:"updated"`
	Objects  []reference `json:"objects"`
	// Values holds the given and the generated values, and the passwords. The rest follow their defaults.
	Values    map[string]string `json:"values"`
	Passwords []string          `json:"passwords,omitempty"`
	// Previous holds the values that an unfinished run replaced, and that objects may still have.
	Previous map[string]string `json:"previous,omitempty"`
	// Volumes names the workloads whose volumes outlive them, and are not among the objects.
	Volumes []string `json:"volumes,omitempty"`
	Lock    *lock    `json:"lock,omitempty"`

	namespace string
	// stamp tells the store which writing this one follows. It is empty for a new record.
	stamp string
	// problem says why the record cannot be used. Only the name is then set.
	problem error
}

// origin identifies the template that a deployment was made from.
type origin struct {
	// Name is a base template's name, or a file's path in its project.
	Name       string   `json:"name"`
	Revision   string   `json:"revision"`
	Parameters []string `json:"parameters"`
}

// state says how a deployment's last run ended.
type state string

const (
	stateDeploying state = "deploying"
	stateDeployed  state = "deployed"
	stateFailed    state = "failed"
	stateDeleting  state = "deleting"
	stateDeleted   state = "deleted" // but for volumes, and what goes only on request
)

// A reference names an object of a deployment.
type reference struct {
	// APIVersion is empty on Swarm, where the kind is service, network, config or secret.
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
	UID        string `json:"uid,omitempty"`
	// Defines is the kind and group that a CRD adds, as in Kettle.example.com.
	Defines string `json:"defines,omitempty"`
	// Definition is a Swarm service as it was last sent.
	Definition map[string]any `json:"definition,omitempty"`
}

func (o reference) String() string    { return o.Kind + "/" + o.Name }
func (o reference) groupKind() string { return o.Kind + "." + groupOf(o.APIVersion) }

// is lets an empty namespace match any: until the cluster has answered, an
// object is taken to be in the default one, though its kind may have none.
func (o reference) is(other reference) bool {
	return o.Name == other.Name && o.groupKind() == other.groupKind() &&
		(o.Namespace == other.Namespace || o.Namespace == "" || other.Namespace == "")
}

// isOftenShared reports whether unrelated templates may well make the same object: a Namespace, or a stack's network.
func (o reference) isOftenShared() bool {
	return o.groupKind() == namespaceKind || o.APIVersion == "" && o.Kind == "network"
}

func (o reference) result(status Status, message string) Result {
	return Result{Object: o.String(), Namespace: o.Namespace, Status: status, Message: message}
}

func (r *record) lists(o reference) bool { return slices.ContainsFunc(r.Objects, o.is) }

func (r *record) add(o reference) {
	if at := slices.IndexFunc(r.Objects, o.is); at >= 0 {
		r.Objects[at] = o
	} else {
		r.Objects = append(r.Objects, o)
	}
}

func (r *record) drop(o reference) { r.Objects = slices.DeleteFunc(r.Objects, o.is) }

func (r *record) isNew() bool { return r.stamp == "" }

func (r *record) String() string {
	if r.namespace == "" {
		return fmt.Sprintf("%q", r.Name)
	}
	return fmt.Sprintf("%q in namespace %q", r.Name, r.namespace)
}

// decodeRecord always gives a record, so that a list can show one that cannot be used.
func decodeRecord(data []byte, name, place string) *record {
	var r record
	// The decoder's complaint is not passed on, since it may quote a password.
	switch err := json.Unmarshal(data, &r); {
	case r.Version > recordVersion:
		r = record{problem: fmt.Errorf("the record in %s has version %d, and this kyaml reads version %d: use a newer kyaml", place, r.Version, recordVersion)}
	case err != nil || r.Version != recordVersion:
		r = record{problem: fmt.Errorf("the record in %s is damaged: mend it, or remove it and deploy again with the earlier values", place)}
	}
	r.Name = name
	return &r
}

// A store keeps records.
type store interface {
	// records returns those of the named records that exist.
	records(ctx context.Context, namespace string, names ...string) ([]*record, error)
	// allRecords returns every record that the user may read.
	allRecords(ctx context.Context) ([]*record, error)
	// write fails with errOvertaken unless the stored record is the one that was read.
	write(ctx context.Context, r *record) error
	erase(ctx context.Context, r *record) error
}

var (
	errOvertaken = errors.New("another run has changed its record")
	// errNoAccess is lasting, unlike a failure after which a second try may find the record.
	errNoAccess = errors.New("access is denied")
)

// A refusedWrite is an [errNoAccess] in the store's own words.
type refusedWrite struct{ error }

func (refusedWrite) Is(target error) bool { return target == errNoAccess }

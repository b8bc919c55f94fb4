package deploy

import (
	"context"
	"errors"
	"slices"
)

// presence is what has become of a recorded object.
type presence uint8

const (
	present presence = iota
	gone
	replaced // by someone else's, of the same name
)

// A removal takes objects out of a backend and out of their record, for a prune or a deletion.
type removal struct {
	backend backend
	options Options
	record  *record
	// done is the status of an object that goes.
	done Status
}

// permissionToRemove is empty unless more than the object itself would go with it.
func permissionToRemove(o reference) Permission {
	switch o.groupKind() {
	case "PersistentVolumeClaim.", "PersistentVolume.":
		return DeleteVolumes
	case crdKind:
		return DeleteCRDs
	case namespaceKind:
		return DeleteNamespaces
	}
	return ""
}

// removalRank puts an object before those that it needs.
func removalRank(o reference) int {
	if o.APIVersion == "" && o.Kind != "service" {
		return 1
	}
	return slices.Index([]Permission{"", DeleteVolumes, DeleteCRDs, DeleteNamespaces}, permissionToRemove(o))
}

func (m removal) run(ctx context.Context, objects []reference, report func(Result)) {
	if len(objects) == 0 {
		return
	}
	objects = slices.Clone(objects)
	slices.Reverse(objects)
	slices.SortStableFunc(objects, func(a, b reference) int { return removalRank(a) - removalRank(b) })
	others, err := otherRecords(ctx, m.backend, m.record)
	for _, o := range objects {
		result, listed := o.result(skipped, "interrupted"), true
		switch {
		case ctx.Err() != nil:
		case err != nil && !errors.Is(err, errNoAccess):
			result.Message = "cannot tell whether another deployment has it too: " + err.Error()
		default:
			result, listed = m.remove(ctx, o, others)
		}
		if !listed {
			m.record.drop(o)
		}
		report(result)
	}
}

// remove also says whether the object stays in the record.
func (m removal) remove(ctx context.Context, o reference, others []*record) (_ Result, listed bool) {
	switch presence, err := m.backend.presence(ctx, o, m.record); {
	case err != nil:
		return o.result(failed, err.Error()), true
	case presence == gone:
		return o.result(absent, ""), false
	case presence == replaced:
		return o.result(kept, "it is no longer the object that was deployed"), false
	}
	if other := listerOf(o, others); other != nil {
		return o.result(kept, "the deployment "+other.String()+" has it too"), false
	}
	if needs := permissionToRemove(o); needs != "" && !m.options.allows(needs) {
		return keptFor(o, needs, "what it holds would go with it"), true
	}
	for _, r := range append([]*record{m.record}, others...) {
		if at := slices.IndexFunc(r.Objects, o.supports); at >= 0 {
			return o.result(kept, r.Objects[at].String()+" would go with it"), true
		}
	}
	if o.groupKind() == namespaceKind && !m.options.allows(DeleteVolumes) {
		if has, err := m.backend.holdsVolumes(ctx, o.Name); err != nil {
			return o.result(failed, err.Error()), true
		} else if has {
			return keptFor(o, DeleteVolumes, "its volume claims would go with it"), true
		}
	}
	if !m.options.DryRun {
		if err := m.backend.remove(ctx, o); err != nil {
			return o.result(failed, err.Error()), true
		}
	}
	return o.result(m.done, ""), false
}

func keptFor(o reference, needs Permission, reason string) Result {
	result := o.result(kept, reason)
	result.Needs = needs
	return result
}

// supports reports whether o is other's Namespace, or its CRD.
func (o reference) supports(other reference) bool {
	return o.groupKind() == namespaceKind && o.Name == other.Namespace || o.Defines == other.groupKind()
}

func otherRecords(ctx context.Context, s store, own *record) ([]*record, error) {
	all, err := s.allRecords(ctx)
	return slices.DeleteFunc(all, func(r *record) bool { return r.Name == own.Name && r.namespace == own.namespace }), err
}

func listerOf(o reference, records []*record) *record {
	if at := slices.IndexFunc(records, func(r *record) bool { return r.lists(o) }); at >= 0 {
		return records[at]
	}
	return nil
}

package rendering

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Document is one that a template printed.
type Document struct {
	*Output
	syntax.Span // in the text of Output
}

// String returns the document's text. Helm prints a line break after it.
func (d Document) String() string { return d.In(d.Text.Data.(string)) }

// Documents splits an output as Helm does: at three dashes that start a line,
// whatever follows them, and without the space around those.
func (o *Output) Documents() []Document {
	if o.IsNotes() {
		return nil
	}
	const separator = "---"
	text := o.Text.Data.(string)
	var documents []Document
	for start := 0; start < len(text); {
		if start = len(text) - len(strings.TrimLeftFunc(text[start:], unicode.IsSpace)); strings.HasPrefix(text[start:], separator) {
			start += len(separator)
			continue
		}
		part, _, more := strings.Cut(text[start:], "\n"+separator)
		if more {
			part = strings.TrimRightFunc(part, unicode.IsSpace)
		}
		if part != "" {
			documents = append(documents, Document{o, syntax.Span{Start: start, End: start + len(part)}})
		}
		start += len(part)
	}
	return documents
}

// installOrder lists the kinds that Helm creates first. The rest follow by name.
const installOrder = `PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget
	ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim CustomResourceDefinition
	ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList RoleBinding RoleBindingList Service DaemonSet Pod
	ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService
	MutatingWebhookConfiguration ValidatingWebhookConfiguration`

const hookEvents = "pre-install post-install pre-delete post-delete pre-upgrade post-upgrade pre-rollback post-rollback test test-success"

// Objects returns the documents that hold something, in the order of helm template: by kind, with the hooks last.
// Like Helm, it leaves out a hook for an unknown event.
func (r *Rendering) Objects() []Document {
	type ranked struct {
		Document
		kind string
		rank int
	}
	var all []ranked
	order := strings.Fields(installOrder)
	for i := range r.Outputs {
		for _, d := range r.Outputs[i].Documents() {
			root := syntax.Parse(d.String(), syntax.YAML).Document(0).Root()
			kind, hook := root.Lookup("kind").Value(), root.Lookup("metadata").Lookup("annotations").Lookup("helm.sh/hook")
			rank := slices.Index(order, kind)
			if rank < 0 {
				rank = len(order)
			}
			if hook.Exists() {
				rank += len(order) + 1
			}
			if root.Exists() && !root.IsEmpty() && (!hook.Exists() || areEvents(hook.Value())) {
				all = append(all, ranked{d, kind, rank})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Or(a.rank-b.rank, strings.Compare(a.kind, b.kind)) })
	documents := make([]Document, len(all))
	for i, d := range all {
		documents[i] = d.Document
	}
	return documents
}

func areEvents(list string) bool {
	return !slices.ContainsFunc(strings.Split(list, ","), func(event string) bool {
		return !slices.Contains(strings.Fields(hookEvents), strings.ToLower(strings.TrimSpace(event)))
	})
}

package builtin

import (
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kyaml/kyaml/schema/internal/kube"
	"github.com/kyaml/kyaml/schema/internal/verdict"
)

func checkMetadata(object value, kind *kube.Kind) {
	if strings.HasSuffix(kind.Name, "Review") || kind.Name == "TokenRequest" {
		return // a request, which is not stored
	}
	metadata := object.Get("metadata")
	checkObjectMeta(metadata, nameFormat(kind, object.Release()), !kind.ClusterWide)
	switch group, _, _ := strings.Cut(kind.APIVersion, "."); group {
	case "v1", "apps/v1", "batch/v1", "autoscaling/v1", "autoscaling/v2", "networking", "rbac", "storage", "scheduling", "discovery", "resource":
		for finalizer := range metadata.Get("finalizers").Each() {
			knownFinalizer(finalizer)
		}
	}
}

// CustomMetadata reports what the server refuses in the metadata of a custom resource.
func CustomMetadata(metadata verdict.Value, namespaced bool) {
	checkObjectMeta(metadata, subdomain, namespaced)
	planOf(reflect.TypeFor[metav1.ObjectMeta]()).check(metadata)
}

// Embedded reports what it refuses in an object inside a custom resource, whatever its kind.
func Embedded(object verdict.Value) {
	all(need("apiVersion", "kind"), at("apiVersion", is(apiVersion)), at("kind", is(caseless(letterLabel))))(object)
	metadata := object.Get("metadata")
	checkObjectMeta(metadata, pathSegment, true)
	planOf(reflect.TypeFor[metav1.ObjectMeta]()).check(metadata)
}

func nameFormat(kind *kube.Kind, release int) format {
	switch kind.Name {
	case "Namespace", "StatefulSet":
		return dnsLabel
	case "Service":
		return serviceName(release)
	case "CronJob":
		return both(subdomain, func(text string) string {
			if fault := longest(52)(text); fault != "" {
				return fault + ": its Jobs add 11 to it"
			}
			return ""
		})
	case "Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding", "PodDisruptionBudget", "APIService", "CertificateSigningRequest",
		"ClusterTrustBundle", "IPAddress", "Event", "CSIDriver", "StorageVersion", "LeaseCandidate":
		return pathSegment
	}
	return subdomain
}

func serviceName(release int) format {
	if release < 36 {
		return letterLabel
	}
	return dnsLabel
}

func checkObjectMeta(metadata value, name format, namespaced bool) {
	for entry := range metadata.Each() {
		if entry.Peek() == verdict.String && entry.RawText() == "" {
			continue
		}
		switch entry.Name() {
		case "name":
			is(orEmpty(name))(entry)
		case "generateName":
			is(orEmpty(prefixOf(name)))(entry)
		case "namespace":
			if namespaced { // else the server drops it
				is(orEmpty(dnsLabel))(entry)
			}
		case "labels":
			labels(entry)
		case "annotations":
			annotations(entry)
		case "finalizers":
			finalizers(entry)
		case "ownerReferences":
			owners(entry)
		}
	}
}

func labels(v value) {
	keys(labelKey)(v)
	for entry := range v.Each() {
		is(labelValue)(entry)
	}
}

func annotationKey(text string) string { return labelKey(strings.ToLower(text)) }

func annotations(v value) {
	keys(annotationKey)(v)
	const most = 256 << 10
	if size := sizeOf(v); size > most {
		v.Invalid("must have at most %d bytes in all, and has %d", most, size)
	}
}

// sizeOf adds up the keys and the strings of a map.
func sizeOf(v value) (size int) {
	for id, end := v.Span(); id < end; id++ {
		size += len(v.At(id).Name()) + len(v.At(id).Text())
	}
	return size
}

func finalizers(v value) {
	each(is(labelKey))(v)
	excluding("orphan", "foregroundDeletion")(v)
}

func knownFinalizer(v value) {
	if name := v.Text(); !slices.Contains([]string{"kubernetes", "orphan", "foregroundDeletion"}, name) {
		is(prefixedKey)(v)
	}
}

// excluding refuses a list that has both strings.
func excluding(first, second string) rule {
	return func(v value) {
		if one, found := itemWith(v, first); found {
			if other, found := itemWith(v, second); found {
				other.Conflict(one, "cannot be listed together with `%s`: keep one of them", first)
			}
		}
	}
}

// itemWith finds a string in a list.
func itemWith(list value, text string) (item value, found bool) {
	mark := list.Mark()
	for item := range list.All() {
		if item.Text() == text {
			list.Forget(mark)
			return item, item.Exists()
		}
	}
	return item, false
}

func owners(v value) {
	each(at("apiVersion", is(apiVersion)))(v)
	var first value
	for owner := range v.Each() {
		if controller := owner.Get("controller"); controller.IsTrue() && first == (value{}) {
			first = owner
		} else if controller.IsTrue() && first.Get("controller").IsTrue() && owner.Key() != first.Key() { // the server drops an exact copy
			controller.Conflict(first, "is true for an earlier owner too, and an object has only one controller")
		}
	}
}

func apiVersion(text string) string {
	if strings.Count(text, "/") > 1 || strings.HasSuffix(text, "/") {
		return "must be a version or a group and a version, such as `v1` or `apps/v1`"
	}
	return ""
}

func selectorRules(t table) {
	on[metav1.ObjectMeta](t, nil)
	ignore[metav1.ObjectMeta](t, "managedFields", always)
	ignore[metav1.ObjectMeta](t, "generation", always)
	on[metav1.LabelSelector](t, fields{"matchLabels": labels})
	on[metav1.LabelSelectorRequirement](t, fields{"key": is(labelKey), "values": each(is(labelValue))}, valuesFitOperator)
}

// valuesFitOperator serves the requirements of label, node and scope selectors.
func valuesFitOperator(v value) {
	operator, values := v.Get("operator"), v.Get("values")
	switch operator.Text() {
	case "In", "NotIn":
		if !values.IsSet() {
			v.Need(when(operator), "values")
		}
	case "Exists", "DoesNotExist":
		if values.IsSet() {
			values.Conflict(operator, "cannot be set %s", when(operator))
		}
	case "Gt", "Lt":
		oneValue(v)
	}
}

func oneValue(requirement value) {
	reason, values := when(requirement.Get("operator")), requirement.Get("values")
	if requirement.Need(reason, "values"); values.Len() > 1 {
		values.Invalid("must have just one item %s", reason)
	}
}

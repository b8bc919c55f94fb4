package schema

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/version"

	"github.com/kyaml/kyaml/schema/internal/kube"
)

// A Kind names a type of Kubernetes object.
type Kind struct{ APIVersion, Name string }

// Compare orders kinds by name, and then with the most stable version first.
func (k Kind) Compare(other Kind) int {
	if k.Name != other.Name {
		return strings.Compare(k.Name, other.Name)
	}
	last := func(apiVersion string) string { return apiVersion[strings.LastIndexByte(apiVersion, '/')+1:] }
	return cmp.Or(
		version.CompareKubeAwareVersionStrings(last(other.APIVersion), last(k.APIVersion)),
		cmp.Compare(len(k.APIVersion), len(other.APIVersion)),
		strings.Compare(k.APIVersion, other.APIVersion),
	)
}

// A Release is a minor version of Kubernetes 1. Zero stands for none.
type Release int

// Latest is the release whose types are built in.
const Latest Release = kube.Release

// ParseRelease reads a version such as 1.31 or v1.31.2.
func ParseRelease(text string) (Release, bool) {
	rest, isOne := strings.CutPrefix(strings.TrimPrefix(text, "v"), "1.")
	minor, _, _ := strings.Cut(rest, ".")
	number, err := strconv.Atoi(minor)
	return Release(number), isOne && err == nil && number > 0
}

// String spells the release as in 1.31.
func (r Release) String() string { return fmt.Sprintf("1.%d", int(r)) }

// A Lifecycle says which releases serve a built-in kind.
type Lifecycle struct{ Introduced, Deprecated, Removed Release }

// IsDeprecated reports whether the kind is deprecated in r, or was before.
func (l Lifecycle) IsDeprecated(r Release) bool { return l.Deprecated != 0 && l.Deprecated <= r }

// IsRemoved reports whether r no longer serves the kind.
func (l Lifecycle) IsRemoved(r Release) bool { return l.Removed != 0 && l.Removed <= r }

func (l Lifecycle) isServed(r Release) bool { return l.Introduced <= r && !l.IsRemoved(r) }

// retired holds what the generated table cannot know: kinds whose types have
// left k8s.io/api, and alpha kinds whose types state no lifecycle.
var retired = [...]kube.Kind{
	{Name: "APIService", APIVersion: "apiregistration.k8s.io/v1beta1", Deprecated: 19, Removed: 22},
	{Name: "CronJob", APIVersion: "batch/v2alpha1", Removed: 21},
	{Name: "CustomResourceDefinition", APIVersion: "apiextensions.k8s.io/v1beta1", Deprecated: 16, Removed: 22},
	{Name: "HorizontalPodAutoscaler", APIVersion: "autoscaling/v2beta1", Deprecated: 22, Removed: 25},
	{Name: "HorizontalPodAutoscaler", APIVersion: "autoscaling/v2beta2", Deprecated: 23, Removed: 26},
	{Name: "PodSecurityPolicy", APIVersion: "extensions/v1beta1", Deprecated: 11, Removed: 16},
	{Name: "PodSecurityPolicy", APIVersion: "policy/v1beta1", Deprecated: 21, Removed: 25},
	{Name: "PriorityClass", APIVersion: "scheduling.k8s.io/v1alpha1", Deprecated: 14, Removed: 23},
	{Name: "ClusterRole", APIVersion: "rbac.authorization.k8s.io/v1alpha1", Deprecated: 17, Removed: 23},
	{Name: "ClusterRoleBinding", APIVersion: "rbac.authorization.k8s.io/v1alpha1", Deprecated: 17, Removed: 23},
	{Name: "Role", APIVersion: "rbac.authorization.k8s.io/v1alpha1", Deprecated: 17, Removed: 23},
	{Name: "RoleBinding", APIVersion: "rbac.authorization.k8s.io/v1alpha1", Deprecated: 17, Removed: 23},
	{Name: "RuntimeClass", APIVersion: "node.k8s.io/v1alpha1", Deprecated: 22, Removed: 24},
}

// indexOf returns the kind's place in the generated table, or -1.
func indexOf(kind Kind) int {
	all := kube.Kinds()
	at := sort.Search(len(all), func(i int) bool { return all[i].Name >= kind.Name })
	for ; at < len(all) && all[at].Name == kind.Name; at++ {
		if all[at].APIVersion == kind.APIVersion {
			return at
		}
	}
	return -1
}

// LifecycleOf returns the lifecycle of a kind that is or once was built in.
func LifecycleOf(kind Kind) (Lifecycle, bool) {
	lifecycle := func(k *kube.Kind) Lifecycle {
		return Lifecycle{Release(k.Introduced), Release(k.Deprecated), Release(k.Removed)}
	}
	for i := range retired {
		if k := &retired[i]; k.Name == kind.Name && k.APIVersion == kind.APIVersion {
			return lifecycle(k), true
		}
	}
	if at := indexOf(kind); at >= 0 {
		return lifecycle(&kube.Kinds()[at]), true
	}
	return Lifecycle{}, false
}

var servedKinds sync.Map // a Release to its []Kind

// Kinds lists the built-in kinds that a release serves, in [Kind.Compare]'s order.
// The caller must not change them.
func Kinds(r Release) []Kind {
	if known, found := servedKinds.Load(r); found {
		return known.([]Kind)
	}
	var served []Kind
	for _, k := range kube.Kinds() {
		kind := Kind{k.APIVersion, k.Name}
		if lifecycle, _ := LifecycleOf(kind); lifecycle.isServed(r) {
			served = append(served, kind)
		}
	}
	slices.SortFunc(served, Kind.Compare)
	served = slices.Clip(served)
	servedKinds.Store(r, served)
	return served
}

// Replacement returns the best other kind that a release serves in a kind's stead.
func Replacement(kind Kind, r Release) (Kind, bool) {
	name := kind.Name
	if name == "Endpoints" {
		name = "EndpointSlice"
	}
	group := func(apiVersion string) string { return apiVersion[:strings.LastIndexByte(apiVersion, '/')+1] }
	var candidates []Kind
	for _, k := range Kinds(r) {
		if k.Name == name && k != kind {
			candidates = append(candidates, k)
		}
	}
	if len(candidates) == 0 {
		return Kind{}, false
	}
	sameGroup := slices.IndexFunc(candidates, func(k Kind) bool { return group(k.APIVersion) == group(kind.APIVersion) })
	return candidates[max(sameGroup, 0)], true
}

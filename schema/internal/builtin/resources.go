package builtin

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kyaml/kyaml/schema/internal/verdict"
)

func resourceRules(t table) {
	on[corev1.ResourceRequirements](t, fields{"limits": containerResourceList, "requests": containerResourceList, "claims": unique("name", "request")},
		requestsWithinLimits, hugePagesNeedMemory)
	on[corev1.ResourceClaim](t, fields{"request": is(dnsLabel)})
}

func isHugePages(name string) bool { return strings.HasPrefix(name, "hugepages-") }

// isExtended reports whether a resource is one that Kubernetes does not define, such as a GPU.
func isExtended(name string) bool {
	return strings.Contains(name, "/") && !strings.Contains(name, "kubernetes.io/")
}

// resourceNames takes the standard names, huge pages, and any name with a domain.
func resourceNames(standard ...string) rule {
	return func(list value) {
		for entry := range list.Each() {
			name := entry.Name()
			if slices.Contains(standard, name) {
				continue
			}
			if fault := labelKey(name); fault != "" {
				entry.InvalidKey("%s", fault)
			} else if name == "gpu" {
				entry.InvalidKey("needs its vendor's domain, as in `nvidia.com/gpu`")
			} else if !strings.Contains(name, "/") && !isHugePages(strings.TrimPrefix(name, "requests.")) {
				entry.Report(verdict.Finding{Fault: verdict.Unlisted, OnKey: true, Names: standard, Detail: "(or have a domain, as in `example.com/gpu`)"})
			}
		}
	}
}

var containerResourceNames = resourceNames("cpu", "memory", "ephemeral-storage")

func containerResourceList(list value) {
	containerResourceNames(list)
	for entry := range list.Each() {
		notNegativeQuantity(entry)
		switch name := entry.Name(); {
		case isExtended(name):
			wholeQuantity(entry)
		case isHugePages(name):
			size, ok := parseQuantity(strings.TrimPrefix(name, "hugepages-"))
			if !ok || size.Sign() <= 0 || size.MilliValue()%1000 != 0 {
				entry.InvalidKey("must end in the size of a page, as in `hugepages-2Mi`")
			} else if size.Value() > 0 && quantity(entry).Value()%size.Value() != 0 {
				entry.Invalid("must be a whole number of pages of %s", &size)
			}
		}
	}
}

func wholeQuantity(v value) {
	if quantity(v).MilliValue()%1000 != 0 {
		v.Invalid("must be a whole number")
	}
}

func requestsWithinLimits(v value) {
	for request := range v.Get("requests").Each() {
		name := request.Name()
		switch limit := v.Get("limits").Entry(name); {
		case !isExtended(name) && !isHugePages(name):
			notAbove(request, limit, "its limit")
		case !limit.Exists():
			request.Invalid("must also be under `limits`, with the same amount, since this resource cannot be shared")
		case quantity(request).Cmp(*quantity(limit)) != 0:
			request.Report(verdict.Finding{
				Detail: "must be `" + spelling(limit) + "`, like its limit, since this resource cannot be shared", Meant: spelling(limit), Grounds: []value{limit},
			})
		}
	}
}

func hugePagesNeedMemory(v value) {
	for _, list := range [...]string{"limits", "requests"} {
		for entry := range v.Get(list).Each() {
			// A pod's own amounts may come from its containers.
			if isHugePages(entry.Name()) && !v.Beside("containers").Exists() &&
				!v.Has("limits", "cpu") && !v.Has("limits", "memory") && !v.Has("requests", "cpu") && !v.Has("requests", "memory") {
				entry.Parent().Lacks("to go with huge pages", "memory", "cpu")
				return
			}
		}
	}
}

func containerResources(v value) {
	pod := podOf(v.Parent())
	for claim := range v.Get("claims").Each() {
		if name := claim.Get("name"); name.IsSet() && v.Release() >= 34 {
			refersTo(name, "one of the pod's `resourceClaims`", pod.Get("resourceClaims"))
		}
	}
}

func podResources(v value) {
	v.Apply(at("claims", forbid("for a whole pod: set it on a container")))
	for _, list := range [...]string{"limits", "requests"} {
		for entry := range v.Get(list).Each() {
			if name := entry.Name(); name != "cpu" && name != "memory" && !isHugePages(name) {
				entry.InvalidKey("cannot be set for a whole pod, which takes only `cpu`, `memory` and huge pages")
			}
		}
	}
	containers := v.Beside("containers")
	for limit := range v.Get("limits").Each() {
		for container := range containers.Each() {
			notAbove(container.Get("resources", "limits", limit.Name()), limit, "the pod's limit")
		}
	}
	for request := range v.Get("requests").Each() {
		var sum resource.Quantity
		for container := range containers.All() {
			sum.Add(*quantity(container.Get("resources", "requests", request.Name())))
		}
		if sum.Cmp(*quantity(request)) > 0 {
			request.Invalid("must be at least %s, which the pod's containers request together", &sum)
		}
	}
}

package builtin

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

func quotaRules(t table) {
	counted := strings.Fields("pods services replicationcontrollers resourcequotas secrets configmaps persistentvolumeclaims services.nodeports services.loadbalancers")
	measured := strings.Fields("cpu memory ephemeral-storage requests.cpu requests.memory requests.storage requests.ephemeral-storage " +
		"limits.cpu limits.memory limits.ephemeral-storage")
	standard := slices.Concat(measured, counted)
	on[corev1.ResourceQuotaSpec](t, fields{
		"hard": all(resourceNames(standard...), each(notNegativeQuantity, func(v value) {
			if name := v.Name(); slices.Contains(counted, name) || isExtended(name) && !strings.HasPrefix(name, "requests.") {
				wholeQuantity(v)
			}
		})),
		"scopes": all(excluding("BestEffort", "NotBestEffort"), excluding("Terminating", "NotTerminating"), each(func(scope value) {
			coversQuota(scope, scope.Parent().Beside("hard"))
		})),
	})
	on[corev1.ScopedResourceSelectorRequirement](t, fields{"scopeName": func(scope value) {
		coversQuota(scope, scope.Root().Get("spec", "hard"))
		if operator := scope.Beside("operator"); operator.Exists() && scope.Text() != "PriorityClass" && scope.Text() != "VolumeAttributesClass" {
			amongFor(when(scope), "Exists")(operator)
		}
	}}, valuesFitOperator)

	on[corev1.LimitRangeSpec](t, fields{"limits": unique("type")})
	names := func(list value) {
		if kind := list.Beside("type").Text(); kind == "Pod" || kind == "Container" {
			containerResourceNames(list)
		} else {
			resourceNames(append([]string{"storage"}, standard...)...)(list)
		}
	}
	defaults := all(names, func(v value) {
		if kind := v.Beside("type"); kind.Text() == "Pod" {
			v.Conflict(kind, "cannot be set %s", when(kind))
		}
	})
	on[corev1.LimitRangeItem](t, fields{
		"type": func(v value) {
			if strings.Contains(v.Text(), "/") {
				is(labelKey)(v)
			} else if among("Container", "Pod", "PersistentVolumeClaim")(v); v.Text() == "PersistentVolumeClaim" && !v.Beside("min", "storage").Exists() {
				v.Parent().Need("or `min.storage` "+when(v), "max", "storage")
			}
		},
		"min": names, "max": names, "default": defaults, "defaultRequest": defaults, "maxLimitRequestRatio": names,
	}, limitsInOrder, at("maxLimitRequestRatio", each(limitRatio)))
}

// coversQuota refuses a standard resource that a scope does not count.
func coversQuota(scope, hard value) {
	covered := []string{"pods", "cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"}
	switch scope.Text() {
	case "BestEffort":
		covered = covered[:1]
	case "VolumeAttributesClass":
		covered = []string{"persistentvolumeclaims", "requests.storage"}
	}
	for entry := range hard.Each() {
		if name := entry.Name(); !strings.Contains(name, "/") && !slices.Contains(covered, name) {
			entry.Conflict(scope, "cannot be limited in the scope `%s`, which has only %s", scope.Text(), listed(covered, "and"))
		}
	}
}

func limitsInOrder(item value) {
	order := [...]string{"min", "defaultRequest", "default", "max"}
	for i, lower := range order {
		for amount := range item.Get(lower).Each() {
			for _, upper := range order[i+1:] {
				notAbove(amount, item.Get(upper, amount.Name()), "that under `"+upper+"`")
			}
		}
	}
}

func limitRatio(ratio value) {
	if quantity(ratio).Cmp(*resource.NewQuantity(1, resource.DecimalSI)) < 0 {
		ratio.Invalid("must be at least 1")
	}
	least, most := ratio.Parent().Beside("min", ratio.Name()), ratio.Parent().Beside("max", ratio.Name())
	const slack = 1.000001 // for the rounding of floats
	if least.Exists() && most.Exists() && quantity(ratio).AsApproximateFloat64()*quantity(least).AsApproximateFloat64() > quantity(most).AsApproximateFloat64()*slack {
		ratio.Invalid("must be at most `max` divided by `min`")
	}
}

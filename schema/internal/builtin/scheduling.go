package builtin

import corev1 "k8s.io/api/core/v1"

func schedulingRules(t table) {
	on[corev1.NodeSelectorRequirement](t, fields{"key": is(labelKey)}, valuesFitOperator)
	on[corev1.NodeSelectorTerm](t, fields{"matchFields": each(
		at("key", among("metadata.name")), at("operator", among("In", "NotIn")), oneValue, at("values", each(is(subdomain))),
	)})
	// A preferred term may have any value.
	on[corev1.NodeSelector](t, fields{"nodeSelectorTerms": since(33, each(at("matchExpressions", each(at("values", each(is(labelValue)))))))})
	on[corev1.PreferredSchedulingTerm](t, fields{"weight": between(1, 100)})
	on[corev1.WeightedPodAffinityTerm](t, fields{"weight": between(1, 100)})

	labelKeys := all(each(is(labelKey)), needsBeside("labelSelector"))
	on[corev1.PodAffinityTerm](t, fields{
		"topologyKey":    is(labelKey),
		"namespaces":     each(is(dnsLabel)),
		"matchLabelKeys": since(31, labelKeys),
		"mismatchLabelKeys": since(31, labelKeys, each(func(key value) {
			if other, found := itemWith(key.Parent().Beside("matchLabelKeys"), key.Text()); found {
				key.Conflict(other, "is in `matchLabelKeys` too: keep one of them")
			}
		})),
	})
	on[corev1.TopologySpreadConstraint](t, fields{
		"maxSkew":        atLeast(1),
		"minDomains":     all(atLeast(1), onlyWith("whenUnsatisfiable", "DoNotSchedule")),
		"matchLabelKeys": since(27, labelKeys),
	})

	on[corev1.Toleration](t, fields{"tolerationSeconds": onlyWith("effect", "NoExecute")}, tolerationValue, func(v value) {
		if !v.Get("key").IsSet() && v.Get("operator").Text() != "Exists" {
			v.Need("unless `operator` is `Exists`", "key")
		}
	})
	on[corev1.Taint](t, fields{"key": is(labelKey), "value": is(labelValue)})
}

func tolerationValue(v value) {
	operator, wanted := v.Get("operator"), v.Get("value")
	switch operator.Text() {
	case "", "Equal":
		wanted.Apply(is(labelValue))
	case "Exists":
		if wanted.IsSet() {
			wanted.Conflict(operator, "cannot be set %s", when(operator))
		}
	}
}

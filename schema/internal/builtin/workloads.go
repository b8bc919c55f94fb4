package builtin

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
)

// Package lint compares a selector with its pod template, and a mount with the pod's volumes.
func workloadRules(t table) {
	on[appsv1.DeploymentSpec](t, fields{
		"replicas": notNegative, "minReadySeconds": notNegative, "revisionHistoryLimit": notNegative,
		"selector": selectsSome, "template": keptRunning,
	}, progressDeadline)
	on[appsv1.DeploymentStrategy](t, fields{"rollingUpdate": onlyWith("type", "", "RollingUpdate")})
	on[appsv1.RollingUpdateDeployment](t, fields{"maxUnavailable": share, "maxSurge": countOrPercentage}, func(v value) {
		unavailable, surge := v.Get("maxUnavailable"), v.Get("maxSurge")
		if unavailable.Exists() && surge.Exists() && amount(unavailable) == 0 && amount(surge) == 0 {
			unavailable.Invalid("and `maxSurge` cannot both be 0, or no pod could be replaced")
		}
	})

	on[appsv1.ReplicaSetSpec](t, fields{"replicas": notNegative, "minReadySeconds": notNegative, "selector": selectsSome, "template": keptRunning},
		need("template"))
	on[corev1.ReplicationController](t, nil, need("spec.template"))
	on[corev1.ReplicationControllerSpec](t, fields{"selector": labels, "template": keptRunning}, func(v value) {
		if v.Has("template") && !v.Get("selector").IsSet() {
			v.Need("when there is no `selector`", "template", "metadata", "labels")
		}
	})

	on[appsv1.DaemonSetSpec](t, fields{"minReadySeconds": notNegative, "revisionHistoryLimit": notNegative, "selector": selectsSome, "template": keptRunning})
	on[appsv1.DaemonSetUpdateStrategy](t, nil)
	ignore[appsv1.DaemonSetUpdateStrategy](t, "rollingUpdate", func(v value) bool { return v.Beside("type").Text() == "OnDelete" })
	on[appsv1.RollingUpdateDaemonSet](t, fields{"maxUnavailable": share, "maxSurge": share}, surgeOrStop)

	on[appsv1.StatefulSetSpec](t, fields{
		"replicas": notNegative, "minReadySeconds": notNegative, "selector": selectsSome,
		"serviceName":          since(33, is(dnsLabel)),
		"volumeClaimTemplates": each(need("metadata.name"), at("metadata", at("name", is(dnsLabel)))),
	}, at("template", keptRunning, at("metadata", templateMetadata)))
	// Before, the server took a StatefulSet whose pods or claims it would then refuse.
	ignore[appsv1.StatefulSetSpec](t, "template", olderThan(34))
	ignore[appsv1.StatefulSetSpec](t, "volumeClaimTemplates", olderThan(34))
	on[appsv1.StatefulSetOrdinals](t, fields{"start": notNegative})
	on[appsv1.StatefulSetUpdateStrategy](t, fields{"rollingUpdate": onlyWith("type", "", "RollingUpdate")})
	on[appsv1.RollingUpdateStatefulSetStrategy](t, fields{"partition": notNegative, "maxUnavailable": since(37, share, func(v value) {
		if amount(v) == 0 {
			v.Invalid("must not be 0, or no pod could be replaced")
		}
	})})

	on[policyv1.PodDisruptionBudgetSpec](t, fields{"minAvailable": share, "maxUnavailable": share},
		union(value.Exists, false, []string{"minAvailable", "maxUnavailable"}))
}

func selectsSome(selector value) {
	if !selector.Get("matchLabels").IsSet() && !selector.Get("matchExpressions").IsSet() {
		selector.Need("or the workload would own every pod", "matchLabels")
	}
}

// keptRunning checks the template of pods that are meant never to end.
func keptRunning(template value) {
	spec := template.Get("spec")
	spec.Get("restartPolicy").Apply(func(policy value) {
		if policy.IsSet() && policy.Text() != "Always" {
			policy.Unlisted(inKind(policy), "Always")
		}
	})
	if deadline := spec.Get("activeDeadlineSeconds"); deadline.Exists() {
		forbid(inKind(spec) + ", whose pods are meant never to end")(deadline)
	}
}

func inKind(v value) string { return "in a " + v.Root().Get("kind").Text() }

func progressDeadline(spec value) {
	const usual = 600
	deadline, ready := spec.Get("progressDeadlineSeconds"), spec.Get("minReadySeconds")
	switch {
	case !deadline.Exists():
		if ready.Int() >= usual {
			ready.Invalid("must be less than `progressDeadlineSeconds`, which is %d by default", usual)
		}
	case deadline.Int() <= 0:
		atLeast(1)(deadline)
	case deadline.Int() <= ready.Int():
		deadline.Invalid("must be more than `minReadySeconds`, which is %d", ready.Int())
	}
}

// surgeOrStop holds a DaemonSet to one way of replacing its pods.
func surgeOrStop(v value) {
	unavailable, surge := v.Get("maxUnavailable"), v.Get("maxSurge")
	switch stops := !unavailable.Exists() || amount(unavailable) != 0; {
	case stops && amount(surge) != 0:
		surge.Invalid("can be more than 0 only with `maxUnavailable: 0`")
	case !stops && amount(surge) == 0:
		unavailable.Invalid("and `maxSurge` cannot both be 0, or no pod could be replaced")
	}
}

package builtin

import (
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
)

func scalingRules(t table) {
	target := since(34, scaledGroup)
	reference := fields{"kind": is(pathSegment), "name": is(pathSegment), "apiVersion": since(34, is(apiVersion))}
	on[autoscalingv1.HorizontalPodAutoscalerSpec](t, fields{"minReplicas": leastReplicas, "scaleTargetRef": target, "targetCPUUtilizationPercentage": atLeast(1)})
	on[autoscalingv1.CrossVersionObjectReference](t, reference)
	on[autoscalingv2.HorizontalPodAutoscalerSpec](t, fields{"minReplicas": leastReplicas, "scaleTargetRef": target})
	on[autoscalingv2.CrossVersionObjectReference](t, reference)

	on[autoscalingv2.MetricSpec](t, nil,
		chosenBy("type", "Resource", "resource", "ContainerResource", "containerResource", "Pods", "pods", "Object", "object", "External", "external"))
	used := exactlyOnePointer("averageUtilization", "averageValue")
	on[autoscalingv2.ResourceMetricSource](t, fields{"target": used})
	on[autoscalingv2.ContainerResourceMetricSource](t, fields{"target": used, "container": is(dnsLabel), "name": func(v value) {
		if name := v.Text(); strings.Contains(name, "/") || isHugePages(name) {
			is(labelKey)(v)
		} else {
			among("cpu", "memory", "ephemeral-storage")(v)
		}
	}})
	on[autoscalingv2.PodsMetricSource](t, fields{"target": need("averageValue")})
	on[autoscalingv2.ExternalMetricSource](t, fields{"target": exactlyOnePointer("value", "averageValue")})
	on[autoscalingv2.ObjectMetricSource](t, fields{"target": anyOf("value", "averageValue")})
	on[autoscalingv2.MetricIdentifier](t, fields{"name": is(pathSegment)})
	ignore[autoscalingv2.MetricIdentifier](t, "selector", always)
	on[autoscalingv2.MetricTarget](t, fields{"value": positiveQuantity, "averageValue": positiveQuantity, "averageUtilization": atLeast(1)})
	on[autoscalingv2.HPAScalingRules](t, fields{"stabilizationWindowSeconds": between(0, 3600), "tolerance": since(35, notNegativeQuantity)},
		at("policies", notEmpty))
	on[autoscalingv2.HPAScalingPolicy](t, fields{"value": atLeast(1), "periodSeconds": between(1, 1800)})
}

func scaledGroup(v value) {
	if version := v.Get("apiVersion"); !strings.Contains(version.Text(), "/") && v.Get("kind").Text() != "ReplicationController" {
		v.Need("", "apiVersion")
		version.Invalid("must name the group too, as in `apps/v1`")
	}
}

func leastReplicas(v value) {
	v.Apply(changed(37, atLeast(1), notNegative))
	v.Apply(func(v value) {
		if most := v.Beside("maxReplicas"); most.Int() > 0 && v.Int() > most.Int() {
			v.Invalid("must be at most %d, like `maxReplicas`", most.Int())
		}
	})
	if v.Int() != 0 {
		return
	}
	for metric := range v.Beside("metrics").All() {
		if kind := metric.Get("type").Text(); kind == "Object" || kind == "External" {
			return
		}
	}
	v.Invalid("can be 0 only with an `Object` or an `External` metric, since no pod would be left to measure")
}

package builtin

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
)

func serviceRules(t table) {
	balanced, proxied := onlyWith("type", "LoadBalancer"), onlyWith("type", "", "ClusterIP", "NodePort", "LoadBalancer")
	on[corev1.Service](t, fields{"metadata": at("annotations", serviceAnnotations)}, need("spec"))
	on[corev1.ServiceSpec](t, fields{
		"ports":    all(namedIfSeveral, unique("name"), unique("port", "protocol=TCP"), unique("nodePort", "protocol=TCP")),
		"selector": labels,
		"clusterIP": all(proxied, func(v value) {
			if kind := v.Beside("type"); v.Text() != "None" {
				address(v)
			} else if kind.Text() == "NodePort" || kind.Text() == "LoadBalancer" {
				v.Conflict(kind, "cannot be `None` %s", when(kind))
			}
		}),
		"clusterIPs":                    all(proxied, clusterIPs, dualStack, singleStack),
		"ipFamilies":                    all(proxied, unique(), singleStack),
		"ipFamilyPolicy":                proxied,
		"externalIPs":                   each(reachable),
		"allocateLoadBalancerNodePorts": balanced,
		"loadBalancerClass":             all(balanced, is(labelKey)),
		"loadBalancerSourceRanges":      all(balanced, each(func(v value) { sourceRange(v, v.Text()) })),
		"healthCheckNodePort":           all(balanced, onlyWith("externalTrafficPolicy", "Local"), portNumber),
		"externalTrafficPolicy": func(v value) {
			if kind := v.Beside("type").Text(); kind == "ExternalName" || kind != "NodePort" && kind != "LoadBalancer" && !v.Beside("externalIPs").IsSet() {
				v.Conflict(v.Beside("type"), "can be set only when `type` is `NodePort` or `LoadBalancer`, or with `externalIPs`")
			}
		},
		"trafficDistribution": since(31, changed(34, among("PreferClose"), among("PreferClose", "PreferSameZone", "PreferSameNode"))),
	}, func(v value) {
		switch kind := v.Get("type"); {
		case kind.Text() == "ExternalName":
			v.Need(when(kind), "externalName")
			at("externalName", is(hostName))(v)
		case !v.Get("ports").IsSet() && v.Get("clusterIP").Text() != "None":
			v.Need("unless `clusterIP` is `None`", "ports")
		}
	})
	ignore[corev1.ServiceSpec](t, "sessionAffinityConfig", func(v value) bool { return v.Beside("sessionAffinity").Text() != "ClientIP" })
	on[corev1.ClientIPConfig](t, fields{"timeoutSeconds": between(1, 86400)})
	on[corev1.ServicePort](t, fields{
		"name": is(dnsLabel), "port": portNumber, "targetPort": portOrName, "appProtocol": is(labelKey),
		"nodePort": func(v value) {
			// Each cluster chooses its range.
			if kind := v.Parent().Parent().Beside("type"); kind.Text() == "" || kind.Text() == "ClusterIP" {
				v.Conflict(kind, "can be set only when `type` is `NodePort` or `LoadBalancer`")
			}
		},
	})
}

func namedIfSeveral(ports value) {
	if ports.Item(1).Exists() {
		for port := range ports.Each() {
			port.Need("since there are several ports", "name")
		}
	}
}

func clusterIPs(v value) {
	v.Apply(needsBeside("clusterIP"))
	for item := range v.Each() {
		primary, family := v.Beside("clusterIP"), v.Beside("ipFamilies").Item(item.Index())
		switch {
		case item.Index() == 0 && item.Text() != primary.Text():
			item.Invalid("must be the same as `clusterIP`")
		case item.Index() > 0 && primary.Text() == "None":
			item.Conflict(primary, "cannot be listed after `None`")
		case item.Text() != "None":
			if address(item); family.Exists() && family.Text() != familyOf(item.Text()) {
				item.Invalid("must be an %s address, as `ipFamilies` says", family.Text())
			}
		}
	}
}

func singleStack(list value) {
	policy := list.Beside("ipFamilyPolicy")
	// A headless Service with no selector is dual-stack by default.
	if list.Item(1).Exists() && (policy.Text() == "SingleStack" || !policy.Exists() && (list.Beside("clusterIP").Text() != "None" || list.Beside("selector").IsSet())) {
		list.Invalid("can have two items only when `ipFamilyPolicy` is `PreferDualStack` or `RequireDualStack`")
	}
}

func sourceRange(v value, text string) {
	checkRange(v, strings.TrimSpace(text), v.Release() >= strictAddresses)
}

func serviceAnnotations(v value) {
	spec := v.Root().Get("spec")
	v.Apply(at("service.kubernetes.io/topology-aware-hints", func(hints value) {
		if mode := hints.Beside("service.kubernetes.io/topology-mode"); mode.Exists() && mode.Text() != hints.Text() {
			hints.Conflict(mode, "must agree with the annotation `topology-mode`, which replaces it")
		}
	}))
	ranges := v.Get("service.beta.kubernetes.io/load-balancer-source-ranges")
	if !ranges.Exists() || spec.Get("loadBalancerSourceRanges").IsSet() {
		return
	}
	if spec.Get("type").Text() != "LoadBalancer" {
		ranges.Conflict(spec.Get("type"), "can be set only when `type` is `LoadBalancer`")
	}
	if text := strings.TrimSpace(ranges.Text()); text != "" {
		for one := range strings.SplitSeq(text, ",") {
			sourceRange(ranges, one)
		}
	}
}

func endpointRules(t table) {
	on[corev1.EndpointSubset](t, fields{"ports": namedIfSeveral}, anyOf("addresses", "notReadyAddresses")) //nolint:staticcheck // the server still takes it
	on[corev1.EndpointAddress](t, fields{"ip": reachable, "hostname": is(dnsLabel), "nodeName": is(subdomain)})
	on[corev1.EndpointPort](t, fields{"name": is(dnsLabel), "port": portNumber, "appProtocol": is(labelKey)})

	on[discoveryv1.EndpointSlice](t, fields{
		"endpoints": mostItems(1000),
		"ports": uniqueBy("has the same name as an earlier port, or like it has none", func(port value) (string, value) {
			return `"` + port.Get("name").Text(), port
		}),
	})
	on[discoveryv1.Endpoint](t, fields{"addresses": each(sliceAddress), "hostname": is(dnsLabel), "nodeName": is(subdomain)})
	on[discoveryv1.EndpointPort](t, fields{"name": is(orEmpty(dnsLabel)), "appProtocol": is(labelKey)})
	on[discoveryv1.EndpointHints](t, fields{"forZones": all(mostItems(8), unique("name")), "forNodes": since(34, mostItems(8), unique("name"))})
	on[discoveryv1.ForZone](t, fields{"name": is(labelValue)})
	on[discoveryv1.ForNode](t, fields{"name": since(34, is(subdomain))})
}

func sliceAddress(v value) {
	switch kind := v.Root().Get("addressType"); kind.Text() {
	case "FQDN":
		is(func(text string) string { return fullDomain(strings.TrimSuffix(text, ".")) })(v)
	case "IPv4", "IPv6":
		if reachable(v); familyOf(v.Text()) != kind.Text() {
			v.Invalid("must be an %s address, as `addressType` says", kind.Text())
		}
	}
}

// fullDomain has at least two parts, each short enough for DNS.
func fullDomain(text string) string {
	for part := range strings.SplitSeq(text, ".") {
		if fault := longest(63)(part); fault != "" {
			return "has a part that " + fault
		}
	}
	return domainOf(2, "example.com")(text)
}

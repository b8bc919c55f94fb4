package builtin

import (
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	netutils "k8s.io/utils/net"

	"github.com/kyaml/kyaml/schema/internal/verdict"
)

func networkRules(t table) {
	on[networkingv1.Ingress](t, nil, need("spec"), func(v value) {
		class, old := v.Get("spec", "ingressClassName"), v.Get("metadata", "annotations", "kubernetes.io/ingress.class")
		if class.Exists() && old.Exists() && class.Text() != old.Text() {
			old.Conflict(class, "must agree with `ingressClassName`, which replaces it")
		}
	})
	on[networkingv1.IngressSpec](t, fields{"ingressClassName": is(subdomain)}, anyOf("rules", "defaultBackend"))
	on[networkingv1.IngressTLS](t, fields{"hosts": each(is(host)), "secretName": is(subdomain)})
	on[networkingv1.IngressRule](t, fields{"host": is(both(host, func(text string) string {
		if netutils.ParseIPSloppy(text) != nil {
			return "must be a domain name, and no IP address"
		}
		return ""
	}))})
	on[networkingv1.HTTPIngressPath](t, nil, ingressPath)
	reference := fields{"apiGroup": is(subdomain), "kind": is(pathSegment), "name": is(pathSegment)}
	on[networkingv1.IngressBackend](t, fields{"resource": all(
		need("kind", "name"), at("apiGroup", reference["apiGroup"]), at("kind", reference["kind"]), at("name", reference["name"]),
	)}, exactlyOne("service", "resource"))
	on[networkingv1.IngressServiceBackend](t, fields{"name": func(v value) { is(serviceName(v.Release()))(v) }}, need("port"))
	on[networkingv1.ServiceBackendPort](t, fields{"name": is(portName), "number": portNumber}, exactlyOne("number", "name"))

	on[networkingv1.IngressClass](t, nil, need("spec.controller"))
	on[networkingv1.IngressClassSpec](t, fields{"controller": is(both(domainPath, longest(250)))})
	on[networkingv1.IngressClassParametersReference](t, reference,
		at("scope", among("Cluster", "Namespace")), at("namespace", is(dnsLabel), onlyWith("scope", "Namespace")), chosenBy("scope", "Namespace", "namespace"))

	on[networkingv1.NetworkPolicySpec](t, fields{"policyTypes": mostItems(2)})
	on[networkingv1.NetworkPolicyPort](t, fields{"port": portOrName, "endPort": all(portNumber, needsBeside("port"), func(v value) {
		if port := v.Beside("port"); port.Type() == verdict.String {
			v.Conflict(port, "can be set only when `port` is a number")
		} else if v.Int() < port.Int() {
			v.Invalid("must be at least %d, like `port`", port.Int())
		}
	})})
	on[networkingv1.NetworkPolicyPeer](t, fields{"ipBlock": all(notWith("podSelector"), notWith("namespaceSelector"))},
		anyOf("podSelector", "namespaceSelector", "ipBlock"))
	on[networkingv1.IPBlock](t, fields{"cidr": addressRange, "except": each(addressRange)}, at("except", each(insideBlock)))

	on[networkingv1.ServiceCIDR](t, nil, need("spec.cidrs"))
	on[networkingv1.ServiceCIDRSpec](t, fields{"cidrs": all(each(func(v value) { checkRange(v, v.Text(), true) }), dualStack)})
}

func ingressPath(v value) {
	kind, path := v.Get("pathType"), v.Get("path")
	path.Apply(ifSet(is(startsWith("/"))))
	if kind.Text() != "Exact" && kind.Text() != "Prefix" {
		return
	}
	v.Need(when(kind), "path")
	for _, part := range [...]string{"//", "/./", "/../", "%2f", "%2F"} {
		if text := path.Text(); strings.Contains(text, part) || part[1] == '.' && strings.Contains(text+"/", part) {
			path.Invalid("must not contain `%s` %s", part, when(kind))
		}
	}
}

func insideBlock(v value) {
	block, hole := networkOf(v.Parent().Beside("cidr").Text()), networkOf(v.Text())
	if block == nil || hole == nil {
		return
	}
	outer, _ := block.Mask.Size()
	if inner, _ := hole.Mask.Size(); !block.Contains(hole.IP) || inner <= outer {
		v.Invalid("must be a smaller range inside `%s`", block)
	}
}

package builtin

import (
	"iter"
	"math"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kyaml/kyaml/schema/internal/verdict"
)

func podRules(t table) {
	on[corev1.Pod](t, nil, need("spec.containers"), podAnnotations, at("spec", func(spec value) {
		// A template may have what follows, though its pods are then refused.
		for container := range containersOf(spec) {
			at("image", is(trimmed))(container)
		}
		if node := spec.Get("nodeName"); node.IsSet() {
			notWith("schedulingGates")(node)
		}
	}))
	on[corev1.PodTemplate](t, nil, need("template.spec.containers"))
	on[corev1.PodTemplateSpec](t, fields{"metadata": templateMetadata}, need("spec.containers"), podAnnotations)
	on[corev1.PodSpec](t, fields{
		"activeDeadlineSeconds": between(1, math.MaxInt32),
		"dnsPolicy":             ownDNS,
		"ephemeralContainers":   forbid("when a pod is created: `kubectl debug` adds such containers later"),
		"hostname":              is(dnsLabel),
		"hostnameOverride":      since(35, is(both(subdomain, longest(64))), notWith("hostNetwork"), notWith("setHostnameAsFQDN")),
		"hostUsers":             since(33, ownUsers),
		"nodeName":              is(subdomain),
		"nodeSelector":          labels,
		"os":                    fitsSystem,
		"overhead":              containerResourceList,
		"priorityClassName":     is(subdomain),
		"resourceClaims":        unique("name"),
		"resources":             podResources,
		"runtimeClassName":      is(subdomain),
		"schedulingGates":       unique("name"),
		"serviceAccount": func(v value) {
			if !v.Beside("serviceAccountName").IsSet() {
				is(subdomain)(v)
			}
		},
		"serviceAccountName":        is(subdomain),
		"shareProcessNamespace":     ifSet(notWith("hostPID")),
		"subdomain":                 is(dnsLabel),
		"topologySpreadConstraints": unique("topologyKey", "whenUnsatisfiable"),
		"volumes":                   unique("name"),
	}, containerNames, hostPorts, hostProcesses)
	ignore[corev1.PodSpec](t, "resources", olderThan(34))
	for _, name := range [...]string{"hostname", "subdomain"} {
		ignore[corev1.PodSpec](t, name, func(v value) bool { return v.Root().Get("kind").Text() == "StatefulSet" }) // it sets its own
	}

	on[corev1.PodOS](t, fields{"name": among("linux", "windows")})
	on[corev1.PodReadinessGate](t, fields{"conditionType": is(labelKey)})
	on[corev1.PodSchedulingGate](t, fields{"name": is(labelKey)})
	on[corev1.PodResourceClaim](t, fields{"name": is(dnsLabel), "resourceClaimName": is(subdomain), "resourceClaimTemplateName": is(subdomain)},
		exactlyOnePointer("resourceClaimName", "resourceClaimTemplateName"))
	on[corev1.HostAlias](t, fields{"ip": address, "hostnames": each(is(subdomain))})
	on[corev1.PodDNSConfig](t, fields{
		"nameservers": all(each(address), mostItems(3)),
		"searches":    all(each(changed(33, is(hostName), is(searchDomain))), mostItems(32)),
	})
	on[corev1.PodDNSConfigOption](t, nil, need("name"))
}

func templateMetadata(v value) {
	labels(v.Get("labels"))
	annotations(v.Get("annotations"))
}

// containersOf visits a pod's containers and init containers, each on its own.
func containersOf(spec value) iter.Seq[value] {
	return func(yield func(value) bool) {
		for _, list := range [...]string{"containers", "initContainers"} {
			for container := range spec.Get(list).Each() {
				if !yield(container) {
					return
				}
			}
		}
	}
}

// podOf returns the spec of a container's pod.
func podOf(container value) value { return container.Parent().Parent() }

func containerNames(spec value) {
	var seen verdict.Set[string]
	for container := range containersOf(spec) {
		mark, name := spec.Mark(), container.Get("name")
		if text := name.Text(); text != "" {
			seen.Add(text, name, mark, "is that of another container of the pod, and must differ")
		}
	}
}

func hostPorts(spec value) {
	var seen verdict.Set[string]
	for container := range spec.Get("containers").Each() {
		for port := range container.Get("ports").Each() {
			mark, host, own := spec.Mark(), port.Get("hostPort"), port.Get("containerPort")
			if host.IsSet() {
				port.Apply(func(value) {
					if network := spec.Get("hostNetwork"); network.IsTrue() && host.Int() != own.Int() {
						host.Conflict(network, "must be %d, like `containerPort`, in a pod with `hostNetwork`", own.Int())
					}
				})
			} else if host = own; !spec.Get("hostNetwork").IsTrue() || spec.Parent().ID() != 0 {
				continue // only a Pod itself gets host ports by default
			}
			protocol := port.Get("protocol").Text()
			if protocol == "" {
				protocol = "TCP"
			}
			seen.Add(host.Key()+protocol+port.Get("hostIP").Text(), host, mark, "takes a port of the host that the pod has already taken")
		}
	}
}

func ownDNS(policy value) {
	if policy.Text() == "None" {
		policy.Parent().Need(when(policy), "dnsConfig", "nameservers")
	}
}

func ownUsers(hostUsers value) {
	if !hostUsers.IsFalse() {
		return
	}
	refuse := ifSet(func(v value) { v.Conflict(hostUsers, "cannot be set in a pod with `hostUsers: false`") })
	for _, name := range [...]string{"hostNetwork", "hostPID", "hostIPC"} {
		hostUsers.Beside(name).Apply(refuse)
	}
	for container := range containersOf(hostUsers.Parent()) {
		since(34, refuse)(container.Get("volumeDevices"))
	}
}

// hostName is a subdomain, perhaps with the dot of a full name at its end.
func hostName(text string) string { return subdomain(strings.TrimSuffix(text, ".")) }

func searchDomain(text string) string {
	if text == "." {
		return ""
	}
	// Each part may start with an underscore, and have more inside.
	parts := strings.Split(strings.TrimSuffix(text, "."), ".")
	for _, part := range parts {
		if fault := word(strings.TrimPrefix(part, "_"), false, "-_", 253); fault != "" {
			return "has a part that " + fault
		}
	}
	return longest(254)(text)
}

// podAnnotations checks the annotations that stand for fields, in a Pod or a template.
func podAnnotations(pod value) {
	spec := pod.Get("spec")
	for entry := range pod.Get("metadata", "annotations").Each() {
		switch prefix, container, _ := strings.Cut(entry.Name(), "/"); {
		case entry.Name() == "controller.kubernetes.io/pod-deletion-cost":
			text := entry.Text()
			if number, err := strconv.ParseInt(text, 10, 32); err != nil || text[0] != '-' && text != strconv.FormatInt(number, 10) {
				entry.Invalid("must be a whole number that fits in 32 bits")
			}
		case entry.Name() == "seccomp.security.alpha.kubernetes.io/pod", prefix == "container.seccomp.security.alpha.kubernetes.io":
			if entry.Text() != "docker/default" {
				is(profileName)(entry)
			}
		case prefix == "container.apparmor.security.beta.kubernetes.io":
			entry.Apply(is(orEmpty(profileName)))
			if _, found := named(container, spec.Get("containers"), spec.Get("initContainers")); !found {
				entry.InvalidKey("must end in the name of one of the pod's containers")
			}
		}
	}
}

func profileName(text string) string {
	if text != "runtime/default" && text != "unconfined" && !strings.HasPrefix(text, "localhost/") {
		return "must be `runtime/default`, `unconfined`, or `localhost/` and a profile's name"
	}
	return ""
}

package builtin

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

func envRules(t table) {
	name := changed(32, is(strictEnvName), is(envName))
	on[corev1.EnvVar](t, fields{"name": name, "value": notWith("valueFrom")})
	on[corev1.EnvVarSource](t, fields{
		"fieldRef": at("fieldPath", podField(
			"metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName",
			"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs")),
	}, exactlyOne("configMapKeyRef", "secretKeyRef", "fieldRef", "resourceFieldRef", "fileKeyRef"))
	on[corev1.ConfigMapKeySelector](t, fields{"name": is(subdomain), "key": is(dataKey)}, need("name"))
	on[corev1.SecretKeySelector](t, fields{"name": is(subdomain), "key": is(dataKey)}, need("name"))
	on[corev1.FileKeySelector](t, fields{"key": is(envName), "path": is(noBacksteps), "volumeName": envFileVolume})
	on[corev1.ObjectFieldSelector](t, fields{"apiVersion": among("v1")})
	on[corev1.ResourceFieldSelector](t, fields{"resource": ownResource}, at("divisor", divisor))

	on[corev1.EnvFromSource](t, fields{"prefix": name}, exactlyOne("configMapRef", "secretRef"))
	on[corev1.ConfigMapEnvSource](t, fields{"name": is(prefixOf(subdomain))}, need("name"))
	on[corev1.SecretEnvSource](t, fields{"name": is(prefixOf(subdomain))}, need("name"))
}

// podField takes one of the paths, or one label or annotation.
func podField(paths ...string) rule {
	return func(v value) {
		text := v.Text()
		path, key, _ := strings.Cut(strings.TrimSuffix(text, "']"), "['")
		switch {
		case slices.Contains(paths, text), text == "spec.host" && slices.Contains(paths, "spec.nodeName"): // its old name
		case !strings.HasSuffix(text, "']") || path != "metadata.labels" && path != "metadata.annotations":
			v.Unlisted("(or one key, as in `metadata.labels['app']`)", paths...)
		default:
			if path == "metadata.annotations" {
				key = strings.ToLower(key)
			}
			if fault := labelKey(key); fault != "" {
				v.Invalid("has a key that %s", fault)
			}
		}
	}
}

func ownResource(v value) {
	if text := v.Text(); !strings.HasPrefix(text, "limits.hugepages-") && !strings.HasPrefix(text, "requests.hugepages-") {
		among("limits.cpu", "limits.memory", "limits.ephemeral-storage", "requests.cpu", "requests.memory", "requests.ephemeral-storage")(v)
	}
}

func divisor(v value) {
	units := []string{"1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"}
	resource := v.Beside("resource")
	if strings.HasSuffix(resource.Text(), ".cpu") {
		units = []string{"1", "1m"}
	}
	if q := quantity(v); !q.IsZero() && !slices.Contains(units, q.String()) {
		v.Unlisted(when(resource), units...)
	}
}

func envFileVolume(v value) {
	container := v.Parent().Parent().Parent().Parent().Parent()
	volumes := podOf(container).Get("volumes")
	if volume, found := named(v.Text(), volumes); !found {
		refersTo(v, "a volume of the pod", volumes)
	} else if !volume.Has("emptyDir") && volume.Len() > 1 {
		v.Invalid("must name an `emptyDir` volume")
	}
}

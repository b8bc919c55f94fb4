package builtin

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kyaml/kyaml/schema/internal/verdict"
)

func volumeRules(t table) {
	on[corev1.Volume](t, fields{"name": is(dnsLabel)}, atMostOne(fieldsOf[corev1.VolumeSource]()...))
	on[corev1.EmptyDirVolumeSource](t, fields{"sizeLimit": notNegativeQuantity})
	on[corev1.HostPathVolumeSource](t, fields{"path": is(noBacksteps)})
	ignore[corev1.HostPathVolumeSource](t, "type", always) // it may be ""
	on[corev1.SecretVolumeSource](t, fields{"defaultMode": fileMode}, need("secretName"))
	on[corev1.ConfigMapVolumeSource](t, fields{"defaultMode": fileMode}, need("name"))
	on[corev1.KeyToPath](t, fields{"path": is(filePath), "mode": fileMode})
	on[corev1.DownwardAPIVolumeSource](t, fields{"defaultMode": fileMode})
	on[corev1.DownwardAPIVolumeFile](t, fields{
		"path": is(filePath), "mode": fileMode,
		"fieldRef":         at("fieldPath", podField("metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations")),
		"resourceFieldRef": need("containerName"),
	}, exactlyOne("fieldRef", "resourceFieldRef"))
	on[corev1.ImageVolumeSource](t, nil, since(35, func(v value) {
		if v.Root().Get("kind").Text() == "Pod" {
			v.Need("", "reference")
		}
	}))
	on[corev1.EphemeralVolumeSource](t, nil, need("volumeClaimTemplate.spec"))
	on[corev1.PersistentVolumeClaimTemplate](t, fields{"metadata": all(templateMetadata, each(func(v value) {
		if v.Name() != "labels" && v.Name() != "annotations" && v.IsSet() {
			forbid("on the claim of an ephemeral volume, which takes only `labels` and `annotations`")(v)
		}
	}))})

	on[corev1.ProjectedVolumeSource](t, fields{"defaultMode": fileMode, "sources": projectedPaths})
	on[corev1.VolumeProjection](t, nil, atMostOne(fieldsOf[corev1.VolumeProjection]()...))
	ignore[corev1.VolumeProjection](t, "clusterTrustBundle", olderThan(37))
	ignore[corev1.VolumeProjection](t, "podCertificate", olderThan(37))
	on[corev1.SecretProjection](t, nil, need("name"))
	on[corev1.ConfigMapProjection](t, nil, need("name"))
	on[corev1.ServiceAccountTokenProjection](t, fields{"path": is(filePath), "expirationSeconds": between(600, 1<<32)})
	on[corev1.ClusterTrustBundleProjection](t, fields{"path": is(filePath), "signerName": is(signerName), "labelSelector": notWith("name")},
		exactlyOnePointer("name", "signerName"))
	on[corev1.PodCertificateProjection](t, fields{
		"signerName": is(signerName), "maxExpirationSeconds": atLeast(3600),
		"credentialBundlePath": is(filePath), "keyPath": is(filePath), "certificateChainPath": is(filePath),
	}, anyOf("credentialBundlePath", "keyPath", "certificateChainPath"))
}

func projectedPaths(sources value) {
	var seen verdict.Set[string]
	for source := range sources.Each() {
		for _, kind := range [...]string{"secret", "configMap", "downwardAPI"} {
			for item := range source.Get(kind, "items").Each() {
				mark, path := item.Mark(), item.Get("path")
				if text := path.Text(); text != "" {
					seen.Add(text, path, mark, "is that of another file of the volume, and must differ")
				}
			}
		}
	}
}

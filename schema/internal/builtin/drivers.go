package builtin

import (
	"net"
	"regexp"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
)

// driverRules covers the sources of volumes that are storage systems. Most have
// one type for a pod and another for a PersistentVolume.
func driverRules(t table) {
	small := between(0, 255)
	secret := all(need("name", "namespace"), at("name", is(subdomain)), at("namespace", is(dnsLabel)))
	on[corev1.CSIVolumeSource](t, fields{"driver": is(driverName), "nodePublishSecretRef": all(need("name"), at("name", is(subdomain)))})
	on[corev1.CSIPersistentVolumeSource](t, fields{
		"driver":                     is(driverName),
		"controllerPublishSecretRef": secret, "controllerExpandSecretRef": secret, "nodePublishSecretRef": secret, "nodeExpandSecretRef": secret,
	})
	on[corev1.LocalVolumeSource](t, fields{"path": is(noBacksteps)})
	on[corev1.NFSVolumeSource](t, fields{"path": is(startsWith("/"))})
	on[corev1.GitRepoVolumeSource](t, fields{"directory": is(relativePath)})
	on[corev1.GCEPersistentDiskVolumeSource](t, fields{"partition": small})
	on[corev1.AWSElasticBlockStoreVolumeSource](t, fields{"partition": small})
	on[corev1.AzureFilePersistentVolumeSource](t, fields{"secretNamespace": notEmpty})
	on[corev1.AzureDiskVolumeSource](t, fields{"diskURI": func(v value) {
		if v.Beside("kind").Text() != "Managed" {
			if !strings.HasPrefix(v.Text(), "https://") {
				v.Invalid("must start with `https://` unless `kind` is `Managed`")
			}
		} else if !strings.HasPrefix(v.Text(), "/subscriptions/") {
			v.Invalid("must start with `/subscriptions/` when `kind` is `Managed`")
		}
	}})
	on[corev1.CinderVolumeSource](t, fields{"secretRef": need("name")})
	on[corev1.CinderPersistentVolumeSource](t, fields{"secretRef": need("name", "namespace")})
	on[corev1.FCVolumeSource](t, fields{"targetWWNs": all(needsBeside("lun"), func(v value) { at("lun", small)(v.Parent()) })},
		exactlyOne("targetWWNs", "wwids"))
	on[corev1.FlexVolumeSource](t, fields{"options": keys(ownOption)})
	on[corev1.FlexPersistentVolumeSource](t, fields{"options": keys(ownOption)})
	on[corev1.FlockerVolumeSource](t, fields{"datasetName": is(noSlash)}, exactlyOne("datasetName", "datasetUUID"))
	on[corev1.GlusterfsPersistentVolumeSource](t, fields{"endpointsNamespace": is(dnsLabel)})
	on[corev1.QuobyteVolumeSource](t, fields{"registry": is(hostsAndPorts), "tenant": is(longest(64))})
	on[corev1.ScaleIOVolumeSource](t, nil, need("volumeName"))
	on[corev1.ScaleIOPersistentVolumeSource](t, nil, need("volumeName"))
	on[corev1.StorageOSVolumeSource](t, fields{"volumeName": is(dnsLabel), "volumeNamespace": is(dnsLabel), "secretRef": need("name")}, need("volumeName"))
	on[corev1.StorageOSPersistentVolumeSource](t, fields{"volumeName": is(dnsLabel), "volumeNamespace": is(dnsLabel), "secretRef": need("name", "namespace")},
		need("volumeName"))

	iscsi := fields{
		"iqn": is(iscsiName), "initiatorName": all(is(iscsiName), interfaceName), "lun": small,
		"chapAuthDiscovery": needsBeside("secretRef"), "chapAuthSession": needsBeside("secretRef"),
	}
	on[corev1.ISCSIVolumeSource](t, iscsi)
	on[corev1.ISCSIPersistentVolumeSource](t, iscsi, at("secretRef", need("name")))
}

func driverName(text string) string { return both(caseless(subdomain), longest(63))(text) }

func noSlash(text string) string {
	if strings.Contains(text, "/") {
		return "must not contain `/`"
	}
	return ""
}

// isReserved reports whether a domain is one of Kubernetes' own.
func isReserved(domain string) bool {
	return strings.HasSuffix("."+domain, ".kubernetes.io") || strings.HasSuffix("."+domain, ".k8s.io")
}

func ownOption(key string) string {
	if domain, _, _ := strings.Cut(key, "/"); isReserved(strings.ToLower(domain)) {
		return "is in a domain that Kubernetes keeps for itself"
	}
	return ""
}

func hostsAndPorts(text string) string {
	for pair := range strings.SplitSeq(text, ",") {
		if _, _, err := net.SplitHostPort(pair); err != nil {
			return "must be a host and a port, as in `registry:7861`, or several with commas between"
		}
	}
	return ""
}

// The server looks for the form anywhere after the prefix, and so must we.
var iscsiForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(eui.[[:alnum:]]{16}|naa.[[:alnum:]]{32}|(iqn.*)?iqn\.\d{4}-\d\d\.[[:alnum:].-]+:[^\s,;*&$|]+)$`)
})

func iscsiName(text string) string {
	if !iscsiForm().MatchString(text) {
		return "must be an iSCSI name, such as `iqn.2024-01.com.example:disk`"
	}
	return ""
}

// interfaceName keeps the volume's name and its portal within what the kubelet can join.
func interfaceName(initiator value) {
	name, portal := initiator.Parent().Beside("name"), initiator.Beside("targetPortal")
	if initiator.Parent().Parent().Name() == "spec" {
		name = initiator.Root().Get("metadata", "name")
	}
	if portal.Exists() && len(name.Text())+len(portal.Text()) > 63 {
		portal.Invalid("and the volume's name must have at most 63 characters together when `initiatorName` is set")
	}
}

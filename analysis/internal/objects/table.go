package objects

import (
	"slices"
	"strings"
)

// A field is one way to refer to something. Fields are known by their names,
// which custom kinds share with the built-in ones.
type field struct {
	// paths lists the last keys on the way to the value. Lists take no step, and
	// a key that starts with * stands for any that ends as it does.
	paths string
	in    string // the kinds that have the field; empty for any
	part  Part
	kind  string // of the object that is named, unless a `kind` beside the name says
	// of leads from the value to the name or the selector that picks the object
	// whose part it is, with ^ for the map around. Empty means the value's own object.
	of string
}

// fields serves findings, completion, navigation and rename. The first match counts.
var fields = []field{
	{paths: "configMapName configMap.name configMapRef.name configMapKeyRef.name", kind: "ConfigMap"},
	{paths: "secretName secret.name secrets.name secretRef.name *SecretRef.name secretKeyRef.name imagePullSecrets.name certificateRefs.name", kind: "Secret"},
	{paths: "configMapKeyRef.key secretKeyRef.key *SecretRef.key secretRef.key", part: DataKey, of: "^.name"},
	{paths: "configMap.items.key secret.items.key", part: DataKey, of: "^.^.name ^.^.secretName"},
	{paths: "valuesFrom.valuesKey", in: "HelmRelease", part: DataKey, of: "^.name"},

	{paths: "serviceName service.name backendRef.name backendRefs.name", kind: "Service"},
	{paths: "service.port.number service.port.name", in: "Ingress", part: ServicePort, of: "^.^.name"},
	{paths: "backend.servicePort", in: "Ingress", part: ServicePort, of: "^.serviceName"},
	{paths: "backendRef.port backendRefs.port clientConfig.service.port", part: ServicePort, of: "^.name"},
	{paths: "parentRefs.name", kind: "Gateway"},

	{paths: "spec.selector.*", in: "Service", part: PodLabel, of: "^"},
	{paths: "spec.selector.matchLabels.*", in: "PodDisruptionBudget PodMonitor", part: PodLabel, of: "^"},
	{paths: "spec.podSelector.matchLabels.*", in: "NetworkPolicy", part: PodLabel, of: "^"},
	{paths: "spec.selector.matchLabels.*", in: "ServiceMonitor", part: ServiceLabel, of: "^"},
	{paths: "spec.ports.targetPort", in: "Service", part: ContainerPort, of: "^.^.selector"},
	{paths: "podMetricsEndpoints.port", in: "PodMonitor", part: ContainerPort, of: "^.^.selector.matchLabels"},
	{paths: "spec.endpoints.port", in: "ServiceMonitor", part: ServicePort, of: "^.^.selector.matchLabels"},
	{paths: "httpGet.port tcpSocket.port", part: ContainerPort},
	{paths: "volumeMounts.name volumeDevices.name", part: Volume},

	{paths: "serviceAccountName serviceAccount serviceAccountRef.name", kind: "ServiceAccount"},
	{paths: "claimName", kind: "PersistentVolumeClaim"},
	{paths: "volumeName", kind: "PersistentVolume"},
	{paths: "storageClassName", kind: "StorageClass"},
	{paths: "ingressClassName", kind: "IngressClass"},
	{paths: "priorityClassName", kind: "PriorityClass"},
	{paths: "runtimeClassName", kind: "RuntimeClass"},
	{paths: "gatewayClassName", kind: "GatewayClass"},
	{paths: "namespace targetNamespace", kind: "Namespace"},

	{paths: "spec.dependsOn.name", in: "Kustomization", kind: "Kustomization"},
	{paths: "spec.dependsOn.name", in: "HelmRelease", kind: "HelmRelease"},
	{paths: "spec.path", in: "Kustomization", part: Folder},
	{paths: "spec.source.path spec.sources.path", in: "Application ApplicationSet", part: Folder},
	{paths: "replicas.name", in: "Kustomization Component", kind: "Deployment"},
	{paths: "scaleTargetRef.name", kind: "Deployment"},

	// Any other name with a kind beside it: roleRef, subjects, sourceRef, a patch's target.
	{paths: "*.name"},
}

// A pattern is one path of a field, innermost key first.
type pattern struct {
	keys   []string
	owners []string
	above  byte // the slot of the second key, or 0 where others may do
	*field
}

// patterns holds the paths by the slot of their last key, which is * for a label's.
var patterns = func() (bySlot [256][]pattern) {
	for i, f := range fields {
		for path := range strings.FieldsSeq(f.paths) {
			keys := strings.Split(path, ".")
			slices.Reverse(keys)
			p := pattern{keys: keys, owners: strings.Fields(f.in), field: &fields[i]}
			if len(keys) > 1 && keys[1][0] != '*' {
				p.above = slotOf(keys[1])
			}
			bySlot[slotOf(keys[0])] = append(bySlot[slotOf(keys[0])], p)
		}
	}
	return bySlot
}()

// slotOf is a hash that is cheap enough for each key of each object.
func slotOf(key string) byte {
	if key == "" {
		return 0
	}
	return key[0]*31 + byte(len(key))
}

var (
	coreKinds    = []string{"ConfigMap", "Secret", "Service", "ServiceAccount", "PersistentVolumeClaim", "PersistentVolume", "Namespace"}
	clusterKinds = []string{
		"Namespace", "PersistentVolume", "StorageClass", "IngressClass", "PriorityClass", "RuntimeClass", "GatewayClass",
		"ClusterRole", "ClusterIssuer", "ClusterSecretStore",
	}
)

package layers

import (
	"cmp"
	"slices"
	"strings"
)

// An ID is what Kustomize knows an object by.
type ID struct{ APIVersion, Kind, Name, Namespace string }

// IDOf returns the identity that an object or a patch spells out.
func IDOf(root Node) ID {
	return ID{root.Get("apiVersion").Value(), root.Get("kind").Value(), root.Get("metadata", "name").Value(), root.Get("metadata", "namespace").Value()}
}

// String names the object in a message.
func (id ID) String() string { return "the " + id.Kind + " " + Code(id.Name) }

// GroupVersion splits the apiVersion.
func (id ID) GroupVersion() (group, version string) {
	if group, version, found := strings.Cut(id.APIVersion, "/"); found {
		return group, version
	}
	return "", id.APIVersion
}

// clusterKinds holds the kinds that Kustomize knows to have no namespace. It takes all others to have one.
var clusterKinds = []string{
	"APIService", "CSIDriver", "CSINode", "CertificateSigningRequest", "ClusterRole", "ClusterRoleBinding", "ComponentStatus",
	"CustomResourceDefinition", "IngressClass", "MutatingWebhookConfiguration", "Namespace", "Node", "PersistentVolume",
	"PodSecurityPolicy", "PriorityClass", "RuntimeClass", "StorageClass", "ValidatingAdmissionPolicy",
	"ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration", "VolumeAttachment",
}

const noNamespace = "\x00"

// key returns the ID in a form that is equal for the same object.
func (id ID) key() ID {
	group, _ := id.GroupVersion()
	isBuiltin := id.APIVersion != "" && (!strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io"))
	if id.Namespace = cmp.Or(id.Namespace, "default"); isBuiltin && slices.Contains(clusterKinds, id.Kind) {
		id.Namespace = noNamespace
	}
	return id
}

// An Object is one object on its way through the layers.
type Object struct {
	// Source is the object as it was first written, or its generator.
	Source    Node
	Generated bool
	// IDs holds each identity that it has had. Entries may name it by any.
	IDs []ID
	// Unsure says that something which could not be read may have changed it.
	Unsure bool

	labels, annotations map[string]string
	// renamed says that its identity or labels changed in a way that is not followed.
	renamed bool
	// anyImage says that a replacement may have written an image.
	anyImage bool
	writes   []write
	deletion Node // the directive of the patch that deletes it
	// overwritten holds the paths of the fields that an entry other than a merge sets.
	overwritten [][]string
	size        int
}

func newObject(root Node) *Object {
	o := &Object{Source: root, IDs: []ID{IDOf(root)}, labels: map[string]string{}, annotations: map[string]string{}, size: root.Span().Len()}
	o.merge(root)
	return o
}

// ID returns the object's latest identity.
func (o *Object) ID() ID { return o.IDs[len(o.IDs)-1] }

// NameNode returns where the object was first given a name.
func (o *Object) NameNode() Node {
	return o.Source.Get("metadata", "name").Or(o.Source.Field("name")).Or(o.Source)
}

// Texts returns the object as it was first written, and then each strategic merge patch that it got.
func (o *Object) Texts() []Node {
	var texts []Node
	for _, w := range o.writes {
		if w.merges {
			texts = append(texts, w.value)
		}
	}
	return texts
}

// Written returns the paths of the fields that JSON patches and replacements write. The caller must not change them.
func (o *Object) Written() [][]string { return o.overwritten }

func (o *Object) rename(change func(*ID)) {
	id := o.ID()
	if change(&id); id != o.ID() {
		o.IDs = append(o.IDs, id)
	}
}

// merge records an object's text, or a strategic merge patch.
func (o *Object) merge(root Node) {
	addPairs(o.labels, root.Get("metadata", "labels"))
	addPairs(o.annotations, root.Get("metadata", "annotations"))
	isPatch := len(o.writes) > 0
	o.writes = append(o.writes, write{value: root, merges: true, find: func(p path) match { return findMerged(root, p, isPatch) }})
}

func addPairs(to map[string]string, pairs Node) {
	for key, value := range pairs.MergedEntries() {
		if value := pairs.With(value.Resolve()); value.IsNull() {
			delete(to, key.Value())
		} else {
			to[key.Value()] = value.Value()
		}
	}
}

// set records an entry that writes single fields. at returns the node that gives the field at a path, if one does.
func (o *Object) set(at func(path) Node) {
	o.writes = append(o.writes, write{find: func(p path) match {
		if n := at(p); n.Exists() {
			return match{Node: n, depth: len(p), isEntry: true}
		}
		return match{}
	}})
}

func doubt(objects []*Object) {
	for _, o := range objects {
		o.Unsure = true
	}
}

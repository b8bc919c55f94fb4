package analysis

import (
	"cmp"
	"sort"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// An objectID names a Kubernetes object. An empty namespace may be any.
type objectID struct{ kind, name, namespace string }

func (id objectID) matches(other objectID) bool {
	return id.kind == other.kind && id.name == other.name && id.sharesNamespace(other)
}

func (id objectID) sharesNamespace(other objectID) bool {
	unknown := func(namespace string) bool { return namespace == "" || strings.Contains(namespace, "{") }
	return id.namespace == other.namespace || unknown(id.namespace) || unknown(other.namespace)
}

func (id objectID) title() string {
	if id.name == "" {
		return abridge(id.kind, maxLabel)
	}
	return abridge(id.kind, maxLabel) + "/" + abridge(id.name, maxLabel)
}

// An object is a Kubernetes object as it is written, whether or not its kind is known.
type object struct {
	objectID
	node, nameNode syntax.Node
}

// objectOf returns the object that n is, or the zero object.
func objectOf(n syntax.Node) object {
	kind := strings.TrimSpace(n.Lookup("kind").Value())
	if kind == "" {
		return object{}
	}
	metadata := n.Lookup("metadata")
	if !metadata.Exists() && !n.Lookup("apiVersion").Exists() {
		return object{}
	}
	name := metadata.Lookup("name")
	return object{objectID{kind, name.Value(), metadata.Lookup("namespace").Value()}, n, name}
}

func (o object) exists() bool { return o.node.Exists() }

// label returns the scalar that stands for the object.
func (o object) label() syntax.Node {
	if o.name == "" {
		return o.node.Lookup("kind")
	}
	return o.nameNode
}

var documentObjects syntax.Cache[struct{}, []object]

// objectsIn lists the objects that a document declares: its root, those of a
// List or a Template, and those that a Kustomization generates.
func objectsIn(doc *syntax.Document) []object {
	objects, _ := documentObjects.Get(doc, struct{}{}, findObjects)
	return objects
}

func findObjects(doc *syntax.Document) ([]object, bool) {
	var objects []object
	root := doc.Root()
	if obj := objectOf(root); obj.exists() {
		objects = append(objects, obj)
	}
	for key, list := range root.Entries() {
		for item := range list.Items() {
			var obj object
			switch name := item.Get("name"); key.Value() {
			case "items", "objects":
				obj = objectOf(item)
			case "configMapGenerator":
				obj = object{objectID{kind: "ConfigMap", name: name.Value()}, item, name}
			case "secretGenerator":
				obj = object{objectID{kind: "Secret", name: name.Value()}, item, name}
			}
			if obj.name != "" {
				objects = append(objects, obj)
			}
		}
	}
	return objects, len(objects) > 0
}

// objectAround returns the innermost object that holds n.
func objectAround(n syntax.Node) object {
	objects := objectsIn(n.Document())
	begun := sort.Search(len(objects), func(i int) bool { return objects[i].node.ID() > n.ID() })
	// Only the root holds other objects, and it comes first.
	for _, i := range [...]int{begun - 1, 0} {
		if begun > 0 && n.ID() < objects[i].node.ID()+objects[i].node.Size() {
			return objects[i]
		}
	}
	return object{}
}

// fieldOf returns the key that n stands under, directly or as an item.
func fieldOf(n syntax.Node) string {
	if n.Parent().Kind() == syntax.Seq {
		n = n.Parent()
	}
	return n.Key().Value()
}

// referenceAt returns the object that a scalar names. References are known by
// their fields' names, which custom resources share with the built-in kinds.
func referenceAt(n syntax.Node) (objectID, bool) {
	if n.Kind() != syntax.Scalar {
		return objectID{}, false
	}
	kind, holder := referredKind(n), n.Parent()
	if kind == "" {
		return objectID{}, false
	}
	id := objectID{kind, n.Value(), holder.Get("namespace").Value()}
	owner := objectAround(n)
	if id.namespace == "" {
		id.namespace = owner.namespace
	}
	return id, owner.exists()
}

func referredKind(n syntax.Node) string {
	holder := n.Parent()
	switch key := n.Key().Value(); key {
	case "secretName", "configMapName", "serviceName", "serviceAccountName",
		"storageClassName", "ingressClassName", "priorityClassName", "runtimeClassName", "gatewayClassName":
		return strings.ToUpper(key[:1]) + strings.TrimSuffix(key[1:], "Name")
	case "serviceAccount":
		return "ServiceAccount"
	case "claimName":
		return "PersistentVolumeClaim"
	case "volumeName":
		return "PersistentVolume"
	case "namespace":
		return "Namespace"
	case "name":
		return kindNamedBy(holder)
	}
	return ""
}

// kindNamedBy returns the kind that the name in a map refers to.
func kindNamedBy(holder syntax.Node) string {
	field := fieldOf(holder)
	if kind := holder.Get("kind").Value(); kind != "" && field != "" && field != "names" {
		return kind
	}
	switch field {
	case "service", "backendRef", "backendRefs":
		return "Service"
	case "parentRefs":
		return "Gateway"
	case "serviceAccountRef":
		return "ServiceAccount"
	case "configMap", "configMapRef", "configMapKeyRef":
		return "ConfigMap"
	case "secret", "secrets", "secretRef", "secretKeyRef", "imagePullSecrets", "certificateRefs":
		return "Secret"
	}
	if strings.HasSuffix(field, "SecretRef") {
		return "Secret"
	}
	return ""
}

// A reference is a scalar that names an object.
type reference struct {
	objectID
	node syntax.Node
}

var documentReferences syntax.Cache[struct{}, []reference]

func referencesIn(doc *syntax.Document) []reference {
	references, _ := documentReferences.Get(doc, struct{}{}, findReferences)
	return references
}

func findReferences(doc *syntax.Document) ([]reference, bool) {
	if len(objectsIn(doc)) == 0 {
		return nil, false
	}
	var references []reference
	for n := range doc.Nodes() {
		if id, found := referenceAt(n); found && id.name != "" {
			references = append(references, reference{id, n})
		}
	}
	return references, len(references) > 0
}

// dataSourceOf returns the ConfigMap or Secret whose key n names.
func dataSourceOf(n syntax.Node) (objectID, bool) {
	if n.Key().Value() != "key" {
		return objectID{}, false
	}
	holder := n.Parent()
	if fieldOf(holder) == "items" {
		holder = holder.Parent().Parent()
	}
	id, found := referenceAt(cmp.Or(holder.Get("name"), holder.Get("secretName")))
	return id, found && (id.kind == "ConfigMap" || id.kind == "Secret")
}

// dataKeys returns the keys of a ConfigMap's or a Secret's data.
func (o object) dataKeys() []syntax.Node {
	var keys []syntax.Node
	for _, field := range [...]string{"data", "stringData", "binaryData"} {
		for key := range o.node.Lookup(field).MergedEntries() {
			keys = append(keys, key)
		}
	}
	return keys
}

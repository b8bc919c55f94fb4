package deploy

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	kubejson "k8s.io/apimachinery/pkg/util/json"
)

// object is a Kubernetes object, to be sent or as the cluster holds it.
type object struct {
	json   []byte
	fields map[string]any
}

func parseObjects(documents []json.RawMessage) ([]object, error) {
	if len(documents) == 0 {
		return nil, errors.New("the template has no object to deploy")
	}
	objects := make([]object, len(documents))
	for i, document := range documents {
		o := object{json: document}
		// An object may be written again, and a float would round its large integers.
		if kubejson.Unmarshal(document, &o.fields) != nil || o.text("apiVersion") == "" || o.kind() == "" {
			return nil, fmt.Errorf("object %d is not for Kubernetes: it needs an apiVersion and a kind", i+1)
		}
		if o.name() == "" {
			return nil, fmt.Errorf("object %d, a %s, needs a metadata.name", i+1, o.kind())
		}
		objects[i] = o
	}
	return objects, nil
}

// text returns the string at a path of keys, or "".
func (o object) text(keys ...string) string {
	var value any = o.fields
	for _, key := range keys {
		fields, _ := value.(map[string]any)
		value = fields[key]
	}
	text, _ := value.(string)
	return text
}

func (o object) kind() string      { return o.text("kind") }
func (o object) name() string      { return o.text("metadata", "name") }
func (o object) namespace() string { return o.text("metadata", "namespace") }
func (o object) String() string    { return o.kind() + "/" + o.name() }

// groupKind names the object's type whatever its version, as in "Deployment.apps" or "Pod.".
func (o object) groupKind() string { return o.kind() + "." + groupOf(o.text("apiVersion")) }

func groupOf(apiVersion string) string {
	if group, _, grouped := strings.Cut(apiVersion, "/"); grouped {
		return group
	}
	return ""
}

const namespaceKind, crdKind = "Namespace.", "CustomResourceDefinition.apiextensions.k8s.io"

func (o object) isNamespace() bool { return o.groupKind() == namespaceKind }
func (o object) isCRD() bool       { return o.groupKind() == crdKind }

func (o object) reference(defaultNamespace string) reference {
	if o.isNamespace() || o.isCRD() {
		defaultNamespace = ""
	}
	return reference{
		APIVersion: o.text("apiVersion"), Kind: o.kind(), Namespace: cmp.Or(o.namespace(), defaultNamespace), Name: o.name(),
		UID: o.text("metadata", "uid"), Defines: o.definedKind(),
	}
}

// definedKind is the group and kind that a CRD adds, and empty for another object.
func (o object) definedKind() string {
	if !o.isCRD() {
		return ""
	}
	return o.text("spec", "names", "kind") + "." + o.text("spec", "group")
}

// managers names the tools that have set the object's fields.
func (o object) managers() []string {
	metadata, _ := o.fields["metadata"].(map[string]any)
	entries, _ := metadata["managedFields"].([]any)
	var managers []string
	for _, entry := range entries {
		if fields, _ := entry.(map[string]any); fields["subresource"] == nil {
			managers = append(managers, object{fields: fields}.text("manager"))
		}
	}
	return managers
}

// defines reports whether o is the CRD of other's kind.
func (o object) defines(other object) bool { return o.definedKind() == other.groupKind() }

// serves is like defines, and also requires other's version.
func (o object) serves(other object) bool {
	spec, _ := o.fields["spec"].(map[string]any)
	versions, _ := spec["versions"].([]any)
	return o.defines(other) && slices.ContainsFunc(versions, func(version any) bool {
		fields, _ := version.(map[string]any)
		return fields["served"] == true && fields["name"] == path.Base(other.text("apiVersion"))
	})
}

// contains reports whether o is the Namespace that other goes into.
func (o object) contains(other object, defaultNamespace string) bool {
	return o.isNamespace() && o.name() == cmp.Or(other.namespace(), defaultNamespace)
}

// without returns the object less some fields of its metadata.
func (o object) without(metadataFields ...string) map[string]any {
	metadata, _ := o.fields["metadata"].(map[string]any)
	fields, metadata := maps.Clone(o.fields), maps.Clone(metadata)
	for _, name := range metadataFields {
		delete(metadata, name)
	}
	fields["metadata"] = metadata
	return fields
}

// sameContent ignores what controllers and the server change on their own.
func (o object) sameContent(other object) bool {
	a, b := o.without("resourceVersion", "managedFields"), other.without("resourceVersion", "managedFields")
	delete(a, "status")
	delete(b, "status")
	return reflect.DeepEqual(a, b)
}

// holds reports whether a text occurs in a decoded JSON value.
func holds(value any, text string) bool {
	switch value := value.(type) {
	case nil:
		return false
	case map[string]any:
		return holds(slices.Collect(maps.Values(value)), text)
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return holds(item, text) })
	}
	return strings.Contains(fmt.Sprint(value), text)
}

package schema

import (
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kyaml/kyaml/schema/internal/custom"
	"github.com/kyaml/kyaml/schema/internal/structural"
)

// CustomResource returns the schema that a CustomResourceDefinition, given as
// decoded JSON, has for one of its versions. It follows the API server: unknown
// fields are refused unless preserved, and a field with a default is optional.
// [Schema.Judge] runs its rules in CEL.
func CustomResource(definition any, version string) *Schema {
	root := asKeywords(definition)
	spec := root.child("spec")
	// The first two are where apiextensions.k8s.io/v1beta1 had them.
	body, subresources := spec.child("validation"), spec.child("subresources")
	for _, entry := range spec.list("versions") {
		if v := asKeywords(entry); v.text("name") == version {
			if v.has("schema") {
				body = v.child("schema")
			}
			if v.has("subresources") {
				subresources = v.child("subresources")
			}
		}
	}
	prunes := !spec.isTrue("preserveUnknownFields")
	if strings.HasSuffix(root.text("apiVersion"), "/v1beta1") {
		prunes = spec["preserveUnknownFields"] == false
	}
	k := body.child("openAPIV3Schema")
	s := ofOpenAPI(k, prunes && k != nil, new(stopwatch))
	s.title = spec.child("names").text("kind")
	s.addObjectFields()
	if status := s.object.properties["status"]; status != nil && subresources.has("status") {
		status.dropped = true
	}
	s.custom = &custom.Kind{
		Shape:       structural.Read(map[string]any(k)),
		ClusterWide: spec.text("scope") == "Cluster",
		DropsStatus: subresources.has("status"),
		Replicas:    subresources.child("scale").text("specReplicasPath"),
	}
	return s
}

// AnyObject returns what holds for a Kubernetes object of any kind.
func AnyObject() *Schema {
	s := only(Object, "", "")
	s.addObjectFields()
	return s
}

// controller-gen gives every Quantity a pattern that starts so.
const quantityPattern = `^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|`

// ofOpenAPI compiles Kubernetes' dialect of OpenAPI, which has no references.
func ofOpenAPI(k keywords, prunes bool, watch *stopwatch) *Schema {
	s := &Schema{kubernetes: true, ofCRD: true, nullable: k.isTrue("nullable"), format: k.text("format")}
	s.readNotes(k)
	s.readValidation(k, draft4, watch)
	s.title = ""
	if items := k.child("items"); items != nil {
		s.items = ofOpenAPI(items, prunes && !k.isTrue("x-kubernetes-preserve-unknown-fields"), watch)
	}
	s.readStructuralObject(k, prunes, watch)
	if k.isTrue("x-kubernetes-embedded-resource") {
		s.addObjectFields()
	}
	if k.isTrue("x-kubernetes-int-or-string") {
		s.rejected, s.format = Any&^(String|Integer), formatIntOrString
		if strings.HasPrefix(k.text("pattern"), quantityPattern) {
			s.format, s.title, s.limits = formatQuantity, "Quantity", nil
		}
		return s
	}
	branches := func(name string) (all []*Schema) {
		for _, branch := range k.list(name) {
			all = append(all, ofOpenAPI(asKeywords(branch), false, watch))
		}
		return all
	}
	if k.has("allOf") || k.has("anyOf") || k.has("oneOf") || k.has("not") {
		s.logic = &logic{allOf: branches("allOf"), anyOf: branches("anyOf"), oneOf: branches("oneOf")}
		if not := k.child("not"); not != nil {
			s.logic.not = ofOpenAPI(not, false, watch)
		}
	}
	return s
}

func (s *Schema) readStructuralObject(k keywords, prunes bool, watch *stopwatch) {
	properties := k.child("properties")
	if properties == nil && k.text("type") != "object" && s.object == nil {
		return
	}
	o := s.withObject()
	if properties != nil {
		o.properties = make(map[string]*Schema, len(properties))
	}
	for name, property := range properties {
		o.properties[name] = ofOpenAPI(asKeywords(property), prunes, watch)
	}
	o.required = slices.DeleteFunc(o.required, func(name string) bool {
		return o.properties[name] != nil && o.properties[name].hasDefault
	})
	switch additional := k.child("additionalProperties"); {
	case additional != nil:
		o.additional = ofOpenAPI(additional, prunes, watch)
	case prunes && !k.isTrue("x-kubernetes-preserve-unknown-fields") && !k.isTrue("additionalProperties"):
		o.additional = nothing
	}
}

// addObjectFields gives s the fields of every Kubernetes object.
func (s *Schema) addObjectFields() {
	o := s.withObject()
	if o.properties == nil {
		o.properties = map[string]*Schema{}
	}
	common := ofStruct(reflect.TypeFor[metav1.PartialObjectMetadata]())
	for name, field := range common.entries().properties {
		// A CRD may narrow the names of its objects.
		if own := o.properties[name]; name == "metadata" && own != nil && own.object != nil && len(own.object.properties) > 0 {
			field = new(*field)
			field.logic = &logic{allOf: []*Schema{{kubernetes: true, object: &object{properties: map[string]*Schema{
				"name": own.object.properties["name"], "generateName": own.object.properties["generateName"],
			}}}}}
		}
		o.properties[name] = field
	}
}

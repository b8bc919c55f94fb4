package schema

import (
	"encoding/json"
	"reflect"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kyaml/kyaml/schema/internal/kube"
	"github.com/kyaml/kyaml/schema/internal/kube/apiextensions"
)

// structs holds the *Schema of each reflect.Type and *kube.Kind that has been asked for.
var structs sync.Map

// Builtin returns the schema of a kind that Kubernetes itself defines, or nil.
func Builtin(kind Kind) *Schema {
	at := indexOf(kind)
	if at < 0 {
		return nil
	}
	k := &kube.Kinds()[at]
	held, found := structs.Load(k)
	if !found {
		s := *ofStruct(reflect.TypeOf(k.Type).Elem())
		s.builtin = k
		held, _ = structs.LoadOrStore(k, &s)
	}
	return held.(*Schema)
}

// Envelope returns the schema of a List or an OpenShift Template, or nil, and the
// field that holds its objects. The schema says nothing of those objects.
func Envelope(kind Kind) (s *Schema, field string) {
	switch kind {
	case Kind{"v1", "List"}:
		return ofStruct(reflect.TypeFor[list]()), "items"
	case Kind{"template.openshift.io/v1", "Template"}, Kind{"v1", "Template"}:
		return ofStruct(reflect.TypeFor[template]()), "objects"
	}
	if name, isList := strings.CutSuffix(kind.Name, "List"); isList && indexOf(Kind{kind.APIVersion, name}) >= 0 {
		return ofStruct(reflect.TypeFor[list]()), "items"
	}
	return nil, ""
}

// A list never reaches the server: kubectl sends its items, and ignores its metadata.
type list struct {
	metav1.TypeMeta
	Metadata runtime.RawExtension   `json:"metadata"`
	Items    []runtime.RawExtension `json:"items"`
}

func (list) SwaggerDoc() map[string]string { return metav1.List{}.SwaggerDoc() }

type template struct {
	metav1.TypeMeta
	Metadata   metav1.ObjectMeta      `json:"metadata"`
	Message    string                 `json:"message"`
	Labels     map[string]string      `json:"labels"`
	Objects    []runtime.RawExtension `json:"objects"`
	Parameters runtime.RawExtension   `json:"parameters"`
}

func (template) SwaggerDoc() map[string]string {
	return map[string]string{
		"":           "An OpenShift Template: objects with ${NAME} placeholders, and the parameters that fill them.",
		"message":    "Shown to the user after the template is processed.",
		"labels":     "Labels to add to every object.",
		"objects":    "The objects to create.",
		"parameters": "The values that a user supplies.",
	}
}

func ofStruct(t reflect.Type) *Schema {
	held, found := structs.Load(t)
	if !found {
		s := &Schema{rejected: Any &^ Object, kubernetes: true, object: &object{goType: t, additional: nothing}}
		s.title = strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
		held, _ = structs.LoadOrStore(t, s)
	}
	return held.(*Schema)
}

func (o *object) readStruct() {
	o.properties = make(map[string]*Schema, o.goType.NumField())
	o.addFields(o.goType)
	o.lookup = newLookup(o.properties)
	if status := o.properties["status"]; status != nil && o.properties["metadata"] != nil {
		status.dropped = true
	}
}

func (o *object) addFields(owner reflect.Type) {
	for field := range owner.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.Anonymous {
			o.addFields(field.Type)
		}
		if name == "" || name == "-" {
			continue
		}
		s := ofGoType(field.Type)
		s.owner, s.name = owner, name
		facts := kube.FieldOf(owner, name)
		s.hasDefault = facts.Default != "" && json.Unmarshal([]byte(facts.Default), &s.defaultsTo) == nil
		if facts.Required {
			o.required = append(o.required, name)
		}
		o.properties[name] = s
	}
}

func only(types Types, format, title string) *Schema {
	return &Schema{rejected: Any &^ types, kubernetes: true, format: format, notes: notes{title: title}}
}

// ofGoType returns a new schema for what the API server decodes into t.
func ofGoType(t reflect.Type) *Schema {
	if s := ofCustomDecoder(t); s != nil {
		return s
	}
	switch t.Kind() {
	case reflect.Pointer:
		return ofGoType(t.Elem())
	case reflect.Struct:
		return new(*ofStruct(t))
	case reflect.Slice:
		s := only(Array, "", "")
		s.items = ofGoType(t.Elem())
		return s
	case reflect.Map:
		s := only(Object, "", "")
		s.object = &object{additional: ofGoType(t.Elem())}
		return s
	case reflect.String:
		s, enum := only(String, "", ""), kube.EnumOf(t)
		for _, value := range enum.Values {
			s.examples = append(s.examples, value)
		}
		if enum.Closed {
			s.enum, s.emptyIsAbsent = s.examples, true
		}
		return s
	case reflect.Bool:
		return only(Boolean, "", "")
	case reflect.Int32:
		return only(Integer, formatInt32, "")
	case reflect.Float32, reflect.Float64:
		return only(Number, "", "")
	default:
		return only(Integer, formatInt64, "")
	}
}

// ofCustomDecoder knows the types whose JSON is not that of their Go shape.
func ofCustomDecoder(t reflect.Type) *Schema {
	switch t {
	case reflect.TypeFor[resource.Quantity]():
		return only(String|Number, formatQuantity, "Quantity")
	case reflect.TypeFor[intstr.IntOrString]():
		return only(String|Integer, formatIntOrString, "")
	case reflect.TypeFor[metav1.Time](), reflect.TypeFor[metav1.MicroTime]():
		return only(String, formatTime, "Time")
	case reflect.TypeFor[metav1.Duration]():
		return only(String, "", "Duration")
	case reflect.TypeFor[[]byte]():
		return only(String, formatBase64, "")
	case reflect.TypeFor[runtime.RawExtension](), reflect.TypeFor[metav1.FieldsV1](), reflect.TypeFor[apiextensions.JSON]():
		return only(Any, "", "")
	case reflect.TypeFor[apiextensions.JSONSchemaPropsOrArray](), reflect.TypeFor[apiextensions.JSONSchemaPropsOrStringArray]():
		return openAPISchemaOr(Array)
	case reflect.TypeFor[apiextensions.JSONSchemaPropsOrBool]():
		return openAPISchemaOr(Boolean)
	}
	return nil
}

func openAPISchemaOr(other Types) *Schema {
	s := ofGoType(reflect.TypeFor[apiextensions.JSONSchemaProps]())
	s.rejected &^= other
	return s
}

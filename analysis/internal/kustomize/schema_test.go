package kustomize

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/analysis/internal/kustomization"
)

type schemaNode struct {
	Properties map[string]*schemaNode
	Items      *schemaNode
}

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			fields[name] = field.Type
		} else if field.Anonymous {
			maps.Copy(fields, fieldsOf(field.Type))
		}
	}
	return fields
}

func compareFields(t *testing.T, path string, s *schemaNode, goType reflect.Type) {
	switch goType.Kind() {
	case reflect.Pointer:
		compareFields(t, path, s, goType.Elem())
	case reflect.Slice:
		compareFields(t, path+"[]", s.Items, goType.Elem())
	case reflect.Struct:
		fields := fieldsOf(goType)
		got, want := slices.Sorted(maps.Keys(s.Properties)), slices.Sorted(maps.Keys(fields))
		if !slices.Equal(got, want) {
			t.Fatalf("%s has %v, and the library %v", path, got, want)
		}
		for name, field := range fields {
			if name != "helmChartInflationGenerator" {
				compareFields(t, path+"."+name, s.Properties[name], field)
			}
		}
	}
}

func TestSchemaHasTheLibrarysFields(t *testing.T) {
	var root schemaNode
	if err := yaml.Unmarshal([]byte(kustomization.Schema), &root); err != nil {
		t.Fatal(err)
	}
	compareFields(t, "kustomization", &root, reflect.TypeFor[types.Kustomization]())
}

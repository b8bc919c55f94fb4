// Package kube holds the facts about Kubernetes' API that its Go types do not
// carry: which kinds exist and when, which fields are required or limited, and
// which values a string type takes. To move to another release, require that version of
// k8s.io/api and run go generate.
package kube

import (
	"reflect"
	"slices"
	"strings"
)

//go:generate go run ./gen

// A Kind is a type of object in one API version. Releases are minor versions of
// Kubernetes 1, and zero where there is none.
type Kind struct {
	APIVersion, Name                string
	Type                            any // a nil pointer to its struct
	Introduced, Deprecated, Removed int
	ClusterWide                     bool // it is in no namespace
}

// A Field holds the facts of a struct's field.
type Field struct {
	key      string
	Required bool
	Default  string // JSON
}

type limit struct{ key, tags string }

// An Enum holds the constants of a string type.
type Enum struct {
	key    string
	Closed bool // no other value is taken
	Values []string
}

// Kinds returns the kinds that have a Go type, sorted by name and API version.
// The caller must not change them.
func Kinds() []Kind { return kinds[:] }

// FieldOf returns the facts of a struct's field, which is named as in JSON.
func FieldOf(owner reflect.Type, name string) Field {
	at, found := slices.BinarySearchFunc(fields[:], keyOf(owner)+"."+name, func(f Field, key string) int { return strings.Compare(f.key, key) })
	if !found {
		return Field{}
	}
	return fields[at]
}

// LimitsOf returns the validation tags of a struct's field, such as "maxItems=8".
func LimitsOf(owner reflect.Type, name string) []string {
	at, found := slices.BinarySearchFunc(limits[:], keyOf(owner)+"."+name, func(l limit, key string) int { return strings.Compare(l.key, key) })
	if !found {
		return nil
	}
	return strings.Fields(limits[at].tags)
}

// EnumOf returns the constants of a string type.
func EnumOf(t reflect.Type) Enum {
	at, found := slices.BinarySearchFunc(enums[:], keyOf(t), func(e Enum, key string) int { return strings.Compare(e.key, key) })
	if !found {
		return Enum{}
	}
	return enums[at]
}

// keyOf names a type by the last two parts of its package's path: core/v1.Pod.
func keyOf(t reflect.Type) string {
	path := t.PkgPath()
	parent := path[:max(strings.LastIndexByte(path, '/'), 0)]
	return path[strings.LastIndexByte(parent, '/')+1:] + "." + t.Name()
}

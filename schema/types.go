package schema

import (
	"math"
	"strings"
)

// Types is a set of JSON types.
type Types uint8

// The types. A whole number is an Integer however it is spelled.
const (
	String Types = 1 << iota
	Integer
	Float
	Boolean
	Object
	Array
	Null

	Number = Integer | Float
	Any    = String | Number | Boolean | Object | Array | Null
)

var typeNames = [...]struct {
	types        Types
	name, phrase string
}{
	{String, "string", "a string"},
	{Number, "number", "a number"},
	{Integer, "integer", "an integer"},
	{Float, "number", "a number"},
	{Boolean, "boolean", "a boolean"},
	{Object, "object", "a map"},
	{Array, "array", "a list"},
	{Null, "null", "null"},
}

// Has reports whether t holds any of the types in other.
func (t Types) Has(other Types) bool { return t&other != 0 }

// String lists the types by their JSON Schema names, as in "string or integer".
func (t Types) String() string {
	if t == Any {
		return "any"
	}
	return t.list(false)
}

// Phrase lists the types in YAML's words, as in "a string or a list".
func (t Types) Phrase() string { return t.list(true) }

func (t Types) list(asPhrase bool) string {
	var words []string
	for _, known := range typeNames {
		if t&known.types != known.types {
			continue
		}
		t &^= known.types
		if asPhrase {
			words = append(words, known.phrase)
		} else {
			words = append(words, known.name)
		}
	}
	return joinWords(words, " or ")
}

func joinWords(words []string, beforeLast string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + beforeLast + words[len(words)-1]
}

func typeNamed(name string) Types {
	for _, known := range typeNames {
		if known.name == name {
			return known.types
		}
	}
	return 0
}

// TypeOf returns the type of a decoded JSON value.
func TypeOf(value any) Types {
	switch value := value.(type) {
	case string:
		return String
	case float64:
		if value == math.Trunc(value) {
			return Integer
		}
		return Float
	case bool:
		return Boolean
	case map[string]any:
		return Object
	case []any:
		return Array
	}
	return Null
}

// Package schema says what is allowed at a place in a document, and checks
// values against that. A [Schema] comes from a built-in Kubernetes kind
// ([Builtin]), a custom resource definition ([CustomResource]) or a JSON Schema
// ([Compile]); all three answer the same questions and share one validator.
//
// The package knows nothing of YAML. Schemas arrive as decoded JSON, in the form
// that encoding/json gives for an any, and values are read through a [Tree].
package schema

import (
	"reflect"
	"sync"

	"github.com/kyaml/kyaml/schema/internal/custom"
	"github.com/kyaml/kyaml/schema/internal/kube"
)

// A Schema describes one place. It never changes and is safe for concurrent use.
// The nil Schema knows nothing and allows everything, so that
// s.Field("spec").Item(0).Types() needs no checks.
type Schema struct {
	rejected Types // the complement of the allowed types, so that zero allows all
	// kubernetes brings the API server's ways: null stands for an absent field,
	// and format is checked.
	kubernetes    bool
	ofCRD         bool // so a format is checked as in OpenAPI
	nullable      bool // null counts as present
	emptyIsAbsent bool // "" passes the enum, being the Go zero value
	dropped       bool // the server decodes the value and then discards it, as with status
	format        string
	enum          []any
	object        *object
	items         *Schema // for the items after any prefix
	limits        *limits
	logic         *logic
	scope         *scope // where dynamic references are in use
	// The schema of a whole object may have one of these.
	builtin *kube.Kind
	custom  *custom.Kind
	notes
}

// An object holds the keywords about a map's entries.
type object struct {
	properties map[string]*Schema
	required   []string
	additional *Schema
	patterns   []patternProperty

	// A built-in type is read from its Go struct on first use.
	goType reflect.Type
	once   sync.Once
	lookup lookup
}

type patternProperty struct {
	pattern *pattern
	schema  *Schema
}

// limits holds the rarer keywords that look at the value alone or at its children.
type limits struct {
	minimum, maximum           *float64
	above, below               *float64 // exclusive
	multipleOf                 *float64
	length, items, entries     count
	pattern                    *pattern
	unique                     bool
	prefix                     []*Schema
	contains                   *Schema
	matches                    count // of contains
	containsEvaluates          bool
	names                      *Schema
	restOfEntries, restOfItems *Schema // unevaluatedProperties and unevaluatedItems
}

// A count is a range of sizes.
type count struct {
	least, most int
	capped      bool
}

// A dependency applies when a map has the named field.
type dependency struct {
	name   string
	schema *Schema
}

// logic holds the keywords that apply other schemas to the same value.
type logic struct {
	allOf, anyOf, oneOf   []*Schema // allOf also holds a $ref
	not                   *Schema
	when, then, otherwise *Schema
	dependents            []dependency
	dynamicAnchor         string
	dynamicRef            *Schema // the target unless an outer scope has dynamicAnchor
}

// A scope is a schema with its own URI, as dynamic references see it.
type scope struct{ dynamicAnchors map[string]*Schema }

// notes holds what is shown to people and never decides validity.
type notes struct {
	title       string
	description string
	markdown    string
	deprecation string
	hasDefault  bool
	defaultsTo  any
	examples    []any
	enumNotes   []any
	snippets    []any

	// A built-in field finds its description in the struct that owns it.
	owner reflect.Type
	name  string
}

var (
	anything = &Schema{}
	nothing  = &Schema{rejected: Any}
)

// entries returns the keywords about a map's entries, or nil.
func (s *Schema) entries() *object {
	o := s.object
	if o != nil && o.goType != nil {
		o.once.Do(o.readStruct)
	}
	return o
}

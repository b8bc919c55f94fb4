// Package typing joins syntax trees to schemas: it says what the schema allows at
// a node, and validates documents.
package typing

import (
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

// At returns what the schema allows at a node, or nil if nothing is known. A key
// stands for its value.
func At(*workspace.File, syntax.Node) *schema.Schema { return nil }

// Kinds lists the built-in kinds that the file's Kubernetes version serves and
// the custom ones known so far, by name, each with its best version first.
func Kinds(*workspace.File) []schema.Kind { return nil }

// OfKind returns the schema of a built-in or custom kind, or nil.
func OfKind(_ *workspace.File, apiVersion, kind string) *schema.Schema { return nil }

// Source names the schema of a document for people, or returns "".
func Source(*workspace.File, *syntax.Document) string { return "" }

// A Subject is a value that has a schema of its own: a document's root, or an
// object in a List or in a Template's objects.
type Subject struct {
	Node   syntax.Node
	Kind   schema.Kind    // zero unless it is a Kubernetes object
	Schema *schema.Schema // nil if none is known
}

// Objects lists the subjects of a document, outermost first.
func Objects(*workspace.File, *syntax.Document) []Subject { return nil }

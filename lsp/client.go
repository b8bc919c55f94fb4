package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// A tree is decoded JSON that is read by dotted paths. What is absent or of the
// wrong type reads as the zero value, so one odd capability or setting, such as
// the [] that Lua sends for {}, does not cost the rest.
type tree map[string]any

func (t tree) at(path string) any {
	var value any = map[string]any(t)
	for key := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

// has reports whether the value is there and not false.
func (t tree) has(path string) bool {
	value := t.at(path)
	return value != nil && value != false
}

func (t tree) list(path string) []any {
	list, _ := t.at(path).([]any)
	return list
}

func (t tree) lists(path string, item any) bool { return slices.Contains(t.list(path), item) }

// A client is what the editor said that it supports.
type client struct {
	tree
	name     string
	encoding protocol.PositionEncodingKind
	unit     syntax.Unit
	legend   legend
}

func newClient(name string, capabilities tree) client {
	c := client{tree: capabilities, name: name, legend: newLegend(capabilities)}
	c.encoding, c.unit = protocol.PositionEncodingKindUTF16, syntax.UTF16
	for _, offered := range slices.Backward(c.list("general.positionEncodings")) {
		switch offered {
		case "utf-8":
			c.encoding, c.unit = protocol.PositionEncodingKindUTF8, syntax.UTF8
		case "utf-16":
			c.encoding, c.unit = protocol.PositionEncodingKindUTF16, syntax.UTF16
		case "utf-32":
			c.encoding, c.unit = protocol.PositionEncodingKindUTF32, syntax.UTF32
		}
	}
	return c
}

func (c client) pullsDiagnostics() bool { return c.has("textDocument.diagnostic") }

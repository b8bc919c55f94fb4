package lint

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

var wrongTypeRule = Rule{
	Name:     "wrong-type",
	Severity: Error,
	Summary:  "A value has a type that its field does not take.",
	Doc: "The fixes quote a number or a boolean that must be a string, unquote the reverse, and make a list of a lone\n" +
		"item. A `${NAME}` placeholder, a custom tag and a Helm action have no known type, and are never reported.",
	Bad:  "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\ndata:\n  port: 8080\n",
	Good: "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\ndata:\n  port: \"8080\"\n",
}

func (in *inspection) reportWrongType(n syntax.Node, place *schema.Schema) {
	want, got := place.Types(), in.subject.TypeOf(n)
	if got == schema.Null && in.subject.Choice.Overlay {
		return // Helm takes null as an order to delete the key
	}
	in.scrambled = in.scrambled || n.IsCollection()
	if key := n.Key(); key.Exists() && in.maySearch() && in.isFreeKey(key) {
		// A scalar may be a label that only wants quotes, so it needs more proof.
		if home, found := in.findHome(key); found && (n.IsCollection() || home.isAround() && in.isSwallowed(key, home)) {
			in.reportMisplaced(key, home, Error)
			return
		}
	}
	f := Finding{Rule: wrongTypeRule.Name, Span: mark(n), Message: label(n) + " must be " + want.Phrase() + ", not " + got.Phrase()}
	switch {
	case want == 0:
		f.Message = label(n) + " is not allowed here"
	case got == schema.Float && want.Has(schema.Integer) && !want.Has(schema.String):
		f.Message = label(n) + " must be a whole number"
	case n.IsEmpty():
		f.Message = label(n) + " is empty, and must be " + want.Phrase()
	case n.Kind() == syntax.Alias || n.HasProperties() || n.IsKey():
	case n.IsPlain() && want.Has(schema.String) && got != schema.Null:
		f.Fixes = []Fix{quoteFix(n).safe()}
	case got == schema.String && !isBlockScalar(n) && want.Has(evidentType(n.Value(), in.file.Reader)):
		f.Fixes = []Fix{replaceFix("Write "+code(n.Value())+" without quotes", n.Content(), n.Value()).safe()}
	case want.Has(schema.Array) && place.Item(0).Types().Has(got) && !isBlockScalar(n) && !hasActions(in.doc):
		f.Fixes = []Fix{newFix("Make it a list of one item", func() []syntax.Edit { return listEdits(n) })}
		// Only a map can mean nothing else: a string may be a command line to split.
		f.Fixes[0].Preferred = got == schema.Object
	}
	in.report(f)
}

// evidentType returns the type that text has without quotes, if no reader doubts it.
func evidentType(text string, reader scalar.Reader) schema.Types {
	if text == "" || scalar.Ambiguous(text) {
		return 0
	}
	return schemaType(reader.Value(text)) & (schema.Number | schema.Boolean)
}

func listEdits(n syntax.Node) []syntax.Edit {
	span := n.Content()
	if n.Style() == syntax.Block {
		return []syntax.Edit{{Span: span, Text: "- " + shiftLines(n.Text(), 0, "  ")}}
	}
	text := n.Text()
	if n.IsPlain() && !n.InFlow() && strings.ContainsAny(text, ",[]{}?:") {
		text = scalar.Quote(n.Value())
	}
	return []syntax.Edit{{Span: span, Text: "[" + text + "]"}}
}

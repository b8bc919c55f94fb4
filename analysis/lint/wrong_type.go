package lint

import (
	"github.com/kyaml/kyaml/analysis/internal/schemas"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

var wrongTypeRule = Rule{
	Name:     "wrong-type",
	Severity: Error,
	Summary:  "A value has a type that its field does not take.",
	Doc: "The fixes quote a number or a boolean that must be a string, and unquote the reverse. Others change the shape:\n" +
		"they make a list of a lone item, write `- 80` as `- containerPort: 80` and `ZONE=north` as `name` and `value`, and\n" +
		"add the `|` that a file in a ConfigMap needs. A `${NAME}` placeholder, a custom tag and a Helm action have no\n" +
		"known type, and are never reported.",
	Bad:      "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\ndata:\n  port: 8080\n",
	Good:     "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\ndata:\n  port: \"8080\"\n",
	needs:    knownParent | knownValue,
	problems: problemHooks{schema.WrongType: (*inspection).reportWrongType},
}

func (in *inspection) reportWrongType(n syntax.Node, problem schema.Problem) {
	want, got := problem.Schema.Types(), in.subject.TypeOf(n)
	if got == schema.Null && in.subject.Choice.Overlay {
		return // Helm takes null as an order to delete the key
	}
	if !n.IsCollection() && isKustomizedAnnotation(in.file, n) {
		return
	}
	if got == schema.Null && in.subject.Choice.Source == schemas.KustomizationSource {
		return // Kustomize takes it for an absent field
	}
	in.scrambled = in.scrambled || n.IsCollection()
	if key := n.Key(); key.Exists() && in.maySearch() && in.isFreeKey(key) {
		// A scalar may be a label that only wants quotes, so it needs more proof.
		if target, found := in.findMoveTarget(key); found && (n.IsCollection() || target.isParent() && in.isSwallowed(key, target)) {
			in.reportMisplaced(key, target, Error)
			return
		}
	}
	f := Finding{Span: mark(n), Message: label(n) + " must be " + want.Phrase() + ", not " + got.Phrase()}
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
	case got == schema.String && !isBlockScalar(n) && want.Has(evidentType(n.Value(), in.file.FirstReader())):
		f.Fixes = []Fix{replaceFix("Write "+code(n.Value())+" without quotes", n.Content(), n.Value()).safe()}
	default:
		f.Fixes = in.reshapeFixes(n, problem.Schema)
	}
	in.report(f)
}

// evidentType returns the type that text has without quotes, if no reader doubts it.
func evidentType(text string, reader scalar.Reader) schema.Types {
	if text == "" || scalar.Ambiguous(text) {
		return 0
	}
	return typing.TypeOf(reader.Value(text)) & (schema.Number | schema.Boolean)
}

// isKustomizedAnnotation recognises a value that Kustomize turns into a string, as it is spelled.
func isKustomizedAnnotation(f *workspace.File, n syntax.Node) bool {
	annotations := n.Document().Root().Get("metadata").Get("annotations")
	return annotations.Exists() && n.Parent() == annotations && !n.IsKey() && f.FirstReader() == scalar.Kustomize
}

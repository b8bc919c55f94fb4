package lint

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

var deprecatedFieldRule = Rule{
	Name:         "deprecated-field",
	Severity:     Information,
	Summary:      "A JSON Schema marks a field or a value as deprecated.",
	Doc:          "The schema has `deprecated: true` or a `deprecationMessage`, which the finding repeats.",
	Bad:          "$schema: service.json\nhost: shop\n",
	Good:         "$schema: service.json\naddress: shop\n",
	ExampleFiles: map[string]string{"service.json": `{"properties": {"host": {"deprecationMessage": "Use address."}}}`},
}

func (in *inspection) reportDeprecatedField(n syntax.Node, notice string) {
	f := Finding{Rule: deprecatedFieldRule.Name, Span: mark(n), Message: label(n) + " is deprecated", Deprecated: true}
	if key := n.Key(); key.Exists() {
		f.Span = head(key)
	}
	if notice != "Deprecated." {
		f.Message += ": " + strings.Join(strings.Fields(notice), " ")
	}
	in.report(f)
}

package lint

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

var deprecatedFieldRule = Rule{
	Name:         "deprecated-field",
	Severity:     Information,
	Summary:      "A JSON Schema marks a field or a value as deprecated.",
	Doc:          "The schema has `deprecated: true` or a `deprecationMessage`, which the finding repeats.",
	Bad:          "$schema: service.json\nhost: shop\n",
	Good:         "$schema: service.json\naddress: shop\n",
	ExampleFiles: map[string]string{"service.json": `{"properties": {"host": {"deprecationMessage": "Use address."}}}`},
	problems:     problemHooks{schema.Deprecated: (*inspection).reportDeprecatedField},
}

func (in *inspection) reportDeprecatedField(n syntax.Node, problem schema.Problem) {
	f := Finding{Span: mark(n), Message: label(n) + " is deprecated", Deprecated: true}
	if key := n.Key(); key.Exists() {
		f.Span = head(key)
	}
	if problem.Detail != "Deprecated." {
		f.Message += ": " + strings.Join(strings.Fields(problem.Detail), " ")
	}
	in.report(f)
}

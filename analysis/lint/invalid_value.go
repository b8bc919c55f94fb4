package lint

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

var invalidValueRule = Rule{
	Name:     "invalid-value",
	Severity: Error,
	Summary:  "A value has the right type, but is not one that its field takes.",
	Doc: "It is not in the field's list of values, is no quantity, time or base64, or breaks a limit or a pattern. In a\n" +
		"Kubernetes object it may also break a rule of the API server: on names, labels, ports, schedules or requests, say.\n" +
		"The fixes write the nearest listed value, the nearest valid name (`My_App` is `my-app`), the quantity's proper\n" +
		"suffix (`512MB` is `512M`), or the base64 of the text.",
	Bad:      "apiVersion: v1\nkind: Service\nmetadata:\n  name: shop\nspec:\n  type: Nodeport\n  ports:\n    - port: 80\n",
	Good:     "apiVersion: v1\nkind: Service\nmetadata:\n  name: shop\nspec:\n  type: NodePort\n  ports:\n    - port: 80\n",
	needs:    knownParent | knownValue,
	problems: problemHooks{schema.NotListed: (*inspection).reportUnlisted, schema.InvalidValue: (*inspection).reportInvalid},
}

func (in *inspection) reportUnlisted(n syntax.Node, problem schema.Problem) {
	values := problem.Schema.Values()
	f := Finding{Span: mark(n), Message: label(n) + " must be " + schema.ListValues(values) + reason(problem)}
	if len(values) == 0 {
		f.Message = label(n) + " is not allowed here"
	}
	if n.Kind() == syntax.Scalar && !n.IsEmpty() && !isBlockScalar(n) && in.maySearch() {
		var texts []string
		for _, value := range values {
			if text, ok := value.Value.(string); ok {
				texts = append(texts, text)
			}
		}
		const mostOffered = 4
		if n.IsKey() {
			texts = slices.DeleteFunc(texts, func(text string) bool { return n.Parent().Lookup(text).Exists() })
		}
		if near, found := spell.Nearest(n.Value(), texts); found {
			f.Fixes = []Fix{respellFix(n, near).preferred()}
		} else if len(texts) <= mostOffered {
			for _, text := range texts {
				f.Fixes = append(f.Fixes, respellFix(n, text))
			}
		}
	}
	in.report(f)
}

func (in *inspection) reportInvalid(n syntax.Node, problem schema.Problem) {
	if n.IsKey() && strings.Contains(n.Value(), "{{") {
		return // another engine fills it in
	}
	f := Finding{Span: mark(n), Message: label(n) + " " + problem.Detail}
	if metadata := in.subject.Node.Get("metadata"); in.role.Kustomized && (n == metadata.Get("namespace") || n == metadata.Get("name") && in.subject.Kind.Name == "Namespace") {
		f.needs = allFields // a kustomization's namespace replaces it
	}
	if n.IsCollection() {
		if hasActions(in.doc) {
			return
		}
		f.needs = allFields // what it holds in the end may not all be here
	}
	switch format := problem.Schema.Format(); {
	case n.Kind() != syntax.Scalar || isBlockScalar(n) || n.IsEmpty():
	case problem.Meant != nil:
		f.Fixes = meantFixes(n, problem.Meant)
	case format == "quantity":
		if quantity, found := meantQuantity(n.Value()); found {
			f.Fixes = []Fix{respellFix(n, quantity).preferred()}
		}
	case format == "byte":
		// The title leaves out the text, which is likely a secret.
		f.Fixes = []Fix{newFix("Encode it in base64", respellFix(n, base64.StdEncoding.EncodeToString([]byte(n.Value()))).edits)}
	}
	in.report(f)
}

// reason gives what a problem adds to the usual sentence for its fault.
func reason(problem schema.Problem) string {
	if problem.Detail == "" {
		return ""
	}
	return " " + problem.Detail
}

func meantFixes(n syntax.Node, meant any) []Fix {
	text, isText := meant.(string)
	switch {
	case !isText && !n.HasProperties():
		number := fmt.Sprintf("%.0f", meant)
		return []Fix{replaceFix("Write "+code(number), n.Content(), number).preferred()}
	case !isText, n.IsKey() && n.Parent().Lookup(text).Exists():
		return nil
	}
	return []Fix{respellFix(n, text).preferred()}
}

// meantQuantity mends the usual mistakes in a unit: 512MB, 1 GiB, 2gi, 1K.
func meantQuantity(text string) (string, bool) {
	unit := strings.TrimLeft(text, "0123456789.")
	number := text[:len(text)-len(unit)]
	unit = strings.TrimSpace(unit)
	if !schema.IsQuantity(number + unit) {
		unit = strings.ReplaceAll(strings.TrimSuffix(strings.ToUpper(unit), "B"), "I", "i")
	}
	if unit == "K" {
		unit = "k"
	}
	return number + unit, number != "" && schema.IsQuantity(number+unit)
}

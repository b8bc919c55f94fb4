package lint

import (
	"encoding/base64"
	"strings"

	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

var invalidValueRule = Rule{
	Name:     "invalid-value",
	Severity: Error,
	Summary:  "A value has the right type, but is not one that its field takes.",
	Doc: "It is not in the field's list of values, is no quantity, time or base64, or breaks a limit or a pattern. The\n" +
		"fixes write the nearest listed value, the quantity's proper suffix (`512MB` is `512M`), or the base64 of the text.",
	Bad:      "apiVersion: v1\nkind: Service\nmetadata:\n  name: shop\nspec:\n  type: Nodeport\n",
	Good:     "apiVersion: v1\nkind: Service\nmetadata:\n  name: shop\nspec:\n  type: NodePort\n",
	needs:    knownParent | knownValue,
	problems: problemHooks{schema.NotListed: (*inspection).reportUnlisted, schema.InvalidValue: (*inspection).reportInvalid},
}

func (in *inspection) reportUnlisted(n syntax.Node, problem schema.Problem) {
	values := problem.Schema.Values()
	f := Finding{Span: mark(n), Message: label(n) + " must be " + schema.ListValues(values)}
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
	if n.IsCollection() && (hasActions(in.doc) || in.isPartial()) {
		return // what it holds in the end is not all here
	}
	f := Finding{Span: mark(n), Message: label(n) + " " + problem.Detail}
	switch format := problem.Schema.Format(); {
	case n.Kind() != syntax.Scalar || isBlockScalar(n):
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

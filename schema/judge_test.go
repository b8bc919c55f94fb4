package schema

import (
	"slices"
	"strings"
	"testing"
)

func TestRulesThatCostTooMuchAreStopped(t *testing.T) {
	doubled := func(step string) string { return "[self.items]" + strings.Repeat(".map(a, "+step+")", 60) }
	object := treeOf(map[string]any{"items": slices.Repeat([]any{1.0}, 2000), "text": strings.Repeat("x", 5000)})
	for name, rule := range map[string]string{
		"loops":    "self.items.all(a, self.items.all(b, self.items.all(c, a + b + c >= 0)))",
		"sums":     doubled("a + a") + "[0].isSorted()",
		"lists":    doubled("[a, a]") + " == " + doubled("[a, a]"),
		"maps":     doubled("{a: a}") + ".size() == 1",
		"optional": "optional.of([1])" + strings.Repeat(".optMap(a, [a, a])", 60) + ".value().flatten(60).size() > 0",
		"replace":  "self.text.replace('', self.text).replace('', self.text).replace('', self.text) != ''",
		"join":     "self.items.map(a, self.text).join(self.text).replace('', self.text) != ''",
	} {
		t.Run(name, func(t *testing.T) {
			body := map[string]any{
				"type": "object", "x-kubernetes-preserve-unknown-fields": true,
				"x-kubernetes-validations": []any{map[string]any{"rule": rule}},
			}
			version := map[string]any{"name": "v1", "schema": map[string]any{"openAPIV3Schema": body}}
			s := CustomResource(map[string]any{"spec": map[string]any{"versions": []any{version}}}, "v1")
			if found := s.Judge(object, 0, Latest); len(found) != 1 || found[0].Fault != TooComplex {
				t.Errorf("got %+v", found)
			}
		})
	}
}

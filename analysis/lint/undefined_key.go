package lint

import (
	"cmp"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/internal/objects"
	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/analysis/syntax"
)

var undefinedKeyRule = Rule{
	Name:     "undefined-key",
	Severity: Warning,
	Summary:  "A field asks for a key that the ConfigMap or Secret here does not have.",
	Doc: "The pod does not start. The fixes write a key that is nearly the same, or add the key. A reference that is `optional`\n" +
		"is not reported, nor an object with no data at all, which a controller may fill in.",
	Bad: "apiVersion: v1\nkind: Pod\nmetadata:\n  name: shop\nspec:\n  containers:\n    - name: shop\n      image: shop\n" +
		"      env:\n        - name: TAX\n          valueFrom:\n            configMapKeyRef: {name: prices, key: vat}\n",
	Good: "apiVersion: v1\nkind: Pod\nmetadata:\n  name: shop\nspec:\n  containers:\n    - name: shop\n      image: shop\n" +
		"      env:\n        - name: TAX\n          valueFrom:\n            configMapKeyRef: {name: prices, key: tax}\n",
	ExampleFiles: map[string]string{"prices.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: prices\ndata:\n  tax: \"19\"\n"},
	needs:        allFields,
	project:      onReferences(checkDataKey, objects.DataKey),
}

func checkDataKey(p *projectPass, m objects.Mention) {
	source := m.Node.Parent()
	if objects.FieldOf(source) == "items" {
		source = source.Parent().Parent()
	}
	lacking := p.lacking(m)
	if len(lacking) == 0 || source.Lookup("optional").Exists() && source.Lookup("optional").Value() != "false" {
		return
	}
	target := lacking[0]
	f := Finding{Span: head(m.Node), Message: "The " + titleOf(target.ID) + " has no key " + code(m.Value)}
	if keys := target.Names(objects.DataKey); len(keys) <= mostCandidates {
		if near, found := spell.Nearest(m.Value, valuesOf(keys)); found {
			f.Message += ": did you mean " + code(near) + "?"
			f.Fixes = respellFixes(m, near)
		}
	}
	p.report(projectFinding{Finding: f, other: target, note: "the " + target.Kind, amend: func(o objects.Object) []Fix { return addKeyFixes(o, m.Value) }})
}

func addKeyFixes(o objects.Object, key string) []Fix {
	data := cmp.Or(o.Node.Get("stringData"), o.Node.Get("data"))
	if data.Kind() != syntax.Map || o.Node.Get("sops").Exists() {
		return nil
	}
	return []Fix{newFix("Add "+code(key)+" to the "+titleOf(o.ID), func() []syntax.Edit {
		return edit.Set(data, edit.Entry{Key: key, Value: edit.String("")})
	})}
}

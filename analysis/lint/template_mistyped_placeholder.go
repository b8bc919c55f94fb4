package lint

import (
	"encoding/json"
	"fmt"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

var mistypedPlaceholderRule = Rule{
	Name:     "mistyped-placeholder",
	Severity: Warning,
	Summary:  "A placeholder gives a type that its field does not take.",
	Doc: "In an OpenShift Template `${NAME}` always gives a string, so a number or boolean needs `${{NAME}}`. That form reads\n" +
		"its value as JSON, so in a field that takes only strings, a default such as `8080` needs `${NAME}` instead.\n\n" +
		"With a trailing block, `${NAME}` takes its field's type. There it is an error if no value of the parameter's type, or\n" +
		"not its default, can be read as that type. A list or a map needs `${{NAME}}` in both shapes.",
	Bad: "apiVersion: template.openshift.io/v1\nkind: Template\nobjects:\n  - apiVersion: v1\n    kind: Service\n    metadata: {name: web}\n" +
		"    spec:\n      ports:\n        - port: ${PORT}\nparameters:\n  - name: PORT\n",
	Good: "apiVersion: template.openshift.io/v1\nkind: Template\nobjects:\n  - apiVersion: v1\n    kind: Service\n    metadata: {name: web}\n" +
		"    spec:\n      ports:\n        - port: ${{PORT}}\nparameters:\n  - name: PORT\n",
	file: checkPlaceholderTypes,
}

// A placeholderField is a placeholder in a place that does not take every type.
type placeholderField struct {
	template.Use
	allowed schema.Types
}

type fieldsKey struct {
	cacheKey
	isHome bool
}

var placeholderFields syntax.Cache[fieldsKey, []placeholderField]

// checkPlaceholderTypes is a file hook because its fixes may edit the parameters list.
func checkPlaceholderTypes(p *filePass) {
	for t := range templatesIn(p.file) {
		key := keyOf(p.file)
		for d := range t.UsesByDocument() {
			fields, _ := placeholderFields.Get(d.Document, fieldsKey{key, d.Index == t.Document.Index}, func(d *syntax.Document) (fields []placeholderField, _ bool) {
				for _, use := range t.Uses(d) {
					if allowed := t.FieldTypes(use.Node, typing.At(p.file, use.Node).Types()); allowed != schema.Any && allowed != 0 && d.Sound() {
						fields = append(fields, placeholderField{use, allowed})
					}
				}
				return fields, true
			})
			for _, field := range fields {
				if parameter := t.Lookup(field.Name); parameter != nil && (field.Double || field.allowed != schema.String) {
					if finding, found := field.check(t, d, parameter); found {
						p.report(finding)
					}
				}
			}
		}
	}
}

// check returns a finding in offsets of the file.
func (f placeholderField) check(t *template.Template, d syntax.Placed, p *template.Parameter) (Finding, bool) {
	span := f.Shift(d.Offset)
	single, double := "${"+f.Name+"}", "${{"+f.Name+"}}"
	wants := "this field takes " + (f.allowed &^ schema.Null).Phrase()
	typ := p.TypeIn(f.allowed)
	switch {
	case !f.IsWhole():
		return Finding{Span: span, Message: "text around a placeholder makes a string, but " + wants}, !f.Double && !f.allowed.Has(schema.String)
	case f.Double:
		given := typeOfJSON(p.Default)
		if p.Default == "" || given == schema.Null || f.allowed.Has(given) || f.Node.IsKey() {
			return Finding{}, false
		}
		finding := Finding{Span: span, Message: fmt.Sprintf("%s reads its default as %s, but %s", code(double), given.Phrase(), wants)}
		if f.allowed.Has(schema.String) {
			finding.Fixes = []Fix{replaceFix("Write "+code(single), span, single).preferred()}
		}
		return finding, true
	case typ == template.String:
		return Finding{
			Span: span, Message: fmt.Sprintf("%s gives a string, but %s: write %s", code(single), wants, code(double)),
			Fixes: []Fix{replaceFix("Write "+code(double), span, double).preferred()},
		}, !f.allowed.Has(schema.String)
	}
	misfit := misfitOf(p, typ)
	if misfit == "" {
		return Finding{}, false
	}
	home := t.Document
	retype := newFix(fmt.Sprintf("Change the parameter's type to %s", code(string(typ))), func() []syntax.Edit {
		return syntax.ShiftEdits(edit.Set(p.Node, edit.Entry{Key: "type", Value: edit.String(typ)}), home.Offset)
	})
	finding := Finding{
		Span: span, Severity: Error, Message: fmt.Sprintf("%s %s, but %s", code(f.Name), misfit, wants),
		Related: []Related{{p.NameNode().Content().Shift(home.Offset), "the parameter"}},
	}
	if p.Type == template.String && p.Default == "" || p.Type == template.String && fits(typ, p.Default) {
		finding.Severity = Warning // a value may still fit, though the form does not say how
	}
	if p.Type != "" && p.Node.Kind() == syntax.Map {
		finding.Fixes = []Fix{retype}
	}
	return finding, true
}

// misfitOf says how a parameter fails to give a number or a boolean, or returns "".
func misfitOf(p *template.Parameter, wanted template.Type) string {
	switch p.Type {
	case wanted:
		return ""
	case template.Integer:
		if wanted == template.Number {
			return ""
		}
	case template.Enum:
		for _, option := range p.Options {
			if !fits(wanted, option) {
				return "has the option " + code(option)
			}
		}
		return ""
	case "":
		if p.Default == "" || fits(wanted, p.Default) {
			return ""
		}
		return "has a default of another type"
	}
	return "has the type " + code(string(p.Type))
}

func fits(typ template.Type, value string) bool {
	_, err := typ.Literal(value)
	return err == nil
}

// typeOfJSON returns the type that ${{NAME}} gives a value.
func typeOfJSON(text string) schema.Types {
	var value any
	if json.Unmarshal([]byte(text), &value) != nil {
		return schema.String
	}
	return schema.TypeOf(value)
}

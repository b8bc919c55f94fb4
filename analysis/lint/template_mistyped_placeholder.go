package lint

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/internal/subtree"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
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

// A placeholderField is a placeholder whose field may not take what it gives.
type placeholderField struct {
	template.Use
	allowed schema.Types
	whole   bool
}

var placeholderFields template.Digest[cacheKey, placeholderField]

// checkPlaceholderTypes is a file hook because its fixes may edit the parameters list.
func checkPlaceholderTypes(p *filePass) {
	for t := range templatesIn(p.file) {
		for d, field := range placeholderFields.Of(t, keyOf(p.file), func(d *syntax.Document) []placeholderField { return fieldsIn(p.file, t, d) }) {
			parameter := t.Lookup(field.Name)
			if parameter == nil {
				continue
			}
			if finding, found := field.check(t, d, parameter); found {
				p.report(finding)
			}
		}
	}
}

func fieldsIn(file *workspace.File, t *template.Template, d *syntax.Document) (fields []placeholderField) {
	if !d.Sound() {
		return nil
	}
	uses := t.Uses(d)
	for i, allowed := range fieldTypes(file, t, d, uses) {
		if use := uses[i]; allowed != schema.Any && allowed != 0 && (use.Double || !allowed.Has(schema.String)) {
			fields = append(fields, placeholderField{use, allowed, use.IsWhole()})
		}
	}
	return fields
}

var objectFieldTypes subtree.Memo[[]schema.Types]

// fieldTypes returns what the field of each use allows. In a large Template it looks up only the objects that have changed.
func fieldTypes(file *workspace.File, t *template.Template, d *syntax.Document, uses []template.Use) []schema.Types {
	all := make([]schema.Types, 0, len(uses))
	lookUpTo := func(offset int) {
		for len(all) < len(uses) && uses[len(all)].Start < offset {
			n := uses[len(all)].Node
			all = append(all, t.FieldTypes(n, typing.At(file, n).Types()))
		}
	}
	if t.Shape == template.OpenShift && isRechecked(file, d) && typing.MayBeObject(file, d.Root().Get("objects").First()) {
		context := subtree.Mix(0, keyOf(file))
		for object := range d.Root().Get("objects").Items() {
			lookUpTo(object.Span().Start)
			digest, start := subtree.Digest(object, context), len(all)
			if known, found := objectFieldTypes.Get(digest); found {
				all = append(all, known...)
			} else {
				lookUpTo(object.Span().End)
				objectFieldTypes.Put(digest, slices.Clone(all[start:]))
			}
		}
	}
	lookUpTo(len(d.Text()))
	return all
}

func (f placeholderField) wants() string {
	return "this field takes " + (f.allowed &^ schema.Null).Phrase()
}

// check returns a finding in offsets of the file.
func (f placeholderField) check(t *template.Template, d syntax.Placed, p *template.Parameter) (Finding, bool) {
	span := f.Shift(d.Offset)
	switch typ := p.TypeIn(f.allowed); {
	case f.Double:
		return f.checkJSON(span, p)
	case !f.whole:
		return Finding{Span: span, Message: "Text around a placeholder makes a string, but " + f.wants()}, true
	case typ == template.String:
		double := "${{" + f.Name + "}}"
		return Finding{
			Span: span, Message: fmt.Sprintf("%s gives a string, but %s: write %s", code("${"+f.Name+"}"), f.wants(), code(double)),
			Fixes: []Fix{replaceFix("Write "+code(double), span, double).preferred()},
		}, true
	default:
		return f.checkParameter(span, t.Document, p, typ)
	}
}

// checkJSON judges a ${{NAME}} by its default.
func (f placeholderField) checkJSON(span syntax.Span, p *template.Parameter) (Finding, bool) {
	if !f.whole || p.Default == "" || f.Node.IsKey() {
		return Finding{}, false
	}
	given := typeOfJSON(p.Default)
	if given == schema.Null || f.allowed.Has(given) {
		return Finding{}, false
	}
	finding := Finding{Span: span, Message: fmt.Sprintf("%s reads its default as %s, but %s", code("${{"+f.Name+"}}"), given.Phrase(), f.wants())}
	if single := "${" + f.Name + "}"; f.allowed.Has(schema.String) {
		finding.Fixes = []Fix{replaceFix("Write "+code(single), span, single).preferred()}
	}
	return finding, true
}

// checkParameter judges a ${NAME} that must become a number or a boolean.
func (f placeholderField) checkParameter(span syntax.Span, doc syntax.Placed, p *template.Parameter, typ template.Type) (Finding, bool) {
	misfit := misfitOf(p, typ)
	if misfit == "" {
		return Finding{}, false
	}
	finding := Finding{
		Span: span, Severity: Error, Message: fmt.Sprintf("%s %s, but %s", code(f.Name), misfit, f.wants()),
		Related: []Related{{Span: p.NameNode().Content().Shift(doc.Offset), Message: "the parameter"}},
	}
	if p.Type == template.String && (p.Default == "" || fits(typ, p.Default)) {
		finding.Severity = Warning // a value may still fit, though the form does not say how
	}
	if p.Type != "" && p.Type != template.Enum && p.Node.Kind() == syntax.Map {
		finding.Fixes = []Fix{newFix("Change the parameter's type to "+code(string(typ)), func() []syntax.Edit {
			return syntax.ShiftEdits(edit.Set(p.Node, edit.Entry{Key: "type", Value: edit.String(typ)}), doc.Offset)
		})}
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
		return "has " + typeOfJSON(p.Default).Phrase() + " as its default"
	}
	return "has the type " + code(string(p.Type))
}

func fits(typ template.Type, value string) bool {
	_, err := typ.Literal(value)
	return err == nil
}

// typeOfJSON returns the type that ${{NAME}} gives a value.
func typeOfJSON(text string) schema.Types {
	if number, err := strconv.Atoi(text); err == nil && strconv.Itoa(number) == text {
		return schema.Integer // the usual case, without decoding
	}
	var value any
	if json.Unmarshal([]byte(text), &value) != nil {
		return schema.String
	}
	return schema.TypeOf(value)
}

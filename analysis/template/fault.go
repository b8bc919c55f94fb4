package template

import (
	"fmt"
	regexpsyntax "regexp/syntax"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Gravity says what a [Fault] does to rendering.
type Gravity uint8

// The gravities.
const (
	Fatal      Gravity = iota // the template cannot be rendered
	BadDefault                // it renders only if a value is given
	Harmless                  // it renders, though perhaps not as meant
)

// A Fault is a mistake in a parameters list.
type Fault struct {
	syntax.Span
	Gravity Gravity
	Message string
	// FixTitle and Fix are set where there is a likely cure.
	FixTitle string
	Fix      []syntax.Edit
	Safe     bool // the cure needs no guess
}

// Faults returns the mistakes in the entries of the parameters list. No message
// repeats a default, which may be a password.
func (t *Template) Faults() []Fault {
	faults, _ := listFaults.Get(t.Document.Document, struct{}{}, func(*syntax.Document) ([]Fault, bool) {
		c := checker{Template: t}
		c.checkList()
		return c.faults, true
	})
	return faults
}

var listFaults syntax.Cache[struct{}, []Fault]

func (c *checker) checkList() {
	if c.List.Exists() && c.List.Kind() != syntax.Seq && !isNull(c.List) {
		c.report(c.List.Key(), Fatal, "`parameters` must be a list of entries, each with a `name`")
	}
	named := c.Parameters
	for entry := range c.List.Items() {
		if len(named) > 0 && named[0].Node == entry {
			c.checkEntry(named[0])
			named = named[1:]
		} else {
			c.checkNameless(entry)
		}
	}
}

type checker struct {
	*Template
	faults []Fault
}

// report returns the fault, for a fix to be added at once.
func (c *checker) report(at syntax.Node, gravity Gravity, format string, args ...any) *Fault {
	span := at.Content()
	if span.Len() == 0 {
		span = at.EntrySpan()
	}
	span.End = min(span.End, at.Document().Line(span.Start).End)
	c.faults = append(c.faults, Fault{Span: span, Gravity: gravity, Message: fmt.Sprintf(format, args...)})
	return &c.faults[len(c.faults)-1]
}

func (f *Fault) fix(title string, edits ...syntax.Edit) { f.FixTitle, f.Fix = title, edits }

// respell offers the candidate that n is nearest to, if any.
func (f *Fault) respell(n syntax.Node, candidates []string) {
	if near, found := spell.Nearest(n.Value(), candidates); found {
		f.changeTo(n, near)
	}
}

func (f *Fault) changeTo(n syntax.Node, word string) {
	f.Message += fmt.Sprintf("; did you mean `%s`?", word)
	text := word
	if !n.IsPlain() || !scalar.CanBePlain(word) {
		text = scalar.Quote(word)
	}
	f.fix(fmt.Sprintf("Change to `%s`", word), syntax.Edit{Span: n.Content(), Text: text})
}

func (c *checker) checkNameless(entry syntax.Node) {
	for key := range entry.Entries() {
		if _, near := spell.Nearest(key.Value(), []string{"name"}); near {
			c.report(key, Fatal, "This parameter has no `name`").changeTo(key, "name")
			return
		}
	}
	c.report(entry, Fatal, "A parameter must be a map with a `name`")
}

func (c *checker) checkEntry(p *Parameter) {
	known := len(c.faults)
	for key, value := range p.Node.Entries() {
		if !key.IsMergeKey() {
			c.checkField(p, key, value.Resolve())
		}
	}
	if !IsName(p.Name) {
		c.report(p.NameNode(), Harmless, "No placeholder can refer to `%s`: a name may hold only letters, digits and `_`", p.Name)
	}
	c.checkGenerator(p)
	if c.Shape == Trailing {
		c.checkConstraints(p)
	}
	// A default is judged only against constraints that are themselves sound.
	if len(c.faults) == known && p.Default != "" {
		c.checkDefault(p)
	}
}

func (c *checker) checkField(p *Parameter, key, value syntax.Node) {
	name := key.Value()
	field, known := keyNamed(name)
	switch {
	case !known:
		c.checkUnknownKey(p, key)
	case isNull(value):
	case c.Shape == OpenShift && name == "displayname":
		c.report(key, Harmless, "OpenShift ignores `displayname`").changeTo(key, "displayName")
	case c.Shape == OpenShift && !field.openShift:
		if name != "type" && name != "options" && name != "group" {
			c.report(key, Harmless, "An OpenShift Template does not check `%s`", name)
		}
	case name == "options":
		for option := range value.Items() {
			if option.Resolve().IsCollection() {
				c.report(option, Fatal, "An option must be a single value")
			}
		}
	case name == "value" && value.IsCollection():
		c.report(key, Fatal, "`value` must be a single value: write a list or map as JSON inside quotes, and use it as `${{%s}}`", p.Name)
	case value.IsCollection():
		c.report(key, Fatal, "`%s` must be a single value: quote it", name)
	case name == "required":
		if _, ok := parseBoolean(value.Value()); !ok {
			c.report(value, Fatal, "`required` must be true or false")
		} else if c.Shape == OpenShift && typeOf(value) != scalar.Bool {
			c.report(value, Fatal, "OpenShift needs `required` to be true or false, without quotes").
				fix(fmt.Sprintf("Write %t", p.Required), syntax.Edit{Span: value.Content(), Text: fmt.Sprint(p.Required)})
		}
	case c.Shape == OpenShift && typeOf(value) != scalar.String:
		fault := c.report(value, Fatal, "OpenShift needs a parameter's `%s` to be a string, and reads this as %s: quote it", name, withArticle(typeOf(value)))
		fault.fix("Quote it", syntax.Edit{Span: value.Content(), Text: scalar.Quote(value.Value())})
		fault.Safe = true
	case name == "type" && !slices.Contains(typeNames, value.Value()):
		fault := c.report(value, Fatal, "`%s` is no type: the types are %s", value.Value(), strings.Join(typeNames, ", "))
		if meant := typeMeantBy(value.Value()); meant != "" {
			fault.changeTo(value, string(meant))
		} else {
			fault.respell(value, typeNames)
		}
	case name == "minimum" && p.Minimum == nil, name == "maximum" && p.Maximum == nil:
		c.report(value, Fatal, "`%s` must be a number", name)
	}
}

func typeOf(n syntax.Node) scalar.Type {
	if tag, _ := n.Tag(); tag != "" || !n.IsPlain() {
		return scalar.String
	}
	return scalar.Kubernetes.TypeOf(n.Value())
}

func withArticle(t scalar.Type) string {
	if t == scalar.Int || t == scalar.Invalid {
		return "an " + t.String()
	}
	return "a " + t.String()
}

func typeMeantBy(word string) Type {
	switch strings.ToLower(word) {
	case "int", "int32", "int64":
		return Integer
	case "float", "double", "decimal":
		return Number
	case "bool", "checkbox":
		return Boolean
	case "str":
		return String
	case "secret":
		return Password
	case "select", "choice":
		return Enum
	case "textarea", "multiline":
		return Text
	}
	return ""
}

// checkUnknownKey reports only likely slips: real templates carry notes such as example.
func (c *checker) checkUnknownKey(p *Parameter, key syntax.Node) {
	var absent []string
	for _, known := range entryKeys {
		if (known.openShift || c.Shape == Trailing) && !p.Node.Lookup(known.name).Exists() {
			absent = append(absent, known.name)
		}
	}
	meant := keyMeantBy(key.Value())
	if !slices.Contains(absent, meant) {
		meant, _ = spell.Nearest(key.Value(), absent)
	}
	if meant != "" {
		c.report(key, Harmless, "A parameter has no field `%s`", key.Value()).changeTo(key, meant)
	}
}

func keyMeantBy(word string) string {
	switch word {
	case "default", "defaultValue":
		return "value"
	case "enum", "values", "choices":
		return "options"
	case "min":
		return "minimum"
	case "max":
		return "maximum"
	case "label", "title":
		return "displayName"
	}
	return ""
}

func (c *checker) checkGenerator(p *Parameter) {
	generate, from := p.Node.Lookup("generate"), p.Node.Lookup("from")
	// As in oc process, a default keeps the generator from running.
	gravity := BadDefault
	if p.Default != "" {
		gravity = Harmless
	}
	switch {
	case spelled(generate) == "" && spelled(from) == "":
	case spelled(generate) == "":
		fault := c.report(from.Key(), Harmless, "`from` does nothing without `generate: expression`")
		if p.Default == "" && p.Node.Kind() == syntax.Map {
			fault.fix("Add `generate: expression`", edit.Set(p.Node, edit.Entry{Key: "generate", Value: edit.String("expression")})...)
		}
	case generate.Value() != "expression":
		c.report(generate, gravity, "`%s` is no generator", generate.Value()).changeTo(generate, "expression")
	case p.From == "":
		c.report(generate, Harmless, "`generate` needs `from`, such as `[a-zA-Z0-9]{24}`")
	default:
		if runs, err := parseExpression(p.From); err != nil {
			c.report(from, gravity, "No value can be generated: %v", err)
		} else if len(runs) == 1 {
			c.report(from, Harmless, "Nothing here is random, so the value is always this very text: write a class and a length, as in `[a-z0-9]{16}`")
		}
	}
}

func (c *checker) checkConstraints(p *Parameter) {
	options, _ := p.Node.Entry("options")
	switch {
	case p.Type == Enum && len(p.Options) == 0:
		c.report(p.Node.Lookup("type"), Fatal, "An enum needs a list of `options`")
	case p.Type != Enum && options.Exists():
		c.report(options, Harmless, "`options` must be a list, and applies only to `type: enum`")
	}
	if _, err := regexpsyntax.Parse(p.Pattern, regexpsyntax.Perl); err != nil {
		c.report(p.Node.Lookup("pattern"), Fatal, "The pattern is invalid: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	if key, _ := p.Node.Entry("patternHint"); key.Exists() && p.Pattern == "" {
		c.report(key, Harmless, "`patternHint` does nothing without a `pattern`")
	}
	for _, name := range []string{"minimum", "maximum"} {
		if key, _ := p.Node.Entry(name); key.Exists() && p.Type != Integer && p.Type != Number {
			c.report(key, Harmless, "`%s` applies only to `type: integer` and `type: number`", name)
		}
	}
	if p.Minimum != nil && p.Maximum != nil && *p.Minimum > *p.Maximum {
		c.report(p.Node.Lookup("maximum"), Fatal, "The maximum is less than the minimum")
	}
}

func (c *checker) checkDefault(p *Parameter) {
	value := p.Node.Lookup("value")
	if err := p.Check(p.Default); err != nil {
		fault := c.report(value, BadDefault, "The default of `%s` %v", p.Name, err)
		if p.Type == Enum {
			fault.respell(value, p.Options)
		} else if _, err := p.Type.Literal(p.Default); err != nil && p.Node.Get("type").Exists() {
			fault.fix("Change the type to `string`", edit.Set(p.Node, edit.Entry{Key: "type", Value: edit.String(String)})...)
		}
		return
	}
	for inner := range Placeholders(p.Default) {
		if c.Lookup(inner.Name) != nil {
			c.report(value, Harmless, "A default is not filled in, so `${%s}` reaches the manifest as written", inner.Name)
			return
		}
	}
}

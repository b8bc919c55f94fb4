package render

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kyaml/kyaml/analysis/template"
)

// A ValueError is a bad, missing or unknown value. It never repeats the value.
type ValueError struct {
	Name    string `json:"name"`
	Message string `json:"message"` // a sentence that starts with the display name
	Missing bool   `json:"missing,omitempty"`
}

// ValueErrors is the error for values that a template refuses: at most one for
// each parameter, in the template's order, and then the unknown names.
type ValueErrors []ValueError

// Error returns the messages, one a line, each with its parameter's name.
func (e ValueErrors) Error() string {
	lines := make([]string, len(e))
	for i, fault := range e {
		lines[i] = fault.Message
		if !strings.HasPrefix(fault.Message, fault.Name+" ") {
			lines[i] += " (" + fault.Name + ")"
		}
	}
	return strings.Join(lines, "\n")
}

// A binding gives each parameter its value.
type binding struct {
	template  *Template         // with its conditions decided
	values    map[string]string // without those in errors
	generated []string
	errors    ValueErrors
	warnings  []string
}

func (t *Template) bind(given map[string]string) binding {
	b := binding{values: make(map[string]string, len(t.source.Parameters))}
	typed := map[*template.Parameter][]slot{}
	for _, s := range t.slots {
		if s.typ != template.String {
			typed[s.whole] = append(typed[s.whole], s)
		}
	}
	for _, name := range t.source.Names() {
		p := t.source.Lookup(name)
		value, isGiven := given[name]
		if isGiven && t.ignoresGiven(p) {
			b.warnings = append(b.warnings, name+" is declared twice, so its value is ignored, as it is by oc process; remove one declaration")
			isGiven = false
		}
		if err := b.settle(p, value, isGiven, typed[p]); err != nil {
			b.errors = append(b.errors, ValueError{name, p.Label() + " " + err.Error(), errors.Is(err, template.ErrMissing)})
		} else if inner := t.placeholderIn(p.Default); inner != "" && b.values[name] == p.Default {
			b.warnings = append(b.warnings, fmt.Sprintf("the default of %s is not filled in, so its %s reaches the manifest as written: give %[1]s a value", name, inner))
		}
	}
	if b.template = t.decided(b.values); t.conditional {
		b.excuseUnused(t)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if t.source.Lookup(name) == nil {
			b.errors = append(b.errors, t.unknownName(name))
		}
	}
	return b
}

// placeholderIn returns the first placeholder in a text that names a parameter, or "".
func (t *Template) placeholderIn(text string) string {
	for inner := range template.Placeholders(text) {
		if t.source.Lookup(inner.Name) != nil {
			return inner.In(text)
		}
	}
	return ""
}

// ignoresGiven follows oc process, which gives a value to a name's first entry
// and then reads the last. Where that could only fail, the value counts.
func (t *Template) ignoresGiven(p *template.Parameter) bool {
	if t.source.Shape != template.OpenShift || p.Default == "" && (p.Required || p.From != "") {
		return false
	}
	return slices.ContainsFunc(t.source.Parameters, func(other *template.Parameter) bool { return other != p && other.Name == p.Name })
}

func (b *binding) settle(p *template.Parameter, value string, isGiven bool, typed []slot) (err error) {
	origin := ""
	switch {
	case isGiven:
	case p.Default == "" && p.From != "":
		if value, err = template.Generate(p.From); err != nil {
			return fmt.Errorf("cannot be generated: %w", err)
		}
		b.generated, origin = append(b.generated, p.Name), "the generated value"
	case p.Default != "":
		value, origin = p.Default, "the default"
	}
	if err := checkValue(p, value, typed); err != nil {
		if origin != "" {
			return fmt.Errorf("%w, and %s does not comply", err, origin)
		}
		return err
	}
	b.values[p.Name] = p.Normalize(value)
	return nil
}

func checkValue(p *template.Parameter, value string, typed []slot) error {
	if !utf8.ValidString(value) {
		return errors.New("must be text in UTF-8")
	}
	if err := p.Check(value); err != nil {
		return err
	}
	for _, s := range typed {
		if value == "" && p.Optional {
			break
		}
		if value == "" {
			return template.ErrMissing
		}
		if _, err := s.typ.Literal(value); err != nil {
			return fmt.Errorf("%w, since it fills %s", err, s.node.Path())
		}
	}
	return nil
}

func (t *Template) unknownName(name string) ValueError {
	if near := t.source.Nearest(name); near != "" {
		return ValueError{Name: name, Message: fmt.Sprintf("%s is no parameter of this template; did you mean %s?", name, near)}
	}
	return ValueError{Name: name, Message: name + " is no parameter of this template"}
}

// Validate returns what is wrong with the values, without rendering.
func (t *Template) Validate(values map[string]string) ValueErrors { return t.bind(values).errors }

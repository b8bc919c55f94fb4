package helm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Default is a scalar that an expression gives when the user sets no value.
type Default struct {
	scalar.Reading
	From *Expr
	Path Path // nil for a string in the action itself
}

// Printed returns the text that Helm prints. To Helm, every number in a values
// file is a float.
func (d Default) Printed() string {
	if d.IsNumber() {
		return fmt.Sprint(d.Number())
	}
	return d.Text
}

// IsNumber reports whether the default is an integer or a float.
func (d Default) IsNumber() bool { return d.Type == scalar.Int || d.Type == scalar.Float }

func (d Default) isEmpty() bool {
	return d.Text == "" || d.Type == scalar.Bool && d.Text == "false" || d.IsNumber() && d.Number() == 0
}

// Defaults returns the scalars that an expression of s may give with the chart's
// own values: several in a range, and none where that is not known.
func (c *Chart) Defaults(s *Statement, e *Expr) []Default {
	if e = e.bare(); e == nil || s.scope.typeTested {
		return nil
	}
	if text, isString := e.Literal(); isString {
		return []Default{{Reading: scalar.Reading{Text: text}, From: e}}
	}
	switch e.Calls() {
	case "required":
		return c.Defaults(s, e.Input())
	case "default":
		if len(e.Args) == 2 {
			return c.firstSet(s, e.Args[1], e.Args[0])
		}
		return nil
	case "coalesce", "or":
		return c.firstSet(s, e.Args...)
	case "toString":
		defaults := c.Defaults(s, e.Input())
		for i, d := range defaults {
			defaults[i].Reading = scalar.Reading{Text: d.Printed()}
		}
		return defaults
	case "tpl":
		if len(e.Args) == 2 {
			return slices.DeleteFunc(c.Defaults(s, e.Args[0]), func(d Default) bool { return strings.Contains(d.Text, "{{") })
		}
	}
	path := s.PathOf(e)
	values := c.Lookup(path)
	if len(values) == 0 || Read(c.from.File).Usage().Overwrites(path) {
		return nil
	}
	return slices.DeleteFunc(defaultsAmong(values, path, e), s.setsApart)
}

// setsApart reports whether a condition around s compares a value with its very
// default, which is how a chart gives a text such as "-" a meaning of its own.
// An empty default is also set apart by a condition that asks for the value.
func (s *Statement) setsApart(d Default) bool {
	for block, steps := s.Block, 0; block != nil && d.isEmpty() && steps < maxChain; block, steps = block.Block, steps+1 {
		if block.asksFor(block.Expr, d.Path) {
			return true
		}
	}
	for c, steps := s.scope.comparisons, 0; c != nil && steps < maxChain; c, steps = c.next, steps+1 {
		if c.text == d.Text && slices.Equal(c.path, d.Path) {
			return true
		}
	}
	return false
}

// asksFor reports whether a condition of s is false where the value at path is empty.
func (s *Statement) asksFor(condition *Expr, path Path) bool {
	if condition = condition.bare(); condition.Calls() == "and" {
		return slices.ContainsFunc(condition.Args, func(e *Expr) bool { return s.asksFor(e, path) })
	}
	return condition.Calls() != "default" && slices.Equal(s.PathOf(condition), path)
}

// firstSet returns the defaults of the first choice that is not known to be empty.
func (c *Chart) firstSet(s *Statement, choices ...*Expr) []Default {
	for _, choice := range choices {
		defaults := slices.DeleteFunc(c.Defaults(s, choice), Default.isEmpty)
		if len(defaults) > 0 || !s.PathOf(choice).InValues() {
			return defaults
		}
	}
	return nil
}

func defaultsAmong(values []Value, path Path, from *Expr) []Default {
	if !slices.Contains(path, Each) {
		values = values[:min(len(values), 1)]
	}
	var defaults []Default
	for _, v := range values {
		if tag, _ := v.Tag(); tag != "" || v.Kind() != syntax.Scalar {
			continue
		}
		d := Default{scalar.Reading{Text: v.Value()}, from, path}
		if v.IsPlain() && path.InValues() {
			d.Reading = scalar.Kubernetes.Value(v.Value())
		}
		if d.Type != scalar.Null {
			defaults = append(defaults, d)
		}
	}
	return defaults
}

// Unindented returns the expression whose text e only lays out, and the calls
// that do so, outermost first.
func (e *Expr) Unindented() (content *Expr, layout []*Expr) {
	for e = e.bare(); e.laysOut(); e = e.Input().bare() {
		layout = append(layout, e)
	}
	return e, layout
}

// content is the first result of [Expr.Unindented].
func (e *Expr) content() *Expr {
	for e = e.bare(); e.laysOut(); {
		e = e.Input().bare()
	}
	return e
}

func (e *Expr) laysOut() bool {
	name := e.Calls()
	return name == "indent" || name == "nindent" || name == "trim" || name == "trimSuffix"
}

// YAMLWriter returns the call of toYaml whose text e gives, maybe through tpl, or nil.
func (e *Expr) YAMLWriter() *Expr {
	if e = e.content(); e.Calls() == "tpl" && len(e.Args) > 0 {
		e = e.Args[0].content()
	}
	if name := e.Calls(); name == "toYaml" || name == "mustToYaml" || name == "toYamlPretty" {
		return e
	}
	return nil
}

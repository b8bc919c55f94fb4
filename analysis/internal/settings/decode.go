package settings

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/glob"
	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// An Error is one mistake in settings.
type Error struct {
	Path         string // of the .kyaml.yaml, or empty for an editor's settings
	Line, Column int    // from 1, or 0 where there is no place
	Span         syntax.Span
	Message      string
	Suggestion   string // what was probably meant in place of the span, if anything
}

func (e *Error) Error() string {
	switch {
	case e.Path == "":
		return e.Message
	case e.Line == 0:
		return e.Path + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.Path, e.Line, e.Column, e.Message)
}

// A decoder reads settings from the syntax tree rather than from decoded
// values, so that each error has a line, and off and 1.30 stay as spelled.
type decoder struct {
	path      string // of a settings file
	section   string // of an editor's settings
	ruleNames func() []string

	file   *syntax.File
	offset int // of the document in the file
	errors []*Error
}

// A field is one setting. The dots of its name may also be written as nesting.
type field struct {
	name   string
	decode func(d *decoder, name string, value syntax.Node) change // nil for a bad value
}

// Problems returns the mistakes in the text of a .kyaml.yaml, other than
// those of syntax.
func Problems(file *syntax.File, ruleNames func() []string) []*Error {
	d := decoder{ruleNames: ruleNames, file: file}
	for document := range file.Documents() {
		if document.Sound() {
			d.document(document, projectFields())
		}
	}
	return d.errors
}

func (d *decoder) decode(text string, fields []field) *layer {
	d.file = syntax.Parse(text, syntax.YAML)
	decoded := &layer{text: text}
	for document := range d.file.Documents() {
		decoded.changes = append(decoded.changes, d.document(document, fields)...)
	}
	decoded.errors = d.errors
	return decoded
}

func (d *decoder) document(document syntax.Placed, fields []field) []change {
	d.offset = document.Offset
	if !document.Sound() {
		for _, problem := range document.Problems() {
			d.failAt(problem.Span, problem.Message, "")
		}
		return nil
	}
	if isUnset(document.Root()) {
		return nil
	}
	return d.fields(document.Root(), fields)
}

func (d *decoder) failAt(span syntax.Span, message, suggestion string) {
	if d.section != "" {
		d.errors = append(d.errors, &Error{Message: "the editor's " + d.section + " settings: " + message})
		return
	}
	span = span.Shift(d.offset)
	at := d.file.Position(span.Start, syntax.UTF32)
	d.errors = append(d.errors, &Error{d.path, at.Line + 1, at.Column + 1, span, message, suggestion})
}

// misspelt reports a word that is none of the choices.
func (d *decoder) misspelt(n syntax.Node, message string, choices []string) {
	const mostListed = 15
	near, found := spell.Nearest(n.Value(), choices)
	// Other tools write warn and info.
	if i := slices.IndexFunc(choices, func(c string) bool { return strings.HasPrefix(c, n.Value()) }); !found && i >= 0 && len(n.Value()) >= len("warn") {
		near, found = choices[i], true
	}
	switch {
	case found:
		message += fmt.Sprintf("; did you mean %q?", near)
	case len(choices) <= mostListed:
		message += "; use one of " + strings.Join(choices, ", ")
	}
	d.failAt(n.Content(), message, near)
}

func (d *decoder) fail(n syntax.Node, format string, args ...any) {
	d.failAt(n.Span(), fmt.Sprintf(format, args...), "")
}

// isUnset reports whether a value says nothing, as an editor's defaults do.
// An empty list passes for a map, since Lua has one table for both.
func isUnset(n syntax.Node) bool {
	if n.IsCollection() {
		return n.Size() == 1
	}
	return n.Kind() != syntax.Alias && (n.Value() == "" || n.IsPlain() && (n.Value() == "null" || n.Value() == "~"))
}

// fields returns the changes in the order of the fields, whatever that of the text.
func (d *decoder) fields(n syntax.Node, fields []field) []change {
	changes := make([]change, len(fields))
	d.collect("", n, fields, changes)
	return slices.DeleteFunc(changes, func(c change) bool { return c == nil })
}

func (d *decoder) collect(prefix string, n syntax.Node, fields []field, changes []change) {
	for key, value := range d.entries(strings.TrimSuffix(prefix, "."), n) {
		name := prefix + key.Value()
		exact := slices.IndexFunc(fields, func(f field) bool { return f.name == name })
		nested := slices.ContainsFunc(fields, func(f field) bool { return strings.HasPrefix(f.name, name+".") })
		switch {
		case (exact >= 0 || nested) && isUnset(value), name == "$schema":
		case nested && (exact < 0 || value.Kind() == syntax.Map):
			d.collect(name+".", value, fields, changes)
		case exact >= 0:
			changes[exact] = fields[exact].decode(d, name, value)
		default:
			d.unknown(key, name, fields)
		}
	}
}

func (d *decoder) unknown(key syntax.Node, name string, fields []field) {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	// An editor's section also holds what only its extension reads.
	if _, near := spell.Nearest(name, names); d.section == "" || d.section == "kyaml" && near {
		d.misspelt(key, fmt.Sprintf("unknown setting %q", name), names)
	}
}

// entries yields a map's entries, with aliases resolved, and each key once.
func (d *decoder) entries(name string, n syntax.Node) iter.Seq2[syntax.Node, syntax.Node] {
	return func(yield func(key, value syntax.Node) bool) {
		if n.Kind() != syntax.Map {
			if name == "" {
				name = "settings"
			}
			d.fail(n, "%s must be a map of names to values", name)
			return
		}
		seen := map[string]bool{}
		for key, value := range n.MergedEntries() {
			if seen[key.Value()] {
				d.fail(key, "%q is set twice; keep one", key.Value())
			} else if !yield(key, value.Resolve()) {
				return
			}
			seen[key.Value()] = true
		}
	}
}

// choice returns the index of the value among the choices, or -1.
func (d *decoder) choice(name string, n syntax.Node, choices ...string) int {
	index := slices.Index(choices, n.Value())
	switch {
	case n.Kind() != syntax.Scalar:
		d.fail(n, "%s must be one of %s", name, strings.Join(choices, ", "))
	case index < 0:
		d.misspelt(n, fmt.Sprintf("%s cannot be %q", name, n.Value()), choices)
	}
	return index
}

func (d *decoder) integer(name string, n syntax.Node, least, most int) (int, bool) {
	value, err := strconv.Atoi(n.Value())
	if err != nil || value < least || value > most {
		d.fail(n, "%s must be a whole number from %d to %d", name, least, most)
		return 0, false
	}
	return value, true
}

// texts takes one string or a list of them.
func (d *decoder) texts(name string, n syntax.Node) []syntax.Node {
	items := []syntax.Node{n}
	if n.Kind() == syntax.Seq {
		items = slices.Collect(n.Items())
	}
	var texts []syntax.Node
	for _, item := range items {
		item = item.Resolve()
		switch {
		case item.Kind() == syntax.Alias || item.IsEmpty() && item.HasProperties():
			d.fail(item, "a glob that starts with * or ! needs quotes: %q", item.Span().In(item.Document().Text()))
		case item.Kind() != syntax.Scalar || isUnset(item):
			d.fail(item, "%s must be a string or a list of strings", name)
		default:
			texts = append(texts, item)
		}
	}
	return texts
}

func (d *decoder) globs(name string, n syntax.Node, parse func(string) (glob.Glob, bool)) glob.List {
	var parsed glob.List
	for _, text := range d.texts(name, n) {
		if g, valid := parse(text.Value()); valid {
			parsed = append(parsed, g)
		} else {
			d.fail(text, "%q in %s is not a valid glob; look for an unclosed [ or {", text.Value(), name)
		}
	}
	return parsed
}

func when(valid bool, c change) change {
	if !valid {
		return nil
	}
	return c
}

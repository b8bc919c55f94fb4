package render

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/format"
)

// ReadValues reads a file of values: dotenv, or a map in YAML or JSON. Values are
// taken as spelled, so 1.20, 0755 and NO stay as they are; a list or map becomes
// JSON, for ${{NAME}}. An error names the file and line, and never a value.
func ReadValues(name, text string) (map[string]string, error) {
	return readValues(name, text, func(string) bool { return true })
}

// ReadValues is like the function [ReadValues], but takes a list or map only for a
// parameter that the template uses as ${{NAME}}. For another, it is a text that lacks its quotes.
func (t *Template) ReadValues(name, text string) (map[string]string, error) {
	return readValues(name, text, func(name string) bool {
		p := t.source.Lookup(name)
		return p == nil || slices.ContainsFunc(t.slots, func(s slot) bool { return s.json && s.whole == p })
	})
}

func readValues(name, text string, takesJSON func(name string) bool) (map[string]string, error) {
	r := valueReader{name: name, values: map[string]string{}, lines: map[string]int{}, takesJSON: takesJSON}
	text = strings.TrimPrefix(text, "\ufeff")
	read := r.readYAML
	if isDotenv(name, text) {
		read = r.readDotenv
	}
	if err := read(text); err != nil {
		return nil, err
	}
	return r.values, nil
}

// isDotenv goes by the first entry, and else by the file's name.
func isDotenv(name, text string) bool {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if _, separator, _ := cutAssignment(line); separator != ':' {
			return separator == '='
		}
		break
	}
	return filepath.Ext(name) == ".env" && !strings.HasPrefix(text, "---")
}

type valueReader struct {
	name      string
	values    map[string]string
	lines     map[string]int
	takesJSON func(name string) bool
}

func (r *valueReader) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", r.name, line, fmt.Sprintf(format, args...))
}

func (r *valueReader) set(line int, name, value string) error {
	if earlier, found := r.lines[name]; found && r.values[name] != value {
		return r.errorAt(line, "%s has another value on line %d: remove one", name, earlier)
	}
	r.values[name], r.lines[name] = value, line
	return nil
}

func (r *valueReader) readYAML(text string) error {
	file := syntax.Parse(text, syntax.YAML)
	for d := range file.Documents() {
		lineOf := func(offset int) int { return file.Position(d.Offset+offset, syntax.UTF8).Line + 1 }
		for _, problem := range d.Problems() {
			if problem.Class != syntax.Nonstandard {
				return r.errorAt(lineOf(problem.Start), "%s", withoutExcerpts(problem.Message, d.Text()))
			}
		}
		if hasContent(d.Document) && d.Root().Kind() != syntax.Map {
			return r.errorAt(lineOf(d.Root().Span().Start), "expected NAME=value, or a map of names to values")
		}
		for key, value := range d.Root().MergedEntries() {
			line := lineOf(key.Span().Start)
			if !template.IsName(key.Value()) || value.Indicator() < 0 {
				return r.errorAt(line, "expected NAME: value, with only letters, digits and _ in the name")
			}
			if value.Resolve().IsCollection() && !r.takesJSON(key.Value()) {
				return r.errorAt(line, "%s takes a single value, but YAML reads this one as a list or map: quote it", key.Value())
			}
			spelled, ok := spelling(value)
			if !ok {
				return r.errorAt(line, "the value of %s cannot be read as it stands: quote it", key.Value())
			}
			if err := r.set(line, key.Value(), spelled); err != nil {
				return err
			}
		}
	}
	return nil
}

// withoutExcerpts keeps what a parser's message quotes only if it is a mark such
// as `:`, since more may be a password.
func withoutExcerpts(message, text string) string {
	parts := strings.Split(message, "`")
	if len(parts) > 1 && strings.Contains(text, "`") {
		return parts[0] + "…" // an excerpt's end cannot be told
	}
	for i := 1; i < len(parts); i += 2 {
		if len(parts[i]) > 2 || strings.ContainsFunc(parts[i], func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			parts[i] = "…"
		}
	}
	return strings.Join(parts, "`")
}

// spelling refuses a value that YAML would cut short, as it does !secret and &word.
func spelling(written syntax.Node) (string, bool) {
	n := written.Resolve()
	if n.IsCollection() {
		text, err := format.JSON(n, scalar.Kubernetes)
		return string(text), err == nil
	}
	tag, _ := n.Tag()
	if n.Kind() != syntax.Scalar || tag != "" && tag != "!!str" || n.HasProperties() && n.IsEmpty() {
		return "", false
	}
	if n.IsPlain() && tag == "" && scalar.Kubernetes.TypeOf(n.Value()) == scalar.Null {
		return "", true
	}
	return n.Value(), true
}

func valueLine(name, value string) string {
	if !scalar.CanBeBareKey(name) {
		name = scalar.Quote(name)
	}
	return "  " + name + ": " + scalar.Quote(value) + ",\n"
}

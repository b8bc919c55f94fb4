package render

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format"
)

// An Output is the form that a manifest is written in.
type Output string

// The outputs. The empty one is KYAML.
const (
	KYAML Output = "kyaml"
	YAML  Output = "yaml"
	JSON  Output = "json" // a v1 List
)

// A Result is a filled template.
type Result struct {
	Manifest string
	Target   Target
	// Values holds what each parameter was filled with, passwords included.
	Values map[string]string
	// Generated names the values that are random, and differ each time.
	Generated []string
	// Message is what an OpenShift Template tells its user, with passwords masked.
	Message  string
	Warnings []string
	// Errors lists what a [Template.Preview] left unfilled.
	Errors ValueErrors

	template  *Template
	file      *workspace.File // the manifest before it was restyled
	output    Output
	secrets   []string
	isPreview bool
}

// Render fills the template. A parameter that values does not name takes its
// default, or is generated. The error is [ValueErrors] if the values are at fault.
func (t *Template) Render(ctx context.Context, values map[string]string, output Output) (*Result, error) {
	b := t.bind(values)
	if len(b.errors) > 0 {
		return nil, b.errors
	}
	return b.template.render(ctx, b, output)
}

// Preview is [Template.Render] for showing while someone types. The placeholders
// of bad and missing values stay, and passwords and generated values are hidden.
func (t *Template) Preview(ctx context.Context, values map[string]string, output Output) (*Result, error) {
	b := t.bind(values)
	for name, value := range b.values {
		if slices.Contains(b.generated, name) {
			b.values[name] = generatedMask
		} else if value != "" && t.passwords[name] {
			b.values[name] = mask
		}
	}
	r, err := b.template.render(ctx, b, output)
	if err == nil {
		r.isPreview = true
	}
	return r, err
}

func (t *Template) render(ctx context.Context, b binding, output Output) (*Result, error) {
	r := &Result{
		Target: t.target(), Values: b.values, Generated: b.generated, Errors: b.errors,
		Warnings: slices.Concat(t.warnings, b.warnings), template: t, output: output, secrets: t.secretsAmong(b.values),
	}
	if err := t.checkSize(b.values); err != nil {
		return nil, err
	}
	filled, err := t.fill(b.values)
	if err != nil {
		return nil, errors.New(r.Mask(err.Error()))
	}
	r.file = new(*t.file) // with the template's path, settings and reader
	if t.source.Shape == template.OpenShift {
		a := t.assemble(filled)
		r.file.File, r.Warnings = syntax.Parse(a.out.String(), syntax.YAML), append(r.Warnings, a.warnings...)
		r.Message = t.message(b.values)
	} else {
		r.file.File = t.withoutList(filled)
	}
	r.Manifest, err = r.As(ctx, output)
	if refusal, refused := errors.AsType[*format.Refusal](err); refused {
		return nil, fmt.Errorf("%s: %s", t.shownPath(), r.Mask(refusal.Message))
	} else if err != nil {
		return nil, err
	}
	return r, nil
}

func (t *Template) message(values map[string]string) string {
	text := t.source.Document.Root().Lookup("message").Value()
	return strings.TrimSpace(t.source.Expand(text, func(name string) (string, bool) {
		value, found := values[name]
		if found && t.passwords[name] {
			value = mask
		}
		return value, found
	}))
}

// As returns the manifest in another output.
func (r *Result) As(ctx context.Context, output Output) (string, error) {
	switch output {
	case KYAML, "":
		return restyle(ctx, r.file, format.KYAML)
	case YAML:
		return restyle(ctx, r.file, format.Block)
	case JSON:
		// oc process leaves a List among the objects as it is.
		objects, err := r.objects(r.template == nil || r.template.source.Shape == template.Trailing)
		if err != nil {
			return "", err
		}
		return listOf(objects)
	}
	return "", fmt.Errorf("%q is no output: use kyaml, yaml or json", output)
}

// restyle fails with a [*format.Refusal] where the style cannot hold a document.
func restyle(ctx context.Context, file *workspace.File, style format.Style) (string, error) {
	result, err := format.Format(ctx, file, style)
	if err != nil {
		return "", err
	}
	return result.Text(), unsupported(result.Notices)
}

func unsupported(notices []format.Notice) error {
	for _, notice := range notices {
		if notice.Kind == format.Unsupported {
			return &format.Refusal{Span: notice.Span, Message: notice.Message}
		}
	}
	return nil
}

// Objects returns each object as JSON, with the items of a List in its place.
// A stack is one object.
func (r *Result) Objects() ([]json.RawMessage, error) {
	objects, err := r.objects(true)
	if err != nil {
		return nil, errors.New(r.Mask(err.Error()))
	}
	return objects, nil
}

func (r *Result) objects(flatten bool) ([]json.RawMessage, error) {
	var aliases decode.Expansion
	for d := range r.file.Documents() {
		if err := aliases.Add(d.Document); err != nil {
			return nil, (*format.Refusal)(err)
		}
	}
	var objects []json.RawMessage
	for d := range r.file.Documents() {
		if !hasContent(d.Document) {
			continue
		}
		nodes := []syntax.Node{d.Root()}
		if flatten {
			nodes = flattened(d.Root())
		}
		for _, n := range nodes {
			object, err := format.JSON(n, r.file.Reader)
			if err != nil {
				return nil, err
			}
			objects = append(objects, object)
		}
	}
	return objects, nil
}

// flattened returns the objects that n is, or holds as a List.
func flattened(n syntax.Node) []syntax.Node {
	items := n.Get("items")
	if items.Kind() != syntax.Seq || !strings.HasSuffix(n.Get("kind").Value(), "List") {
		return []syntax.Node{n}
	}
	var objects []syntax.Node
	for item := range items.Items() {
		objects = append(objects, flattened(item)...)
	}
	return objects
}

// Stack returns the text for docker stack deploy. Like the manifest, it has $$
// for each $ that a value brought, and the author's own as they were written.
func (r *Result) Stack() string { return r.file.Text() }

// ValuesFile returns the values as a file for [ReadValues], to render the same
// manifest again. It holds the passwords.
func (r *Result) ValuesFile() string {
	var out strings.Builder
	out.WriteString("---\n{\n")
	for _, name := range slices.Sorted(maps.Keys(r.Values)) {
		out.WriteString(valueLine(name, r.Values[name]))
	}
	out.WriteString("}\n")
	return out.String()
}

package render

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
)

// A Form is what a template asks for: all that is needed to build its form.
type Form struct {
	Name        string   `json:"name"` // of the base template, or of the file
	Revision    string   `json:"-"`    // a short digest of its text
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	Target      Target   `json:"target"`
	Kinds       []string `json:"kinds"` // of the objects that it makes, each once
	Parameters  []Field  `json:"parameters"`
}

// A Field is one parameter. Values are always strings, whatever the type.
type Field struct {
	Name        string        `json:"name"`
	DisplayName string        `json:"displayName"` // never empty
	Description string        `json:"description,omitempty"`
	Group       string        `json:"group,omitempty"`
	Type        template.Type `json:"type"` // never empty
	Default     string        `json:"default,omitempty"`
	Required    bool          `json:"required"`            // the value must not be empty
	Generated   bool          `json:"generated,omitempty"` // a random value is made if none is given
	From        string        `json:"from,omitempty"`      // the expression that makes it
	Options     []string      `json:"options,omitempty"`
	Pattern     string        `json:"pattern,omitempty"` // must match the whole value
	Minimum     *float64      `json:"minimum,omitempty"`
	Maximum     *float64      `json:"maximum,omitempty"`
}

// Form describes the template and its parameters.
func (t *Template) Form() Form {
	annotations := t.source.Document.Root().Lookup("metadata").Lookup("annotations")
	form := Form{Name: t.name, Revision: t.revision, Title: t.title, Target: t.target(), Kinds: t.kinds(), Parameters: []Field{}}
	if t.source.Shape == template.OpenShift {
		form.Title = annotations.Lookup("openshift.io/display-name").Value()
		form.Description = strings.TrimSpace(annotations.Lookup("description").Value())
	}
	form.Title = cmp.Or(form.Title, strings.TrimSuffix(t.name, filepath.Ext(t.name)))
	form.Description = cmp.Or(form.Description, openingComment(t.file.Document(0).Document))
	needed := map[*template.Parameter]bool{}
	for _, s := range t.slots {
		if s.typ != template.String && !s.whole.Optional {
			needed[s.whole] = true
		}
	}
	for _, name := range t.source.Names() {
		p := t.source.Lookup(name)
		field := Field{
			Name: name, DisplayName: p.Label(), Description: p.Description, Group: p.Group, Type: t.source.Control(p), Default: p.Normalize(p.Default),
			Required: p.Required || needed[p], Options: p.Options, Pattern: p.Pattern, Minimum: p.Minimum, Maximum: p.Maximum,
		}
		if p.Default == "" && p.From != "" {
			field.Generated, field.From = true, p.From
		}
		form.Parameters = append(form.Parameters, field)
	}
	return form
}

func (t *Template) kinds() []string {
	kinds := []string{}
	for _, root := range t.objects() {
		for _, object := range flattened(root) {
			if kind := object.Lookup("kind").Value(); kind != "" && !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

// openingComment returns the first paragraph of the comments above a document,
// unless it is a licence. Lines for tools are passed over.
func openingComment(d *syntax.Document) string {
	var lines []string
	end := 0
	for comment := range d.Comments() {
		line := strings.TrimSpace(strings.TrimLeft(comment.In(d.Text()), "#"))
		if comment.Start > d.Root().Span().Start || len(lines) > 0 && (line == "" || strings.Count(d.Text()[end:comment.Start], "\n") > 1) {
			break
		}
		if strings.HasPrefix(line, "Copyright") || strings.HasPrefix(line, "SPDX-") || strings.HasPrefix(line, "Licensed ") {
			break
		}
		if end = comment.End; line != "" && !strings.HasPrefix(line, "kyaml:") && !strings.HasPrefix(line, "yaml-language-server:") {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, " ")
}

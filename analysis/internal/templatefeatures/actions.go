package templatefeatures

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Refactoring changes a template, but not what it renders with its defaults.
type Refactoring struct {
	Title string
	Kind  string // "refactor.extract", "refactor.inline" or "refactor.rewrite"
	Edits func() []syntax.Edit
}

// Actions lists the refactorings at span: extracting a value into a
// parameter, inlining a parameter, and making a template of a manifest.
func Actions(file *workspace.File, span syntax.Span) []Refactoring {
	c := feature.CursorAt(file, span.Start)
	if file.Dialect() == syntax.Helm || !c.Doc.Sound() {
		return nil
	}
	if m, found := mentionAt(c); found {
		return inlinings(c, m)
	}
	x, found := newExtractor(file, c.Doc)
	if !found {
		return nil
	}
	actions := x.extractions(c.Doc, span.Shift(-c.Doc.Offset))
	if x.template == nil {
		actions = append(actions, Refactoring{"Make a template", "refactor.rewrite", func() []syntax.Edit {
			edits, _ := MakeTemplate(file) // a manifest with nothing to extract stays as it is
			return edits
		}})
	}
	return actions
}

func inlinings(c feature.Cursor, m mention) []Refactoring {
	t, p := m.template, m.parameter
	value := p.Normalize(p.Default)
	if !t.Certain || !t.Document.Sound() || value == "" || p.Check(value) != nil || template.HasPlaceholder(value) {
		return nil
	}
	for _, use := range t.AllUses() {
		if use.Name == p.Name && template.IsCondition(use.Node.Key()) {
			return nil // A condition needs its placeholder.
		}
	}
	if t.Stack {
		value = strings.ReplaceAll(value, "$", "$$")
	}
	in := inliner{c.File, t, p, value}
	actions := []Refactoring{{fmt.Sprintf("Inline the parameter %s", p.Name), "refactor.inline", in.everywhere}}
	if m.use.Node.Exists() {
		actions = append(actions, Refactoring{fmt.Sprintf("Write the default of %s here", p.Name), "refactor.inline", func() []syntax.Edit {
			return in.into(c.Doc, m.use.Node)
		}})
	}
	return actions
}

// An inliner writes a parameter's default where its placeholders stand.
type inliner struct {
	file      *workspace.File
	template  *template.Template
	parameter *template.Parameter
	value     string
}

func (in inliner) everywhere() []syntax.Edit {
	edits := syntax.ShiftEdits([]syntax.Edit{in.parameter.Removal()}, in.template.Document.Offset)
	var done syntax.Node
	for d, use := range in.template.AllUses() {
		if use.Name == in.parameter.Name && use.Node != done {
			edits, done = append(edits, in.into(d, use.Node)...), use.Node
		}
	}
	return edits
}

func (in inliner) into(d syntax.Placed, n syntax.Node) []syntax.Edit {
	expand := func(text, value string) string {
		return in.template.Expand(text, func(name string) (string, bool) { return value, name == in.parameter.Name })
	}
	// A word that needs no escape goes into a long text without disturbing its lines.
	isWord := !strings.ContainsAny(in.value, `"'\`) && scalar.CanBePlain("x"+in.value) && in.value[0] != ' '
	text := ""
	switch whole, isWhole := template.Whole(n.Value()); {
	case isWhole && whole.Double && !n.IsKey() && json.Valid([]byte(in.value)):
		text = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ").Replace(strings.TrimSpace(in.value))
	case isWhole:
		typ := in.parameter.TypeIn(in.template.FieldTypes(n, typing.At(in.file, n).Types()))
		if literal, err := typ.Literal(in.value); err == nil && typ != template.String && !whole.Double {
			text = literal
		} else {
			text = edit.Scalar(n, edit.String(in.value))
		}
	case isWord && !n.IsPlain():
		text = expand(n.Text(), in.value)
	default:
		text = edit.Scalar(n, edit.String(expand(n.Value(), in.value)))
	}
	return []syntax.Edit{{Span: n.Content().Shift(d.Offset), Text: text}}
}

package yamlfeatures

import (
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/completion"
	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

func hoverYAML(c feature.Cursor) (feature.Tooltip, bool) {
	n := c.Doc.NodeAt(c.At)
	var text string
	switch {
	case n.Target().Exists():
		text = markdown.Excerpt(n.Target())
	case n.Kind() != syntax.Scalar || n.IsEmpty() || c.At < n.Content().Start:
	case n.Style() == syntax.Literal || n.Style() == syntax.Folded:
	default:
		text = describeScalar(c.File, n)
	}
	return feature.Tooltip{Span: c.InFile(n.Content()), Markdown: text}, text != ""
}

func describeScalar(file *workspace.File, n syntax.Node) string {
	field := describeField(file, n)
	if field != "" && scalar.IsString(n.Value()) {
		return field
	}
	readings := explainReadings(n, file.Reader)
	if field == "" || readings == "" {
		return field + readings
	}
	return markdown.Paragraphs(field, "---", readings)
}

// describeField tells what the schema says of the key, value or item n.
func describeField(file *workspace.File, n syntax.Node) string {
	holder, key := n.Parent(), n.Key()
	if n.IsKey() {
		key = n
	} else if key.Value() == "kind" {
		if place := typing.OfKind(file, holder.Get("apiVersion").Value(), n.Value()); place != nil {
			return markdown.Paragraphs("**"+markdown.Text(n.Value())+"**", completion.Describe(place))
		}
	}
	place := typing.At(file, n)
	if place == nil || key.IsMergeKey() {
		return ""
	}
	title, body := markdown.Code(place.TypeName()), completion.Describe(place)
	if place.Types() == schema.Any && body == "" {
		return ""
	}
	if key.Exists() {
		title = "**" + markdown.Text(feature.LabelOf(key)) + "**: " + title
		required := func(f schema.Field) bool { return f.Required && f.Name == key.Value() }
		if slices.ContainsFunc(typing.At(file, holder).Fields(), required) {
			title += ", required"
		}
	} else if body == "" {
		body = completion.Describe(typing.At(file, holder))
	}
	return markdown.Paragraphs(title, body)
}

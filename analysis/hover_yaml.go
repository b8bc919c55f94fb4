package analysis

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/fragment"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

func hoverYAML(c cursor) (Tooltip, bool) {
	n := c.doc.NodeAt(c.at)
	var markdown string
	switch {
	case n.Target().Exists():
		markdown = excerpt(n.Target())
	case n.Kind() != syntax.Scalar || n.IsEmpty() || c.at < n.Content().Start:
	case n.Style() == syntax.Literal || n.Style() == syntax.Folded:
	default:
		markdown = describeScalar(c.file, n)
	}
	return Tooltip{c.inFile(n.Content()), markdown}, markdown != ""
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
	return paragraphs(field, "---", readings)
}

// describeField tells what the schema says of the key, value or item n.
func describeField(file *workspace.File, n syntax.Node) string {
	holder, key := n.Parent(), n.Key()
	if n.IsKey() {
		key = n
	} else if key.Value() == "kind" {
		if place := typing.OfKind(file, holder.Get("apiVersion").Value(), n.Value()); place != nil {
			return paragraphs("**"+markdownText(n.Value())+"**", describe(place))
		}
	}
	place := typing.At(file, n)
	if place == nil || key.IsMergeKey() {
		return ""
	}
	title, body := markdownCode(place.TypeName()), describe(place)
	if place.Types() == schema.Any && body == "" {
		return ""
	}
	if key.Exists() {
		title = "**" + markdownText(labelOf(key)) + "**: " + title
		required := func(f schema.Field) bool { return f.Required && f.Name == key.Value() }
		if slices.ContainsFunc(typing.At(file, holder).Fields(), required) {
			title += ", required"
		}
	} else if body == "" {
		body = describe(typing.At(file, holder))
	}
	return paragraphs(title, body)
}

// maxListedValues keeps a list of time zones or instance types out of a tooltip.
const maxListedValues = 30

// describe gives a place's description, values and default in Markdown.
func describe(place *schema.Schema) string {
	description := place.Markdown()
	if description == "" {
		description = markdownText(place.Description())
	}
	var deprecation, defaultValue string
	if notice := place.Deprecation(); notice != "" && !strings.Contains(place.Description(), notice) {
		deprecation = "**Deprecated.** " + markdownText(notice)
	}
	if value, found := place.Default(); found {
		defaultValue = "Default: " + markdownValue(value)
	}
	return paragraphs(deprecation, description, listValues(place.Values()), defaultValue)
}

func listValues(values []schema.Value) string {
	if len(values) == 0 {
		return ""
	}
	var listed []string
	for _, value := range values[:min(len(values), maxListedValues)] {
		text := markdownValue(value.Value)
		if value.Description != "" {
			text += ": " + markdownText(abridge(value.Description, excerptWidth))
		}
		listed = append(listed, text)
	}
	if len(values) > maxListedValues {
		listed = append(listed, "…")
	}
	if slices.ContainsFunc(values, func(v schema.Value) bool { return v.Description != "" }) {
		return "Values:\n- " + strings.Join(listed, "\n- ")
	}
	return "Values: " + strings.Join(listed, ", ")
}

func markdownValue(value any) string {
	return markdownCode(abridge(Summary(nodeOfJSON(value, fragment.Text)), excerptWidth))
}

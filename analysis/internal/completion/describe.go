package completion

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/fragment"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/schema"
)

// maxListedValues keeps a list of time zones or instance types out of a tooltip.
const maxListedValues = 30

// Describe gives a place's description, values and default in Markdown.
func Describe(place *schema.Schema) string {
	description := place.Markdown()
	if description == "" {
		description = markdown.Text(place.Description())
	}
	var deprecation, defaultValue string
	if notice := place.Deprecation(); notice != "" && !strings.Contains(place.Description(), notice) {
		deprecation = "**Deprecated.** " + markdown.Text(notice)
	}
	if value, found := place.Default(); found {
		defaultValue = "Default: " + markdownValue(value)
	}
	return markdown.Paragraphs(deprecation, description, listValues(place.Values()), defaultValue)
}

func listValues(values []schema.Value) string {
	if len(values) == 0 {
		return ""
	}
	var listed []string
	for _, value := range values[:min(len(values), maxListedValues)] {
		text := markdownValue(value.Value)
		if value.Description != "" {
			text += ": " + markdown.Text(markdown.Abridge(value.Description, markdown.ExcerptWidth))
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
	return markdown.Code(markdown.Abridge(summary(nodeOfJSON(value, fragment.Text)), markdown.ExcerptWidth))
}

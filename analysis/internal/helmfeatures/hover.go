package helmfeatures

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/helmbuild"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

func hoverAction(c feature.Cursor) (feature.Tooltip, bool) {
	s := statementAt(c)
	if s == nil {
		return hoverGivenValue(c)
	}
	tooltip, found := hoverWord(c, s)
	if !found {
		tooltip.Span = s.Shift(s.Doc.Offset)
	}
	tooltip.Markdown = markdown.Paragraphs(tooltip.Markdown, describeOutput(c.File, s))
	return tooltip, tooltip.Markdown != ""
}

// describeOutput shows what an action prints when the chart is rendered.
func describeOutput(f *workspace.File, s *helm.Statement) string {
	if f.ChartDir == "" || !s.Prints() && s.Keyword != "template" {
		return ""
	}
	texts, values := helmbuild.Prints(f.Reads(), f.ChartDir, f.Path, f.Text(), s.Doc.Offset+s.Start)
	if len(texts) == 0 {
		return ""
	}
	title := "Prints"
	if values != "" {
		title += " with " + markdown.Code(filepath.Base(values))
	}
	if len(texts) == 1 && strings.TrimSpace(texts[0]) == "" {
		return title + " nothing."
	}
	parts := []string{title + ":"}
	if len(texts) > 1 {
		parts[0] = title + ", in turn:"
	}
	for _, text := range texts {
		text = strings.TrimLeft(text, "\r\n")
		content := strings.TrimLeft(text, " ")
		parts = append(parts, markdown.ExcerptOfText(content, len(text)-len(content)))
	}
	return markdown.Paragraphs(parts...)
}

func hoverWord(c feature.Cursor, s *helm.Statement) (feature.Tooltip, bool) {
	chart := helm.ChartOf(c.File)
	if m, found := mentionOfTemplateAt(s, c.At); found {
		for _, named := range chart.Definitions(context.Background()) {
			if named.Name == m.Text {
				return feature.Tooltip{Span: c.InFile(m.Span), Markdown: describeDefinition(named)}, true
			}
		}
		return feature.Tooltip{}, false
	}
	word, found := wordAt(s, c.At)
	if !found {
		return feature.Tooltip{}, false
	}
	text := describePath(chart, word.path())
	if word.field < 0 {
		for _, function := range helm.Functions() {
			if function.Name == word.Text {
				text = describeFunction(function)
			}
		}
	}
	if word.Len() == 0 {
		word.Span = word.expr.Span
	}
	return feature.Tooltip{Span: c.InFile(word.Span), Markdown: text}, text != ""
}

func describeFunction(function helm.Builtin) string {
	return markdown.Paragraphs(markdown.Code(function.Usage), function.Doc)
}

// describePath gives a value's comment and default, or what Helm puts there.
func describePath(chart *helm.Chart, path helm.Path) string {
	if len(path) == 0 {
		return ""
	}
	var about, shown string
	for _, field := range helm.Fields(path[:len(path)-1]) {
		if field.Name == path[len(path)-1] {
			about = field.Doc
		}
	}
	if values := chart.Lookup(path); len(values) > 0 && len(path) > 1 {
		v := values[0]
		about = markdown.Paragraphs(about, strings.ReplaceAll(markdown.Text(v.Comment()), "\n", "  \n"))
		shown = markdown.Paragraphs("In "+markdown.Code(filepath.Base(v.File.Path))+":", excerptOfValue(v))
	} else if path.InValues() && len(path) > 1 {
		shown = "The chart gives it no default."
	}
	if about+shown == "" {
		return ""
	}
	return markdown.Paragraphs(markdown.Code(path.String()), about, shown)
}

func excerptOfValue(v helm.Value) string {
	span := v.Span()
	if v.Key.Exists() && v.Node.Key() == v.Key {
		span.Start = v.Key.Span().Start
	}
	return markdown.ExcerptOfText(span.In(v.Document().Text()), v.Document().Column(span.Start))
}

// describeDefinition shows a named template, from the comment above it.
func describeDefinition(d helm.Definition) string {
	first, last := d.Statements[0], d.Statements[len(d.Statements)-1]
	span := syntax.Span{Start: first.Doc.Offset + first.Start, End: last.Doc.Offset + last.End}
	about := ""
	if comment := d.Comment; comment != nil {
		about = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(comment.Code.In(comment.Doc.Text()), "/*"), "*/"))
	}
	return markdown.Paragraphs(markdown.Text(about), "In "+markdown.Code(filepath.Base(d.File.Path))+":", markdown.ExcerptOfText(d.File.Slice(span), 0))
}

package analysis

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/workspace"
)

func hoverAction(c cursor) (Tooltip, bool) {
	s := statementAt(c)
	if s == nil {
		return Tooltip{}, false
	}
	chart := helm.ChartOf(c.file)
	if m, found := mentionOfTemplateAt(s, c.at); found {
		for _, named := range namedTemplates(context.Background(), chart) {
			if named.Text == m.Text {
				return Tooltip{c.inFile(m.Span), named.describe()}, true
			}
		}
		return Tooltip{}, false
	}
	word, found := wordAt(s, c.at)
	if !found {
		return Tooltip{}, false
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
	return Tooltip{c.inFile(word.Span), text}, text != ""
}

func describeFunction(function helm.Builtin) string {
	return paragraphs(markdownCode(function.Usage), function.Doc)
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
		about = paragraphs(about, strings.ReplaceAll(markdownText(v.Comment()), "\n", "  \n"))
		shown = paragraphs("In "+markdownCode(filepath.Base(v.File.Path))+":", excerptOfValue(v))
	} else if path.InValues() && len(path) > 1 {
		shown = "The chart gives it no default."
	}
	if about+shown == "" {
		return ""
	}
	return paragraphs(markdownCode(path.String()), about, shown)
}

func excerptOfValue(v helm.Value) string {
	span := v.Span()
	if v.Key.Exists() && v.Node.Key() == v.Key {
		span.Start = v.Key.Span().Start
	}
	return excerptOfText(span.In(v.Document().Text()), v.Document().Column(span.Start))
}

// A namedTemplate is a define.
type namedTemplate struct {
	helm.Mention
	file   *workspace.File
	define *helm.Statement
}

func namedTemplates(ctx context.Context, chart *helm.Chart) []namedTemplate {
	var all []namedTemplate
	for file := range chart.Templates(ctx) {
		for _, s := range helm.Read(file.File).Statements {
			if s.Keyword != "define" && s.Keyword != "block" {
				continue
			}
			if mentions := s.Mentions(); len(mentions) > 0 && mentions[0].Defines {
				all = append(all, namedTemplate{mentions[0], file, s})
			}
		}
	}
	return all
}

// describe shows the definition, from the comment above it.
func (n namedTemplate) describe() string {
	statements := helm.Read(n.file.File).Statements
	first := slices.Index(statements, n.define)
	span := n.define.Shift(n.define.Doc.Offset)
	for _, s := range statements[first+1:] {
		if !s.Within(n.define) {
			break
		}
		span.End = s.Doc.Offset + s.End
	}
	about := ""
	if first > 0 && statements[first-1].Keyword == "/*" {
		comment := statements[first-1]
		about = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(comment.Code.In(comment.Doc.Text()), "/*"), "*/"))
	}
	return paragraphs(markdownText(about), "In "+markdownCode(filepath.Base(n.file.Path))+":", excerptOfText(n.file.Slice(span), 0))
}

package templatefeatures

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
)

// A placeholderStart is a placeholder being typed. It is read from the text, since its
// line may be too broken for the tree to show it.
type placeholderStart struct {
	dollar  int
	name    syntax.Span // with the closing braces that are there already
	closing string
}

func placeholderStartAt(text string, at int) (placeholderStart, bool) {
	start := at
	for start > 0 && template.IsNameByte(text[start-1]) {
		start--
	}
	o := placeholderStart{name: syntax.Span{Start: start, End: at}}
	switch {
	case strings.HasSuffix(text[:start], "${"):
		o.dollar, o.closing = start-len("${"), "}"
	case strings.HasSuffix(text[:start], "${{"):
		o.dollar, o.closing = start-len("${{"), "}}"
	default:
		return o, false
	}
	// The word after the cursor is part of the name only if a brace closes it.
	end := at
	for end < len(text) && template.IsNameByte(text[end]) {
		end++
	}
	for range o.closing {
		if end < len(text) && text[end] == '}' {
			end++
			o.name.End = end
		}
	}
	return o, true
}

func completePlaceholder(c feature.Cursor) ([]feature.Completion, bool) {
	o, found := placeholderStartAt(c.Doc.Text(), c.At)
	if !found {
		return nil, false
	}
	t := template.For(c.File.File, c.Doc)
	if t == nil {
		return nil, false
	}
	n := c.Doc.NodeBefore(o.dollar)
	// Defaults are not filled, and neither are comments.
	if inCommentAfter(n, c.Doc.Document, o.dollar) || t.InList(n) && o.dollar < t.List.Span().End {
		return nil, true
	}
	before, after := o.missingQuotes(n)
	var also []syntax.Edit
	if before != "" {
		also = []syntax.Edit{syntax.Insert(c.Doc.Offset+o.dollar, before)}
	}
	var items []feature.Completion
	for _, name := range t.Names() {
		if p := t.Lookup(name); template.IsName(name) {
			items = append(items, feature.Completion{
				Label: name, Kind: feature.CompleteVariable, Detail: summarizeParameter(t, p),
				Documentation: func() string { return describeParameter(t, p) },
				Span:          c.InFile(o.name), Text: name + o.closing + after, Also: also,
			})
		}
	}
	return items, true
}

// inCommentAfter reports whether offset is in a comment, given the last node
// that starts before it.
func inCommentAfter(n syntax.Node, doc *syntax.Document, offset int) bool {
	start := doc.Line(offset).Start
	if !n.IsCollection() {
		start = max(start, n.Span().End)
	}
	return start < offset && strings.Contains(doc.Text()[start:offset], "#")
}

// missingQuotes returns the quotes that the placeholder's scalar n lacks: the
// closing one of a half-typed string, or both inside brackets.
func (o placeholderStart) missingQuotes(n syntax.Node) (before, after string) {
	if !n.Exists() {
		return "", ""
	}
	doc := n.Document()
	rest := strings.TrimSpace(doc.Text()[o.name.End:doc.Line(o.name.End).End])
	switch {
	case n.Kind() == syntax.Scalar && n.Unclosed():
		if rest == "" || rest == "," && n.InFlow() {
			return "", n.Text()[:1]
		}
	case n.InFlow() && n.Style() == syntax.Plain && n.Content().Start == o.dollar:
		if rest == "" || strings.IndexByte(",]}#", rest[0]) >= 0 {
			return `"`, `"`
		}
	}
	return "", ""
}

// summarizeParameter fits on a menu's line: "Copies: integer = 2".
func summarizeParameter(t *template.Template, p *template.Parameter) string {
	const width = 32
	summary := string(t.Control(p))
	if p.DisplayName != "" {
		summary = markdown.Abridge(p.DisplayName, 2*width) + ": " + summary
	}
	if p.Default != "" {
		summary += " = " + shownDefault(t, p, width)
	}
	return summary
}

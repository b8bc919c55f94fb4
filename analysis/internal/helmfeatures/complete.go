package helmfeatures

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func completeAction(c feature.Cursor) ([]feature.Completion, bool) {
	s := statementAt(c)
	if s == nil {
		return completeInText(c)
	}
	if s.Keyword == "/*" {
		return nil, true
	}
	chart := helm.ChartOf(c.File)
	if m, found := mentionOfTemplateAt(s, c.At); found {
		return completeTemplateName(c, s, chart, m), true
	}
	word, found := wordAt(s, c.At)
	switch {
	case !found:
		here := c.InFile(syntax.Span{Start: c.At, End: c.At})
		return slices.Concat(completeOperand(s, chart, here), completeVariable(s, chart, here), completeFunction(here)), true
	case word.field >= 0:
		return completeField(c, chart, word), true
	case word.isVariable():
		return completeVariable(s, chart, c.InFile(word.Span)), true
	case word.expr == nil || word.expr.Kind == helm.Function:
		return completeFunction(c.InFile(word.Span)), true
	}
	return nil, true
}

func completeTemplateName(c feature.Cursor, s *helm.Statement, chart *helm.Chart, m helm.Mention) []feature.Completion {
	if m.Defines {
		return nil
	}
	closer := ""
	if m.End == s.Code.End { // the string is not closed
		m.End, closer = c.At, c.Doc.Text()[m.Start-1:m.Start]
	}
	if strings.ContainsAny(m.In(c.Doc.Text()), "\r\n") {
		return nil
	}
	var items []feature.Completion
	seen := map[string]bool{}
	for _, named := range chart.Definitions(context.Background()) {
		if !seen[named.Name] {
			seen[named.Name] = true
			items = append(items, feature.Completion{
				Label: named.Name, Kind: feature.CompleteReference, Documentation: func() string { return describeDefinition(named) },
				Span: c.InFile(m.Span), Text: named.Name + closer,
			})
		}
	}
	return items
}

func completeField(c feature.Cursor, chart *helm.Chart, word actionWord) []feature.Completion {
	owner := word.statement.PathTo(word.expr, word.field)
	// A named template is most often given the root.
	if owner == nil && word.field == 0 && word.statement.InDefine() && (word.expr.Kind == helm.Dot || word.expr.Head.Text == "$") {
		owner = helm.Path{}
	}
	items := membersOf(chart, owner, c.InFile(word.Span))
	for i, item := range items {
		if !helm.IsFieldName(item.Label) {
			// Only index reaches a key with a dash or a dot.
			typed := syntax.Span{Start: word.expr.Start, End: word.Start}
			object := typed.In(c.Doc.Text())
			if strings.ContainsAny(object, "\r\n") {
				items[i].Label = ""
				continue
			}
			items[i].Span.Start, items[i].Filter, items[i].Continues = c.Doc.Offset+typed.Start, object+item.Label, false
			items[i].Text = "(index " + object[:max(len(object)-1, 1)] + " " + strconv.Quote(item.Label) + ")"
		}
	}
	return slices.DeleteFunc(items, func(item feature.Completion) bool { return item.Label == "" })
}

// completeOperand offers the fields of the dot where nothing is typed yet.
func completeOperand(s *helm.Statement, chart *helm.Chart, span syntax.Span) []feature.Completion {
	items := membersOf(chart, s.PathOf(&helm.Expr{Kind: helm.Dot}), span)
	items = slices.DeleteFunc(items, func(item feature.Completion) bool { return !helm.IsFieldName(item.Label) })
	for i, item := range items {
		items[i].Label, items[i].Text = "."+item.Label, "."+item.Label
	}
	return items
}

func membersOf(chart *helm.Chart, owner helm.Path, span syntax.Span) []feature.Completion {
	if owner == nil {
		return nil
	}
	var items []feature.Completion
	seen := map[string]bool{}
	add := func(name, detail string) {
		if !seen[name] {
			seen[name] = true
			items = append(items, feature.Completion{
				Label: name, Kind: feature.CompleteVariable, Detail: detail, Span: span, Text: name,
				Documentation: func() string { return describePath(helm.ChartOf(chart.File()), owner.To(name)) },
			})
		}
	}
	if fields := helm.Fields(owner); fields != nil {
		for _, field := range fields {
			add(field.Name, field.Usage)
		}
		return items
	}
	for _, v := range chart.Lookup(owner) {
		for key, value := range v.MergedEntries() {
			add(key.Value(), summarizeDefault(value.Resolve()))
		}
	}
	if owner.String() == ".Values" {
		for _, name := range slices.Sorted(maps.Keys(chart.Subcharts())) {
			add(name, "subchart")
		}
	}
	return items
}

func summarizeDefault(n syntax.Node) string {
	const width = 32
	switch {
	case n.Kind() == syntax.Map:
		return "map"
	case n.Kind() == syntax.Seq:
		return "list"
	case n.IsEmpty():
		return "null"
	case n.Style() == syntax.Literal || n.Style() == syntax.Folded:
		return "text"
	}
	return markdown.Abridge(n.Text(), width)
}

func completeVariable(s *helm.Statement, chart *helm.Chart, span syntax.Span) []feature.Completion {
	var items []feature.Completion
	for _, b := range s.Variables() {
		if b.Text == "$" {
			continue
		}
		item := feature.Completion{Label: b.Text, Kind: feature.CompleteVariable, Span: span, Text: b.Text}
		if b.Path != nil {
			item.Detail = b.Path.String()
			item.Documentation = func() string { return describePath(helm.ChartOf(chart.File()), b.Path) }
		}
		items = append(items, item)
	}
	return append(items, feature.Completion{Label: "$", Kind: feature.CompleteVariable, Detail: "the root object", Span: span, Text: "$"})
}

func completeFunction(span syntax.Span) []feature.Completion {
	var items []feature.Completion
	for _, function := range helm.Functions() {
		items = append(items, feature.Completion{
			Label: function.Name, Kind: feature.CompleteFunction, Detail: function.Usage, Span: span, Text: function.Name,
			Documentation: func() string { return describeFunction(function) },
		})
	}
	return items
}

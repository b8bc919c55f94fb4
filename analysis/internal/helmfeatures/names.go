package helmfeatures

import (
	"context"
	"slices"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

func actionName(ctx context.Context, c feature.Cursor) (feature.Name, bool) {
	s := statementAt(c)
	if s == nil {
		return givenValueName(ctx, c)
	}
	chart := helm.ChartOf(c.File)
	if m, found := mentionOfTemplateAt(s, c.At); found {
		return feature.Name{Span: c.InFile(m.Span), Occurrences: func(everywhere bool) []feature.Occurrence {
			return searchChart(ctx, chart, everywhere, func(s *helm.Statement, found func(syntax.Span, bool)) {
				for _, other := range s.Mentions() {
					if other.Text == m.Text {
						found(other.Span, other.Defines)
					}
				}
			})
		}}, true
	}
	word, found := wordAt(s, c.At)
	switch {
	case found && word.isVariable():
		return variableName(ctx, c, chart, word)
	case found && len(word.path()) > 0:
		return valueName(ctx, chart, word.path(), c.InFile(word.Span)), true
	}
	return feature.Name{}, false
}

// searchChart gathers what match finds in the statements of one template, or of all.
func searchChart(ctx context.Context, chart *helm.Chart, everywhere bool, match func(s *helm.Statement, found func(span syntax.Span, declares bool))) []feature.Occurrence {
	var all []feature.Occurrence
	files := slices.Values([]*workspace.File{chart.File()})
	if everywhere {
		files = chart.Templates(ctx)
	}
	for file := range files {
		for _, s := range helm.Read(file.File).Statements {
			match(s, func(span syntax.Span, declares bool) {
				all = append(all, feature.Occurrence{Location: feature.Location{File: file, Span: span.Shift(s.Doc.Offset)}, Declaration: declares})
			})
		}
	}
	return all
}

// declaration returns the span of the file where a variable is declared.
func (w actionWord) declaration() (syntax.Span, bool) {
	if w.expr == nil && w.statement.Declares {
		return w.Shift(w.statement.Doc.Offset), true
	}
	if b := w.statement.Variable(w.Text); b != nil {
		return b.Shift(b.By.Doc.Offset), true
	}
	return syntax.Span{}, false
}

func variableName(ctx context.Context, c feature.Cursor, chart *helm.Chart, word actionWord) (feature.Name, bool) {
	declared, found := word.declaration()
	return feature.Name{Span: c.InFile(word.Span), Occurrences: func(bool) []feature.Occurrence {
		return searchChart(ctx, chart, false, func(s *helm.Statement, found func(syntax.Span, bool)) {
			for _, other := range words(s) {
				if other.Text != word.Text {
					continue
				}
				if span, _ := other.declaration(); span == declared {
					found(other.Span, other.Shift(s.Doc.Offset) == declared)
				}
			}
		})
	}}, found
}

func valueName(ctx context.Context, chart *helm.Chart, path helm.Path, span syntax.Span) feature.Name {
	definitions := func() []feature.Location {
		var all []feature.Location
		for _, v := range chart.Lookup(path) {
			span := syntax.Span{Start: v.Span().Start, End: v.Span().Start}
			if v.Key.Exists() {
				span = v.Key.Content()
			}
			all = append(all, feature.Location{File: v.File, Span: span.Shift(v.Offset)})
		}
		return all
	}
	occurrences := func(everywhere bool) []feature.Occurrence {
		all := searchChart(ctx, chart, everywhere, func(s *helm.Statement, found func(syntax.Span, bool)) {
			for _, other := range words(s) {
				if other.field >= 0 && other.Len() > 0 && slices.Equal(other.path(), path) {
					found(other.Span, false)
				}
			}
		})
		// A subchart has values of its own.
		all = slices.DeleteFunc(all, func(o feature.Occurrence) bool { return o.File.ChartDir != chart.File().ChartDir })
		for _, location := range definitions() {
			all = append(all, feature.Occurrence{Location: location, Declaration: true})
		}
		return all
	}
	return feature.Name{Span: span, Occurrences: occurrences, Definitions: definitions}
}

// Package kustomizefeatures holds the editor features for kustomizations, their resources and their patches.
package kustomizefeatures

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/kustomize"
	"github.com/kyaml/kyaml/analysis/internal/layers"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// Source knows the paths, images, targets and inline patches of a
// kustomization, and of Flux's and Argo CD's additions to one.
var Source = feature.Source{Complete: complete, Hover: hoverInlinePatch}

func isKustomizing(c feature.Cursor) bool {
	root := c.Doc.Root()
	return c.File.Path != "" && c.Doc.Dialect() == syntax.YAML &&
		(kustomization.Is(filepath.Base(c.File.Path), root) || len(layers.Deliveries(layers.Node{Node: root})) > 0)
}

func complete(c feature.Cursor) ([]feature.Completion, bool) {
	if !isKustomizing(c) {
		return nil, false
	}
	if patch, found := inlinePatchAt(c); found {
		return patch.complete(), true
	}
	return completeScalar(c, func(value syntax.Node, typed string) ([]kustomize.Choice, bool) {
		return kustomize.Choices(c.File.Workspace.Reads(context.Background()), c.File.Path, value, typed)
	})
}

// completeScalar offers choices for the value at the cursor, which may be empty or lack its closing quote.
func completeScalar(c feature.Cursor, choose func(value syntax.Node, typed string) ([]kustomize.Choice, bool)) ([]feature.Completion, bool) {
	text, value := c.Doc.Text(), c.Doc.NodeBefore(c.At)
	span := value.Content()
	if value.Kind() != syntax.Scalar || value.IsKey() || value.Style() > syntax.DoubleQuoted || span.Start < c.Doc.Line(c.At).Start {
		return nil, false
	}
	span.End = min(span.End, c.Doc.Line(c.At).End)
	switch {
	case value.IsEmpty() && span.End < c.At && strings.TrimSpace(text[span.End:c.At]) == "":
		span = syntax.Span{Start: c.At, End: c.At}
	case value.Unclosed():
		span = syntax.Span{Start: span.Start + 1, End: c.At}
	case !value.IsPlain():
		span = syntax.Span{Start: span.Start + 1, End: span.End - 1}
	case value.IsEmpty():
		return nil, false
	}
	if !span.Holds(c.At) {
		return nil, false
	}
	choices, known := choose(value, text[span.Start:c.At])
	var items []feature.Completion
	for _, choice := range choices {
		item := feature.Completion{Label: choice.Text, Kind: feature.CompleteReference, Detail: choice.Detail, Span: c.InFile(span), Text: choice.Text, Continues: choice.Continues}
		if quoted := scalar.Quote(choice.Text); value.IsPlain() && (!scalar.CanBePlain(choice.Text) || value.InFlow() && !choice.Continues && c.Doc.Root().Style() == syntax.Flow) {
			item.Text = quoted
		} else if value.Style() == syntax.DoubleQuoted {
			item.Text = quoted[1 : len(quoted)-1]
		}
		items = append(items, item)
	}
	return items, known
}

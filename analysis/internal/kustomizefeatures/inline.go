package kustomizefeatures

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/kustomize"
	"github.com/kyaml/kyaml/analysis/internal/layers"
	"github.com/kyaml/kyaml/analysis/internal/yamlfeatures"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// An inlinePatch is a patch in a block scalar, as a file of its own. Its lines keep their indentation.
type inlinePatch struct {
	feature.Cursor     // in that file
	shift          int // to offsets of the file around it
	target         *layers.Object
}

func inlinePatchAt(c feature.Cursor) (inlinePatch, bool) {
	n, text := c.Doc.NodeBefore(c.At), c.Doc.Text()
	key := strings.ToLower(n.Key().Value() + n.Parent().Key().Value())
	if n.Style() != syntax.Literal || key != "patch" && key != "patchesstrategicmerge" {
		return inlinePatch{}, false
	}
	start, end := c.Doc.Line(n.Content().Start).End, max(n.Span().End, c.At)
	if c.At <= start || c.Doc.Column(c.At) <= n.Parent().Indent() || strings.TrimSpace(text[n.Span().End:end]) != "" {
		return inlinePatch{}, false
	}
	patch, own := inlinePatch{shift: c.Doc.Offset + start}, text[start:end]+c.Doc.LineBreak()
	patch.target, _ = kustomize.Patched(c.File.Workspace.Reads(context.Background()), c.File.Path, n)
	if root := syntax.Parse(own, syntax.YAML).Document(0).Root(); patch.target != nil && root.Kind() == syntax.Map && root.Style() == syntax.Block {
		own = asKindOf(patch.target.ID(), root, c.At-start)
	}
	patch.Cursor = feature.CursorAt(c.File.Workspace.Open(filepath.Join(filepath.Dir(c.File.Path), "<patch>"), "", own), c.At-start)
	return patch, true
}

// asKindOf gives a patch its target's apiVersion and kind in place of its own, without moving its text.
func asKindOf(id layers.ID, root syntax.Node, at int) string {
	text := root.Document().Text()
	for _, entry := range [][2]string{{"apiVersion", id.APIVersion}, {"kind", id.Kind}} {
		value := root.Get(entry[0])
		if value.Value() == entry[1] || value.Exists() && root.Document().Line(value.Span().Start).Holds(at) {
			continue
		}
		if span := value.EntrySpan(); value.Exists() {
			text = text[:span.Start] + strings.Repeat(" ", span.Len()) + text[span.End:]
		}
		text += strings.Repeat(" ", root.Indent()) + entry[0] + ": " + scalar.Quote(entry[1]) + "\n"
	}
	return text
}

func (p inlinePatch) complete() []feature.Completion {
	var items []feature.Completion
	if p.Doc.Root().Kind() == syntax.Seq {
		items, _ = completeScalar(p.Cursor, func(value syntax.Node, typed string) ([]kustomize.Choice, bool) {
			return kustomize.OperationChoices(p.target, value.Key().Value(), typed), true
		})
	} else {
		items, _ = yamlfeatures.Source.Complete(p.Cursor)
	}
	for i := range items {
		items[i].Span, items[i].Also = items[i].Span.Shift(p.shift), syntax.ShiftEdits(items[i].Also, p.shift)
	}
	return items
}

func hoverInlinePatch(c feature.Cursor) (feature.Tooltip, bool) {
	if !isKustomizing(c) {
		return feature.Tooltip{}, false
	}
	patch, found := inlinePatchAt(c)
	if !found {
		return feature.Tooltip{}, false
	}
	tooltip, found := yamlfeatures.Source.Hover(patch.Cursor)
	tooltip.Span = tooltip.Span.Shift(patch.shift)
	return tooltip, found
}

package helmfeatures

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/internal/completion"
	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/helmvalues"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// intoText moves a cursor into values that are written as a block of text. It
// also returns what turns the offsets there into those of the cursor's file.
func intoText(c feature.Cursor) (feature.Cursor, int, bool) {
	n := c.Doc.NodeBefore(c.At)
	inner, offset, found := helmvalues.InText(c.File, n)
	line := c.Doc.Line(c.At)
	// A line that is still blank is no part of the block yet.
	if gap := (syntax.Span{Start: min(n.Span().End, c.At), End: line.End}); !found || c.At < offset ||
		c.At > n.Span().End && (strings.TrimSpace(gap.In(c.Doc.Text())) != "" || c.Doc.Column(c.At) <= n.Parent().Indent()) {
		return c, 0, false
	}
	inner = inner.WithText(c.Doc.Text()[offset:max(n.Span().End, line.End)])
	return feature.CursorAt(inner, c.At-offset), c.Doc.Offset + offset, true
}

func completeInText(c feature.Cursor) ([]feature.Completion, bool) {
	inner, offset, found := intoText(c)
	if !found {
		return nil, false
	}
	items, _ := completion.Complete(inner)
	for i := range items {
		items[i].Span, items[i].Also = items[i].Span.Shift(offset), syntax.ShiftEdits(slices.Clone(items[i].Also), offset)
	}
	return items, true
}

// givenKeyAt returns the key of a chart's value that the cursor is on, and its span in the cursor's file.
func givenKeyAt(c feature.Cursor) (file *workspace.File, key syntax.Node, span syntax.Span, slot helmvalues.Slot, found bool) {
	c, offset, _ := intoText(c)
	if key = c.Doc.NodeAt(c.At); key.IsKey() && !key.IsMergeKey() {
		slot, found = helmvalues.At(c.File, key)
	}
	return c.File, key, c.InFile(key.Content()).Shift(offset), slot, found && len(slot.Path) > 0
}

func hoverGivenValue(c feature.Cursor) (feature.Tooltip, bool) {
	file, key, span, slot, found := givenKeyAt(c)
	if !found || slot.Describe() == "" {
		return feature.Tooltip{}, false
	}
	title, about := "**"+markdown.Text(key.Value())+"**", ""
	if place := typing.At(file, key); place != nil && len(place.TypeName()) > 0 && place.TypeName() != "any" {
		title, about = title+": "+markdown.Code(place.TypeName()), completion.Describe(place)
	}
	return feature.Tooltip{Span: span, Markdown: markdown.Paragraphs(title, about, slot.Describe())}, true
}

// givenValueName names the value whose key is at the cursor.
func givenValueName(ctx context.Context, c feature.Cursor) (feature.Name, bool) {
	file, _, span, slot, found := givenKeyAt(c)
	if !found {
		return feature.Name{}, false
	}
	path := helm.Path{"Values"}
	for _, step := range slot.Path {
		key, isKey := step.(string)
		if !isKey {
			key = helm.Each
		}
		path = append(path, key)
	}
	if file.ChartDir != slot.Chart {
		if file = workspace.Load(file.Reads(), filepath.Join(slot.Chart, "Chart.yaml")); file == nil {
			return feature.Name{}, false
		}
	}
	name := valueName(ctx, helm.ChartOf(file), path, span)
	inOwnChart := name.Definitions
	name.Definitions = func() (all []feature.Location) {
		for _, d := range slot.Declarations() {
			if d.File.Path == "" || !d.Key.Exists() {
				continue
			}
			if declaring := workspace.Load(file.Reads(), d.File.Path); declaring != nil {
				all = append(all, feature.Location{File: declaring, Span: d.Key.Content().Shift(d.Key.Offset)})
			}
		}
		if len(all) == 0 {
			return inOwnChart()
		}
		return all
	}
	return name, true
}

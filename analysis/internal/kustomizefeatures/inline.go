package kustomizefeatures

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/kustomize"
	"github.com/kyaml/kyaml/analysis/internal/layers"
	"github.com/kyaml/kyaml/analysis/internal/yamlfeatures"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// An inlinePatch is a patch in a scalar, as a file of its own.
type inlinePatch struct {
	feature.Cursor // in that file
	outer          feature.Cursor
	style          syntax.Style // of the scalar
	target         *layers.Object
}

func inlinePatchAt(c feature.Cursor) (inlinePatch, bool) {
	n := c.Doc.NodeBefore(c.At)
	key := strings.ToLower(n.Key().Value() + n.Parent().Key().Value())
	isPatch := key == "patch" || key == "patchesstrategicmerge" && (n.Style() == syntax.Literal || kustomization.IsInline(n))
	if !isPatch || n.Kind() != syntax.Scalar {
		return inlinePatch{}, false
	}
	own, at := textAround(c, n)
	if at < 0 {
		return inlinePatch{}, false
	}
	own += c.Doc.LineBreak()
	patch := inlinePatch{outer: c, style: n.Style()}
	patch.target, _ = kustomize.Patched(c.File.Workspace.Reads(context.Background()), c.File.Path, n)
	if root := syntax.Parse(own, syntax.YAML).Document(0).Root(); patch.target != nil && root.Kind() == syntax.Map {
		own, at = asKindOf(patch.target.ID(), root, at)
	}
	patch.Cursor = feature.CursorAt(c.File.Workspace.Open(filepath.Join(filepath.Dir(c.File.Path), "<patch>"), "", own), at)
	return patch, true
}

// textAround returns a scalar's text and the cursor's offset in it, or -1 if the cursor is outside.
// The lines of a literal block keep their indentation.
func textAround(c feature.Cursor, n syntax.Node) (string, int) {
	text := c.Doc.Text()
	if n.Style() == syntax.Literal {
		start, end := c.Doc.Line(n.Content().Start).End, max(n.Span().End, c.At)
		if c.At <= start || c.Doc.Column(c.At) <= n.Parent().Indent() || strings.TrimSpace(text[n.Span().End:end]) != "" {
			return "", -1
		}
		return text[start:end], c.At - start
	}
	if n.IsPlain() {
		return "", -1
	}
	// Escapes and folding move the text about, so a mark finds the cursor again.
	const mark = "\ue000"
	marked := syntax.Parse(text[:c.At]+mark+text[c.At:], syntax.YAML).Document(0).NodeBefore(c.At + len(mark))
	before, after, found := strings.Cut(marked.Value(), mark)
	if !found || marked.Span().Start != n.Span().Start {
		return "", -1
	}
	return before + after, len(before)
}

// inFile moves a span to the file around the patch, if that spells the way from the cursor alike.
func (p inlinePatch) inFile(span syntax.Span) (syntax.Span, bool) {
	way := syntax.Span{Start: min(span.Start, p.Offset()), End: max(span.End, p.Offset())}
	shift := p.outer.Offset() - p.Offset()
	return span.Shift(shift), way.Start+shift >= 0 && way.End+shift <= p.outer.File.Len() && p.outer.File.Slice(way.Shift(shift)) == p.File.Slice(way)
}

// spelled returns what to write in the scalar for a text of the patch. Only a literal block takes more lines.
func (p inlinePatch) spelled(text string) string {
	if p.style == syntax.Literal {
		return text
	}
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		text = text[:end]
	}
	switch p.style {
	case syntax.DoubleQuoted:
		return strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text)
	case syntax.SingleQuoted:
		return strings.ReplaceAll(text, "'", "''")
	}
	return text
}

// asKindOf gives a patch its target's apiVersion and kind in place of its own, and says where the cursor is then.
func asKindOf(id layers.ID, root syntax.Node, at int) (string, int) {
	text, added := root.Document().Text(), ""
	for _, entry := range [][2]string{{"apiVersion", id.APIVersion}, {"kind", id.Kind}} {
		value := root.Get(entry[0])
		if value.Value() == entry[1] || value.Exists() && root.Document().Line(value.Span().Start).Holds(at) {
			continue
		}
		if root.Style() == syntax.Flow {
			if !value.Exists() {
				added += entry[0] + ": " + scalar.Quote(entry[1]) + ", "
			}
			continue
		}
		if span := value.EntrySpan(); value.Exists() {
			text = text[:span.Start] + strings.Repeat(" ", span.Len()) + text[span.End:]
		}
		text += strings.Repeat(" ", root.Indent()) + entry[0] + ": " + scalar.Quote(entry[1]) + "\n"
	}
	if start := root.Content().Start + 1; added != "" && start <= at {
		return text[:start] + added + text[start:], at + len(added)
	}
	return text, at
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
	var kept []feature.Completion
	for _, item := range items {
		fits := true
		move := func(edit syntax.Edit) syntax.Edit {
			span, same := p.inFile(edit.Span)
			fits = fits && same
			return syntax.Edit{Span: span, Text: p.spelled(edit.Text)}
		}
		own := move(syntax.Edit{Span: item.Span, Text: item.Text})
		item.Span, item.Text = own.Span, own.Text
		if p.style != syntax.Literal {
			item.Snippet = ""
		}
		item.Also = slices.Clone(item.Also)
		for i, edit := range item.Also {
			item.Also[i] = move(edit)
		}
		if fits {
			kept = append(kept, item)
		}
	}
	return kept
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
	if span, same := patch.inFile(tooltip.Span); same {
		tooltip.Span = span
	} else {
		tooltip.Span = syntax.Span{Start: c.Offset(), End: c.Offset()}
	}
	return tooltip, found
}

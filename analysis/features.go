package analysis

import (
	"cmp"
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/helmfeatures"
	"github.com/kyaml/kyaml/analysis/internal/kustomizefeatures"
	"github.com/kyaml/kyaml/analysis/internal/templatefeatures"
	"github.com/kyaml/kyaml/analysis/internal/yamlfeatures"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// Complete returns what may be written at offset, best first. The editor
// narrows the list by what is typed.
func Complete(file *workspace.File, offset int) []Completion {
	items, _ := firstAnswer(file, offset, func(s *feature.Source) hook[[]Completion] { return s.Complete })
	return items
}

// maxHints bounds the answer to an editor that asks about a whole large file.
const maxHints = 5000

// InlayHints returns the hints within span, in order.
func InlayHints(file *workspace.File, span syntax.Span, options HintOptions) []InlayHint {
	var hints []InlayHint
	for doc := range file.DocumentsIn(span) {
		for _, s := range sources() {
			if s.Hints != nil {
				hints = append(hints, s.Hints(feature.PartOf(file, doc, span), options)...)
			}
		}
		if len(hints) > maxHints {
			break
		}
	}
	hints = slices.DeleteFunc(hints, func(h InlayHint) bool { return !span.Holds(h.Offset) })
	slices.SortStableFunc(hints, func(a, b InlayHint) int { return cmp.Compare(a.Offset, b.Offset) })
	return hints[:min(len(hints), maxHints)]
}

// Hover explains what stands at offset.
func Hover(file *workspace.File, offset int) (Tooltip, bool) {
	tooltip, found := firstAnswer(file, offset, func(s *feature.Source) hook[Tooltip] { return s.Hover })
	return kustomizefeatures.WithOverlays(feature.CursorAt(file, offset), tooltip, found)
}

type hook[T any] = func(feature.Cursor) (T, bool)

// firstAnswer asks each source that has the hook, until one answers.
func firstAnswer[T any](file *workspace.File, offset int, hookOf func(*feature.Source) hook[T]) (none T, found bool) {
	for _, s := range sources() {
		if ask := hookOf(s); ask != nil {
			if answer, found := ask(feature.CursorAt(file, offset)); found {
				return answer, true
			}
		}
	}
	return none, false
}

// sources lists the sources in the order in which they are asked.
func sources() [5]*feature.Source {
	return [...]*feature.Source{&yamlfeatures.Rules, &helmfeatures.Source, &templatefeatures.Source, &kustomizefeatures.Source, &yamlfeatures.Source}
}

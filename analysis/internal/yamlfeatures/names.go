// Package yamlfeatures gives hover, navigation, tokens and hints for YAML itself, schemas and objects.
package yamlfeatures

import (
	"context"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/completion"
	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/objects"
)

func yamlName(ctx context.Context, c feature.Cursor) (feature.Name, bool) {
	if anchor, found := anchorName(c); found {
		return anchor, true
	}
	at, found := objects.OccurrenceAt(c.File, c.Offset())
	if !found {
		return feature.Name{}, false
	}
	n := feature.Name{Span: at.Span()}
	n.Occurrences = func(everywhere bool) (all []feature.Occurrence) {
		for _, o := range at.Occurrences(ctx, everywhere) {
			all = append(all, feature.Occurrence{Location: feature.Location{File: o.File, Span: o.Span()}, Declaration: o.Declares})
		}
		return all
	}
	n.Definitions = func() (all []feature.Location) {
		if at.Part == objects.Folder {
			if file := objects.FolderFile(ctx, c.File, at.Value); file != nil {
				return []feature.Location{{File: file}}
			}
			return nil
		}
		for _, o := range at.Definitions(ctx) {
			all = append(all, feature.Location{File: o.File, Span: o.Span()})
		}
		return all
	}
	if at.CanBeRenamed() {
		n.RenameEverywhere = func(to string) (feature.Renaming, error) {
			edits, guessed, err := at.Rename(ctx, to)
			renaming := feature.Renaming{Guessed: guessed}
			for file, edits := range edits {
				renaming.Files = append(renaming.Files, feature.FileEdits{File: file, Edits: edits})
			}
			slices.SortFunc(renaming.Files, func(a, b feature.FileEdits) int { return strings.Compare(a.File.Path, b.File.Path) })
			return renaming, err
		}
	}
	return n, true
}

// Source knows YAML itself, schemas and Kubernetes objects.
var Source = feature.Source{Complete: completion.Complete, Hover: hoverYAML, Name: yamlName, Tokens: yamlTokens, Hints: valueHints}

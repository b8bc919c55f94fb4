package analysis

import (
	"context"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/objects"
)

func yamlName(ctx context.Context, c cursor) (name, bool) {
	if anchor, found := anchorName(c); found {
		return anchor, true
	}
	at, found := objects.OccurrenceAt(c.file, c.offset())
	if !found {
		return name{}, false
	}
	n := name{span: at.Span()}
	n.occurrences = func(everywhere bool) (all []Occurrence) {
		for _, o := range at.Occurrences(ctx, everywhere) {
			all = append(all, Occurrence{Location{o.File, o.Span()}, o.Declares})
		}
		return all
	}
	n.definitions = func() (all []Location) {
		if at.Part == objects.Folder {
			if file := objects.FolderFile(ctx, c.file, at.Value); file != nil {
				return []Location{{File: file}}
			}
			return nil
		}
		for _, o := range at.Definitions(ctx) {
			all = append(all, Location{o.File, o.Span()})
		}
		return all
	}
	if at.CanBeRenamed() {
		n.renameEverywhere = func(to string) (Renaming, error) {
			edits, guessed, err := at.Rename(ctx, to)
			renaming := Renaming{Guessed: guessed}
			for file, edits := range edits {
				renaming.Files = append(renaming.Files, FileEdits{file, edits})
			}
			slices.SortFunc(renaming.Files, func(a, b FileEdits) int { return strings.Compare(a.File.Path, b.File.Path) })
			return renaming, err
		}
	}
	return n, true
}

// titleOf names an object as in Deployment/web.
func titleOf(id objects.ID) string {
	if id.Name == "" {
		return abridge(id.Kind, maxLabel)
	}
	return abridge(id.Kind, maxLabel) + "/" + abridge(id.Name, maxLabel)
}

package analysis

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/kustomizefeatures"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

func nameAt(ctx context.Context, file *workspace.File, offset int) (feature.Name, bool) {
	c := feature.CursorAt(file, offset)
	for _, s := range sources() {
		if s.Name == nil {
			continue
		}
		if n, found := s.Name(ctx, c); found {
			return n, true
		}
	}
	return feature.Name{}, false
}

// Definition returns where the name at offset is declared, likeliest first.
func Definition(ctx context.Context, file *workspace.File, offset int) []Location {
	if bases := kustomizefeatures.Definitions(ctx, feature.CursorAt(file, offset)); len(bases) > 0 {
		return bases
	}
	n, found := nameAt(ctx, file, offset)
	if !found {
		return nil
	}
	if n.Definitions != nil {
		return n.Definitions()
	}
	var declarations []Location
	for _, o := range n.Occurrences(true) {
		if o.Declaration {
			declarations = append(declarations, o.Location)
		}
	}
	return declarations
}

// References returns the declarations and uses of the name at offset, in the
// whole workspace, ordered by path and offset.
func References(ctx context.Context, file *workspace.File, offset int) []Occurrence {
	n, found := nameAt(ctx, file, offset)
	if !found {
		return nil
	}
	return sortOccurrences(n.Occurrences(true))
}

// Highlights is [References] within the file.
func Highlights(ctx context.Context, file *workspace.File, offset int) []Occurrence {
	n, found := nameAt(ctx, file, offset)
	if !found {
		return nil
	}
	return sortOccurrences(slices.DeleteFunc(n.Occurrences(false), func(o Occurrence) bool { return o.File.Path != file.Path }))
}

func sortOccurrences(all []Occurrence) []Occurrence {
	slices.SortFunc(all, func(a, b Occurrence) int {
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	return all
}

// PrepareRename returns the span of the name at offset, if it can be renamed.
func PrepareRename(ctx context.Context, file *workspace.File, offset int) (syntax.Span, bool) {
	if n, found := nameAt(ctx, file, offset); found && (n.Rename != nil || n.RenameEverywhere != nil) {
		return n.Span, true
	}
	return syntax.Span{}, false
}

// RenameEverywhere returns the edits that rename the anchor, parameter, object,
// key, port or volume at offset. An error is meant for the user.
func RenameEverywhere(ctx context.Context, file *workspace.File, offset int, to string) (Renaming, error) {
	switch n, _ := nameAt(ctx, file, offset); {
	case n.RenameEverywhere != nil:
		return n.RenameEverywhere(to)
	case n.Rename != nil:
		edits, err := n.Rename(to)
		return Renaming{Files: []FileEdits{{File: file, Edits: edits}}}, err
	}
	return Renaming{}, errors.New("only an anchor, a template parameter or the name of an object, a key, a port or a volume can be renamed")
}

// Rename is [RenameEverywhere] for a name that no other file uses.
func Rename(ctx context.Context, file *workspace.File, offset int, to string) ([]syntax.Edit, error) {
	renaming, err := RenameEverywhere(ctx, file, offset, to)
	if err != nil {
		return nil, err
	}
	if len(renaming.Files) != 1 || renaming.Files[0].File != file {
		return nil, errors.New("other files use this name too")
	}
	return renaming.Files[0].Edits, nil
}

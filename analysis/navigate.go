package analysis

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Location is a span of a file, which need not be open.
type Location struct {
	File *workspace.File
	Span syntax.Span
}

// An Occurrence is a place where a name is written.
type Occurrence struct {
	Location
	Declaration bool
}

// A name is something that is declared in one place and used in others: an
// anchor, a parameter, a Kubernetes object.
type name struct {
	span syntax.Span // of the name under the cursor, without sigils or quotes
	// occurrences finds the declarations and uses, in any order, with spans as
	// above. It need not look outside the cursor's file unless everywhere is set.
	occurrences func(everywhere bool) []Occurrence
	// definitions may be nil: it then means the declarations among the occurrences.
	definitions func() []Location
	// rename returns the edits that give the name a new spelling, or why it
	// cannot have that one. It is nil for what cannot be renamed.
	rename func(to string) ([]syntax.Edit, error)
	// renameEverywhere takes the place of rename for a name that other files may use.
	renameEverywhere func(to string) (Renaming, error)
}

func nameAt(ctx context.Context, file *workspace.File, offset int) (name, bool) {
	c := cursorAt(file, offset)
	for _, s := range sources() {
		if s.name == nil {
			continue
		}
		if n, found := s.name(ctx, c); found {
			return n, true
		}
	}
	return name{}, false
}

// Definition returns where the name at offset is declared, likeliest first.
func Definition(ctx context.Context, file *workspace.File, offset int) []Location {
	n, found := nameAt(ctx, file, offset)
	if !found {
		return nil
	}
	if n.definitions != nil {
		return n.definitions()
	}
	var declarations []Location
	for _, o := range n.occurrences(true) {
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
	return sortOccurrences(n.occurrences(true))
}

// Highlights is [References] within the file.
func Highlights(ctx context.Context, file *workspace.File, offset int) []Occurrence {
	n, found := nameAt(ctx, file, offset)
	if !found {
		return nil
	}
	return sortOccurrences(slices.DeleteFunc(n.occurrences(false), func(o Occurrence) bool { return o.File.Path != file.Path }))
}

func sortOccurrences(all []Occurrence) []Occurrence {
	slices.SortFunc(all, func(a, b Occurrence) int {
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	return all
}

// PrepareRename returns the span of the name at offset, if it can be renamed.
func PrepareRename(ctx context.Context, file *workspace.File, offset int) (syntax.Span, bool) {
	if n, found := nameAt(ctx, file, offset); found && (n.rename != nil || n.renameEverywhere != nil) {
		return n.span, true
	}
	return syntax.Span{}, false
}

// FileEdits are the edits of one file, which need not be open.
type FileEdits struct {
	File  *workspace.File
	Edits []syntax.Edit
}

// A Renaming is the outcome of [RenameEverywhere].
type Renaming struct {
	Files []FileEdits // by path
	// Guessed means that only the name ties some of the files to the declaration, so the user should look first.
	Guessed bool
}

// RenameEverywhere returns the edits that rename the anchor, parameter, object,
// key, port or volume at offset. An error is meant for the user.
func RenameEverywhere(ctx context.Context, file *workspace.File, offset int, to string) (Renaming, error) {
	switch n, _ := nameAt(ctx, file, offset); {
	case n.renameEverywhere != nil:
		return n.renameEverywhere(to)
	case n.rename != nil:
		edits, err := n.rename(to)
		return Renaming{Files: []FileEdits{{file, edits}}}, err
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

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
	if n, found := nameAt(ctx, file, offset); found && n.rename != nil {
		return n.span, true
	}
	return syntax.Span{}, false
}

// Rename returns the edits of the file that rename the anchor or parameter at
// offset. An error is meant for the user.
func Rename(ctx context.Context, file *workspace.File, offset int, to string) ([]syntax.Edit, error) {
	n, found := nameAt(ctx, file, offset)
	if !found || n.rename == nil {
		return nil, errors.New("only an anchor, an alias or a template parameter can be renamed")
	}
	return n.rename(to)
}

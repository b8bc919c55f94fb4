package feature

import (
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

// A Name is something that is declared in one place and used in others: an
// anchor, a parameter, a Kubernetes object.
type Name struct {
	Span syntax.Span // of the name under the cursor, without sigils or quotes
	// Occurrences finds the declarations and uses, in any order, with spans as
	// above. It need not look outside the cursor's file unless everywhere is set.
	Occurrences func(everywhere bool) []Occurrence
	// Definitions may be nil: it then means the declarations among the occurrences.
	Definitions func() []Location
	// Rename returns the edits that give the name a new spelling, or why it
	// cannot have that one. It is nil for what cannot be renamed.
	Rename func(to string) ([]syntax.Edit, error)
	// RenameEverywhere takes the place of Rename for a name that other files may use.
	RenameEverywhere func(to string) (Renaming, error)
}

// FileEdits are the edits of one file, which need not be open.
type FileEdits struct {
	File  *workspace.File
	Edits []syntax.Edit
}

// A Renaming is the outcome of a rename.
type Renaming struct {
	Files []FileEdits // by path
	// Guessed means that only the name ties some of the files to the declaration, so the user should look first.
	Guessed bool
}

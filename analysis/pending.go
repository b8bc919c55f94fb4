package analysis

import (
	"context"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A SymbolKind says what a [Symbol] holds.
type SymbolKind uint8

// The kinds of symbol.
const (
	SymbolDocument SymbolKind = iota // a document that is not a Kubernetes object
	SymbolResource                   // a Kubernetes object
	SymbolMap
	SymbolList
	SymbolString
	SymbolNumber
	SymbolBoolean
	SymbolNull
	SymbolAlias
)

// A Symbol is one line of an outline.
type Symbol struct {
	Name      string // never blank
	Detail    string
	Kind      SymbolKind
	Span      syntax.Span
	Selection syntax.Span // the name, within Span
	Children  []Symbol
}

// Symbols returns the file's outline, with at most limit symbols in all. The
// deepest levels are left out first.
func Symbols(file *workspace.File, limit int) []Symbol { return nil }

// A WorkspaceSymbol is a Kubernetes object, named like Deployment/web.
type WorkspaceSymbol struct {
	Name      string
	Namespace string
	Location
}

// WorkspaceSymbols returns at most limit objects whose names match query, best first.
func WorkspaceSymbols(ctx context.Context, ws *workspace.Workspace, query string, limit int) ([]WorkspaceSymbol, error) {
	return nil, nil
}

// A Fold is a run of lines that can be hidden behind its first. Lines count
// from zero, and a line that opens with the closing bracket is left out.
type Fold struct {
	FirstLine, LastLine int
	Kind                FoldKind
}

// A FoldKind says what a [Fold] hides.
type FoldKind uint8

// The kinds of fold.
const (
	FoldNode FoldKind = iota
	FoldComment
	FoldRegion // from "# region" to "# endregion"
)

// Folds returns at most limit folds in order. The deepest are left out first.
func Folds(file *workspace.File, limit int) []Fold { return nil }

// SelectionRanges returns ever larger spans around offset, ending with the file.
func SelectionRanges(file *workspace.File, offset int) []syntax.Span { return nil }

// A Link is a span that leads to a web page or a file. One of URL and Path is set.
type Link struct {
	Span syntax.Span
	URL  string
	Path string
}

// Links returns the file's first links, at most limit.
func Links(file *workspace.File, limit int) []Link { return nil }

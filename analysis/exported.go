package analysis

import (
	"context"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/outline"
	"github.com/kyaml/kyaml/analysis/internal/templatefeatures"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

//nolint:revive // each is documented in internal/feature or internal/outline
type (
	Completion     = feature.Completion
	CompletionKind = feature.CompletionKind
	FileEdits      = feature.FileEdits
	HintOptions    = feature.HintOptions
	InlayHint      = feature.InlayHint
	Location       = feature.Location
	Occurrence     = feature.Occurrence
	Renaming       = feature.Renaming
	Token          = feature.Token
	TokenKind      = feature.TokenKind
	Tooltip        = feature.Tooltip
	Fold           = outline.Fold
	FoldKind       = outline.FoldKind
	Link           = outline.Link
	Symbol         = outline.Symbol
	SymbolKind     = outline.SymbolKind
	Refactoring    = templatefeatures.Refactoring
)

// The kinds of completion, token, fold and symbol.
const (
	CompleteKey        = feature.CompleteKey
	CompleteValue      = feature.CompleteValue
	CompleteObjectKind = feature.CompleteObjectKind
	CompleteAPIVersion = feature.CompleteAPIVersion
	CompleteSnippet    = feature.CompleteSnippet
	CompleteReference  = feature.CompleteReference
	CompleteVariable   = feature.CompleteVariable
	CompleteFunction   = feature.CompleteFunction
	TokenKey           = feature.TokenKey
	TokenString        = feature.TokenString
	TokenNumber        = feature.TokenNumber
	TokenBoolean       = feature.TokenBoolean
	TokenNull          = feature.TokenNull
	TokenTimestamp     = feature.TokenTimestamp
	TokenAnchor        = feature.TokenAnchor
	TokenTag           = feature.TokenTag
	TokenParameter     = feature.TokenParameter
	TokenKeyword       = feature.TokenKeyword
	TokenFunction      = feature.TokenFunction
	TokenVariable      = feature.TokenVariable
	TokenOperator      = feature.TokenOperator
	TokenComment       = feature.TokenComment
	FoldNode           = outline.FoldNode
	FoldComment        = outline.FoldComment
	FoldRegion         = outline.FoldRegion
	SymbolDocument     = outline.SymbolDocument
	SymbolResource     = outline.SymbolResource
	SymbolMap          = outline.SymbolMap
	SymbolList         = outline.SymbolList
	SymbolString       = outline.SymbolString
	SymbolNumber       = outline.SymbolNumber
	SymbolBoolean      = outline.SymbolBoolean
	SymbolNull         = outline.SymbolNull
	SymbolAlias        = outline.SymbolAlias
)

// Symbols returns the file's outline, with at most limit symbols. The deepest are left out first.
func Symbols(file *workspace.File, limit int) []Symbol { return outline.Symbols(file, limit) }

// Folds returns at most limit folds in order. The deepest are left out first.
func Folds(file *workspace.File, limit int) []Fold { return outline.Folds(file, limit) }

// Links returns the file's first URLs and paths of existing files, at most limit.
func Links(ctx context.Context, file *workspace.File, limit int) []Link {
	return outline.Links(ctx, file, limit)
}

// SelectionRanges returns ever larger spans around offset, ending with the file.
func SelectionRanges(file *workspace.File, offset int) []syntax.Span {
	return outline.SelectionRanges(file, offset)
}

// KeyPath returns the way to the entry at offset, as in spec.ports[0].name.
func KeyPath(file *workspace.File, offset int) string { return outline.KeyPath(file, offset) }

// TemplateActions lists the refactorings of a template or a manifest at span.
func TemplateActions(file *workspace.File, span syntax.Span) []Refactoring {
	return templatefeatures.Actions(file, span)
}

// MakeTemplate returns the edits that make a template of a manifest. An error is meant for the user.
func MakeTemplate(file *workspace.File) ([]syntax.Edit, error) {
	return templatefeatures.MakeTemplate(file)
}

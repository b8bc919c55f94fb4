package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/kyaml/kyaml/analysis"
)

const maxWorkspaceSymbols = 1000

// symbolKinds hold the fitting kind, then one that every client knows.
var symbolKinds = [...][2]protocol.SymbolKind{
	analysis.SymbolDocument: {protocol.SymbolKindNamespace, protocol.SymbolKindNamespace},
	analysis.SymbolResource: {protocol.SymbolKindClass, protocol.SymbolKindClass},
	analysis.SymbolMap:      {protocol.SymbolKindObject, protocol.SymbolKindModule},
	analysis.SymbolList:     {protocol.SymbolKindArray, protocol.SymbolKindArray},
	analysis.SymbolString:   {protocol.SymbolKindString, protocol.SymbolKindString},
	analysis.SymbolNumber:   {protocol.SymbolKindNumber, protocol.SymbolKindNumber},
	analysis.SymbolBoolean:  {protocol.SymbolKindBoolean, protocol.SymbolKindBoolean},
	analysis.SymbolNull:     {protocol.SymbolKindNull, protocol.SymbolKindConstant},
	analysis.SymbolAlias:    {protocol.SymbolKindVariable, protocol.SymbolKindVariable},
}

// An outliner converts the symbols of one document.
type outliner struct {
	doc   document
	kinds [len(symbolKinds)]protocol.SymbolKind
}

func (s *server) documentSymbols(_ context.Context, doc document, _ *protocol.DocumentSymbolParams) (any, error) {
	o := outliner{doc: doc}
	for i, choices := range symbolKinds {
		if o.kinds[i] = choices[0]; !s.client.lists("textDocument.documentSymbol.symbolKind.valueSet", float64(choices[0])) {
			o.kinds[i] = choices[1]
		}
	}
	symbols := analysis.Symbols(doc.File, doc.Settings.MaxItems)
	if s.client.has("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport") {
		return o.nested(symbols), nil
	}
	return o.flat(nil, symbols, ""), nil
}

func (o outliner) nested(symbols []analysis.Symbol) protocol.DocumentSymbolSlice {
	converted := slices.Grow(protocol.DocumentSymbolSlice(nil), len(symbols))
	for _, symbol := range symbols {
		converted = append(converted, protocol.DocumentSymbol{
			Name:           symbol.Name,
			Detail:         optional(symbol.Detail),
			Kind:           o.kinds[symbol.Kind],
			Range:          o.doc.rangeOf(symbol.Span),
			SelectionRange: o.doc.rangeOf(symbol.Selection),
			Children:       o.nested(symbol.Children),
		})
	}
	return converted
}

func (o outliner) flat(list protocol.SymbolInformationSlice, symbols []analysis.Symbol, parent string) protocol.SymbolInformationSlice {
	for _, symbol := range symbols {
		list = append(list, symbolInformation(symbol.Name, parent, o.kinds[symbol.Kind], o.doc.location(symbol.Span)))
		list = o.flat(list, symbol.Children, symbol.Name)
	}
	return list
}

func symbolInformation(name, container string, kind protocol.SymbolKind, at protocol.Location) protocol.SymbolInformation {
	return protocol.SymbolInformation{
		BaseSymbolInformation: protocol.BaseSymbolInformation{Name: name, Kind: kind, ContainerName: optional(container)},
		Location:              at,
	}
}

func (s *server) workspaceSymbols(ctx context.Context, params *protocol.WorkspaceSymbolParams) (any, error) {
	symbols, err := analysis.WorkspaceSymbols(ctx, s.workspace, params.Query, maxWorkspaceSymbols)
	var list protocol.SymbolInformationSlice
	for _, symbol := range symbols {
		at := s.documentOf(symbol.File).location(symbol.Span)
		list = append(list, symbolInformation(symbol.Name, symbol.Namespace, protocol.SymbolKindClass, at))
	}
	return list, err
}

var foldKinds = [...]protocol.FoldingRangeKind{
	analysis.FoldComment: protocol.FoldingRangeKindComment,
	analysis.FoldRegion:  protocol.FoldingRangeKindRegion,
}

func (s *server) foldingRanges(_ context.Context, doc document, _ *protocol.FoldingRangeParams) (any, error) {
	limit := doc.Settings.MaxItems
	if wanted, ok := s.client.at("textDocument.foldingRange.rangeLimit").(float64); ok && wanted >= 1 {
		limit = int(min(float64(limit), wanted))
	}
	folds := analysis.Folds(doc.File, limit)
	ranges := make([]protocol.FoldingRange, len(folds))
	for i, fold := range folds {
		ranges[i] = protocol.FoldingRange{StartLine: uint32(fold.FirstLine), EndLine: uint32(fold.LastLine), Kind: foldKinds[fold.Kind]}
	}
	return ranges, nil
}

func (s *server) selectionRanges(_ context.Context, doc document, params *protocol.SelectionRangeParams) (any, error) {
	ranges := make([]*protocol.SelectionRange, len(params.Positions))
	for i, position := range params.Positions {
		for _, span := range slices.Backward(analysis.SelectionRanges(doc.File, doc.offset(position))) {
			ranges[i] = &protocol.SelectionRange{Range: doc.rangeOf(span), Parent: ranges[i]}
		}
		if ranges[i] == nil {
			ranges[i] = &protocol.SelectionRange{Range: protocol.Range{Start: position, End: position}}
		}
	}
	return ranges, nil
}

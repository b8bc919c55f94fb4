package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"github.com/kyaml/kyaml/analysis"
)

func (s *server) hover(_ context.Context, doc document, params *protocol.HoverParams) (any, error) {
	if !doc.Settings.Hover {
		return nil, nil
	}
	tooltip, found := analysis.Hover(doc.File, doc.offset(params.Position))
	if !found {
		return nil, nil
	}
	return &protocol.Hover{
		Contents: s.client.markup("textDocument.hover.contentFormat", tooltip.Markdown),
		Range:    new(doc.rangeOf(tooltip.Span)),
	}, nil
}

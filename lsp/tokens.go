package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// maxTokens bounds one answer.
const maxTokens = 200_000

// tokenTypes hold the names for each kind of token, the most fitting first.
var tokenTypes = [...][]string{
	analysis.TokenKey:       {"property"},
	analysis.TokenString:    {"string"},
	analysis.TokenNumber:    {"number"},
	analysis.TokenBoolean:   {"boolean", "keyword"},
	analysis.TokenNull:      {"keyword"},
	analysis.TokenTimestamp: {"number"},
	analysis.TokenAnchor:    {"label", "type"},
	analysis.TokenTag:       {"decorator", "type"},
	analysis.TokenParameter: {"parameter", "variable", "keyword"},
	analysis.TokenKeyword:   {"keyword"},
	analysis.TokenFunction:  {"function"},
	analysis.TokenVariable:  {"variable"},
	analysis.TokenOperator:  {"operator"},
	analysis.TokenComment:   {"comment"},
}

// A legend holds the token types that the client knows.
type legend struct {
	protocol.SemanticTokensLegend
	index [len(tokenTypes)]int // into TokenTypes, or -1 for a kind that is left out
}

func newLegend(capabilities tree) (l legend) {
	known := capabilities.list("textDocument.semanticTokens.tokenTypes")
	for kind, names := range tokenTypes {
		choice := slices.IndexFunc(names, func(name string) bool { return len(known) == 0 || slices.Contains(known, any(name)) })
		if l.index[kind] = -1; choice < 0 {
			continue
		}
		if !slices.Contains(l.TokenTypes, names[choice]) {
			l.TokenTypes = append(l.TokenTypes, names[choice])
		}
		l.index[kind] = slices.Index(l.TokenTypes, names[choice])
	}
	if capabilities.lists("textDocument.semanticTokens.tokenModifiers", "declaration") {
		l.TokenModifiers = []string{"declaration"}
	}
	return l
}

func (s *server) allTokens(_ context.Context, doc document, _ *protocol.SemanticTokensParams) (any, error) {
	switch {
	case doc.Len() <= largeFile || !s.client.has("textDocument.semanticTokens.requests.range"):
		return s.client.legend.encode(doc, syntax.Span{End: doc.Len()}), nil
	case s.client.isVSCode():
		// It would take null for a complete answer, and stop asking for ranges.
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesServerCancelled), "a large file has tokens only by range")
	}
	return nil, nil
}

func (s *server) rangeTokens(_ context.Context, doc document, params *protocol.SemanticTokensRangeParams) (any, error) {
	return s.client.legend.encode(doc, doc.span(params.Range)), nil
}

// encode gives five numbers a token, which place it after the one before.
func (l legend) encode(doc document, span syntax.Span) *protocol.SemanticTokens {
	var data []uint32
	var last protocol.Position
	for token := range analysis.Tokens(doc.File, span) {
		if l.index[token.Kind] < 0 {
			continue
		}
		start, end := doc.position(token.Span.Start), doc.position(token.Span.End)
		if start.Line > last.Line {
			last.Character = 0
		}
		var modifiers uint32
		if token.Declaration && l.TokenModifiers != nil {
			modifiers = 1
		}
		data = append(data, start.Line-last.Line, start.Character-last.Character, end.Character-start.Character, uint32(l.index[token.Kind]), modifiers)
		if last = start; len(data) == 5*maxTokens {
			break
		}
	}
	return &protocol.SemanticTokens{Data: data}
}

func (s *server) inlayHints(_ context.Context, doc document, params *protocol.InlayHintParams) (any, error) {
	options := analysis.HintOptions{Values: doc.Settings.InlayValues, ParameterDefaults: doc.Settings.InlayParameterDefaults}
	var hints []protocol.InlayHint
	for _, found := range analysis.InlayHints(doc.File, doc.span(params.Range), options) {
		hint := protocol.InlayHint{Position: doc.position(found.Offset), Label: protocol.String(found.Label), PaddingLeft: new(true)}
		if found.Tooltip != "" {
			hint.Tooltip = protocol.String(found.Tooltip)
		}
		hints = append(hints, hint)
	}
	return hints, nil
}

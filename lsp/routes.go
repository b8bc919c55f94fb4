package lsp

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// routeNotification ignores a method that it does not know, as the protocol asks.
func (s *server) routeNotification(method string, params []byte) error {
	switch method {
	case protocol.MethodTextDocumentDidChange:
		return inOrder(params, s.didChange)
	case protocol.MethodTextDocumentDidOpen:
		return inOrder(params, s.didOpen)
	case protocol.MethodTextDocumentDidSave:
		return inOrder(params, s.didSave)
	case protocol.MethodTextDocumentDidClose:
		return inOrder(params, s.didClose)
	case protocol.MethodCancelRequest:
		return inOrder(params, s.cancelRequest)
	case protocol.MethodWindowWorkDoneProgressCancel:
		return inOrder(params, s.cancelTask)
	case protocol.MethodWorkspaceDidChangeConfiguration:
		return inOrder(params, s.didChangeConfiguration)
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		return inOrder(params, s.didChangeWatchedFiles)
	case protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		return inOrder(params, s.didChangeWorkspaceFolders)
	case protocol.MethodInitialized:
		s.initialized()
	}
	return nil
}

// routeRequest does the part of a request that must keep its place among edits.
func (s *server) routeRequest(method string, params []byte) (job, error) {
	switch method {
	case protocol.MethodTextDocumentDiagnostic:
		return onDocument(s, params, s.pullDiagnostics)
	case protocol.MethodTextDocumentCompletion:
		return onDocument(s, params, s.completion)
	case protocol.MethodCompletionItemResolve:
		return onWorkspace(params, s.resolveCompletion)
	case protocol.MethodTextDocumentHover:
		return onDocument(s, params, s.hover)
	case protocol.MethodTextDocumentCodeAction:
		return onDocument(s, params, s.codeActions)
	case protocol.MethodCodeActionResolve:
		return s.resolveCodeAction(params)
	case protocol.MethodTextDocumentFormatting:
		return onDocument(s, params, s.formatting)
	case protocol.MethodTextDocumentRangeFormatting:
		return onDocument(s, params, s.rangeFormatting)
	case protocol.MethodTextDocumentOnTypeFormatting:
		return onDocument(s, params, s.onTypeFormatting)
	case protocol.MethodTextDocumentWillSaveWaitUntil:
		return onDocument(s, params, s.formatOnSave)
	case protocol.MethodTextDocumentDefinition:
		return onDocument(s, params, s.definition)
	case protocol.MethodTextDocumentReferences:
		return onDocument(s, params, s.references)
	case protocol.MethodTextDocumentDocumentHighlight:
		return onDocument(s, params, s.highlights)
	case protocol.MethodTextDocumentPrepareRename:
		return onDocument(s, params, s.prepareRename)
	case protocol.MethodTextDocumentRename:
		return onDocument(s, params, s.rename)
	case protocol.MethodTextDocumentDocumentLink:
		return onDocument(s, params, s.links)
	case protocol.MethodTextDocumentDocumentSymbol:
		return onDocument(s, params, s.documentSymbols)
	case protocol.MethodWorkspaceSymbol:
		return onWorkspace(params, s.workspaceSymbols)
	case protocol.MethodTextDocumentFoldingRange:
		return onDocument(s, params, s.foldingRanges)
	case protocol.MethodTextDocumentSelectionRange:
		return onDocument(s, params, s.selectionRanges)
	case protocol.MethodTextDocumentSemanticTokensFull:
		return onDocument(s, params, s.allTokens)
	case protocol.MethodTextDocumentSemanticTokensRange:
		return onDocument(s, params, s.rangeTokens)
	case protocol.MethodTextDocumentInlayHint:
		return onDocument(s, params, s.inlayHints)
	case protocol.MethodWorkspaceExecuteCommand:
		return s.executeCommand(params)
	}
	return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "kyaml has no method %q", method)
}

func inOrder[P any](data []byte, handle func(*P) error) error {
	params, err := decode[P](data)
	if err != nil {
		return err
	}
	return handle(params)
}

func onWorkspace[P any](data []byte, handle func(context.Context, *P) (any, error)) (job, error) {
	params, err := decode[P](data)
	return func(ctx context.Context) (any, error) { return handle(ctx, params) }, err
}

// documentParams is what all messages about a document have in common.
type documentParams struct {
	TextDocument struct {
		URI string `json:"uri"`
	} `json:"textDocument"`
}

// onDocument binds a request to its document as it is at this point in the
// order of messages.
func onDocument[P any](s *server, data []byte, handle func(context.Context, document, *P) (any, error)) (job, error) {
	params, err := decode[P](data)
	if err != nil {
		return nil, err
	}
	target, err := decode[documentParams](data)
	if err != nil {
		return nil, err
	}
	return s.withDocument(target.TextDocument.URI, func(ctx context.Context, doc document) (any, error) {
		return handle(ctx, doc, params)
	}), nil
}

package lsp

import (
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// reached returns the document of a file that was reached from doc, which may have no path. Nil stands for doc's own.
func (s *server) reached(doc document, file *workspace.File) document {
	if file == nil {
		return doc
	}
	if file.Path != doc.Path {
		doc = s.documentOf(file)
	}
	doc.File = file
	return doc
}

func (s *server) locate(doc document, place analysis.Location) protocol.Location {
	return s.reached(doc, place.File).location(place.Span)
}

func (s *server) definition(ctx context.Context, doc document, params *protocol.DefinitionParams) (any, error) {
	var locations protocol.LocationSlice
	for _, place := range analysis.Definition(ctx, doc.File, doc.offset(params.Position)) {
		locations = append(locations, s.locate(doc, place))
	}
	return locations, nil
}

func (s *server) references(ctx context.Context, doc document, params *protocol.ReferenceParams) (any, error) {
	var locations protocol.LocationSlice
	for _, occurrence := range analysis.References(ctx, doc.File, doc.offset(params.Position)) {
		if params.Context.IncludeDeclaration || !occurrence.Declaration {
			locations = append(locations, s.locate(doc, occurrence.Location))
		}
	}
	return locations, nil
}

func (s *server) highlights(ctx context.Context, doc document, params *protocol.DocumentHighlightParams) (any, error) {
	var highlights []protocol.DocumentHighlight
	for _, occurrence := range analysis.Highlights(ctx, doc.File, doc.offset(params.Position)) {
		kind := protocol.DocumentHighlightKindRead
		if occurrence.Declaration {
			kind = protocol.DocumentHighlightKindWrite
		}
		highlights = append(highlights, protocol.DocumentHighlight{Range: doc.rangeOf(occurrence.Span), Kind: kind})
	}
	return highlights, nil
}

func (s *server) prepareRename(ctx context.Context, doc document, params *protocol.PrepareRenameParams) (any, error) {
	span, found := analysis.PrepareRename(ctx, doc.File, doc.offset(params.Position))
	if !found {
		return nil, nil
	}
	return &protocol.PrepareRenamePlaceholder{Range: doc.rangeOf(span), Placeholder: doc.Slice(span)}, nil
}

func (s *server) rename(ctx context.Context, doc document, params *protocol.RenameParams) (any, error) {
	if doc.uri == unnamedURI {
		return nil, invalidParams("this buffer has no name; give it one with :write NAME.yaml")
	}
	renaming, err := analysis.RenameEverywhere(ctx, doc.File, doc.offset(params.Position), params.NewName)
	var files []fileEdit
	for _, each := range renaming.Files {
		edit := s.reached(doc, each.File).fileEdit(each.Edits)
		if renaming.Guessed {
			edit.question = &protocol.ChangeAnnotation{Label: "Rename in other folders too", NeedsConfirmation: new(true)}
		}
		files = append(files, edit)
	}
	return s.client.workspaceEdit(files...), err
}

func (s *server) links(ctx context.Context, doc document, _ *protocol.DocumentLinkParams) (any, error) {
	var links []protocol.DocumentLink
	for _, link := range analysis.Links(ctx, doc.File, doc.Settings.MaxItems) {
		target := uri.URI(link.URL)
		if link.Path != "" {
			target = s.uriOf(link.Path)
		}
		links = append(links, protocol.DocumentLink{Range: doc.rangeOf(link.Span), Target: &target})
	}
	return links, nil
}

func (s *server) uriOf(path string) uri.URI {
	if doc, open := s.buffers.snapshot(path); open {
		return doc.uri
	}
	return s.folders.spell(path)
}

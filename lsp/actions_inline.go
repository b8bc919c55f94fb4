package lsp

import (
	"context"
	"errors"

	"go.lsp.dev/protocol"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/format"
)

// maxInlineEdits is about how many bytes of edits come with a list of actions.
const maxInlineEdits = 512 << 10

var errTooManyEdits = errors.New("this changes too much for an editor that cannot apply edits on request; run kyaml on the command line")

// inline gives item its edits if they fit the room that is left. An action that was
// asked for by its kind gets them regardless, since an editor that is saving will not ask again.
func (s *server) inline(ctx context.Context, doc document, action format.Action, item *protocol.CodeAction, room *int, askedFor bool) error {
	changed, edits, notes, err := s.editsOf(ctx, doc, action)
	if err != nil {
		return err
	}
	if encodedSize(edits) > *room {
		if !askedFor && s.client.has("workspace.applyEdit") {
			return errTooManyEdits
		}
		if edits = asOneEdit(changed.Text(), edits); !askedFor && encodedSize(edits) > *room {
			return errTooManyEdits
		}
	}
	*room -= min(encodedSize(edits), *room/2) // Small fixes still fit after a large one.
	item.Edit, item.Command = s.client.workspaceEdit(changed.fileEdit(edits)), notes.command()
	return nil
}

func encodedSize(edits []syntax.Edit) (size int) {
	const ofRange = 100
	for _, edit := range edits {
		size += ofRange + len(edit.Text)
	}
	return size
}

// asOneEdit joins edits, with the text between them.
func asOneEdit(text string, edits []syntax.Edit) []syntax.Edit {
	span := edits[0].Span
	for _, edit := range edits {
		span = syntax.Span{Start: min(span.Start, edit.Start), End: max(span.End, edit.End)}
	}
	after := syntax.Apply(text, edits)
	return []syntax.Edit{{Span: span, Text: after[span.Start : len(after)-(len(text)-span.End)]}}
}

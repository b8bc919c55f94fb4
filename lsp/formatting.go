package lsp

import (
	"context"
	"errors"
	"fmt"
	"path"

	"go.lsp.dev/protocol"

	"github.com/kyaml/kyaml/format"
)

// The editor's tab size is not used: a document keeps its own indentation, and
// must come out the same as from the command line.

func (s *server) formatting(ctx context.Context, doc document, _ *protocol.DocumentFormattingParams) (any, error) {
	return s.formatWith(doc, func() (format.Result, error) { return format.Format(ctx, doc.File, "") })
}

func (s *server) formatOnSave(ctx context.Context, doc document, params *protocol.WillSaveTextDocumentParams) (any, error) {
	// A timed save comes in the middle of typing.
	if !doc.Settings.FormatOnSave || params.Reason == protocol.TextDocumentSaveReasonAfterDelay {
		return []protocol.TextEdit{}, nil
	}
	return s.formatting(ctx, doc, nil)
}

func (s *server) rangeFormatting(ctx context.Context, doc document, params *protocol.DocumentRangeFormattingParams) (any, error) {
	return s.formatWith(doc, func() (format.Result, error) { return format.Range(ctx, doc.File, doc.span(params.Range)) })
}

func (s *server) onTypeFormatting(_ context.Context, doc document, params *protocol.DocumentOnTypeFormattingParams) (any, error) {
	if !doc.Settings.Format || s.refusesForSettings(doc) {
		return []protocol.TextEdit{}, nil
	}
	// Where these edits stand decides where the cursor goes.
	return doc.exactEdits(format.OnType(doc.File, doc.offset(params.Position), params.Ch)), nil
}

// formatWith answers a refusal with no edits rather than an error, which
// editors would show at every save.
func (s *server) formatWith(doc document, run func() (format.Result, error)) ([]protocol.TextEdit, error) {
	if !doc.Settings.Format || s.refusesForSettings(doc) {
		return nil, nil
	}
	result, err := run()
	refusal, refused := errors.AsType[*format.Refusal](err)
	if refused {
		s.reportRefusal(doc, refusal)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for _, notice := range result.Notices {
		switch {
		case notice.Kind == format.Unsupported && refusal == nil:
			refusal = &format.Refusal{Span: notice.Span, Message: notice.Message}
		case notice.Kind == format.Skipped:
			s.tellOnce(protocol.MessageTypeInfo, "kyaml: "+notice.Message)
		}
	}
	s.reportRefusal(doc, refusal)
	s.tellNotes(notes{Changed: notesOf(doc, doc.name(), result).Changed})
	return doc.textEdits(result.Edits()), nil
}

// settingsMistake returns an error while the .kyaml.yaml that governs the file
// has a mistake, which may hide that the file is excluded or has another style.
func (d document) settingsMistake() error {
	if len(d.Settings.Errors) == 0 {
		return nil
	}
	return fmt.Errorf("nothing is formatted or fixed in bulk until this is mended: %w", d.Settings.Errors[0])
}

// refusesForSettings reports whether there is a [document.settingsMistake], and tells the user.
func (s *server) refusesForSettings(doc document) bool {
	err := doc.settingsMistake()
	if err != nil && s.isNewRefusal(doc, err.Error()) {
		s.tell(protocol.MessageTypeWarning, "kyaml: "+err.Error())
	}
	return err != nil
}

// reportRefusal tells the user why a buffer was not formatted, unless that is
// the reason that they heard last. Nil means that it was.
func (s *server) reportRefusal(doc document, refusal *format.Refusal) {
	var reason string
	if refusal != nil {
		reason = refusal.Message
	}
	if s.isNewRefusal(doc, reason) {
		s.tell(protocol.MessageTypeWarning, "kyaml did not format "+doc.describe(refusal.Start, reason))
	}
}

// isNewRefusal records the reason, and reports whether it differs from the buffer's last.
func (s *server) isNewRefusal(doc document, reason string) bool {
	var last string
	if doc.buffer != nil {
		s.buffers.mu.Lock()
		last, doc.buffer.refusal = doc.buffer.refusal, reason
		s.buffers.mu.Unlock()
	}
	return reason != "" && reason != last
}

// describe puts a message after its place.
func (d document) describe(offset int, message string) string {
	return fmt.Sprintf("%s:%d: %s", d.name(), d.line(offset), message)
}

func (d document) name() string { return path.Base(d.uri.Path()) }

// placed adds its place to a refusal.
func (d document) placed(err error) error {
	if refusal, ok := errors.AsType[*format.Refusal](err); ok {
		return errors.New(d.describe(refusal.Start, refusal.Message))
	}
	return err
}

package lsp

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/format"
)

// maxShownNotes is how many notes fit in a pop-up. The log gets them all.
const maxShownNotes = 3

type convertArgument struct {
	URI   string          `json:"uri"`
	To    format.Style    `json:"to"`
	Range *protocol.Range `json:"range"`
	// Preview set to false spares the user a folder's confirmation.
	Preview *bool `json:"preview"`
}

func (a *convertArgument) options() (options format.ConvertOptions, label string, err error) {
	switch options.To = cmp.Or(a.To, format.KYAML); options.To {
	case format.KYAML:
		return options, "Convert to KYAML", nil
	case format.Block:
		return options, "Convert to block YAML", nil
	}
	return options, "", invalidParams("cannot convert to %q; choose kyaml or block", a.To)
}

// A conversion gathers the edits of files, and what the user should know of them.
type conversion struct {
	// preview lets the user pick among the edits, so each file gets just one.
	preview bool
	edits   []fileEdit
	// left tells of what stays as it is; changed, of values that will read otherwise.
	left, changed []string
}

func (c *conversion) add(ctx context.Context, doc document, options format.ConvertOptions) error {
	result, err := format.Convert(ctx, doc.File, options)
	if err != nil {
		return doc.placed(err)
	}
	for _, notice := range result.Notices {
		switch notice.Kind {
		case format.Skipped, format.Unsupported:
			c.left = append(c.left, doc.describe(notice.Start, notice.Message))
		case format.Reinterpreted, format.QuotedPlaceholder:
			c.changed = append(c.changed, doc.describe(notice.Start, notice.Message))
		}
	}
	if edits := result.Edits(); len(edits) > 0 {
		if c.preview {
			edits = []syntax.Edit{joined(doc.Text(), edits)}
		}
		c.edits = append(c.edits, doc.fileEdit(edits))
	}
	return nil
}

// joined returns one edit that does what the sorted edits do.
func joined(text string, edits []syntax.Edit) syntax.Edit {
	span := syntax.Span{Start: edits[0].Start, End: edits[len(edits)-1].End}
	return syntax.Edit{Span: span, Text: syntax.Apply(text[:span.End], edits)[span.Start:]}
}

func (s *server) convert(ctx context.Context, doc document, argument *convertArgument) (any, error) {
	options, label, err := argument.options()
	if err != nil {
		return nil, err
	}
	if argument.Range != nil {
		options.Within = new(doc.span(*argument.Range))
	}
	var c conversion
	if err := c.add(ctx, doc, options); err != nil {
		return nil, err
	}
	return s.finishConversion(ctx, &c, label)
}

func (s *server) convertFolder(data []byte, progress protocol.ProgressToken) (job, error) {
	argument, err := decode[convertArgument](data)
	if err != nil {
		return nil, err
	}
	options, label, err := argument.options()
	return func(ctx context.Context) (any, error) {
		dir := pathOf(argument.URI)
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil, invalidParams("%s is not a folder", cmp.Or(dir, argument.URI))
		}
		c := conversion{preview: argument.Preview == nil || *argument.Preview}
		err := s.withProgress(ctx, progress, label, func(ctx context.Context, report func(done, total int)) error {
			return s.convertBelow(ctx, &c, dir, options, report)
		})
		if err != nil {
			return nil, err
		}
		return s.finishConversion(ctx, &c, label)
	}, err
}

// convertBelow goes on past a file that cannot be converted.
func (s *server) convertBelow(ctx context.Context, c *conversion, dir string, options format.ConvertOptions, report func(done, total int)) error {
	paths, failures := s.workspace.Discover(ctx, dir)
	for i := 0; i < len(paths) && ctx.Err() == nil; i++ {
		if doc, err := s.read(paths[i]); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", paths[i], err))
		} else if err := doc.settingsMistake(); err != nil {
			failures = append(failures, err)
		} else if err := c.add(ctx, doc, options); err != nil {
			failures = append(failures, err)
		}
		report(i+1, len(paths))
	}
	for _, failure := range failures {
		c.left = append(c.left, failure.Error())
	}
	c.left = slices.Compact(c.left) // a mistake in the settings stops each file below them
	return ctx.Err()
}

func (s *server) finishConversion(ctx context.Context, c *conversion, label string) (applied, error) {
	if len(c.edits) == 0 && len(c.left) == 0 {
		s.tell(protocol.MessageTypeInfo, "There is nothing to convert.")
	}
	s.tellNotes(protocol.MessageTypeWarning, "Not converted:", c.left)
	result, err := s.apply(ctx, label, c.preview, c.edits...)
	if len(result.Changed) > 0 {
		s.tellNotes(protocol.MessageTypeInfo, "Now read otherwise:", c.changed)
	}
	return result, err
}

func (s *server) tellNotes(kind protocol.MessageType, heading string, notes []string) {
	if len(notes) == 0 {
		return
	}
	shown := heading + "\n" + strings.Join(notes[:min(len(notes), maxShownNotes)], "\n")
	if len(notes) > maxShownNotes {
		shown += fmt.Sprintf("\nand %d more, in the language server's log", len(notes)-maxShownNotes)
		// Editors may keep only warnings in their log.
		all := &protocol.LogMessageParams{Type: protocol.MessageTypeWarning, Message: heading + "\n" + strings.Join(notes, "\n")}
		s.notify(protocol.MethodWindowLogMessage, all)
	}
	s.tell(kind, shown)
}

package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format"
)

type convertArgument struct {
	URI   string          `json:"uri"`
	To    format.Style    `json:"to"`
	Range *protocol.Range `json:"range"`
	// Preview set to false spares the user a folder's confirmation.
	Preview *bool `json:"preview"`
	// DryRun only lists a folder's files. Files, unless nil, holds the URIs of those to convert.
	DryRun bool     `json:"dryRun"`
	Files  []string `json:"files"`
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

const nothingToConvert = "There is nothing to convert."

func (s *server) convert(ctx context.Context, doc document, argument *convertArgument) (any, error) {
	options, label, err := argument.options()
	if err != nil {
		return nil, err
	}
	if argument.Range != nil {
		options.Within = new(doc.span(*argument.Range))
	}
	result, err := format.Convert(ctx, doc.File, options)
	if err == nil {
		err = s.keepsBuilds(ctx, doc, result)
	}
	if err != nil {
		return nil, err
	}
	n := notesOf(doc, doc.name(), result)
	if !result.Changed() && len(n.Left) == 0 {
		s.tell(protocol.MessageTypeInfo, nothingToConvert)
	}
	return s.applyAndTell(ctx, label, n, doc.fileEdit(result.Edits()))
}

// keepsBuilds refuses a conversion that would change what a kustomization or a chart builds.
func (s *server) keepsBuilds(ctx context.Context, doc document, result format.Result) error {
	if !result.Changed() || doc.Path == "" {
		return nil
	}
	return changedBuild(doc.name(), format.ChangedBuilds(ctx, s.workspace, []string{doc.Path}, func(f *workspace.File) (format.Result, error) {
		if f.Text() != doc.Text() {
			return format.Result{}, protocol.ErrContentModified // and so the client refuses the edit
		}
		return result, nil
	})[doc.Path])
}

func changedBuild(name, change string) error {
	if change == "" {
		return nil
	}
	return fmt.Errorf("%s is left as it is, because %s", name, change)
}

// A folderConversion gathers the edits of files, and is the command's answer.
type folderConversion struct {
	applied
	Files []convertedFile `json:"files"`
	// Left tells of what cannot be converted.
	Left []string `json:"left"`

	dir     string
	options format.ConvertOptions
	// question, unless empty, is what the client asks of each file.
	question string
	edits    []fileEdit
	// changedBuilds says, by path, what converting a file would change in a build.
	changedBuilds map[string]string
}

type convertedFile struct {
	URI string `json:"uri"`
	// Meanings tells of each value that reads otherwise after the conversion.
	Meanings []string `json:"meanings"`
}

func (s *server) convertFolder(data []byte, progress protocol.ProgressToken) (job, error) {
	argument, err := decode[convertArgument](data)
	if err != nil {
		return nil, err
	}
	options, label, err := argument.options()
	return func(ctx context.Context) (any, error) {
		c := &folderConversion{dir: pathOf(argument.URI), options: options}
		if info, err := os.Stat(c.dir); err != nil || !info.IsDir() {
			return nil, invalidParams("%s is not a folder", cmp.Or(c.dir, argument.URI))
		}
		if argument.Preview == nil || *argument.Preview {
			c.question = label
		}
		err := s.withProgress(ctx, progress, label, func(ctx context.Context, report func(done, total int)) error {
			return s.convertBelow(ctx, c, argument.Files, report)
		})
		if err == nil && !argument.DryRun {
			c.applied, err = s.applyConversion(ctx, c, label)
		}
		return c, err
	}, err
}

// convertBelow goes on past a file that cannot be converted.
func (s *server) convertBelow(ctx context.Context, c *folderConversion, chosen []string, report func(done, total int)) error {
	var paths []string
	var failures []error
	if chosen == nil {
		paths, failures = s.workspace.Discover(ctx, c.dir)
	}
	for _, uri := range chosen {
		paths = append(paths, pathOf(uri))
	}
	c.changedBuilds = format.ChangedBuilds(ctx, s.workspace, paths, func(f *workspace.File) (format.Result, error) { return format.Convert(ctx, f, c.options) })
	for i := 0; i < len(paths) && ctx.Err() == nil; i++ {
		if doc, err := s.read(paths[i]); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", paths[i], err))
		} else if err := doc.settingsMistake(); err != nil {
			failures = append(failures, err)
		} else if err := c.add(ctx, doc); err != nil {
			failures = append(failures, err)
		}
		report(i+1, len(paths))
	}
	for _, failure := range failures {
		c.Left = append(c.Left, failure.Error())
	}
	c.Left = slices.Compact(c.Left) // a mistake in the settings stops each file below them
	return ctx.Err()
}

func (c *folderConversion) add(ctx context.Context, doc document) error {
	name, err := filepath.Rel(c.dir, doc.Path)
	if err = cmp.Or(err, changedBuild(name, c.changedBuilds[doc.Path])); err != nil {
		return err
	}
	result, err := format.Convert(ctx, doc.File, c.options)
	if refusal, refused := errors.AsType[*format.Refusal](err); refused {
		return fmt.Errorf("%s:%d: %w", name, doc.line(refusal.Start), err)
	} else if err != nil {
		return err
	}
	n, edits := notesOf(doc, name, result), result.Edits()
	if c.Left = append(c.Left, n.Left...); len(edits) == 0 {
		return nil
	}
	var question *protocol.ChangeAnnotation
	if c.question != "" {
		// The user picks among edits, so each file gets just one.
		edits = []syntax.Edit{joined(doc.Text(), edits)}
		question = &protocol.ChangeAnnotation{Label: c.question, NeedsConfirmation: new(true), Description: optional(strings.Join(n.Changed, "\n"))}
	}
	edit := doc.fileEdit(edits)
	edit.question = question
	c.edits, c.Files = append(c.edits, edit), append(c.Files, convertedFile{string(doc.uri), n.Changed})
	return nil
}

// joined returns one edit that does what the sorted edits do.
func joined(text string, edits []syntax.Edit) syntax.Edit {
	span := syntax.Span{Start: edits[0].Start, End: edits[len(edits)-1].End}
	return syntax.Edit{Span: span, Text: syntax.Apply(text[:span.End], edits)[span.Start:]}
}

func (s *server) applyConversion(ctx context.Context, c *folderConversion, label string) (applied, error) {
	if len(c.edits) == 0 && len(c.Left) == 0 {
		s.tell(protocol.MessageTypeInfo, nothingToConvert)
	}
	n := notes{Left: c.Left}
	for _, file := range c.Files {
		n.Changed = append(n.Changed, file.Meanings...)
	}
	if c.question == "" {
		return s.applyAndTell(ctx, label, n, c.edits...)
	}
	// The client does not say which files the user picked, so all is told before the choice.
	s.tellNotes(notes{Left: n.Left})
	s.tellList("Converting will change how these are read:", n.Changed, 0)
	return s.apply(ctx, label, c.edits...)
}

package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/format/render"
)

func (s *server) makeTemplate(ctx context.Context, doc document, _ *target) (any, error) {
	edits, err := analysis.MakeTemplate(doc.File)
	if err != nil {
		return nil, err
	}
	return s.apply(ctx, "Make a template", doc.fileEdit(edits))
}

func openTemplate(doc document) (*render.Template, error) {
	template, err := render.Open(doc.File)
	if errors.Is(err, render.ErrNotTemplate) {
		err = fmt.Errorf("this file %w", render.ErrNotTemplate)
	}
	return template, err
}

func parameters(_ context.Context, doc document, _ *target) (any, error) {
	template, err := openTemplate(doc)
	if err != nil {
		return nil, err
	}
	return template.Form(), nil
}

type renderArgument struct {
	Values map[string]string `json:"values"`
	Output render.Output     `json:"output"`
	// Final asks for the real manifest, passwords included, rather than a preview.
	Final bool `json:"final"`
}

func renderTemplate(ctx context.Context, doc document, argument *renderArgument) (any, error) {
	if !slices.Contains([]render.Output{"", render.KYAML, render.YAML, render.JSON}, argument.Output) {
		return nil, invalidParams("cannot render as %q; choose kyaml, yaml or json", argument.Output)
	}
	template, err := openTemplate(doc)
	if err != nil {
		return nil, err
	}
	return template.Answer(ctx, argument.Values, argument.Output, argument.Final)
}

// A valuesArgument is a file of values.
type valuesArgument struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

func readValues(_ context.Context, doc document, argument *valuesArgument) (any, error) {
	template, err := openTemplate(doc)
	if err != nil {
		return nil, err
	}
	return template.ReadValues(argument.Name, argument.Text)
}

package kustomizefeatures

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/builders"
	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/kustomize"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

func placeOf(c feature.Cursor) build.Place {
	return build.Place{Path: c.File.Path, Span: syntax.Span{Start: c.Offset(), End: c.Offset()}}
}

// WithOverlays adds to a field's tooltip what the builds make of its value.
func WithOverlays(c feature.Cursor, tooltip feature.Tooltip, found bool) (feature.Tooltip, bool) {
	if c.File.Path == "" || !c.File.Role().Kustomized {
		return tooltip, found
	}
	r := c.File.Workspace.Reads(context.Background())
	changes, unseen := kustomize.Changes(r, placeOf(c))
	var lines []string
	for _, change := range changes {
		line := "- " + markdown.Code(builders.Name(r, change.Build)) + " removes it"
		if change.Value != "" {
			line = "- " + markdown.Code(builders.Name(r, change.Build)) + ": " + markdown.Code(markdown.Abridge(change.Value, feature.MaxLabel))
		}
		if by := workspace.Load(r, change.By.Path); change.By.Path != "" && by != nil {
			name := builders.Name(r, build.Target{Path: by.Path})
			line += ", from " + markdown.Code(fmt.Sprintf("%s:%d", name, by.Position(change.By.Start, syntax.UTF8).Line+1))
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		return tooltip, found
	}
	if unseen > 0 {
		lines = append(lines, fmt.Sprintf("- %d more builds are not shown", unseen))
	}
	section := "**Changed in**\n\n" + strings.Join(slices.Compact(lines), "\n")
	if !found {
		return feature.Tooltip{Span: c.InFile(c.Doc.NodeAt(c.At).Content()), Markdown: section}, true
	}
	tooltip.Markdown = section + "\n\n---\n\n" + tooltip.Markdown
	return tooltip, true
}

// Definitions leads from a patch to its base, and from a path to its file.
func Definitions(ctx context.Context, c feature.Cursor) (locations []feature.Location) {
	if c.File.Path == "" || !c.File.Role().Kustomized && !isKustomizing(c) {
		return nil
	}
	r := c.File.Workspace.Reads(ctx)
	for _, place := range kustomize.Definitions(r, placeOf(c)) {
		if file := workspace.Load(r, place.Path); file != nil {
			locations = append(locations, feature.Location{File: file, Span: place.Span})
		}
	}
	return locations
}

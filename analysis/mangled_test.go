package analysis

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

func mangle(random *rand.Rand, text string) string {
	pieces := []string{
		"", "", "", " ", "  ", "\t", "\n", "\r\n", "\r", ":", ": ", "-", "- ", "? ", ",", "{", "}", "[", "]", `"`, "'", "#", " #",
		"*", "&", "&a ", "*a", "!", "|", ">", "{{", "}}", "${", "\n---\n", "...", "\\", "é", "\xff", "\x00", "<<: ",
	}
	for range random.IntN(6) {
		start := random.IntN(len(text) + 1)
		end := min(start+random.IntN(4)*random.IntN(8), len(text))
		text = text[:start] + pieces[random.IntN(len(pieces))] + text[end:]
	}
	if random.IntN(4) == 0 {
		text = text[:random.IntN(len(text)+1)]
	}
	return text
}

var allSamples = []string{blockSample, wideSample, kyamlSample, jsonSample, inlineSample, helmSample, oddSample}

func TestFeaturesStayInsideMangledFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 140 {
		sample := allSamples[round%len(allSamples)]
		checkFeatures(t, mangle(random, sample), sample == helmSample)
	}
}

func FuzzFeatures(f *testing.F) {
	for _, sample := range allSamples {
		f.Add(sample, sample == helmSample)
	}
	f.Fuzz(func(t *testing.T, text string, helm bool) {
		if len(text) <= 1000 {
			checkFeatures(t, text, helm)
		}
	})
}

type spanChecker struct {
	t     *testing.T
	file  *workspace.File
	where string
}

func (c *spanChecker) require(holds bool, format string, args ...any) {
	if !holds {
		c.t.Fatalf("%s: %s\nin %q", c.where, fmt.Sprintf(format, args...), c.file.Text())
	}
}

func (c *spanChecker) within(what string, inner, outer syntax.Span) {
	if inner.Start < outer.Start || inner.End < inner.Start || inner.End > outer.End {
		c.require(false, "%s %v is not within %v", what, inner, outer)
	}
}

func (c *spanChecker) inFile(what string, span syntax.Span) {
	c.within(what, span, syntax.Span{End: c.file.Len()})
}

func checkFeatures(t *testing.T, text string, helm bool) {
	c := &spanChecker{t, openSample(t, text, helm), "whole file"}
	defer func() {
		if cause := recover(); cause != nil {
			t.Logf("%s in %q", c.where, text)
			panic(cause)
		}
	}()
	c.wholeFile()
	for offset := -1; offset <= len(text)+1; offset++ {
		c.where = fmt.Sprint("offset ", offset)
		c.at(offset, min(max(offset, 0), len(text)))
	}
}

func (c *spanChecker) wholeFile() {
	whole := syntax.Span{End: c.file.Len()}
	c.symbols(Symbols(c.file, 1000), whole)
	lastLine := c.file.Position(whole.End, syntax.UTF8).Line
	for _, fold := range Folds(c.file, 1000) {
		c.require(fold.FirstLine >= 0 && fold.FirstLine < fold.LastLine && fold.LastLine <= lastLine, "fold %v", fold)
	}
	for _, link := range Links(c.t.Context(), c.file, 1000) {
		c.inFile("link", link.Span)
	}
	for _, span := range []syntax.Span{whole, {Start: whole.End / 3, End: whole.End / 2}} {
		done := 0
		for token := range Tokens(c.file, span) {
			c.within("token", token.Span, syntax.Span{Start: done, End: whole.End})
			c.require(token.Span.Len() > 0 && !strings.ContainsAny(c.file.Slice(token.Span), "\r\n"), "token %v is not on one line", token)
			done = token.Span.End
		}
		for _, hint := range InlayHints(c.file, span, HintOptions{Values: true, ParameterDefaults: true}) {
			c.require(span.Holds(hint.Offset), "hint %v", hint)
		}
	}
}

func (c *spanChecker) symbols(symbols []Symbol, parent syntax.Span) {
	for _, symbol := range symbols {
		c.require(strings.TrimSpace(symbol.Name) != "", "a symbol has no name")
		c.within("symbol", symbol.Span, parent)
		c.within("symbol's name", symbol.Selection, symbol.Span)
		c.symbols(symbol.Children, symbol.Span)
	}
}

func (c *spanChecker) at(offset, clamped int) {
	ctx := c.t.Context()
	for i, item := range Complete(c.file, offset) {
		c.inFile("completion", item.Span)
		if !item.Span.Holds(clamped) || strings.ContainsAny(c.file.Slice(item.Span), "\r\n") {
			c.require(false, "completion %q replaces %v", item.Label, item.Span)
		}
		for _, edit := range item.Also {
			c.inFile("further edit", edit.Span)
			c.require(edit.End <= item.Span.Start || edit.Start >= item.Span.End, "the edits of %q overlap", item.Label)
		}
		if i == 0 && item.Documentation != nil {
			item.Documentation()
		}
	}
	if tooltip, found := Hover(c.file, offset); found {
		c.inFile("hover", tooltip.Span)
	}
	for _, location := range Definition(ctx, c.file, offset) {
		c.inFile("definition", location.Span)
	}
	for _, o := range slices.Concat(References(ctx, c.file, offset), Highlights(ctx, c.file, offset)) {
		c.inFile("occurrence", o.Span)
	}
	if span, found := PrepareRename(ctx, c.file, offset); found {
		c.inFile("name", span)
		edits, _ := Rename(ctx, c.file, offset, "OTHER")
		for _, edit := range edits {
			c.inFile("rename", edit.Span)
		}
	}
	inner := syntax.Span{Start: clamped, End: clamped}
	for _, span := range SelectionRanges(c.file, offset) {
		c.within("selection", inner, span)
		c.inFile("selection", span)
		inner = span
	}
	KeyPath(c.file, offset)
}

package analysis

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// markerFeatures print each feature's answer. Other test files may add to them in init.
var markerFeatures = map[string]func(markerCase) string{
	"complete":      markerCase.complete,      // [N]: the first N items
	"accept":        markerCase.accept,        // LABEL: the text with that item's snippet put in
	"documentation": markerCase.documentation, // LABEL
	"hover":         markerCase.hover,
	"definition":    markerCase.definition,
	"references":    func(c markerCase) string { return c.occurrences(References(c.Context(), c.file, c.offset)) },
	"highlights":    func(c markerCase) string { return c.occurrences(Highlights(c.Context(), c.file, c.offset)) },
	"rename":        markerCase.rename, // NAME
	"tokens":        markerCase.tokens,
	"hints":         markerCase.hints,
	"symbols":       func(c markerCase) string { return c.outline(Symbols(c.file, c.limit()), "") }, // [N]
	"search":        markerCase.search,                                                              // [QUERY]
	"folds":         markerCase.folds,                                                               // [N]
	"selection":     markerCase.selection,
	"links":         markerCase.links, // [N]
	"path":          func(c markerCase) string { return KeyPath(c.file, c.offset) },
}

func (c markerCase) limit() int {
	limit, _ := strconv.Atoi(c.argument)
	return cmp.Or(limit, 1000)
}

func (c markerCase) whole() syntax.Span { return syntax.Span{End: c.file.Len()} }

func lines[T any](all []T, line func(T) string) string {
	var out strings.Builder
	for _, each := range all {
		out.WriteString(strings.TrimRight(line(each), " ") + "\n")
	}
	return out.String()
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func (c markerCase) complete() string {
	items := Complete(c.file, c.offset)
	return lines(items[:min(len(items), c.limit())], func(item Completion) string {
		return item.Label + when(item.Detail != "", "  ("+item.Detail+")") + when(item.Deprecated, "  deprecated") + when(item.Continues, "  …")
	})
}

func (c markerCase) item() Completion {
	items := Complete(c.file, c.offset)
	i := slices.IndexFunc(items, func(item Completion) bool { return item.Label == c.argument })
	if i < 0 {
		c.Fatalf("%q is not among:\n%s", c.argument, c.complete())
	}
	return items[i]
}

// expandSnippet indents a snippet as editors do, and leaves its tab stops to see.
func expandSnippet(file *workspace.File, item Completion) string {
	line := file.Slice(syntax.Span{Start: item.Span.Start - file.Position(item.Span.Start, syntax.UTF8).Column, End: item.Span.Start})
	margin := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return strings.ReplaceAll(item.Snippet, "\n", file.DocumentAt(item.Span.Start).LineBreak()+margin)
}

func withItem(file *workspace.File, item Completion, text string) string {
	return syntax.Apply(file.Text(), append(slices.Clone(item.Also), syntax.Edit{Span: item.Span, Text: text}))
}

func (c markerCase) accept() string {
	item := c.item()
	return withItem(c.file, item, cmp.Or(expandSnippet(c.file, item), item.Text+cursorMark))
}

func (c markerCase) documentation() string { return c.item().Documentation() }

func (c markerCase) hover() string {
	tooltip, found := Hover(c.file, c.offset)
	return when(found, "«"+c.file.Slice(tooltip.Span)+"»\n"+tooltip.Markdown)
}

func (c markerCase) relative(path string) string {
	relative, err := filepath.Rel(c.root, path)
	if err != nil {
		c.Fatal(err)
	}
	return filepath.ToSlash(relative)
}

func (c markerCase) location(l Location) string {
	at := l.File.Position(l.Span.Start, syntax.UTF32)
	return fmt.Sprintf("%s:%d:%d %s", c.relative(l.File.Path), at.Line+1, at.Column+1, l.File.Slice(l.Span))
}

func (c markerCase) definition() string {
	return lines(Definition(c.Context(), c.file, c.offset), c.location)
}

func (c markerCase) occurrences(all []Occurrence) string {
	return lines(all, func(o Occurrence) string { return c.location(o.Location) + when(o.Declaration, " (declaration)") })
}

func (c markerCase) rename() string {
	renaming, err := RenameEverywhere(c.Context(), c.file, c.offset, c.argument)
	if err != nil {
		return "error: " + err.Error()
	}
	if _, found := PrepareRename(c.Context(), c.file, c.offset); !found {
		c.Error("PrepareRename refuses what Rename takes")
	}
	if edits, err := Rename(c.Context(), c.file, c.offset, c.argument); err == nil {
		return syntax.Apply(c.file.Text(), edits)
	}
	var changed []string
	for _, each := range renaming.Files {
		renamed := each.File.WithText(syntax.Apply(each.File.Text(), each.Edits))
		old, start := slices.Collect(strings.Lines(each.File.Text())), 0
		for i, line := range slices.Collect(strings.Lines(renamed.Text())) {
			if line != old[i] {
				indent := len(line) - len(strings.TrimLeft(line, " "))
				changed = append(changed, c.location(Location{File: renamed, Span: syntax.Span{Start: start + indent, End: start + len(line) - 1}}))
			}
			start += len(line)
		}
	}
	return when(renaming.Guessed, "guessed\n") + strings.Join(changed, "\n")
}

func (c markerCase) tokens() string {
	kinds := [...]string{
		"key", "string", "number", "boolean", "null", "timestamp", "anchor", "tag",
		"parameter", "keyword", "function", "variable", "operator", "comment",
	}
	var edits []syntax.Edit
	for token := range Tokens(c.file, c.whole()) {
		text := fmt.Sprintf("«%s%s %s»", kinds[token.Kind], when(token.Declaration, "!"), c.file.Slice(token.Span))
		edits = append(edits, syntax.Edit{Span: token.Span, Text: text})
	}
	return syntax.Apply(c.file.Text(), edits)
}

func (c markerCase) hints() string {
	var edits []syntax.Edit
	for _, hint := range InlayHints(c.file, c.whole(), HintOptions{Values: true, ParameterDefaults: true}) {
		edits = append(edits, syntax.Insert(hint.Offset, "«"+hint.Label+"»"))
	}
	return syntax.Apply(c.file.Text(), edits)
}

func (c markerCase) outline(symbols []Symbol, indent string) string {
	kinds := [...]string{"document", "resource", "map", "list", "string", "number", "boolean", "null", "alias"}
	var out strings.Builder
	for _, s := range symbols {
		first, last := c.file.Position(s.Span.Start, syntax.UTF8), c.file.Position(s.Span.End, syntax.UTF8)
		fmt.Fprintf(&out, "%s%s  %s %d-%d%s\n", indent, s.Name, kinds[s.Kind], first.Line+1, last.Line+1, when(s.Detail != "", "  "+s.Detail))
		out.WriteString(c.outline(s.Children, indent+"  "))
	}
	return out.String()
}

func (c markerCase) search() string {
	symbols, err := WorkspaceSymbols(c.Context(), c.file.Workspace, c.argument, 1000)
	if err != nil {
		c.Fatal(err)
	}
	return lines(symbols, func(s WorkspaceSymbol) string { return s.Name + "  " + c.location(s.Location) + "  " + s.Namespace })
}

func (c markerCase) folds() string {
	return lines(Folds(c.file, c.limit()), func(f Fold) string {
		return fmt.Sprintf("%d-%d %s", f.FirstLine+1, f.LastLine+1, [...]string{"", "comment", "region"}[f.Kind])
	})
}

func (c markerCase) selection() string {
	return lines(SelectionRanges(c.file, c.offset), func(span syntax.Span) string { return strconv.Quote(c.file.Slice(span)) })
}

func (c markerCase) links() string {
	return lines(Links(c.Context(), c.file, c.limit()), func(link Link) string {
		if link.Path != "" {
			return c.file.Slice(link.Span) + " -> " + c.relative(link.Path)
		}
		return c.file.Slice(link.Span) + " -> " + link.URL
	})
}

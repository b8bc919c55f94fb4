package lsp

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"

	"github.com/kyaml/kyaml/analysis"
)

const (
	completionTriggers  = `{.*"$ `
	completionItem      = "textDocument.completion.completionItem."
	documentationFormat = completionItem + "documentationFormat"
)

// completions keep the latest list, whose documentation the client asks for an item at a time.
type completions struct {
	mu     sync.Mutex
	serial int
	owner  *buffer
	items  []analysis.Completion
}

func (c *completions) keep(owner *buffer, items []analysis.Completion) (serial int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.serial++
	c.owner, c.items = owner, items
	return c.serial
}

func (c *completions) documentation(serial, index int) func() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if serial != c.serial || index < 0 || index >= len(c.items) {
		return nil
	}
	return c.items[index].Documentation
}

// forget lets go of a list that may hold a closed buffer's text.
func (c *completions) forget(closed *buffer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.owner == closed {
		c.owner, c.items = nil, nil
	}
}

var completionKinds = [...]protocol.CompletionItemKind{
	analysis.CompleteKey:        protocol.CompletionItemKindProperty,
	analysis.CompleteValue:      protocol.CompletionItemKindValue,
	analysis.CompleteObjectKind: protocol.CompletionItemKindClass,
	analysis.CompleteAPIVersion: protocol.CompletionItemKindModule,
	analysis.CompleteSnippet:    protocol.CompletionItemKindSnippet,
	analysis.CompleteReference:  protocol.CompletionItemKindReference,
	analysis.CompleteVariable:   protocol.CompletionItemKindVariable,
	analysis.CompleteFunction:   protocol.CompletionItemKindFunction,
}

func (s *server) completion(_ context.Context, doc document, params *protocol.CompletionParams) (any, error) {
	if !doc.Settings.Completion {
		return &protocol.CompletionList{}, nil
	}
	offset := doc.offset(params.Position)
	found := withoutEnterTraps(doc, offset, analysis.Complete(doc.File, offset), params.Context.TriggerKind)
	serial := s.completions.keep(doc.buffer, found)
	lazy := s.client.lists(completionItem+"resolveSupport.properties", "documentation")
	list := &protocol.CompletionList{Items: make([]protocol.CompletionItem, len(found))}
	list.IsIncomplete = slices.ContainsFunc(found, s.client.mustAskAgain)
	for i, completion := range found {
		item := s.client.completionItem(doc, completion)
		item.SortText.Set(fmt.Sprintf("%05d", i))
		if !lazy {
			item.Documentation = s.client.documentation(completion.Documentation)
		} else if completion.Documentation != nil {
			item.Data = fmt.Appendf(nil, "[%d,%d]", serial, i)
		}
		list.Items[i] = item
	}
	return list, nil
}

// closingTabStop matches a snippet that has no text after one of its numbered stops.
var closingTabStop = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$([1-9]\d*|\{[1-9].*\})(\$0)?$`) })

func (c client) completionItem(doc document, completion analysis.Completion) protocol.CompletionItem {
	edit := &protocol.TextEdit{Range: doc.rangeOf(completion.Span), NewText: completion.Text}
	item := protocol.CompletionItem{Label: completion.Label, Kind: completionKinds[completion.Kind], TextEdit: edit}
	if completion.Detail != "" {
		item.Detail.Set(completion.Detail)
	}
	if completion.Filter != "" {
		item.FilterText.Set(completion.Filter)
	}
	if len(completion.Also) > 0 {
		item.AdditionalTextEdits = doc.textEdits(completion.Also)
	}
	indentation := protocol.InsertTextModeAsIs
	if completion.Snippet != "" && c.has(completionItem+"snippetSupport") {
		edit.NewText, item.InsertTextFormat = completion.Snippet, protocol.InsertTextFormatSnippet
		indentation = protocol.InsertTextModeAdjustIndentation
		if c.name == "helix" && closingTabStop().MatchString(edit.NewText) {
			// Helix 25.07 crashes at the Tab after such a stop is typed over.
			edit.NewText = strings.TrimSuffix(edit.NewText, "$0") + " "
		}
	}
	if strings.Contains(edit.NewText, "\n") && c.lists(completionItem+"insertTextModeSupport.valueSet", float64(indentation)) {
		item.InsertTextMode = indentation
	}
	if completion.Deprecated && c.has(completionItem+"tagSupport") {
		item.Tags = []protocol.CompletionItemTag{protocol.CompletionItemTagDeprecated}
	} else if completion.Deprecated && c.has(completionItem+"deprecatedSupport") {
		item.Deprecated.Set(true) //nolint:staticcheck // All that this client knows.
	}
	if completion.Continues && c.isVSCode() {
		item.Command = protocol.Command{Title: "Suggest", Command: "editor.action.triggerSuggest"}
		// Only a menu that opened by itself lets Enter pass a value that is typed in full.
		item.Command.Arguments = []protocol.LSPAny{toAny(map[string]bool{"auto": true})}
	}
	return item
}

// isVSCode also knows its forks, which have other names but the same Markdown parser.
func (c client) isVSCode() bool {
	return strings.HasPrefix(c.name, "Visual Studio Code") ||
		c.at("general.markdown.parser") == "marked" && c.at("general.regularExpressions.engine") == "ECMAScript"
}

func (c client) documentation(markdown func() string) protocol.InlayHintTooltip {
	if markdown != nil {
		if text := markdown(); text != "" {
			return c.markup(documentationFormat, text)
		}
	}
	return nil
}

func (s *server) resolveCompletion(_ context.Context, item *protocol.CompletionItem) (any, error) {
	if address, err := decode[[2]int](item.Data); err == nil {
		item.Documentation = s.client.documentation(s.completions.documentation(address[0], address[1]))
	}
	return item, nil
}

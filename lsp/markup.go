package lsp

import (
	"strings"

	"go.lsp.dev/protocol"
)

// markup returns Markdown in a format from the client's list at path.
func (c client) markup(path, markdown string) *protocol.MarkupContent {
	if c.lists(path, string(protocol.MarkupKindMarkdown)) {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: markdown}
	}
	return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: plainText(markdown)}
}

// plainText drops the marks that are noise when Markdown is not rendered: code
// fences, bold type and escapes.
func plainText(markdown string) string {
	var out strings.Builder
	var fence string // that opened the block of code which the line is in
	for line := range strings.Lines(markdown) {
		if run := line[:len(line)-len(strings.TrimLeft(line, "`"))]; fence == "" && len(run) >= 3 {
			fence = run
			continue
		} else if fence != "" && run == fence {
			fence = ""
			continue
		}
		literal := fence != ""
		for i := 0; i < len(line); i++ {
			switch {
			case line[i] == '`' && fence == "":
				literal = !literal
			case literal:
			case strings.HasPrefix(line[i:], "**"):
				i++
				continue
			case line[i] == '\\' && i+1 < len(line) && strings.IndexByte("\\`*_{}[]()<>#+-.!|&~$=\n", line[i+1]) >= 0:
				i++
			}
			out.WriteByte(line[i])
		}
	}
	return out.String()
}

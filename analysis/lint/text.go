package lint

import (
	"strings"
	"unicode"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// code sets the user's text off in a message, cut short to fit on one line.
func code(text string) string {
	const longest = 60
	for at, r := range text {
		if at >= longest || !unicode.IsGraphic(r) {
			return "`" + text[:at] + "…`"
		}
	}
	return "`" + text + "`"
}

// quoteFix puts a scalar in double quotes.
func quoteFix(n syntax.Node) Fix {
	return newFix("Quote "+code(n.Text()), func() []syntax.Edit {
		return []syntax.Edit{{Span: n.Content(), Text: scalar.Quote(n.Value())}}
	})
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func isSpace(c byte) bool { return isBlank(c) || c == '\n' || c == '\r' }

// skipBlanks returns the first offset from at that holds no space or tab.
func skipBlanks(text string, at int) int {
	for at < len(text) && isBlank(text[at]) {
		at++
	}
	return at
}

// blanksBefore returns the start of the spaces and tabs that end at an offset.
func blanksBefore(text string, at int) int {
	for at > 0 && isBlank(text[at-1]) {
		at--
	}
	return at
}

// lineStart leaves out a byte order mark.
func lineStart(doc *syntax.Document, at int) int { return at - doc.Column(at) }

func hasBreak(text string) bool { return strings.ContainsAny(text, "\r\n") }

func isBlockScalar(n syntax.Node) bool {
	return n.Style() == syntax.Literal || n.Style() == syntax.Folded
}

// hasActions reports whether Helm may print anything between a document's nodes.
func hasActions(doc *syntax.Document) bool {
	return doc.Dialect() == syntax.Helm && strings.Contains(doc.Text(), "{{")
}

// head returns the part of a node to underline: a scalar's first line, or the
// first line of what a collection starts with.
func head(n syntax.Node) syntax.Span {
	span := n.Content()
	if at := strings.IndexAny(span.In(n.Document().Text()), "\r\n"); at >= 0 {
		span.End = span.Start + at
	}
	return span
}

// Package markdown writes the text of tooltips and labels.
package markdown

import (
	"strings"
	"unicode/utf8"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// URLLength measures the web address that text opens with, without the
// punctuation of the sentence or the brackets around it.
func URLLength(text string) int {
	rest, found := strings.CutPrefix(text, "https://")
	if !found {
		if rest, found = strings.CutPrefix(text, "http://"); !found {
			return 0
		}
	}
	scheme, depth := len(text)-len(rest), 0
	end := strings.IndexFunc(rest, func(r rune) bool {
		switch r {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		return depth < 0 || r <= ' ' || strings.ContainsRune("\"'`<>\\", r)
	})
	if end >= 0 {
		rest = rest[:end]
	}
	if rest = strings.TrimRight(rest, ".,;:!?"); rest == "" {
		return 0
	}
	return scheme + len(rest)
}

// Text returns plain text as Markdown that shows it unchanged. Line
// breaks, lists, URLs and `code` stay as they are, as descriptions rely on them.
func Text(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		c := text[i]
		if verbatim := max(codeSpanLength(text[i:]), URLLength(text[i:])); verbatim > 0 {
			out.WriteString(text[i : i+verbatim])
			i += verbatim - 1
			continue
		}
		opensLine := i == 0 || text[i-1] == '\n'
		inWord := i > 0 && i+1 < len(text) && IsAlphanumeric(text[i-1]) && IsAlphanumeric(text[i+1])
		switch {
		case c == '_' && inWord, c == '*' && opensLine && strings.HasPrefix(text[i:], "* "):
		case strings.IndexByte("\\`*_[<~", c) >= 0, opensLine && (c == '#' || c == '>' || c == '='):
			out.WriteByte('\\')
		}
		out.WriteByte(c)
	}
	return out.String()
}

// codeSpanLength measures the `code` on one line that text opens with.
func codeSpanLength(text string) int {
	if text[0] != '`' {
		return 0
	}
	if end := strings.IndexAny(text[1:], "`\n") + 1; end > 1 && text[end] == '`' && !strings.HasPrefix(text[end+1:], "`") {
		return end + 1
	}
	return 0
}

// Code returns text as inline code, on one line.
func Code(text string) string {
	text = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ").Replace(text)
	fence := fenceFor(text, 1)
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// Block returns text as a block of YAML.
func Block(text string) string {
	fence := fenceFor(text, 3)
	return fence + "yaml\n" + strings.TrimRight(text, "\r\n") + "\n" + fence
}

// fenceFor returns a run of backticks that text does not hold.
func fenceFor(text string, least int) string {
	run := 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

// Paragraphs joins the parts that are not empty.
func Paragraphs(parts ...string) string {
	var out strings.Builder
	for _, part := range parts {
		if part != "" && out.Len() > 0 {
			out.WriteString("\n\n")
		}
		out.WriteString(part)
	}
	return out.String()
}

// Abridge returns the first line of text, cut to about limit bytes.
func Abridge(text string, limit int) string {
	text = strings.TrimSpace(text)
	end := min(len(text), limit)
	if lineEnd := strings.IndexAny(text[:end], "\r\n"); lineEnd >= 0 {
		end = lineEnd
	}
	if end == len(text) {
		return text
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

// IsAlphanumeric reports whether c is an ASCII letter or digit.
func IsAlphanumeric(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9'
}

const (
	excerptLines = 20
	// ExcerptWidth is how much of a line an excerpt shows.
	ExcerptWidth = 200
)

// Excerpt shows the start of n's entry in Markdown.
func Excerpt(n syntax.Node) string {
	doc, span := n.Document(), n.EntrySpan()
	return ExcerptOfText(span.In(doc.Text()), doc.Column(span.Start))
}

// ExcerptOfText shows the start of a text whose first line stood at column, moved to the left margin.
func ExcerptOfText(text string, column int) string {
	var shown []string
	for line := range strings.Lines(text) {
		if len(shown) == excerptLines {
			shown = append(shown, "…")
			break
		}
		indent := len(line) - len(strings.TrimLeft(line, " "))
		shown = append(shown, line[:min(max(indent-column, 0), ExcerptWidth)]+Abridge(line, ExcerptWidth))
	}
	return Block(strings.Join(shown, "\n"))
}

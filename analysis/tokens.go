package analysis

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// Tokens yields, in order and without overlap, the tokens that touch span.
func Tokens(file *workspace.File, span syntax.Span) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for doc := range file.DocumentsIn(span) {
			part := feature.PartOf(file, doc, span)
			var tokens []Token
			for _, s := range sources() {
				if s.Tokens != nil {
					tokens = overlay(tokens, s.Tokens(part))
				}
			}
			for _, token := range tokens {
				if token.Span.Touches(span) && !yieldLines(doc, token, span, yield) {
					return
				}
			}
		}
	}
}

// overlay returns the ordered tokens of top with what they leave of below.
func overlay(top, below []Token) []Token {
	slices.SortFunc(below, func(a, b Token) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	if len(top) == 0 {
		return below
	}
	merged, covered := make([]Token, 0, len(top)+len(below)), 0
	for _, token := range below {
		for end := token.Span.End; ; top = top[1:] {
			token.Span = syntax.Span{Start: max(token.Span.Start, covered), End: end}
			if len(top) > 0 {
				token.Span.End = min(end, top[0].Span.Start)
			}
			if token.Span.Len() > 0 {
				merged = append(merged, token)
			}
			if len(top) == 0 || top[0].Span.Start >= end {
				break
			}
			merged, covered = append(merged, top[0]), top[0].Span.End
		}
	}
	return append(merged, top...)
}

// yieldLines yields a token a line at a time, as most editors need it.
func yieldLines(doc syntax.Placed, token Token, within syntax.Span, yield func(Token) bool) bool {
	text, end := token.Span.Shift(-doc.Offset).In(doc.Text()), token.Span.End
	if strings.IndexByte(text, '\n') < 0 && strings.IndexByte(text, '\r') < 0 {
		return text == "" || yield(token)
	}
	for text != "" {
		length := strings.IndexAny(text, "\r\n")
		if length < 0 {
			length = len(text)
		}
		token.Span = syntax.Span{Start: end - len(text), End: end - len(text) + length}
		if length > 0 && token.Span.Touches(within) && !yield(token) {
			return false
		}
		text = strings.TrimLeft(text[length:], " \t\r\n")
	}
	return true
}

package analysis

import (
	"cmp"
	"slices"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func actionTokens(part filePart) []Token {
	if part.file.Dialect() != syntax.Helm {
		return nil
	}
	var tokens []Token
	add := func(start, end int, kind TokenKind) {
		if start < end {
			tokens = append(tokens, Token{Span: syntax.Span{Start: start, End: end}.Shift(part.doc.Offset), Kind: kind})
		}
	}
	for _, s := range helm.Read(part.file.File).In(part.span.Shift(part.doc.Offset)) {
		if s.Keyword == "/*" {
			add(s.Start, s.End, TokenComment)
			continue
		}
		all := words(s)
		// A field with no name yet may start where the next word does.
		slices.SortFunc(all, func(a, b actionWord) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
		// Tokens cover the whole action, lest its gaps take the colour of a scalar.
		at := s.Start
		for _, word := range all {
			if word.field >= 0 {
				word.Start--
			}
			add(at, word.Start, TokenOperator)
			add(word.Start, word.End, word.tokenKind())
			at = word.End
		}
		add(at, s.End, TokenOperator)
	}
	return tokens
}

func (w actionWord) tokenKind() TokenKind {
	switch {
	case w.field >= 0 || w.isVariable():
		return TokenVariable
	case w.expr == nil:
		return TokenKeyword
	case w.expr.Kind == helm.String:
		return TokenString
	case w.expr.Kind == helm.Number:
		return TokenNumber
	case w.Text == "true" || w.Text == "false":
		return TokenBoolean
	case w.Text == "nil":
		return TokenNull
	}
	return TokenFunction
}

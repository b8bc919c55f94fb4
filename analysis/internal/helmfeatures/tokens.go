package helmfeatures

import (
	"cmp"
	"slices"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func actionTokens(part feature.Part) []feature.Token {
	if part.File.Dialect() != syntax.Helm {
		return nil
	}
	var tokens []feature.Token
	add := func(start, end int, kind feature.TokenKind) {
		if start < end {
			tokens = append(tokens, feature.Token{Span: syntax.Span{Start: start, End: end}.Shift(part.Doc.Offset), Kind: kind})
		}
	}
	for _, s := range helm.Read(part.File.File).In(part.Span.Shift(part.Doc.Offset)) {
		if s.Keyword == "/*" {
			add(s.Start, s.End, feature.TokenComment)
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
			add(at, word.Start, feature.TokenOperator)
			add(word.Start, word.End, word.tokenKind())
			at = word.End
		}
		add(at, s.End, feature.TokenOperator)
	}
	return tokens
}

func (w actionWord) tokenKind() feature.TokenKind {
	switch {
	case w.field >= 0 || w.isVariable():
		return feature.TokenVariable
	case w.expr == nil:
		return feature.TokenKeyword
	case w.expr.Kind == helm.String:
		return feature.TokenString
	case w.expr.Kind == helm.Number:
		return feature.TokenNumber
	case w.Text == "true" || w.Text == "false":
		return feature.TokenBoolean
	case w.Text == "nil":
		return feature.TokenNull
	}
	return feature.TokenFunction
}

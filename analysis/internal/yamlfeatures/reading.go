package yamlfeatures

import (
	"fmt"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func yamlTokens(part feature.Part) []feature.Token {
	tokens := make([]feature.Token, 0, max(part.Doc.NodeBefore(part.Span.End).ID()-part.Doc.NodeBefore(part.Span.Start).ID(), 0)+1)
	add := func(span syntax.Span, kind feature.TokenKind, declaration bool) {
		if span.Len() > 0 {
			tokens = append(tokens, feature.Token{Span: span.Shift(part.Doc.Offset), Kind: kind, Declaration: declaration})
		}
	}
	for n := range part.Nodes() {
		_, anchor := n.Anchor()
		_, tag := n.Tag()
		add(anchor, feature.TokenAnchor, true)
		add(tag, feature.TokenTag, false)
		if kind, coloured := tokenKindOf(n, part.File.Reader); coloured {
			add(n.Content(), kind, false)
		}
	}
	return tokens
}

// tokenKindOf leaves block scalars and escapes to the editor's grammar, which
// colours the scripts and sequences in them.
func tokenKindOf(n syntax.Node, reader scalar.Reader) (feature.TokenKind, bool) {
	switch {
	case n.Kind() == syntax.Alias:
		return feature.TokenAnchor, true
	case n.Kind() != syntax.Scalar, n.Style() == syntax.Literal, n.Style() == syntax.Folded,
		n.Style() == syntax.DoubleQuoted && strings.Contains(n.Text(), `\`):
		return 0, false
	case n.IsMergeKey() && n.IsKey():
		return feature.TokenKeyword, true
	}
	switch feature.TypeRead(n, reader) {
	case scalar.Null:
		return feature.TokenNull, true
	case scalar.Bool:
		return feature.TokenBoolean, true
	case scalar.Int, scalar.Float:
		return feature.TokenNumber, true
	case scalar.Timestamp:
		return feature.TokenTimestamp, true
	}
	if n.IsKey() {
		return feature.TokenKey, true
	}
	return feature.TokenString, true
}

func valueHints(part feature.Part, options feature.HintOptions) []feature.InlayHint {
	if !options.Values {
		return nil
	}
	var hints []feature.InlayHint
	for n := range part.Nodes() {
		if !feature.IsResolved(n) || n.IsEmpty() {
			continue
		}
		reader, text := part.File.Reader, n.Text()
		var reading scalar.Reading
		switch {
		case n.IsKey() && reader.ChangesKey(text):
			reading = reader.Key(text)
		case !n.IsKey() && reader.Changes(text):
			reading = reader.Value(text)
		default:
			continue
		}
		if reading.Type != scalar.Invalid {
			tooltip := fmt.Sprintf("%s reads %s as %s", reader, text, reading)
			hints = append(hints, feature.InlayHint{Offset: part.Doc.Offset + n.Span().End, Label: "= " + reading.String(), Tooltip: tooltip})
		}
	}
	return hints
}

// maxExplained is longer than any spelling that readers disagree on by design.
const maxExplained = 200

// explainReadings says in Markdown how each reader takes a scalar, or nothing
// if it is not left to them.
func explainReadings(n syntax.Node, own scalar.Reader) string {
	text := n.Text()
	if n.IsQuoted() && !n.HasProperties() && n.Value() != "" && !scalar.IsString(n.Value()) {
		return "The quotes make this a string for every reader."
	}
	if !feature.IsResolved(n) || text == "" || len(text) > maxExplained || n.IsMergeKey() || strings.ContainsAny(text, "\r\n") {
		return ""
	}
	isKey := n.IsKey()
	read := func(r scalar.Reader) scalar.Reading {
		if isKey {
			return r.Key(text)
		}
		return r.Value(text)
	}
	agree := true
	for _, r := range scalar.Readers() {
		agree = agree && read(r) == read(own)
	}
	if agree && isKey && read(own).Text == text {
		return ""
	}
	if agree && read(own).Type != scalar.Invalid {
		return fmt.Sprintf("Every reader takes this as the %s %s.", read(own).Type, markdown.Code(read(own).String()))
	}
	table := "| Reader | Gets | Type |\n| --- | --- | --- |"
	for _, r := range scalar.Readers() {
		label, reading := r.String(), read(r)
		if r == own {
			label = "**" + label + "** (this file)"
		}
		if reading.Type == scalar.Invalid {
			table += fmt.Sprintf("\n| %s | an error | |", label)
		} else {
			table += fmt.Sprintf("\n| %s | %s | %s |", label, markdown.Code(reading.String()), reading.Type)
		}
	}
	return table
}

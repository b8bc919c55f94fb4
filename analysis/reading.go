package analysis

import (
	"fmt"
	"iter"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// isResolved reports whether a reader picks n's type from its spelling.
func isResolved(n syntax.Node) bool {
	tag, _ := n.Tag()
	return n.IsPlain() && tag == "" && !n.Templated()
}

// typeRead returns the type that a reader gets from a scalar.
func typeRead(n syntax.Node, reader scalar.Reader) scalar.Type {
	if isResolved(n) {
		return reader.TypeOf(n.Text())
	}
	switch strings.TrimPrefix(n.ResolvedTag(), "tag:yaml.org,2002:") {
	case "null":
		return scalar.Null
	case "bool":
		return scalar.Bool
	case "int":
		return scalar.Int
	case "float":
		return scalar.Float
	case "timestamp":
		return scalar.Timestamp
	}
	return scalar.String
}

// nodes yields the scalars and aliases that touch a part, and the collections
// that start in it.
func (p filePart) nodes() iter.Seq[syntax.Node] {
	return func(yield func(syntax.Node) bool) {
		for id := p.doc.NodeBefore(p.span.Start - 1).ID(); ; id++ {
			n := p.doc.Node(id)
			if !n.Exists() || n.Span().Start > p.span.End || !yield(n) {
				return
			}
		}
	}
}

func yamlTokens(part filePart) []Token {
	tokens := make([]Token, 0, max(part.doc.NodeBefore(part.span.End).ID()-part.doc.NodeBefore(part.span.Start).ID(), 0)+1)
	add := func(span syntax.Span, kind TokenKind, declaration bool) {
		if span.Len() > 0 {
			tokens = append(tokens, Token{span.Shift(part.doc.Offset), kind, declaration})
		}
	}
	for n := range part.nodes() {
		_, anchor := n.Anchor()
		_, tag := n.Tag()
		add(anchor, TokenAnchor, true)
		add(tag, TokenTag, false)
		if kind, coloured := tokenKindOf(n, part.file.Reader); coloured {
			add(n.Content(), kind, false)
		}
	}
	return tokens
}

// tokenKindOf leaves block scalars and escapes to the editor's grammar, which
// colours the scripts and sequences in them.
func tokenKindOf(n syntax.Node, reader scalar.Reader) (TokenKind, bool) {
	switch {
	case n.Kind() == syntax.Alias:
		return TokenAnchor, true
	case n.Kind() != syntax.Scalar, n.Style() == syntax.Literal, n.Style() == syntax.Folded,
		n.Style() == syntax.DoubleQuoted && strings.Contains(n.Text(), `\`):
		return 0, false
	case n.IsMergeKey() && n.IsKey():
		return TokenKeyword, true
	}
	switch typeRead(n, reader) {
	case scalar.Null:
		return TokenNull, true
	case scalar.Bool:
		return TokenBoolean, true
	case scalar.Int, scalar.Float:
		return TokenNumber, true
	case scalar.Timestamp:
		return TokenTimestamp, true
	}
	if n.IsKey() {
		return TokenKey, true
	}
	return TokenString, true
}

func valueHints(part filePart, options HintOptions) []InlayHint {
	if !options.Values {
		return nil
	}
	var hints []InlayHint
	for n := range part.nodes() {
		if !isResolved(n) || n.IsEmpty() {
			continue
		}
		reader, text := part.file.Reader, n.Text()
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
			hints = append(hints, InlayHint{part.doc.Offset + n.Span().End, "= " + reading.String(), tooltip})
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
	if isQuoted(n) && !n.HasProperties() && n.Value() != "" && !scalar.IsString(n.Value()) {
		return "The quotes make this a string for every reader."
	}
	if !isResolved(n) || text == "" || len(text) > maxExplained || n.IsMergeKey() || strings.ContainsAny(text, "\r\n") {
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
		return fmt.Sprintf("Every reader takes this as the %s %s.", read(own).Type, markdownCode(read(own).String()))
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
			table += fmt.Sprintf("\n| %s | %s | %s |", label, markdownCode(reading.String()), reading.Type)
		}
	}
	return table
}

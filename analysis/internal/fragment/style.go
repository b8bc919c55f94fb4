package fragment

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Notation is a way to write nodes.
type Notation uint8

// The notations.
const (
	Block  Notation = iota
	Inline          // brackets that are neither of the next two
	KYAML
	JSON
)

// A Style is how the text at a place is written.
type Style struct {
	Notation Notation
	OneLine  bool   // brackets stay on one line
	Step     string // from a key to those of its map
	ListStep string // from a key to the dashes of its list
}

// A Writer writes in the style of the text. Its fields decide what the text leaves open.
type Writer struct {
	KYAML       bool // any document in brackets is KYAML
	Indentation Indentation
}

// sampleNodes bounds what is read to learn a style, as that happens on a keystroke.
const sampleNodes = 400

// NotationOf returns the notation of a document's root, which may be half typed.
func (w Writer) NotationOf(doc *syntax.Document) Notation {
	switch root := doc.Root(); {
	case root.Style() != syntax.Flow:
		return Block
	case w.KYAML:
		return KYAML
	case isQuotedLikeJSON(doc):
		return JSON
	case doc.StartMarker() >= 0 || isLaidOutAsKYAML(root):
		return KYAML
	}
	return Inline
}

// isQuotedLikeJSON goes by the first key that KYAML and JSON would spell differently.
func isQuotedLikeJSON(doc *syntax.Document) bool {
	for id := 0; id < sampleNodes && doc.Node(id).Exists(); id++ {
		for key, value := range doc.Node(id).Entries() {
			quoted := key.Style() == syntax.DoubleQuoted
			if key.ID() > sampleNodes {
				break
			} else if value.Indicator() >= 0 && (!quoted || scalar.CanBeBareKey(key.Value())) {
				return quoted
			}
		}
	}
	first := doc.Root().First()
	return first.Exists() && doc.IsJSON() || doc.StartMarker() < 0 && first.Style() == syntax.DoubleQuoted
}

// isLaidOutAsKYAML recognises a document that lacks nothing but its ---.
func isLaidOutAsKYAML(root syntax.Node) bool {
	text := root.Text()
	return root.Kind() == syntax.Map && root.First().IsPlain() && len(text) > 2 && hasBreak(text[1:2]) &&
		strings.HasSuffix(strings.TrimRight(text[:len(text)-1], " \t\r\n"), ",")
}

// IsJSON reports whether a document is JSON, or is on its way there.
func (w Writer) IsJSON(doc *syntax.Document) bool { return w.NotationOf(doc) == JSON }

// Like returns w, overruled by how a document indents its block YAML.
func (w Writer) Like(doc *syntax.Document) Writer {
	w.Indentation = indentationIn(doc, sampleNodes).Or(w.Indentation)
	return w
}

// Style returns the style of a notation in a document.
func (w Writer) Style(doc *syntax.Document, notation Notation) Style {
	s := Style{Notation: notation, OneLine: notation == Inline, Step: "  "}
	if first := doc.Root().First().Span().Start; notation == JSON && doc.Column(first) > 0 && doc.OpensLine(first) {
		s.Step = doc.Margin(first)
	} else if notation == Block {
		found := w.Like(doc).Indentation.OrUsual()
		if s.Step = spaces(found.Map); found.Dashes == Indented {
			s.ListStep = spaces(found.List)
		}
	}
	return s
}

// styleIn returns the style of a collection's entries.
func (w Writer) styleIn(doc *syntax.Document, collection syntax.Node) Style {
	if collection.Style() != syntax.Flow {
		return w.Style(doc, Block)
	}
	s := w.Style(doc, max(w.NotationOf(doc), Inline))
	s.OneLine = s.OneLine || !hasBreak(doc.Root().Text()) || collection.Size() > 1 && !hasBreak(collection.Text())
	return s
}

func spaces(count int) string { return strings.Repeat(" ", count) }

func hasBreak(text string) bool { return strings.ContainsAny(text, "\r\n") }

package analysis

import (
	"cmp"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A notation is a way to write nodes.
type notation uint8

const (
	blockNotation  notation = iota
	inlineNotation          // brackets within block YAML, kept on one line
	kyamlNotation
	jsonNotation
)

// A layout is how the document at a site is written.
type layout struct {
	notation   notation
	indent     int
	listIndent int // of a block list's dashes, from their key
}

// layoutEvidence bounds the nodes that are read to learn a layout.
const layoutEvidence = 400

func layoutAt(s *site) layout {
	l := layout{notation: notationAt(s), indent: 2}
	if l.notation != blockNotation {
		return l
	}
	indent, listIndent := 0, -1
	for _, doc := range s.nearDocuments() {
		for id := 0; id < layoutEvidence && doc.Node(id).Exists() && (indent == 0 || listIndent < 0); id++ {
			n := doc.Node(id)
			if n.Style() != syntax.Block || n.Parent().Kind() != syntax.Map {
				continue
			}
			step := max(n.Indent()-n.Parent().Indent(), 0)
			if n.Kind() == syntax.Map {
				indent = cmp.Or(indent, step)
			} else if listIndent < 0 {
				listIndent = step
			}
		}
	}
	l.indent = cmp.Or(indent, s.file.Settings.Indent, 2)
	if l.listIndent = listIndent; listIndent < 0 {
		l.listIndent = l.indent
	}
	return l
}

// nearDocuments returns the site's document, the one before and the one after.
func (s *site) nearDocuments() [3]syntax.Placed {
	return [...]syntax.Placed{s.doc, s.file.Document(max(s.doc.Index-1, 0)), s.file.Document(s.doc.Index + 1)}
}

func notationAt(s *site) notation {
	root := s.doc.Root()
	switch {
	case s.flow && root.Style() != syntax.Flow:
		return inlineNotation
	case s.flow && s.isJSON():
		return jsonNotation
	case s.flow:
		return kyamlNotation
	case root.IsCollection() && root.Span().Start < s.word.Start, s.after.char != 0:
		return blockNotation
	}
	// The document is new.
	if style := s.file.Settings.Style; style == workspace.KYAMLStyle || s.file.NamedKYAML() {
		return kyamlNotation
	} else if style == workspace.BlockStyle {
		return blockNotation
	}
	for _, doc := range s.nearDocuments() {
		if doc.Index != s.doc.Index && doc.Root().Style() == syntax.Flow {
			return kyamlNotation
		}
	}
	return blockNotation
}

// isJSON judges a document in brackets by its first key that is not the word.
func (s *site) isJSON() bool {
	if s.doc.StartMarker() >= 0 || s.file.NamedKYAML() || s.file.Settings.Style == workspace.KYAMLStyle {
		return false
	}
	for id := 0; id < layoutEvidence && s.doc.Node(id).Exists(); id++ {
		if n := s.doc.Node(id); n.IsKey() && n.Span().Start != s.word.Start {
			return n.Style() == syntax.DoubleQuoted
		}
	}
	return s.quote == '"' || strings.HasSuffix(s.file.Path, ".json")
}

package lint

import (
	"encoding/json"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A notation is the part of YAML that a document means to keep to.
type notation uint8

const (
	anyYAML notation = iota + 1
	strictJSON
	kyaml
)

func (p *pass) notation() notation {
	if p.knownNotation == 0 {
		p.knownNotation = notationOf(p.file, p.doc)
	}
	return p.knownNotation
}

func notationOf(f *workspace.File, doc *syntax.Document) notation {
	switch root := doc.Root(); {
	case f.NamedKYAML():
		return kyaml
	case root.Style() != syntax.Flow:
		return anyYAML
	case isJSON(root):
		return strictJSON
	case isQuotedLikeJSON(root):
		return anyYAML
	case doc.StartMarker() >= 0 || isLaidOutAsKYAML(root):
		return kyaml
	}
	return anyYAML
}

func isJSON(n syntax.Node) bool {
	// KYAML fails this first test, which spares it the copy.
	if key := n.First(); n.Kind() == syntax.Map && key.IsPlain() {
		return false
	}
	return json.Valid([]byte(n.Text()))
}

// isQuotedLikeJSON recognises JSON that is half typed, or holds a Helm action.
func isQuotedLikeJSON(root syntax.Node) bool {
	doc := root.Document()
	return root.Kind() == syntax.Map && root.First().Style() == syntax.DoubleQuoted && (!doc.Sound() || hasActions(doc))
}

// isLaidOutAsKYAML recognises a document that lacks nothing but its ---.
func isLaidOutAsKYAML(root syntax.Node) bool {
	text := root.Text()
	return root.Kind() == syntax.Map && root.First().IsPlain() && len(text) > 2 && hasBreak(text[1:2]) &&
		strings.HasSuffix(strings.TrimRight(text[:len(text)-1], " \t\r\n"), ",")
}

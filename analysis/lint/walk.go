package lint

import (
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A site is a node with its surroundings, which the walk knows for free.
type site struct {
	syntax.Node
	parent syntax.Node
	key    syntax.Node // of the entry that the node is the key or the value of
}

func (s site) isKey() bool { return s.Node == s.key }

func (s site) inFlow() bool { return s.parent.Style() == syntax.Flow }

// Traits are what sets a node apart. Most nodes are unquoted strings in block
// style, which have none, so that no rule is called for them.
type traits uint8

const (
	atRoot         traits = 1 << iota
	inBrackets            // or has brackets itself
	withProperties        // an anchor or a tag
	notPlain              // a scalar in quotes or in a block
	typedPlain            // an unquoted scalar that some reader takes for no string
	unusualKey            // an alias or a collection as a key
	severalKeys           // a map that may have more than one entry
)

// A walker calls the node hooks of its rules, parents first.
type walker struct {
	pass  *pass
	rules []*Rule
}

// visit takes the traits that a node has by its place.
func (w *walker) visit(at site, has traits) {
	kind, style := at.Kind(), at.Style()
	var inner traits
	switch {
	case kind == syntax.Bad:
		return
	case kind != syntax.Scalar:
		if style == syntax.Flow {
			has, inner = has|inBrackets, inBrackets
		}
		if at.isKey() {
			has |= unusualKey
		}
		if kind == syntax.Map && at.Size() >= 5 {
			has |= severalKeys
		}
	case style != syntax.Plain:
		has |= notPlain
	case !scalar.IsString(at.Text()):
		has |= typedPlain
	}
	if at.HasProperties() {
		has |= withProperties
	}
	if has != 0 {
		for _, rule := range w.rules {
			if rule.wants&has != 0 {
				w.pass.current = rule
				rule.node(w.pass, at)
			}
		}
	}
	if kind != syntax.Scalar {
		w.visitChildren(at.Node, inner)
	}
}

func (w *walker) visitChildren(parent syntax.Node, has traits) {
	var key syntax.Node
	isMap, isKey := parent.Kind() == syntax.Map, false
	for child := parent.First(); child.Exists(); child = parent.After(child) {
		if isKey = isMap && !isKey; isKey {
			key = child
		}
		if word := child.Word(); has != 0 || word == "" || !scalar.IsString(word) {
			w.visit(site{child, parent, key}, has)
		}
	}
}

package lint

import (
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A nodeContext is a node with its parent and key, which the walk has at hand.
type nodeContext struct {
	syntax.Node
	parent syntax.Node
	key    syntax.Node // of the entry that the node is the key or the value of
}

func (s nodeContext) isKey() bool { return s.Node == s.key }

func (s nodeContext) inFlow() bool { return s.parent.Style() == syntax.Flow }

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
	similarKeys           // a map that may have a key twice; its hooks run after its children's
	endsInMilli           // an unquoted scalar such as 512m
)

// A walker calls the node hooks of its rules, parents first.
type walker struct {
	pass  *pass
	rules []*Rule
}

// visit takes the traits that a node has by its place.
func (w *walker) visit(at nodeContext, has traits) {
	kind, style := at.Kind(), at.Style()
	var inner traits
	switch {
	case kind == syntax.Bad, kind == syntax.Map && w.pass.plan.Skips(at.Node):
		return
	case kind != syntax.Scalar:
		if style == syntax.Flow {
			has, inner = has|inBrackets, inBrackets
		}
		if at.isKey() {
			has |= unusualKey
		}
	case style != syntax.Plain:
		has |= notPlain
	case !scalar.IsString(at.Text()):
		has |= typedPlain
	case isMilli(at.Text()):
		has |= endsInMilli
	}
	if at.HasProperties() {
		has |= withProperties
	}
	if has != 0 {
		w.call(at, has)
	}
	if kind != syntax.Scalar && w.visitChildren(at.Node, inner) {
		w.call(at, similarKeys)
	}
}

func (w *walker) call(at nodeContext, has traits) {
	for _, rule := range w.rules {
		if rule.wants&has != 0 {
			w.pass.current = rule
			rule.node(w.pass, at)
		}
	}
}

// visitChildren reports whether the parent has [similarKeys].
func (w *walker) visitChildren(parent syntax.Node, has traits) (similar bool) {
	var key syntax.Node
	var seen keySketch
	isMap, isKey := parent.Kind() == syntax.Map, false
	for child := parent.First(); child.Exists(); child = parent.After(child) {
		word := child.Word()
		isString := word != "" && scalar.IsString(word)
		if isKey = isMap && !isKey; isKey {
			if key = child; isString {
				similar = seen.add(word) || similar
			} else {
				similar = similar || key.IsPlain() || seen.add(key.Value())
			}
		}
		if has != 0 || !isString || isMilli(word) {
			w.visit(nodeContext{child, parent, key}, has)
		}
	}
	return similar
}

func isMilli(text string) bool {
	return len(text) > 1 && text[len(text)-1] == 'm' && '1' <= text[0] && text[0] <= '9'
}

// A keySketch clears most maps without a table: no two of their keys have the
// same length and ends.
type keySketch [8]uint64

// add reports whether the key may have been added before.
func (s *keySketch) add(key string) bool {
	if key == "" {
		return true
	}
	hash := (uint(key[0])*31+uint(key[len(key)-1]))*31 + uint(len(key))
	word, bit := &s[hash/64%8], uint64(1)<<(hash%64)
	found := *word&bit != 0
	*word |= bit
	return found
}

package fragment

import (
	"cmp"
	"math"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// Indentation says how far a block collection stands in from its key.
type Indentation struct {
	Map  int
	List int // of a list that is indented at all
	// Dashes says whether a list that comes out of brackets is indented.
	Dashes Dashes
}

// Dashes is a place for the dashes of a list.
type Dashes uint8

// The places for dashes.
const (
	BelowKey Dashes = iota + 1 // as kubectl prints them
	Indented
)

// WidestIndent keeps a block scalar's indentation indicator to one digit.
const WidestIndent = 8

// Or returns i with its zero fields taken from other.
func (i Indentation) Or(other Indentation) Indentation {
	return Indentation{
		Map:    cmp.Or(i.Map, i.List, other.Map),
		List:   cmp.Or(i.List, i.Map, other.List, other.Map),
		Dashes: cmp.Or(i.Dashes, other.Dashes),
	}
}

// OrUsual returns i with two spaces and indented lists for what it leaves open.
func (i Indentation) OrUsual() Indentation { return i.Or(Indentation{2, 2, Indented}) }

// IndentationOf returns the most common indentation in a document, with zero
// fields for what it has no example of.
func IndentationOf(doc *syntax.Document) Indentation { return indentationIn(doc, math.MaxInt) }

// indentationIn reads only the first nodes.
func indentationIn(doc *syntax.Document, nodes int) Indentation {
	var maps, lists tally
	for n := range doc.Nodes() {
		if n.ID() > nodes {
			break
		}
		if n.Kind() != syntax.Map || n.Style() != syntax.Block {
			continue
		}
		for key, value := range n.Entries() {
			if key.ID() > nodes {
				break
			} else if value.Style() != syntax.Block || key.Indicator() >= 0 {
				continue
			}
			if value.Kind() == syntax.Map {
				maps.add(value.Indent() - n.Indent())
			} else {
				lists.add(value.Indent() - n.Indent())
			}
		}
	}
	found := Indentation{Map: maps.commonest(), List: lists.commonest()}
	switch {
	case found.List > 0 && lists[found.List] >= lists[0]:
		found.Dashes = Indented
	case lists[0] > 0:
		found.Dashes = BelowKey
	}
	return found
}

// A tally counts how often each width occurs.
type tally [WidestIndent + 1]int

func (t *tally) add(width int) {
	if 0 <= width && width <= WidestIndent {
		t[width]++
	}
}

// commonest returns the commonest width above zero, or 0. Even widths win a tie.
func (t *tally) commonest() int {
	best, count := 0, 0
	for _, width := range [...]int{2, 4, 8, 6, 3, 1, 5, 7} {
		if t[width] > count {
			best, count = width, t[width]
		}
	}
	return best
}

package decode

import (
	"fmt"

	"github.com/kyaml/kyaml/analysis/syntax"
)

const maxExpandedNodes = 1_000_000

// indentWidth is that of KYAML, and of the JSON that we write.
const indentWidth = 2

// An Expansion counts what expanding aliases would add to a file.
type Expansion struct{ nodes, bytes int64 }

// plus stops growing long before it overflows.
func (e Expansion) plus(o Expansion) Expansion {
	const ceiling = 1 << 40
	return Expansion{min(e.nodes+o.nodes, ceiling), min(e.bytes+o.bytes, ceiling)}
}

// deeper adds the indentation that some levels give, taking each node for a line.
func (e Expansion) deeper(levels int64) Expansion {
	return e.plus(Expansion{bytes: e.nodes * levels * indentWidth})
}

// Add counts a document's aliases. It refuses one that has no end, and a total past
// the limits. Call it before a walk that follows every alias.
func (e *Expansion) Add(doc *syntax.Document) *Error {
	var endless syntax.Node
	sizes := map[syntax.Node]Expansion{}
	var measure func(n syntax.Node, depth int64) Expansion
	measure = func(n syntax.Node, depth int64) Expansion {
		size := Expansion{nodes: 1}
		switch n.Kind() {
		case syntax.Alias:
			var found bool
			if size, found = sizes[n.Target()]; !found && !endless.Exists() {
				endless = n
			}
			*e = e.plus(size.deeper(depth))
		case syntax.Scalar:
			size.bytes = int64(n.Span().Len())
		}
		for child := range n.Children() {
			size = size.plus(measure(child, depth+1).deeper(1))
		}
		if n.HasProperties() {
			sizes[n] = size
		}
		return size
	}
	measure(doc.Root(), 0)
	switch {
	case endless.Target().Exists():
		return &Error{endless.Span(), fmt.Sprintf("cannot expand the alias `%s`: it stands inside its own anchor", endless.Text())}
	case endless.Exists():
		return &Error{endless.Span(), fmt.Sprintf("cannot expand the alias `%s`: no anchor of that name comes before it", endless.Text())}
	case e.nodes > maxExpandedNodes:
		return &Error{Message: "expanding the aliases would pass the limit of 1,000,000 nodes"}
	case e.bytes > syntax.MaxFileSize:
		return &Error{Message: "expanding the aliases would pass the limit of 64 MiB"}
	}
	return nil
}

func checkAliases(n syntax.Node) *Error {
	for inner := range n.Subtree() {
		if inner.Kind() == syntax.Alias {
			return new(Expansion).Add(n.Document())
		}
	}
	return nil
}

package analysis

import (
	"fmt"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/objects"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// anchorAt returns the anchored node that the anchor or alias at the cursor
// names, and the span of that name. An undefined alias names no node.
func anchorAt(c cursor) (anchored syntax.Node, span syntax.Span, found bool) {
	for n := c.doc.NodeAt(c.at); n.Exists(); n = n.Parent() {
		if n.Kind() == syntax.Alias && n.Content().Holds(c.at) {
			return n.Target(), withoutSigil(n.Content()), true
		}
		if anchor, span := n.Anchor(); anchor != "" && span.Holds(c.at) {
			return n, withoutSigil(span), true
		}
	}
	return syntax.Node{}, syntax.Span{}, false
}

func withoutSigil(span syntax.Span) syntax.Span {
	return syntax.Span{Start: span.Start + 1, End: span.End}
}

func anchorName(c cursor) (name, bool) {
	anchored, span, found := anchorAt(c)
	if !found || !anchored.Exists() {
		return name{}, false
	}
	occurrences := func(bool) []Occurrence {
		_, declaration := anchored.Anchor()
		all := []Occurrence{{Location{c.file, c.inFile(withoutSigil(declaration))}, true}}
		for n := range c.doc.Nodes() {
			if n.Target() == anchored {
				all = append(all, Occurrence{Location{c.file, c.inFile(withoutSigil(n.Content()))}, false})
			}
		}
		return all
	}
	rename := func(to string) ([]syntax.Edit, error) {
		to = strings.TrimLeft(to, "&*")
		if err := checkAnchorName(c.doc, anchored, to); err != nil {
			return nil, err
		}
		var edits []syntax.Edit
		for _, o := range occurrences(false) {
			edits = append(edits, syntax.Edit{Span: o.Span, Text: to})
		}
		return edits, nil
	}
	return name{span: c.inFile(span), occurrences: occurrences, rename: rename}, true
}

// checkAnchorName refuses a name that Kubernetes cannot read, or that could
// make an alias stand for another node.
func checkAnchorName(doc syntax.Placed, anchored syntax.Node, to string) error {
	if to == "" || strings.ContainsFunc(to, func(r rune) bool { return r > 0x7f || !isAlphanumeric(byte(r)) && r != '-' && r != '_' }) {
		return fmt.Errorf("%q cannot name an anchor: use letters, digits, - and _", to)
	}
	if old, _ := anchored.Anchor(); old == to {
		return nil
	}
	for n := range doc.Nodes() {
		if anchor, _ := n.Anchor(); anchor == to {
			return fmt.Errorf("this document already has an anchor named %q", to)
		}
	}
	return nil
}

// anchorsFor returns the anchored nodes that an alias in the place of n may
// stand for, nearest first. After a merge key only maps will do.
func anchorsFor(n syntax.Node) []syntax.Node {
	var anchored []syntax.Node
	merging, seen := objects.FieldOf(n) == "<<", map[string]bool{}
	for id := n.ID() - 1; id >= 0; id-- {
		candidate := n.Document().Node(id)
		anchor, _ := candidate.Anchor()
		if anchor == "" || seen[anchor] {
			continue
		}
		seen[anchor] = true
		if encloses := id+candidate.Size() > n.ID(); !encloses && (!merging || candidate.Kind() == syntax.Map) {
			anchored = append(anchored, candidate)
		}
	}
	return anchored
}

func anchorItem(anchored syntax.Node) Completion {
	anchor, _ := anchored.Anchor()
	return Completion{Label: anchor, Kind: CompleteReference, Detail: anchored.Path(), Documentation: func() string { return excerpt(anchored) }}
}

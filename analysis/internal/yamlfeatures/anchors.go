package yamlfeatures

import (
	"fmt"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// anchorAt returns the anchored node that the anchor or alias at the cursor
// names, and the span of that name. An undefined alias names no node.
func anchorAt(c feature.Cursor) (anchored syntax.Node, span syntax.Span, found bool) {
	for n := c.Doc.NodeAt(c.At); n.Exists(); n = n.Parent() {
		if n.Kind() == syntax.Alias && n.Content().Holds(c.At) {
			return n.Target(), feature.WithoutSigil(n.Content()), true
		}
		if anchor, span := n.Anchor(); anchor != "" && span.Holds(c.At) {
			return n, feature.WithoutSigil(span), true
		}
	}
	return syntax.Node{}, syntax.Span{}, false
}

func anchorName(c feature.Cursor) (feature.Name, bool) {
	anchored, span, found := anchorAt(c)
	if !found || !anchored.Exists() {
		return feature.Name{}, false
	}
	occurrences := func(bool) []feature.Occurrence {
		_, declaration := anchored.Anchor()
		all := []feature.Occurrence{{Location: feature.Location{File: c.File, Span: c.InFile(feature.WithoutSigil(declaration))}, Declaration: true}}
		for n := range c.Doc.Nodes() {
			if n.Target() == anchored {
				all = append(all, feature.Occurrence{Location: feature.Location{File: c.File, Span: c.InFile(feature.WithoutSigil(n.Content()))}, Declaration: false})
			}
		}
		return all
	}
	rename := func(to string) ([]syntax.Edit, error) {
		to = strings.TrimLeft(to, "&*")
		if err := checkAnchorName(c.Doc, anchored, to); err != nil {
			return nil, err
		}
		var edits []syntax.Edit
		for _, o := range occurrences(false) {
			edits = append(edits, syntax.Edit{Span: o.Span, Text: to})
		}
		return edits, nil
	}
	return feature.Name{Span: c.InFile(span), Occurrences: occurrences, Rename: rename}, true
}

// checkAnchorName refuses a name that Kubernetes cannot read, or that could
// make an alias stand for another node.
func checkAnchorName(doc syntax.Placed, anchored syntax.Node, to string) error {
	if to == "" || strings.ContainsFunc(to, func(r rune) bool { return r > 0x7f || !markdown.IsAlphanumeric(byte(r)) && r != '-' && r != '_' }) {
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

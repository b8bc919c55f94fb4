package analysis

import (
	"fmt"
	"slices"
	"strings"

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

func hoverAlias(c cursor) (Tooltip, bool) {
	n := c.doc.NodeAt(c.at)
	if !n.Target().Exists() {
		return Tooltip{}, false
	}
	return Tooltip{c.inFile(n.Content()), excerpt(n.Target())}, true
}

const (
	excerptLines = 20
	excerptWidth = 200
)

// excerpt shows the start of n's entry in Markdown, moved to the left margin.
func excerpt(n syntax.Node) string {
	doc, span := n.Document(), n.EntrySpan()
	margin := doc.Column(span.Start)
	var shown []string
	for line := range strings.Lines(span.In(doc.Text())) {
		if len(shown) == excerptLines {
			shown = append(shown, "…")
			break
		}
		indent := len(line) - len(strings.TrimLeft(line, " "))
		shown = append(shown, line[:min(max(indent-margin, 0), excerptWidth)]+abridge(line, excerptWidth))
	}
	return markdownBlock(strings.Join(shown, "\n"))
}

// completeAlias offers the anchors that an alias at span, which covers its *,
// may name, nearest first. After a merge key only maps will do.
func completeAlias(c cursor, span syntax.Span, merging bool) []Completion {
	var items []Completion
	seen := map[string]bool{}
	for _, n := range slices.Backward(anchorsBefore(c.doc.Document, span.Start)) {
		anchor, _ := n.Anchor()
		encloses := n.Span().End > span.Start
		if !seen[anchor] && !encloses && (!merging || n.Kind() == syntax.Map) {
			items = append(items, Completion{
				Label: anchor, Kind: CompleteReference, Detail: n.Path(), Span: c.inFile(withoutSigil(span)), Text: anchor,
				Documentation: func() string { return excerpt(n) },
			})
		}
		seen[anchor] = true
	}
	return items
}

func anchorsBefore(doc *syntax.Document, offset int) []syntax.Node {
	var anchored []syntax.Node
	for n := range doc.Nodes() {
		if n.Span().Start >= offset {
			break
		}
		if anchor, _ := n.Anchor(); anchor != "" {
			anchored = append(anchored, n)
		}
	}
	return anchored
}

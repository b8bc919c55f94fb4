package format

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// An expander writes what aliases stand for, on one line, for the printer to lay
// out. Comments stay with the anchor and are not copied.
type expander struct {
	decode.Decoder
	written map[syntax.Node]string // by anchor, so that its aliases share one text
}

// expandAll returns a KYAML document without aliases, anchors and merge keys.
func (e expander) expandAll(doc *syntax.Document) string {
	e.written = map[syntax.Node]string{}
	return syntax.Apply(doc.Text(), e.expandIn(nil, doc.Root()))
}

func (e expander) expandIn(edits []syntax.Edit, n syntax.Node) []syntax.Edit {
	if name, span := n.Anchor(); name != "" {
		edits = append(edits, syntax.Edit{Span: span})
	}
	if n.Kind() == syntax.Alias {
		if e.written[n.Target()] == "" {
			e.written[n.Target()] = e.nodeText(n)
		}
		return append(edits, syntax.Edit{Span: n.Span(), Text: e.written[n.Target()]})
	}
	for item := range n.Items() {
		edits = e.expandIn(edits, item)
	}
	merged, flattens := e.merged(n)
	for key, value := range n.Entries() {
		if flattens && decode.Merges(key, value) {
			edits, merged = append(edits, e.replaceMerge(value, merged)), nil
		} else {
			edits = e.expandIn(e.expandIn(edits, key), value)
		}
	}
	return edits
}

// merged returns the entries that a map's merge keys add, and whether those can
// take the keys' place: not if that loses a comment, or an entry of the map's own.
func (e expander) merged(n syntax.Node) (entries []decode.Entry, flattens bool) {
	own := 0
	for key, value := range n.Entries() {
		switch {
		case !decode.Merges(key, value):
			own++
		case strings.Contains(value.EntrySpan().In(n.Document().Text()), "#"):
			return nil, false
		default:
			flattens = true
		}
	}
	if !flattens {
		return nil, false
	}
	for _, entry := range e.Entries(n) {
		if entry.Key.Parent() == n {
			own--
		} else {
			entries = append(entries, entry)
		}
	}
	return entries, own == 0
}

// replaceMerge puts entries in the place of a merge inside brackets.
func (e expander) replaceMerge(value syntax.Node, entries []decode.Entry) syntax.Edit {
	span := value.EntrySpan()
	if len(entries) > 0 {
		text := edit.OneLine(edit.CopyEntries(e.Decoder, entries))
		return syntax.Edit{Span: span, Text: text[1 : len(text)-1]}
	}
	text := value.Document().Text()
	rest := strings.TrimPrefix(text[span.End:], ",")
	span.End = len(text) - len(strings.TrimLeft(rest, " \r\n"))
	return syntax.Edit{Span: span}
}

func (e expander) nodeText(n syntax.Node) string { return edit.OneLine(edit.Copy(e.Decoder, n)) }

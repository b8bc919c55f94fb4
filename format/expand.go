package format

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// An expander writes what aliases stand for, on one line, for the printer to lay
// out. Comments stay with the anchor and are not copied.
type expander struct{ decode.Decoder }

func newExpander(reader scalar.Reader) expander { return expander{decode.Decoder{Reader: reader}} }

// expandAll returns a KYAML document without aliases, anchors and merge keys.
func (e expander) expandAll(doc *syntax.Document) string {
	return syntax.Apply(doc.Text(), e.expandIn(nil, doc.Root()))
}

func (e expander) expandIn(edits []syntax.Edit, n syntax.Node) []syntax.Edit {
	if name, span := n.Anchor(); name != "" {
		edits = append(edits, syntax.Edit{Span: span})
	}
	if n.Kind() == syntax.Alias {
		return append(edits, syntax.Edit{Span: n.Span(), Text: string(e.appendNode(nil, n))})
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
		return syntax.Edit{Span: span, Text: string(e.appendEntries(nil, entries))}
	}
	text := value.Document().Text()
	rest := strings.TrimPrefix(text[span.End:], ",")
	span.End = len(text) - len(strings.TrimLeft(rest, " \r\n"))
	return syntax.Edit{Span: span}
}

func (e expander) appendNode(out []byte, n syntax.Node) []byte {
	n = n.Resolve()
	tag, _ := n.Tag()
	if tag != "" {
		out = append(append(out, tag...), ' ')
	}
	switch value := n.Value(); {
	case n.Kind() == syntax.Map:
		return append(e.appendEntries(append(out, '{'), e.Entries(n)), '}')
	case n.Kind() == syntax.Seq:
		out = append(out, '[')
		for item := range n.Items() {
			if item != n.First() {
				out = append(out, ", "...)
			}
			out = e.appendNode(out, item)
		}
		return append(out, ']')
	case n.IsEmpty() && tag == "":
		return append(out, "null"...)
	case n.IsPlain() && e.Reader.TypeOf(value) != scalar.String:
		return append(out, value...)
	default:
		return scalar.AppendQuoted(out, value)
	}
}

func (e expander) appendEntries(out []byte, entries []decode.Entry) []byte {
	const longKey = 1000 // a little short of where readers need a ?
	for i, entry := range entries {
		if i > 0 {
			out = append(out, ", "...)
		}
		key := e.appendNode(nil, entry.Key)
		if name := entry.Key.Resolve(); !name.HasProperties() && (scalar.CanBeBareKey(name.Value()) || name.IsMergeKey()) {
			key = []byte(name.Value())
		}
		if len(key) > longKey {
			out = append(out, "? "...)
		}
		out = e.appendNode(append(append(out, key...), ": "...), entry.Value)
	}
	return out
}

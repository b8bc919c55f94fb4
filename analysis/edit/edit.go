// Package edit adds entries to collections and removes them, in the style of
// the text around them: block YAML, KYAML or JSON. Its edits are local, and
// count from the start of the node's document.
package edit

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// Set returns the edits that give a map these entries. One whose key the map
// has is replaced in place, and the others go at the end.
func Set(m syntax.Node, entries ...Entry) []syntax.Edit {
	var edits []syntax.Edit
	var added []string
	w := writerIn(m)
	for _, entry := range entries {
		if key, _ := m.Entry(entry.Key); key.Exists() {
			edits = append(edits, Replace(key, entry))
		} else {
			added = append(added, w.entry(entry))
		}
	}
	return append(edits, w.add(added)...)
}

// Replace returns the edit that puts an entry in the place of the one that n is
// the key or value of.
func Replace(n syntax.Node, entry Entry) syntax.Edit {
	w, span := writerIn(n.Parent()), n.EntrySpan()
	return syntax.Edit{Span: span, Text: w.indented(w.entry(entry), w.indentAt(span.Start))}
}

// Append returns the edits that add items at the end of a list.
func Append(list syntax.Node, items ...Value) []syntax.Edit {
	w := writerIn(list)
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = w.item(item)
	}
	return w.add(texts)
}

// add puts printed entries or items at the end of the writer's collection.
func (w writer) add(texts []string) []syntax.Edit {
	if len(texts) == 0 {
		return nil
	}
	doc, content := w.in.Document(), w.in.Content()
	if w.in.Style() == syntax.Block {
		text := w.indented("\n"+strings.Join(texts, "\n"), w.indentAt(content.Start))
		return []syntax.Edit{syntax.Insert(doc.Line(content.End).End, text)}
	}
	closing := content.End - 1
	var last syntax.Node
	for child := range w.in.Children() {
		last = child
	}
	if !last.Exists() {
		text := strings.Join(texts, ", ")
		if w.in.Kind() == syntax.Map {
			text = w.enclose("", texts, "")
		}
		return []syntax.Edit{syntax.Insert(content.Start+1, w.indented(text, w.indentAt(content.Start)))}
	}
	end, comma := last.Span().End, ","
	if last.IsEmpty() && doc.Text()[end-1] == '?' {
		comma = " ," // a ? needs a space after it
	}
	if !strings.ContainsAny(doc.Text()[end:closing], "\r\n") {
		return []syntax.Edit{syntax.Insert(end, w.indented(comma+" "+strings.Join(texts, ", "), w.indentAt(end)))}
	}
	// The last entry may share the line of its bracket, and the key before it.
	indent := strings.Repeat(" ", doc.Column(last.EntrySpan().Start))
	if own := w.indentAt(last.EntrySpan().Start); len(own) == len(indent) || !w.oneLine {
		indent = own
	}
	text := w.indented("\n"+strings.Join(texts, ",\n"), indent)
	at := len(strings.TrimRight(doc.Text()[:closing], " \t\r\n"))
	if _, found := commaAfter(doc, end); found {
		return []syntax.Edit{syntax.Insert(at, text+",")}
	}
	if at <= end {
		return []syntax.Edit{syntax.Insert(end, comma+text)}
	}
	return []syntax.Edit{syntax.Insert(end, comma), syntax.Insert(at, text)}
}

// Remove returns the edit that deletes the entry or item that n is the key,
// value or item of, with the comments inside it and on its last line.
func Remove(n syntax.Node) syntax.Edit {
	if key := n.Key(); key.Exists() {
		n = key
	}
	parent, doc, span := n.Parent(), n.Document(), n.EntrySpan()
	if n.InFlow() && span.Start == parent.Content().Start {
		return syntax.Edit{Span: span, Text: "{}"} // a map without braces, as in [a: b]
	}
	if n.InFlow() {
		return syntax.Edit{Span: flowExtent(n)}
	}
	if isOnlyEntry(n) && parent.Indicator() >= 0 {
		empty := " {}"
		if parent.Kind() == syntax.Seq {
			empty = " []"
		}
		start := parent.Indicator() + 1
		_, anchor := parent.Anchor()
		_, tag := parent.Tag()
		return syntax.Edit{Span: syntax.Span{Start: max(start, anchor.End, tag.End), End: doc.Line(span.End).End}, Text: empty}
	}
	if lines, ok := wholeLines(doc, span); ok {
		return syntax.Edit{Span: lines}
	}
	// The entry shares its line with a dash, which what follows moves up to.
	rest := doc.Text()[doc.Line(span.End).End:]
	span.End = len(doc.Text()) - len(strings.TrimLeft(rest, " \t\r\n"))
	return syntax.Edit{Span: span}
}

// isOnlyEntry takes an item or a key, and does not count its siblings.
func isOnlyEntry(n syntax.Node) bool {
	parent, last := n.Parent(), n
	if n.IsKey() {
		last = parent.After(n)
	}
	return n == parent.First() && !parent.After(last).Exists()
}

func flowExtent(first syntax.Node) syntax.Span {
	doc, span := first.Document(), first.EntrySpan()
	comma, found := commaAfter(doc, span.End)
	if previous := first.Previous(); !found && previous.Exists() {
		if gap := doc.Text()[previous.Span().End:span.Start]; !strings.Contains(gap, "#") {
			return syntax.Span{Start: previous.Span().End, End: span.End}
		}
	}
	if found {
		span.End = comma + 1
	}
	if lines, ok := wholeLines(doc, span); ok {
		return lines
	}
	span.End = len(doc.Text()) - len(strings.TrimLeft(doc.Text()[span.End:], " \t"))
	if strings.HasPrefix(doc.Text()[span.End:], "#") {
		span.End = doc.Line(span.End).End
	}
	return span
}

// wholeLines widens span to its lines, if they hold nothing else but a comment.
func wholeLines(doc *syntax.Document, span syntax.Span) (syntax.Span, bool) {
	text := doc.Text()
	start, end := span.Start-doc.Column(span.Start), doc.Line(span.End).End
	after := strings.TrimLeft(text[span.End:end], " \t")
	if strings.Trim(text[start:span.Start], " \t") != "" || after != "" && after[0] != '#' {
		return span, false
	}
	rest := strings.TrimPrefix(strings.TrimPrefix(text[end:], "\r"), "\n")
	return syntax.Span{Start: start, End: len(text) - len(rest)}, true
}

// commaAfter finds the comma that follows a flow entry, past space and comments.
func commaAfter(doc *syntax.Document, at int) (int, bool) {
	for text := doc.Text(); at < len(text); at++ {
		switch text[at] {
		case ' ', '\t', '\r', '\n':
		case '#':
			at = doc.Line(at).End
		default:
			return at, text[at] == ','
		}
	}
	return at, false
}

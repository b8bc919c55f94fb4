package fragment

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// Set returns the edits that give a map these entries. One whose key the map
// has is replaced in place, and the others go at the end.
func (w Writer) Set(m syntax.Node, entries ...Entry) (edits []syntax.Edit) {
	var added Map
	for _, entry := range entries {
		if key, _ := m.Entry(entry.Key); key.Exists() {
			edits = append(edits, w.ReplaceEntry(key, Map{entry}))
		} else {
			added = append(added, entry)
		}
	}
	return append(edits, w.Insert(m, syntax.Node{}, added)...)
}

// Append returns the edits that add items at the end of a list.
func (w Writer) Append(list syntax.Node, items ...Value) []syntax.Edit {
	return w.Insert(list, syntax.Node{}, List(items))
}

// ReplaceEntry returns the edit that puts a map's entries in the place of the one
// that n is the key or value of.
func (w Writer) ReplaceEntry(n syntax.Node, entries Value) syntax.Edit {
	span, p := n.EntrySpan(), Printer{Style: w.styleIn(n.Document(), n.Parent())}
	p.Children(entries.node(), indentAt(n.Parent(), span.Start))
	return p.edit(n.Document(), span)
}

// Replace returns the edit that puts a value in the place of n's content.
func (w Writer) Replace(n syntax.Node, value Value) syntax.Edit {
	doc, span, gap := n.Document(), n.Content(), ""
	p := Printer{Style: w.styleIn(doc, n.Parent())}
	if n.IsCollection() && n.Size() > 1 { // it keeps its notation
		p.Style = w.styleIn(doc, n)
	}
	if span.Len() == 0 {
		gap = " "
		if n.Key().Exists() && n.Indicator() < 0 {
			p.Write(":")
		}
	}
	switch besideKey := n.Key().Exists() && !doc.OpensLine(span.Start); {
	case besideKey && p.BreaksBefore(value.node()):
		// A comment stays beside the key.
		end := doc.Line(span.End).End
		p.Write(doc.Text()[span.End:end])
		p.Value(value.node(), gap, spaces(n.Parent().Indent()))
		span = syntax.Span{Start: len(strings.TrimRight(doc.Text()[:span.Start], " \t")), End: end}
	case p.Notation == Block:
		p.Write(gap)
		p.Node(value.node(), spaces(doc.Column(span.Start)+len(gap)))
	default:
		p.Write(gap)
		p.Node(value.node(), indentAt(n.Parent(), span.Start))
	}
	return p.edit(doc, span)
}

// Scalar returns a [String] or [Literal] as it should be written in n's place.
func (w Writer) Scalar(n syntax.Node, value Value) string {
	p := Printer{Style: w.styleIn(n.Document(), n.Parent())}
	p.Node(value.node(), "")
	return p.String()
}

// Insert returns the edits that add the entries or items of more to a collection:
// after the given value or item, or for want of one at the end.
func (w Writer) Insert(collection, after syntax.Node, more Value) []syntax.Edit {
	doc, added := collection.Document(), more.node()
	if len(added.Children) == 0 {
		return nil
	}
	for child := range collection.Children() {
		if !after.Exists() && !collection.After(child).Exists() {
			after = child
		}
	}
	p := Printer{Style: w.styleIn(doc, collection)}
	if !after.Exists() {
		return []syntax.Edit{p.intoEmpty(collection, added)}
	}
	end, comma := after.Span().End, ","
	lineEnd, indent := doc.Line(end).End, indentAt(collection, after.EntrySpan().Start)
	rest, hasComma := strings.CutPrefix(strings.TrimLeft(doc.Text()[end:lineEnd], " \t"), ",")
	if after.IsEmpty() {
		comma = " ," // or it would be a part of the ?, the key or the tag
	}
	if rest = strings.TrimSpace(rest); p.Notation != Block && rest != "" && rest[0] != '#' {
		p.Write(comma + " ")
		p.children(added, indent, false)
		p.Write("")
		return []syntax.Edit{p.edit(doc, syntax.Span{Start: end, End: end})}
	}
	var edits []syntax.Edit
	if p.Notation != Block && !hasComma && end < lineEnd {
		edits = append(edits, syntax.Insert(end, comma))
	} else if p.Notation != Block && !hasComma {
		p.Write(comma)
	}
	p.Newline(indent)
	if p.children(added, indent, true); hasComma {
		p.Write(",")
	}
	return append(edits, p.edit(doc, syntax.Span{Start: lineEnd, End: lineEnd}))
}

// Before returns the edit that puts a map's entries before a key.
func (w Writer) Before(key syntax.Node, entries Value) syntax.Edit {
	doc, at := key.Document(), key.Span().Start
	p := Printer{Style: w.styleIn(doc, key.Parent())}
	if p.Children(entries.node(), ""); key.InFlow() {
		p.Write(",")
	}
	switch {
	case doc.OpensLine(at): // a line of its own, which leaves the key's as it is
		return syntax.Insert(at-doc.Column(at), doc.Margin(at)+p.String()+doc.LineBreak())
	case key.InFlow():
		return syntax.Insert(at, p.String()+" ")
	}
	return syntax.Insert(at, p.String()+doc.LineBreak()+spaces(doc.Column(at)))
}

// intoEmpty writes what goes between brackets that hold no node.
func (p *Printer) intoEmpty(collection syntax.Node, added Node) syntax.Edit {
	doc, at := collection.Document(), collection.Content().Start
	indent := indentAt(collection.Parent(), at)
	if p.OneLine {
		indent += p.Step // for what follows a comment
	}
	p.brackets(added, indent)
	if p.out = p.out[1 : len(p.out)-1]; hasBreak(collection.Text()) && !p.OneLine {
		p.out = []byte(strings.TrimSuffix(string(p.out), "\n"+indent))
	}
	return p.edit(doc, syntax.Span{Start: at + 1, End: at + 1})
}

// edit puts what is written in the place of a span.
func (p *Printer) edit(doc *syntax.Document, span syntax.Span) syntax.Edit {
	return syntax.Edit{Span: span, Text: strings.ReplaceAll(p.String(), "\n", doc.LineBreak())}
}

// indentAt returns the indentation for the later lines of a collection's entry at offset.
func indentAt(collection syntax.Node, offset int) string {
	doc := collection.Document()
	switch {
	case !collection.Exists():
		return ""
	case collection.Style() == syntax.Block:
		return spaces(collection.Indent())
	case doc.Root().Style() == syntax.Block && !doc.OpensLine(offset):
		return spaces(doc.Column(offset)) // its line's margin may be that of the key
	}
	return doc.Margin(offset)
}

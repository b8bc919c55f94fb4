package format

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/format/internal/meaning"
	"github.com/kyaml/kyaml/format/internal/printer"
)

// selected returns the collection that a selection stands for: the value of the
// one entry that it covers, or else the innermost around it. A cursor, or a
// selection within one scalar, stands for none.
func selected(doc *syntax.Document, span syntax.Span) syntax.Node {
	text := span.In(doc.Text())
	span.Start += len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	span.End -= len(text) - len(strings.TrimRight(text, " \t\r\n,"))
	if span.Len() <= 0 {
		return syntax.Node{}
	}
	// Comments at either end select nothing.
	first, last := doc.NodeBefore(span.Start-1), doc.NodeBefore(span.End-1)
	if !first.Exists() {
		first = doc.Root()
	} else if first.IsCollection() || first.Span().End <= span.Start {
		first = doc.Node(first.ID() + 1)
	}
	if !first.Exists() || !last.Exists() || first.ID() > last.ID() {
		return syntax.Node{}
	}
	for first.Style() == syntax.Block && !first.HasProperties() {
		first = first.First()
	}
	if value := first.Parent().After(first); first.IsKey() && value.IsCollection() && holds(value, last) {
		return value
	}
	if first == last && !first.IsCollection() {
		return syntax.Node{}
	}
	for !holds(first, last) && first.Exists() {
		first = first.Parent()
	}
	return first
}

func holds(n, inner syntax.Node) bool { return n.ID() <= inner.ID() && inner.ID() < n.ID()+n.Size() }

// convertible returns the node to print for converting n alone, or none if that
// takes the whole document. Block style cannot stand inside brackets, so it is
// always the outermost in brackets.
func convertible(n syntax.Node) syntax.Node {
	for n.InFlow() {
		n = n.Parent()
	}
	if !n.Parent().Exists() || n.IsKey() {
		return syntax.Node{}
	}
	return n
}

// printNode returns n's document with n alone printed anew.
func (j job) printNode(n syntax.Node, options printer.Options) outcome {
	form, bare := formOf(n.Document(), j.lineBreak)
	edit, err := printer.Node(bare.Node(n.ID()), options)
	if err != nil {
		return refused(n.Span(), err.Error())
	}
	text := form.restore(syntax.Apply(bare.Text(), []syntax.Edit{edit}))
	if j.verify(n.Document(), text) != nil {
		return refused(n.Span(), "this cannot be converted apart from the lines around it; convert the whole document")
	}
	return outcome{text: text}
}

// inlineAlias returns the alias's document with a copy of its target in its place.
func (j job) inlineAlias(alias syntax.Node) outcome {
	doc := alias.Document()
	if _, refusal := measureExpansion(doc, meaning.Size{}); refusal != nil {
		return outcome{refusal: refusal}
	}
	form, bare := formOf(doc, j.lineBreak)
	e := newExpander(j.reader)
	text, refusal := j.inlined(e, bare.Node(alias.ID()))
	if refusal != nil {
		return refused(alias.Span(), refusal.Message)
	}
	after, refusal := reparse(text)
	if refusal != nil || !meaning.Equivalent(bare, after, j.reader, e.Resolver) {
		return refused(alias.Span(), "a copy of the anchor's value would not mean the same in this place")
	}
	return outcome{text: form.restore(text)}
}

func (j job) inlined(e expander, alias syntax.Node) (string, *Refusal) {
	doc, target := alias.Document(), alias.Target()
	edit := syntax.Edit{Span: alias.Span(), Text: string(e.appendNode(nil, alias))}
	entries, flattens := e.merged(alias.Parent())
	merges := meaning.Merges(alias.Key(), alias) && flattens && len(entries) > 0 && hasOneMerge(alias.Parent())
	switch {
	case merges && !alias.InFlow():
		return j.inlinedMerge(alias, "{"+string(e.appendEntries(nil, entries))+"}")
	case merges:
		edit = e.replaceMerge(alias, entries)
	case !alias.InFlow() && isOneLineScalar(target) && !target.InFlow():
		edit.Text = target.Text()
		return syntax.Apply(doc.Text(), []syntax.Edit{edit}), nil
	}
	spliced, refusal := reparse(syntax.Apply(doc.Text(), []syntax.Edit{edit}))
	if refusal != nil {
		return "", refusal
	}
	o := outcome{text: spliced.Text()}
	if j.layout(doc) == printer.KYAML {
		o = j.formatLines(spliced, wholeLines(spliced, syntax.Span{Start: edit.Start, End: edit.Start}), false)
	} else if n := spliced.Node(alias.ID()); !n.InFlow() && !n.IsKey() {
		j.style = Block
		o = j.printNode(n, j.options(doc))
	}
	return o.text, o.refusal
}

// inlinedMerge puts a map's entries, as block YAML, in the place of "<<: *alias".
func (j job) inlinedMerge(alias syntax.Node, entries string) (string, *Refusal) {
	doc := alias.Document()
	copied, refusal := reparse(entries)
	if refusal != nil {
		return "", refusal
	}
	j.style, j.lineBreak = Block, "\n"
	options := j.options(doc)
	options.Indentation, options.FinalNewline = printer.IndentationOf(doc).Or(options.Indentation), true
	o := j.print(copied, options)
	lines := strings.Split(strings.TrimSuffix(o.text, "\n"), "\n")
	for i := 1; i < len(lines); i++ {
		if lines[i] != "" {
			lines[i] = strings.Repeat(" ", alias.Parent().Indent()) + lines[i]
		}
	}
	// The merge's comment stays on the first line, where no block scalar can swallow it.
	span := alias.EntrySpan()
	rest := syntax.Span{Start: span.End, End: doc.Line(span.End).End}
	lines[0] += rest.In(doc.Text())
	span.End = rest.End
	return syntax.Apply(doc.Text(), []syntax.Edit{{Span: span, Text: strings.Join(lines, "\n")}}), o.refusal
}

func hasOneMerge(n syntax.Node) bool {
	merges := 0
	for key := range n.Entries() {
		if key.IsMergeKey() {
			merges++
		}
	}
	return merges == 1
}

func isOneLineScalar(n syntax.Node) bool {
	tag, _ := n.Tag()
	return n.Kind() == syntax.Scalar && n.Style() <= syntax.DoubleQuoted && tag == "" && !n.IsEmpty() && !strings.Contains(n.Text(), "\n")
}

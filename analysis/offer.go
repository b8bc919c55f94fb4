package analysis

import (
	"cmp"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// An offer gathers completions for a site, and fits each into the text there.
type offer struct {
	site
	pen    pen
	margin string // the indentation of the site's line
	items  []Completion
}

func newOffer(s site) *offer {
	line := s.doc.Text()[s.word.Start-s.doc.Column(s.word.Start) : s.word.Start]
	return &offer{site: s, pen: pen{layout: layoutAt(&s)}, margin: line[:len(line)-len(strings.TrimLeft(line, " \t"))]}
}

// start readies the pen for a draft and returns the column that it stands at.
func (o *offer) start(d draft) int {
	o.pen.out, o.pen.stops, o.pen.holes = o.pen.out[:0], 0, d.holes()
	if !o.isValue() || !o.pen.breaksBefore(d) {
		o.pen.write(o.padding())
	}
	if o.pen.notation != blockNotation {
		return 0
	}
	return o.doc.Column(o.word.Start) + len(o.padding()) - len(o.margin)
}

// addKey offers a key in the place of one that has its colon or its value.
func (o *offer) addKey(item Completion, key string) {
	if o.closed && o.hasColon() {
		o.addInQuotes(item, key)
		return
	}
	o.start(literalOf(key))
	o.pen.key(literalOf(key))
	if !o.hasColon() {
		o.pen.write(":")
	}
	o.finish(item, o.word)
}

// addEntries offers the entries of d for the map that the site is in.
func (o *offer) addEntries(item Completion, d draft) {
	column, span := o.start(d), o.word
	// In brackets that were just opened, the entry gets a line of its own.
	opens := o.pen.notation >= kyamlNotation && o.before.isOnLine("{") && (!o.after.sameLine || o.after.is("}"))
	if opens {
		column += o.pen.indent
		o.pen.newline(column)
	}
	o.pen.children(d, column, o.pen.notation != inlineNotation)
	closes := opens && o.after.sameLine
	if o.needsComma() || closes && o.pen.notation == kyamlNotation {
		o.pen.write(",")
	}
	if closes {
		o.pen.newline(0)
		span.End = o.after.offset
	}
	o.finish(item, span)
}

// addNode offers a whole node in the place of n.
func (o *offer) addNode(item Completion, d draft, n syntax.Node) {
	if o.closed && d.kind == literal {
		if o.needsComma() {
			item.Also = append(item.Also, syntax.Insert(o.doc.Offset+o.word.End, ","))
		}
		o.addInQuotes(item, d.text)
		return
	}
	column := o.start(d)
	if o.pen.notation == kyamlNotation && !o.flow && o.doc.StartMarker() < 0 && o.margin == "" {
		o.pen.write("---\n")
	}
	switch {
	case o.quote != 0 && d.kind == literal:
		o.pen.text(d, true)
	case o.isValue() && !o.flow:
		o.pen.value(d, n.Parent().Indent()-len(o.margin))
	default:
		o.pen.node(d, column)
	}
	if o.needsComma() {
		o.pen.write(",")
	}
	o.finish(item, o.word)
}

// addInQuotes leaves the quotes that the user or the editor has written.
func (o *offer) addInQuotes(item Completion, text string) {
	item.Span = o.inFile(syntax.Span{Start: o.word.Start + 1, End: o.word.End - 1})
	if quoted := scalar.Quote(text); o.quote == '"' {
		item.Text = quoted[1 : len(quoted)-1]
	} else {
		item.Text = strings.ReplaceAll(text, "'", "''")
	}
	o.add(item)
}

// needsComma reports whether a node written at the site must end with a comma.
func (o *offer) needsComma() bool {
	trailing := o.flow && o.pen.notation == kyamlNotation && !o.after.sameLine && !o.after.is(",")
	return trailing || o.lacksCommaAfter()
}

// finish offers what the pen has written.
func (o *offer) finish(item Completion, span syntax.Span) {
	snippet := strings.TrimSuffix(string(o.pen.out), "$0")
	item.Span, item.Text = o.inFile(span), snippetText(snippet)
	if strings.Contains(item.Text, "\n") {
		item.Snippet, item.Text = string(o.pen.out), strings.ReplaceAll(item.Text, "\n", o.doc.LineBreak()+o.margin)
	} else if item.Text != snippet {
		item.Snippet = string(o.pen.out)
	}
	if o.quote != 0 {
		item.Filter = string(o.quote) + cmp.Or(item.Filter, item.Label)
	}
	o.add(item)
}

func (o *offer) add(item Completion) {
	if o.lacksCommaBefore() {
		item.Also = append(item.Also, syntax.Insert(o.doc.Offset+o.before.offset+1, ","))
	}
	o.items = append(o.items, item)
}

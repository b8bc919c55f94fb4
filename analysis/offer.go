package analysis

import (
	"cmp"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/fragment"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// An offer gathers completions for a site, and fits each into the text there.
type offer struct {
	site
	out    fragment.Printer // indents from margin, as snippets do
	margin string           // the indentation of the site's line
	items  []Completion
}

func newOffer(s site) *offer {
	margin := s.doc.Margin(s.word.Start)
	return &offer{site: s, out: fragment.Printer{Style: s.style()}, margin: margin[:min(len(margin), s.doc.Column(s.word.Start))]}
}

// style learns from the documents before and after what the site's own leaves open.
func (s *site) style() fragment.Style {
	w, root := s.file.Writer(), s.doc.Root()
	before, after := s.file.Document(max(s.doc.Index-1, 0)), s.file.Document(min(s.doc.Index+1, s.file.NumDocuments()-1))
	w.KYAML = w.KYAML || s.file.Settings.Style == workspace.KYAMLStyle
	notation := w.NotationOf(s.doc.Document)
	isNew := !s.flow && s.after.char == 0 && (!root.IsCollection() || root.Span().Start >= s.word.Start)
	isBesideKYAML := before.Index < s.doc.Index && before.Root().Style() == syntax.Flow || after.Index > s.doc.Index && after.Root().Style() == syntax.Flow
	switch {
	case isNew && (w.KYAML || isBesideKYAML && s.file.Settings.Style != workspace.BlockStyle):
		notation = fragment.KYAML
	case !s.flow:
		notation = fragment.Block
	case notation == fragment.Block:
		notation = fragment.Inline
	case notation == fragment.Inline && strings.HasSuffix(s.file.Path, ".json"):
		notation = fragment.JSON
	case notation == fragment.Inline:
		notation = fragment.KYAML
	}
	return w.Like(after.Document).Like(before.Document).Style(s.doc.Document, notation)
}

// start readies the printer for a node, and returns the indentation of its later lines.
func (o *offer) start(d fragment.Node) string {
	o.out.StartSnippet(d)
	if !o.isValue() || !o.out.BreaksBefore(d) {
		o.out.Write(o.padding())
	}
	if o.out.Notation != fragment.Block {
		return ""
	}
	return o.indentTo(o.doc.Column(o.word.Start) + len(o.padding()))
}

func (o *offer) indentTo(column int) string { return strings.Repeat(" ", max(column-len(o.margin), 0)) }

// addKey offers a key in the place of one that has its colon or its value.
func (o *offer) addKey(item Completion, key string) {
	if o.closed && o.hasColon() {
		o.addInQuotes(item, key)
		return
	}
	o.start(fragment.TextOf(key))
	o.out.Key(fragment.TextOf(key))
	if !o.hasColon() {
		o.out.Write(":")
	}
	o.finish(item, o.word)
}

// addEntries offers the entries of d for the map that the site is in.
func (o *offer) addEntries(item Completion, d fragment.Node) {
	indent, span := o.start(d), o.word
	// In brackets that were just opened, the entry gets a line of its own.
	opens := o.out.Notation >= fragment.KYAML && o.before.isOnLine("{") && (!o.after.sameLine || o.after.is("}"))
	if opens {
		indent += o.out.Step
		o.out.Newline(indent)
	}
	o.out.Children(d, indent)
	closes := opens && o.after.sameLine
	if o.needsComma() || closes && o.out.Notation == fragment.KYAML {
		o.out.Write(",")
	}
	if closes {
		o.out.Newline("")
		span.End = o.after.offset
	}
	o.finish(item, span)
}

// addNode offers a whole node in the place of n.
func (o *offer) addNode(item Completion, d fragment.Node, n syntax.Node) {
	if o.closed && d.Kind == fragment.Text {
		if o.needsComma() {
			item.Also = append(item.Also, syntax.Insert(o.doc.Offset+o.word.End, ","))
		}
		o.addInQuotes(item, d.Text)
		return
	}
	indent := o.start(d)
	if o.out.Notation == fragment.KYAML && !o.flow && o.doc.StartMarker() < 0 && o.margin == "" {
		o.out.Write("---\n")
	}
	switch {
	case o.quote != 0 && d.Kind == fragment.Text:
		o.out.Quoted(d)
	case o.isValue() && !o.flow:
		o.out.Value(d, "", o.indentTo(n.Parent().Indent()))
	default:
		o.out.Node(d, indent)
	}
	if o.needsComma() {
		o.out.Write(",")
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
	trailing := o.flow && o.out.Notation == fragment.KYAML && !o.after.sameLine && !o.after.is(",")
	return trailing || o.lacksCommaAfter()
}

// finish offers what the printer has written.
func (o *offer) finish(item Completion, span syntax.Span) {
	snippet := strings.TrimSuffix(o.out.String(), "$0")
	item.Span, item.Text = o.inFile(span), fragment.SnippetText(snippet)
	if strings.Contains(item.Text, "\n") {
		item.Snippet, item.Text = o.out.String(), strings.ReplaceAll(item.Text, "\n", o.doc.LineBreak()+o.margin)
	} else if item.Text != snippet {
		item.Snippet = o.out.String()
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

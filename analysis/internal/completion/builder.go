package completion

import (
	"cmp"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/fragment"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A builder gathers completions for the cursor, and fits each into the text there.
type builder struct {
	cursorContext
	out    fragment.Printer // indents from margin, as snippets do
	margin string           // the indentation of the word's line
	items  []feature.Completion
}

func newBuilder(s cursorContext) *builder {
	margin := s.Doc.Margin(s.word.Start)
	return &builder{cursorContext: s, out: fragment.Printer{Style: s.style()}, margin: margin[:min(len(margin), s.Doc.Column(s.word.Start))]}
}

// style learns from the documents before and after what the word's own leaves open.
func (c *cursorContext) style() fragment.Style {
	w, root := c.File.Writer(), c.Doc.Root()
	before, after := c.File.Document(max(c.Doc.Index-1, 0)), c.File.Document(min(c.Doc.Index+1, c.File.NumDocuments()-1))
	w.KYAML = w.KYAML || c.File.Settings.Style == workspace.KYAMLStyle
	notation := w.NotationOf(c.Doc.Document)
	isNew := !c.flow && c.after.char == 0 && (!root.IsCollection() || root.Span().Start >= c.word.Start)
	isBesideKYAML := before.Index < c.Doc.Index && before.Root().Style() == syntax.Flow || after.Index > c.Doc.Index && after.Root().Style() == syntax.Flow
	switch {
	case isNew && (w.KYAML || isBesideKYAML && c.File.Settings.Style != workspace.BlockStyle):
		notation = fragment.KYAML
	case !c.flow:
		notation = fragment.Block
	case notation == fragment.Block:
		notation = fragment.Inline
	case notation == fragment.Inline && strings.HasSuffix(c.File.Path, ".json"):
		notation = fragment.JSON
	case notation == fragment.Inline:
		notation = fragment.KYAML
	}
	return w.Like(after.Document).Like(before.Document).Style(c.Doc.Document, notation)
}

// start readies the printer for a node, and returns the indentation of its later lines.
func (b *builder) start(d fragment.Node) string {
	b.out.StartSnippet(d)
	if !b.isValue() || !b.out.BreaksBefore(d) {
		b.out.Write(b.padding())
	}
	if b.out.Notation != fragment.Block {
		return ""
	}
	return b.indentTo(b.Doc.Column(b.word.Start) + len(b.padding()))
}

func (b *builder) indentTo(column int) string {
	return strings.Repeat(" ", max(column-len(b.margin), 0))
}

// addKey offers a key in the place of one that has its colon or its value.
func (b *builder) addKey(item feature.Completion, key string) {
	if b.closed && b.hasColon() {
		b.addInQuotes(item, key)
		return
	}
	b.start(fragment.TextOf(key))
	b.out.Key(fragment.TextOf(key))
	if !b.hasColon() {
		b.out.Write(":")
	}
	b.finish(item, b.word)
}

// addEntries offers the entries of d for the map that the cursor is in.
func (b *builder) addEntries(item feature.Completion, d fragment.Node) {
	indent, span := b.start(d), b.word
	// In brackets that were just opened, the entry gets a line of its own.
	opens := b.out.Notation >= fragment.KYAML && b.before.isOnLine("{") && (!b.after.sameLine || b.after.is("}"))
	if opens {
		indent += b.out.Step
		b.out.Newline(indent)
	}
	b.out.Children(d, indent)
	closes := opens && b.after.sameLine
	if b.needsComma() || closes && b.out.Notation == fragment.KYAML {
		b.out.Write(",")
	}
	if closes {
		b.out.Newline("")
		span.End = b.after.offset
	}
	b.finish(item, span)
}

// addNode offers a whole node in the place of n.
func (b *builder) addNode(item feature.Completion, d fragment.Node, n syntax.Node) {
	if b.closed && d.Kind == fragment.Text {
		if b.needsComma() {
			item.Also = append(item.Also, syntax.Insert(b.Doc.Offset+b.word.End, ","))
		}
		b.addInQuotes(item, d.Text)
		return
	}
	indent := b.start(d)
	if b.out.Notation == fragment.KYAML && !b.flow && b.Doc.StartMarker() < 0 && b.margin == "" {
		b.out.Write("---\n")
	}
	switch {
	case b.quote != 0 && d.Kind == fragment.Text:
		b.out.Text(d, true)
	case b.isValue() && !b.flow:
		b.out.Value(d, "", b.indentTo(n.Parent().Indent()))
	default:
		b.out.Node(d, indent)
	}
	if b.needsComma() {
		b.out.Write(",")
	}
	b.finish(item, b.word)
}

// addInQuotes leaves the quotes that the user or the editor has written.
func (b *builder) addInQuotes(item feature.Completion, text string) {
	item.Span = b.InFile(syntax.Span{Start: b.word.Start + 1, End: b.word.End - 1})
	if quoted := scalar.Quote(text); b.quote == '"' {
		item.Text = quoted[1 : len(quoted)-1]
	} else {
		item.Text = strings.ReplaceAll(text, "'", "''")
	}
	b.add(item)
}

// needsComma reports whether a node written at the cursor must end with a comma.
func (b *builder) needsComma() bool {
	trailing := b.flow && b.out.Notation == fragment.KYAML && !b.after.sameLine && !b.after.is(",")
	return trailing || b.lacksCommaAfter()
}

// finish offers what the printer has written.
func (b *builder) finish(item feature.Completion, span syntax.Span) {
	snippet := strings.TrimSuffix(b.out.String(), "$0")
	item.Span, item.Text = b.InFile(span), fragment.SnippetText(snippet)
	if strings.Contains(item.Text, "\n") {
		item.Snippet, item.Text = b.out.String(), strings.ReplaceAll(item.Text, "\n", b.Doc.LineBreak()+b.margin)
	} else if item.Text != snippet {
		item.Snippet = b.out.String()
	}
	if b.quote != 0 {
		item.Filter = string(b.quote) + cmp.Or(item.Filter, item.Label)
	}
	b.add(item)
}

func (b *builder) add(item feature.Completion) {
	if b.lacksCommaBefore() {
		item.Also = append(item.Also, syntax.Insert(b.Doc.Offset+b.before.offset+1, ","))
	}
	b.items = append(b.items, item)
}

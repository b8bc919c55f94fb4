package completion

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A cursorContext is the word at the cursor and the punctuation around it. A half-typed
// line says little about its place in the tree, so this is read from the text
// alone, and its place is found by a [cursorContext.probe].
type cursorContext struct {
	feature.Cursor
	word   syntax.Span // with its quotes; empty where nothing is typed
	quote  byte        // that opens the word, or 0
	closed bool        // the word has both quotes
	flow   bool        // within brackets
	deeper int         // columns that the word is moved to the right

	before, after delimiter
}

// A delimiter is the nearest byte on one side of a word that is not space, comment,
// anchor or tag.
type delimiter struct {
	char     byte // 0 at either end of the document
	offset   int
	sameLine bool
}

// endOfNode stands in a delimiter for the last byte of a scalar or an alias.
const endOfNode = '"'

func (m delimiter) is(chars string) bool { return m.char != 0 && strings.IndexByte(chars, m.char) >= 0 }

func (m delimiter) isOnLine(chars string) bool { return m.sameLine && m.is(chars) }

// contextAt reports false where nothing can be completed, as in a comment.
func contextAt(c feature.Cursor) (cursorContext, bool) {
	s := cursorContext{Cursor: c}
	if !s.findWord() || !s.lookBack() {
		return s, false
	}
	s.lookAhead()
	if s.flow {
		return s, !s.before.sameLine || s.before.is("{[,:")
	}
	return s, (!s.before.sameLine || s.before.is(":-")) && (!s.after.sameLine || s.after.is(":"))
}

func (c *cursorContext) findWord() bool {
	text, n := c.Doc.Text(), c.Doc.NodeAt(c.At)
	line := c.Doc.Line(c.At)
	if content := n.Content(); n.IsQuoted() && content.Start < c.At && (c.At < content.End || n.Unclosed()) {
		c.word, c.quote = content, text[content.Start]
		if c.closed = !n.Unclosed() && content.End <= line.End; !c.closed {
			c.word.End = wordEnd(text, c.At)
		}
		// In a broken document, the quote that seems to close it opens another.
		return content.Start >= line.Start && (c.closed || !c.Doc.Sound())
	}
	c.word = syntax.Span{Start: c.At, End: wordEnd(text, c.At)}
	if next := c.Doc.NodeBefore(c.At); c.word.Len() == 0 && c.At > 0 && next.Indicator() == c.At-1 {
		return true
	}
	for c.word.Start > c.At-c.Doc.Column(c.At) && !endsWord(text[c.word.Start-1]) {
		c.word.Start--
	}
	switch word := c.word.In(text); {
	case c.word.Len() > MaxWord, word == "---", word == "...":
		return false
	case c.At == c.word.End && (word == "-" || strings.HasSuffix(word, ":")):
		c.word.Start = c.At
	}
	return c.word.End == len(text) || text[c.word.End] != '"' && text[c.word.End] != '\''
}

// MaxWord is longer than any name that is worth completing.
const MaxWord = 512

func endsWord(c byte) bool { return strings.IndexByte(" \t\r\n,[]{}\"'", c) >= 0 }

func wordEnd(text string, at int) int {
	for ; at < len(text) && !endsWord(text[at]); at++ {
		if text[at] == ':' && (at+1 == len(text) || endsWord(text[at+1])) {
			break
		}
	}
	return at
}

// lookBack reads the gap between the word and the written node before it.
func (c *cursorContext) lookBack() bool {
	text, end := c.Doc.Text(), c.word.Start
	n := c.Doc.NodeBefore(end - 1)
	for n.Exists() && (n.IsEmpty() || n.Style() == syntax.Block || n.Content().Start >= end) {
		n = c.Doc.Node(n.ID() - 1)
	}
	for holder := n; holder.Exists() && !c.flow; holder = holder.Parent() {
		c.flow = holder.Style() == syntax.Flow && !holder.IsBarePair() && (holder.Span().End > end || c.continues(holder))
	}
	at := n.Content().Start
	switch {
	case !n.Exists() && c.Doc.StartMarker() >= 0 && c.Doc.StartMarker() < end:
		at = min(c.Doc.StartMarker()+len("---"), end)
		c.before = delimiter{char: endOfNode, offset: at - 1}
	case !n.Exists():
		at = end - len(strings.TrimPrefix(text[:end], "\ufeff"))
	case !n.IsCollection():
		// A plain scalar runs on into a word on a later line.
		at = n.Content().End
		if at > end {
			at = min(c.Doc.Line(n.Content().Start).End, end)
		}
		c.before = delimiter{char: endOfNode, offset: len(strings.TrimRight(text[:at], " \t")) - 1}
	}
	for at = c.skipTrivia(at); at < end; at = c.skipTrivia(at + 1) {
		c.before = delimiter{char: text[at], offset: at}
	}
	c.before.sameLine = c.before.char != 0 && c.before.offset >= c.Doc.Line(end).Start
	return at == end || strings.TrimSpace(text[c.Doc.Line(end).Start:end]) == "" || !c.inComment()
}

// continues reports whether the word belongs to brackets that are never closed.
func (c *cursorContext) continues(flow syntax.Node) bool {
	if !flow.Unclosed() {
		return false
	}
	holder := flow.Parent()
	return holder.Style() != syntax.Block || c.Doc.Column(c.word.Start) > holder.Indent()
}

// inComment reports whether a comment opens between the delimiter before and the word.
func (c *cursorContext) inComment() bool {
	from := max(c.Doc.Line(c.word.Start).Start, c.before.offset)
	return strings.Contains(c.Doc.Text()[min(from, c.word.Start):c.word.Start], "#")
}

func (c *cursorContext) lookAhead() {
	if at := c.skipTrivia(c.word.End); at < len(c.Doc.Text()) {
		c.after = delimiter{c.Doc.Text()[at], at, at < c.Doc.Line(c.word.End).End}
	}
}

// skipTrivia returns the first offset from at on that may be a delimiter.
func (c *cursorContext) skipTrivia(at int) int {
	text := c.Doc.Text()
	for at < len(text) {
		switch char := text[at]; {
		case char == ' ' || char == '\t' || char == '\r' || char == '\n':
			at++
		case char == '#':
			at = c.Doc.Line(at).End
		case (char == '&' || char == '!') && at < c.word.Start:
			at = wordEnd(text, at)
		case c.Doc.Dialect() == syntax.Helm && strings.HasPrefix(text[at:], "{{") && strings.Contains(text[at:], "}}"):
			at += strings.Index(text[at:], "}}") + len("}}")
		default:
			return at
		}
	}
	return at
}

// typed returns the word as it is written.
func (c *cursorContext) typed() string { return c.word.In(c.Doc.Text()) }

// hasColon reports whether the word is a key that has its colon.
func (c *cursorContext) hasColon() bool { return c.after.isOnLine(":") }

// isValue reports whether the word follows the colon of its key.
func (c *cursorContext) isValue() bool { return c.before.is(":") && (c.flow || c.before.sameLine) }

// padding returns the spaces that move the word, or the one that it needs
// straight after a colon or a dash.
func (c *cursorContext) padding() string {
	if c.before.is(":-") && c.before.offset == c.word.Start-1 {
		return " "
	}
	return strings.Repeat(" ", c.deeper)
}

// lacksCommaBefore reports whether the entry before the word has no comma.
func (c *cursorContext) lacksCommaBefore() bool { return c.flow && !c.before.is("{[,:") }

// lacksCommaAfter reports whether another entry follows the word without a comma.
func (c *cursorContext) lacksCommaAfter() bool {
	return c.flow && c.after.char != 0 && !c.after.is(",]}") && !c.hasColon()
}

// A probe is a copy of the file with the line at the cursor made whole.
type probe struct {
	file  *workspace.File
	node  syntax.Node // stands for the word
	index int         // of the document
	// Text after the word lies this much later than in the real document.
	shift int
}

const probeWord = "x"

// probe replaces the word, between a prefix and a suffix, and finds it in the
// tree. It reports false if that text cannot stand there.
func (c *cursorContext) probe(prefix, suffix string) (probe, bool) {
	edit := syntax.Edit{Span: c.word, Text: c.padding() + prefix}
	if c.lacksCommaBefore() {
		edit.Start = c.before.offset + 1
		edit.Text = "," + c.Doc.Text()[edit.Start:c.word.Start] + edit.Text
	}
	word := syntax.Span{End: len(probeWord)}.Shift(edit.Start + len(edit.Text))
	edit.Text += probeWord + suffix
	if c.lacksCommaAfter() {
		edit.Text += ","
	}
	file := c.File.Edit(syntax.Edit{Span: c.InFile(edit.Span), Text: edit.Text})
	doc := file.DocumentAt(c.Doc.Offset + word.Start)
	word = word.Shift(c.Doc.Offset - doc.Offset)
	p := probe{file, doc.NodeAt(word.Start + 1), doc.Index, len(edit.Text) - edit.Len()}
	if p.node.Kind() != syntax.Scalar || p.node.Content() != word || doc.Offset != c.Doc.Offset {
		return p, false
	}
	return p, c.flow || !c.breaks(doc, syntax.Span{Start: doc.Line(word.Start).Start, End: word.End + len(suffix)})
}

// breaks reports whether a probe's line is a mistake, or makes one of what follows.
func (c *cursorContext) breaks(probed syntax.Placed, line syntax.Span) bool {
	for _, problem := range probed.Problems() {
		if problem.Class == syntax.Invalid && problem.End > line.Start {
			known := func(old syntax.Problem) bool { return old.Message == problem.Message }
			return problem.Touches(line) || !slices.ContainsFunc(c.Doc.Problems(), known)
		}
	}
	return false
}

// realSpan returns where a span of the probe's document, outside the word,
// lies in the real file.
func (c *cursorContext) realSpan(p probe, span syntax.Span) syntax.Span {
	switch {
	case span.Start > p.node.Span().Start:
		span = span.Shift(-p.shift)
	case c.lacksCommaBefore() && span.Start > c.before.offset:
		span = span.Shift(-1)
	}
	return c.InFile(span)
}

package analysis

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A site is the word at the cursor and the punctuation around it. A half-typed
// line says little about its place in the tree, so a site is read from the text
// alone, and its place is found by a [site.probe].
type site struct {
	cursor
	word   syntax.Span // with its quotes; empty where nothing is typed
	quote  byte        // that opens the word, or 0
	closed bool        // the word has both quotes
	flow   bool        // within brackets
	deeper int         // columns that the word is moved to the right

	before, after mark
}

// A mark is the nearest byte on one side of a word that is not space, comment,
// anchor or tag.
type mark struct {
	char     byte // 0 at either end of the document
	offset   int
	sameLine bool
}

// endOfNode stands in a mark for the last byte of a scalar or an alias.
const endOfNode = '"'

func (m mark) is(chars string) bool { return m.char != 0 && strings.IndexByte(chars, m.char) >= 0 }

func (m mark) isOnLine(chars string) bool { return m.sameLine && m.is(chars) }

// siteAt reports false where nothing can be completed, as in a comment.
func siteAt(c cursor) (site, bool) {
	s := site{cursor: c}
	if !s.findWord() || !s.lookBack() {
		return s, false
	}
	s.lookAhead()
	if s.flow {
		return s, !s.before.sameLine || s.before.is("{[,:")
	}
	return s, (!s.before.sameLine || s.before.is(":-")) && (!s.after.sameLine || s.after.is(":"))
}

func (s *site) findWord() bool {
	text, n := s.doc.Text(), s.doc.NodeAt(s.at)
	line := s.doc.Line(s.at)
	if content := n.Content(); isQuoted(n) && content.Start < s.at && (s.at < content.End || n.Unclosed()) {
		s.word, s.quote = content, text[content.Start]
		if s.closed = !n.Unclosed() && content.End <= line.End; !s.closed {
			s.word.End = wordEnd(text, s.at)
		}
		// In a broken document, the quote that seems to close it opens another.
		return content.Start >= line.Start && (s.closed || !s.doc.Sound())
	}
	s.word = syntax.Span{Start: s.at, End: wordEnd(text, s.at)}
	if next := s.doc.NodeBefore(s.at); s.word.Len() == 0 && s.at > 0 && next.Indicator() == s.at-1 {
		return true
	}
	for s.word.Start > s.at-s.doc.Column(s.at) && !endsWord(text[s.word.Start-1]) {
		s.word.Start--
	}
	switch word := s.word.In(text); {
	case s.word.Len() > maxWord, word == "---", word == "...":
		return false
	case s.at == s.word.End && (word == "-" || strings.HasSuffix(word, ":")):
		s.word.Start = s.at
	}
	return s.word.End == len(text) || text[s.word.End] != '"' && text[s.word.End] != '\''
}

// maxWord is longer than any name that is worth completing.
const maxWord = 512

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
func (s *site) lookBack() bool {
	text, end := s.doc.Text(), s.word.Start
	n := s.doc.NodeBefore(end - 1)
	for n.Exists() && (n.IsEmpty() || n.Style() == syntax.Block || n.Content().Start >= end) {
		n = s.doc.Node(n.ID() - 1)
	}
	for holder := n; holder.Exists() && !s.flow; holder = holder.Parent() {
		s.flow = holder.Style() == syntax.Flow && !holder.IsBarePair() && (holder.Span().End > end || s.continues(holder))
	}
	at := n.Content().Start
	switch {
	case !n.Exists() && s.doc.StartMarker() >= 0 && s.doc.StartMarker() < end:
		at = min(s.doc.StartMarker()+len("---"), end)
		s.before = mark{char: endOfNode, offset: at - 1}
	case !n.Exists():
		at = end - len(strings.TrimPrefix(text[:end], "\ufeff"))
	case !n.IsCollection():
		// A plain scalar runs on into a word on a later line.
		at = n.Content().End
		if at > end {
			at = min(s.doc.Line(n.Content().Start).End, end)
		}
		s.before = mark{char: endOfNode, offset: len(strings.TrimRight(text[:at], " \t")) - 1}
	}
	for at = s.skipTrivia(at); at < end; at = s.skipTrivia(at + 1) {
		s.before = mark{char: text[at], offset: at}
	}
	s.before.sameLine = s.before.char != 0 && s.before.offset >= s.doc.Line(end).Start
	return at == end || strings.TrimSpace(text[s.doc.Line(end).Start:end]) == "" || !s.inComment()
}

// continues reports whether the word belongs to brackets that are never closed.
func (s *site) continues(flow syntax.Node) bool {
	if !flow.Unclosed() {
		return false
	}
	holder := flow.Parent()
	return holder.Style() != syntax.Block || s.doc.Column(s.word.Start) > holder.Indent()
}

// inComment reports whether a comment opens between the mark before and the word.
func (s *site) inComment() bool {
	from := max(s.doc.Line(s.word.Start).Start, s.before.offset)
	return strings.Contains(s.doc.Text()[min(from, s.word.Start):s.word.Start], "#")
}

func (s *site) lookAhead() {
	if at := s.skipTrivia(s.word.End); at < len(s.doc.Text()) {
		s.after = mark{s.doc.Text()[at], at, at < s.doc.Line(s.word.End).End}
	}
}

// skipTrivia returns the first offset from at on that may be a mark.
func (s *site) skipTrivia(at int) int {
	text := s.doc.Text()
	for at < len(text) {
		switch c := text[at]; {
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
			at++
		case c == '#':
			at = s.doc.Line(at).End
		case (c == '&' || c == '!') && at < s.word.Start:
			at = wordEnd(text, at)
		case s.doc.Dialect() == syntax.Helm && strings.HasPrefix(text[at:], "{{") && strings.Contains(text[at:], "}}"):
			at += strings.Index(text[at:], "}}") + len("}}")
		default:
			return at
		}
	}
	return at
}

// typed returns the word as it is written.
func (s *site) typed() string { return s.word.In(s.doc.Text()) }

// hasColon reports whether the word is a key that has its colon.
func (s *site) hasColon() bool { return s.after.isOnLine(":") }

// isValue reports whether the word follows the colon of its key.
func (s *site) isValue() bool { return s.before.is(":") && (s.flow || s.before.sameLine) }

// padding returns the spaces that move the word, or the one that it needs
// straight after a colon or a dash.
func (s *site) padding() string {
	if s.before.is(":-") && s.before.offset == s.word.Start-1 {
		return " "
	}
	return strings.Repeat(" ", s.deeper)
}

// lacksCommaBefore reports whether the entry before the word has no comma.
func (s *site) lacksCommaBefore() bool { return s.flow && !s.before.is("{[,:") }

// lacksCommaAfter reports whether another entry follows the word without a comma.
func (s *site) lacksCommaAfter() bool {
	return s.flow && s.after.char != 0 && !s.after.is(",]}") && !s.hasColon()
}

// A probe is a copy of the file with the line at a site made whole.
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
func (s *site) probe(prefix, suffix string) (probe, bool) {
	edit := syntax.Edit{Span: s.word, Text: s.padding() + prefix}
	if s.lacksCommaBefore() {
		edit.Start = s.before.offset + 1
		edit.Text = "," + s.doc.Text()[edit.Start:s.word.Start] + edit.Text
	}
	word := syntax.Span{End: len(probeWord)}.Shift(edit.Start + len(edit.Text))
	edit.Text += probeWord + suffix
	if s.lacksCommaAfter() {
		edit.Text += ","
	}
	file := s.file.Edit(syntax.Edit{Span: s.inFile(edit.Span), Text: edit.Text})
	doc := file.DocumentAt(s.doc.Offset + word.Start)
	word = word.Shift(s.doc.Offset - doc.Offset)
	p := probe{file, doc.NodeAt(word.Start + 1), doc.Index, len(edit.Text) - edit.Len()}
	if p.node.Kind() != syntax.Scalar || p.node.Content() != word || doc.Offset != s.doc.Offset {
		return p, false
	}
	return p, s.flow || !s.breaks(doc, syntax.Span{Start: doc.Line(word.Start).Start, End: word.End + len(suffix)})
}

// breaks reports whether a probe's line is a mistake, or makes one of what follows.
func (s *site) breaks(probed syntax.Placed, line syntax.Span) bool {
	for _, problem := range probed.Problems() {
		if problem.Class == syntax.Invalid && problem.End > line.Start {
			known := func(old syntax.Problem) bool { return old.Message == problem.Message }
			return problem.Touches(line) || !slices.ContainsFunc(s.doc.Problems(), known)
		}
	}
	return false
}

// realSpan returns where a span of the probe's document, outside the word,
// lies in the real file.
func (s *site) realSpan(p probe, span syntax.Span) syntax.Span {
	switch {
	case span.Start > p.node.Span().Start:
		span = span.Shift(-p.shift)
	case s.lacksCommaBefore() && span.Start > s.before.offset:
		span = span.Shift(-1)
	}
	return s.inFile(span)
}

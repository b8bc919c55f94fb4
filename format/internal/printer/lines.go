package printer

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// A level is the column of a collection's entries, in the source and in the
// output. Columns mean nothing inside brackets, so there from is noColumn.
type level struct{ from, to int }

const noColumn = -2

// outside is the level of what holds the root.
var outside = level{-1, -1}

func fixed(column int) level { return level{noColumn, column} }

func (l level) inFlow() bool { return l.from == noColumn }

func (l level) shift() int { return l.to - l.from }

// place returns the new column of a comment among the level's entries. In block
// YAML its column says what it belongs to, so it moves only as they do.
func (l level) place(column int) int {
	switch {
	case l.inFlow():
		return l.to
	case column < l.from:
		return min(column, l.to)
	}
	return column + l.shift()
}

// A lineState says what may follow the output's last line.
type lineState struct {
	sealed bool // no comment may be added to it
	// After a block scalar, a comment deeper than commentLimit would join its
	// text, and so would a blank line if it keepsBlanks.
	inScalar, keepsBlanks bool
	commentLimit          int
}

const spaces = "                                                                "

func (p *printer) write(text string) { p.out = append(p.out, text...) }

func (p *printer) writeByte(c byte) { p.out = append(p.out, c) }

// space parts two tokens. It writes nothing before a line's first.
func (p *printer) space() {
	if n := len(p.out); n > 0 && p.out[n-1] != ' ' && p.out[n-1] != '\n' {
		p.writeByte(' ')
	}
}

func (p *printer) newline(indent int, blank bool) {
	if len(p.out) > 0 {
		p.writeByte('\n')
		if blank && !p.line.keepsBlanks {
			p.writeByte('\n')
		}
	}
	p.line = lineState{}
	p.indent(indent)
}

func (p *printer) indent(width int) {
	// Output that dwarfs its source gets all its room at once, since each step of growth leaves a copy behind.
	const large, slack = 8 << 20, 1 << 20
	if len(p.out) > large && len(p.out) > 4*len(p.src) && cap(p.out) < syntax.MaxFileSize {
		p.out = append(make([]byte, 0, syntax.MaxFileSize+slack), p.out...)
	}
	switch {
	case len(p.out) > syntax.MaxFileSize: // only indentation can outgrow the source without bound
		p.err = errTooLarge
	case p.pad == ' ' && width <= len(spaces):
		p.write(spaces[:max(width, 0)])
	default:
		for range width {
			p.writeByte(p.pad)
		}
	}
}

// startLine writes the comments and the blank line that precede the token at
// offset, and starts that token's line.
func (p *printer) startLine(offset int, l level) {
	if p.hasComment(offset) {
		p.commentsBefore(offset, l)
	}
	p.newline(l.to, p.blankBefore(offset, p.floor))
}

// startEntry is like startLine, and also lifts above the line the comments that
// stand inside the entry, before the offset liftTo.
func (p *printer) startEntry(offset, liftTo int, l level) {
	p.startLine(offset, l)
	for p.hasComment(liftTo) {
		p.writeComment()
		p.newline(l.to, false)
	}
}

// blankBefore reports whether offset starts a line below a blank one.
func (p *printer) blankBefore(offset, floor int) bool {
	for range 2 {
		offset = p.skipBlanksBack(offset) - 1
		if offset < floor || p.src[offset] != '\n' {
			return false
		}
	}
	return true
}

func (p *printer) skipBlanksBack(offset int) int {
	for offset > 0 && isBlank(p.src[offset-1]) {
		offset--
	}
	return offset
}

// columnOf returns the column of offset, if only blanks precede it on its line.
func (p *printer) columnOf(offset int) (column int, startsLine bool) {
	start := p.skipBlanksBack(offset)
	return offset - start, start == 0 || p.src[start-1] == '\n'
}

// columnsOf returns the columns of an offset in the source and of one in the output.
func (p *printer) columnsOf(from, to int) level {
	return level{
		utf8.RuneCountInString(p.src[strings.LastIndexByte(p.src[:from], '\n')+1 : from]),
		utf8.RuneCount(p.out[bytes.LastIndexByte(p.out[:to], '\n')+1 : to]),
	}
}

// multilineToken writes a token. Its later lines move by shift, or along with its
// first if they all hang below that.
func (p *printer) multilineToken(span syntax.Span, shift int) {
	text := span.In(p.src)
	if _, later, found := strings.Cut(text, "\n"); found {
		if start := p.columnsOf(span.Start, len(p.out)); start.shift() != shift && hangsFrom(later, start.from) {
			shift = start.shift()
		}
	}
	p.shifted(text, shift)
}

func hangsFrom(lines string, column int) bool {
	for line := range strings.Lines(lines) {
		if rest := strings.TrimLeft(line, " "); rest != "\n" && len(line)-len(rest) < column {
			return false
		}
	}
	return true
}

// shifted writes a token whose later lines move sideways by shift.
func (p *printer) shifted(text string, shift int) {
	if shift == 0 {
		p.write(text)
		return
	}
	first := true
	for line := range strings.Lines(text) {
		if first || line == "\n" {
			p.write(line)
		} else {
			p.shiftedLine(line, shift)
		}
		first = false
	}
}

// shiftedLine never moves a line into the first column, where it could be a ---.
func (p *printer) shiftedLine(line string, shift int) {
	rest := strings.TrimLeft(line, " ")
	column := len(line) - len(rest)
	p.indent(max(column+shift, min(column, 1)))
	p.write(rest)
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func isMultiline(text string) bool { return strings.IndexByte(text, '\n') >= 0 }

// entryStart returns the offset of the - or ? before n, or else of n.
func entryStart(n syntax.Node) int {
	if at := n.Indicator(); at >= 0 {
		return at
	}
	return n.Span().Start
}

// properties writes n's anchor and tag in the order that they have.
func (p *printer) properties(n syntax.Node) {
	if !n.HasProperties() {
		return
	}
	for _, span := range propertySpans(n) {
		if span.Len() > 0 {
			p.write(span.In(p.src))
			p.writeByte(' ')
		}
	}
	p.out = p.out[:len(p.out)-1]
}

func propertySpans(n syntax.Node) [2]syntax.Span {
	_, anchor := n.Anchor()
	_, tag := n.Tag()
	if tag.Start < anchor.Start {
		return [2]syntax.Span{tag, anchor}
	}
	return [2]syntax.Span{anchor, tag}
}

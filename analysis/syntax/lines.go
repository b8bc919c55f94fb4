package syntax

import "strings"

// Line returns the span of the line that holds offset, without its line break.
func (d *Document) Line(offset int) Span {
	_, start := d.lineOf(offset)
	return Span{start, lineEnd(d.text, offset)}
}

// NextLine returns the start of the line after the one that holds offset, or the end of the text.
func (d *Document) NextLine(offset int) int { return skipBreak(d.text, lineEnd(d.text, offset)) }

// Column returns the number of bytes between offset and the start of its line.
func (d *Document) Column(offset int) int {
	_, start := d.lineOf(offset)
	if start == 0 && offset >= len(byteOrderMark) && strings.HasPrefix(d.text, byteOrderMark) {
		start = len(byteOrderMark)
	}
	return offset - start
}

// Margin returns the blanks that open the line that holds offset.
func (d *Document) Margin(offset int) string {
	start := offset - d.Column(offset)
	return d.text[start:skip(d.text, start, blankByte)]
}

// OpensLine reports whether only blanks precede offset on its line.
func (d *Document) OpensLine(offset int) bool { return d.Column(trimBlanks(d.text, 0, offset)) == 0 }

// SkipGap returns the first offset from at on that holds no space, break or comment.
func (d *Document) SkipGap(at int) int { return skipTrivia(d.text, at, len(d.text)) }

// LineBreak returns the break that ends the document's first line, or "\n".
func (d *Document) LineBreak() string {
	if end := lineEnd(d.text, 0); end < len(d.text) {
		return d.text[end:skipBreak(d.text, end)]
	}
	return "\n"
}

// Reindent takes up to cut blanks off each line of text but the first, and puts
// indent before those that are not empty.
func Reindent(text string, cut int, indent string) string {
	var out []byte
	for end := lineEnd(text, 0); end < len(text); end = lineEnd(text, 0) {
		next := skipBreak(text, end)
		out, text = append(out, text[:next]...), text[min(next+cut, skip(text, next, blankByte)):]
		if !isAt(text, 0, breakByte) {
			out = append(out, indent...)
		}
	}
	return string(out) + text
}

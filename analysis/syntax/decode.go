package syntax

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Value returns a scalar's decoded text, and "" for any other node. It does not
// allocate unless the scalar has escapes or spans lines.
func (n Node) Value() string {
	r := n.record()
	if r.flags&(cooked|hasAnchor|hasTag) == 0 {
		switch r.shape {
		case plainScalar:
			return n.doc.text[r.start:r.end]
		case singleScalar, doubleScalar:
			return n.doc.text[r.start+1 : r.end-1]
		}
	}
	switch text := n.Text(); r.shape {
	case plainScalar:
		return unfold(text, 0)
	case singleScalar, doubleScalar:
		if r.flags&unclosed == 0 {
			return unfold(text[1:len(text)-1], text[0])
		}
		return unfold(text[1:], text[0])
	case literalScalar, foldedScalar:
		return decodeBlock(text, int(r.indent))
	}
	return ""
}

// unfold joins the lines of a plain or quoted scalar and decodes its escapes.
func unfold(text string, quote byte) string {
	if seek(text, 0, quotedStopByte) == len(text) {
		return text
	}
	out := make([]byte, 0, len(text))
	for at := 0; at < len(text); {
		stop := seek(text, at, quotedStopByte)
		if stop == len(text) {
			out = append(out, text[at:]...)
			break
		}
		if is(text[stop], breakByte) {
			out = append(out, text[at:trimBlanks(text, at, stop)]...)
			length := len(out)
			if out, at = appendEmptyLines(out, text, stop); len(out) == length {
				out = append(out, ' ')
			}
			continue
		}
		out = append(out, text[at:stop]...)
		switch c := text[stop]; {
		case c == '\\' && quote == '"' && stop+1 < len(text):
			out, at = appendEscape(out, text, stop+1)
		case c == '\'' && quote == '\'':
			out, at = append(out, c), stop+2
		default:
			out, at = append(out, c), stop+1
		}
	}
	return string(out)
}

// appendEmptyLines skips a line break, and appends one for each empty line after it.
func appendEmptyLines(out []byte, text string, at int) ([]byte, int) {
	for {
		at = skip(text, skipBreak(text, at), blankByte)
		if at == len(text) || !is(text[at], breakByte) {
			return out, at
		}
		out = append(out, '\n')
	}
}

// appendEscape decodes the escape whose backslash stands before the offset.
func appendEscape(out []byte, text string, at int) ([]byte, int) {
	const names = "0abtnvfreN_LP"
	meanings := [len(names)]rune{0, '\a', '\b', '\t', '\n', '\v', '\f', '\r', 0x1b, 0x85, 0xa0, 0x2028, 0x2029}
	c := text[at]
	if i := strings.IndexByte(names, c); i >= 0 {
		return utf8.AppendRune(out, meanings[i]), at + 1
	}
	if is(c, breakByte) {
		return appendEmptyLines(out, text, at)
	}
	code, length, ok := hexEscape(text[at:])
	if !ok {
		return append(out, c), at + 1
	}
	at += length
	if utf16.IsSurrogate(code) && strings.HasPrefix(text[at:], `\u`) {
		if low, length, ok := hexEscape(text[at+1:]); ok && utf16.DecodeRune(code, low) != utf8.RuneError {
			code, at = utf16.DecodeRune(code, low), at+1+length
		}
	}
	return utf8.AppendRune(out, code), at
}

// decodeBlock decodes a block scalar. Its last line counts as ended even at the
// end of the file, as it does for kubectl.
func decodeBlock(text string, indent int) string {
	folded, chomping := text[0] == '>', readBlockHeader(text).chomping
	var out strings.Builder
	out.Grow(len(text))
	breaks, begun, lastFolds := 0, false, false
	for at := lineEnd(text, 0); at < len(text); {
		start := skipBreak(text, at)
		at = lineEnd(text, start)
		line := text[start+min(countSpaces(text, start), indent) : at]
		if line == "" {
			breaks++
			continue
		}
		folds := folded && !is(line[0], blankByte)
		if folds && lastFolds {
			if breaks--; breaks == 0 {
				out.WriteByte(' ')
			}
		}
		writeBreaks(&out, breaks)
		out.WriteString(line)
		breaks, begun, lastFolds = 1, true, folds
	}
	if chomping == '+' {
		writeBreaks(&out, breaks)
	} else if chomping == 0 && begun {
		out.WriteByte('\n')
	}
	return out.String()
}

func writeBreaks(out *strings.Builder, count int) {
	for range count {
		out.WriteByte('\n')
	}
}

package syntax

import (
	"fmt"
	"unicode/utf8"
)

// A file in the wrong encoding has one cause, however many of its lines show it.
const maxByteProblems = 10

// checkBytes reports invalid UTF-8 and control characters, one a line.
func (d *Document) checkBytes(r *reuser) {
	text, at := d.text, 0
	if r != nil && r.old.cleanBytes && d.helm == nil {
		at = r.editLine
		text = text[:lineEnd(text, r.replaced.End+r.shift)]
	}
	found := 0
	for ; found < maxByteProblems; found++ {
		if at = firstBadCharacter(text, at); at == len(text) {
			break
		}
		char, size := utf8.DecodeRuneInString(text[at:])
		message := fmt.Sprintf("The control character U+%04X is not allowed; remove it, or write it as `\\u%04X` in double quotes", char, char)
		if char == utf8.RuneError {
			message = fmt.Sprintf("The byte 0x%02X is not valid UTF-8; save the file as UTF-8", text[at])
		}
		d.problems = append(d.problems, Problem{Span: Span{at, at + size}, Message: message})
		at = lineEnd(text, at)
	}
	d.cleanBytes = found == 0
}

func firstBadCharacter(text string, at int) int {
	for at < len(text) {
		if at+8 <= len(text) && isPrintableASCII(text[at:at+8]) {
			at += 8
			continue
		}
		for stop := min(at+8, len(text)); at < stop; {
			char, size := utf8.DecodeRuneInString(text[at:])
			if char == utf8.RuneError && size == 1 || !isPrintable(char) {
				return at
			}
			at += size
		}
	}
	return at
}

func isPrintable(r rune) bool {
	return ' ' <= r && r < 0x7f || r == '\n' || r == '\r' || r == '\t' || r == 0x85 || r >= 0xa0 && r != 0xfffe && r != 0xffff
}

// isPrintableASCII tests eight bytes at once. Each must be a line feed or lie
// between the space and the tilde.
func isPrintableASCII(s string) bool {
	const ones = 0x0101010101010101
	word := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
	// In each byte, the top bit of a sum answers one question.
	control := ^(word + 0x60*ones)
	notLineFeed := (word ^ '\n'*ones) + 0x7f*ones
	high := word | (word + ones)
	return (control&notLineFeed|high)&(0x80*ones) == 0
}

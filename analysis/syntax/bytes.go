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
		for at+2*wordSize <= len(text) && unprintable(wordAt(text, at))|unprintable(wordAt(text, at+wordSize)) == 0 {
			at += 2 * wordSize
		}
		for stop := min(at+2*wordSize, len(text)); at < stop; {
			if c := text[at]; ' ' <= c && c < 0x7f {
				at++
				continue
			}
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

package syntax

import "strings"

const byteOrderMark = "\ufeff"

type byteClass uint8

const (
	blankByte      byteClass = 1 << iota // space or tab
	breakByte                            // CR or LF
	flowByte                             // , [ ] { }
	indicatorByte                        // cannot always start a plain scalar
	wordByte                             // letter, digit, - or _
	plainStopByte                        // needs a look inside a plain scalar
	quotedStopByte                       // needs a look inside a quoted scalar

	spaceByte = blankByte | breakByte
)

var byteClasses = func() (table [256]byteClass) {
	for _, set := range []struct {
		class byteClass
		bytes string
	}{
		{blankByte, " \t"},
		{breakByte, "\r\n"},
		{flowByte, ",[]{}"},
		{indicatorByte, "-?:,[]{}#&*!|>'\"%@`"},
		{wordByte, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"},
		{plainStopByte, ":#\r\n"},
		{quotedStopByte, "\"'\\\r\n"},
	} {
		for _, c := range []byte(set.bytes) {
			table[c] |= set.class
		}
	}
	return table
}()

func is(c byte, class byteClass) bool { return byteClasses[c]&class != 0 }

// isAt is like is, and takes the end of the text for a line break.
func isAt(src string, at int, class byteClass) bool {
	if at >= len(src) {
		return class&breakByte != 0
	}
	return is(src[at], class)
}

// skip returns the first offset from at whose byte is not of the class.
func skip(src string, at int, class byteClass) int {
	for at < len(src) && is(src[at], class) {
		at++
	}
	return at
}

// seek returns the first offset from at whose byte is of the class.
func seek(src string, at int, class byteClass) int {
	for at < len(src) && !is(src[at], class) {
		at++
	}
	return at
}

// trimBlanks returns end moved back over blanks, as far as start.
func trimBlanks(src string, start, end int) int {
	for end > start && is(src[end-1], blankByte) {
		end--
	}
	return end
}

func textStart(src string) int {
	if strings.HasPrefix(src, byteOrderMark) {
		return len(byteOrderMark)
	}
	return 0
}

func lineStart(src string, at int) int {
	for at > 0 && !is(src[at-1], breakByte) {
		at--
	}
	return at
}

// lineEnd returns the offset of the first line break from at, or the text's end.
func lineEnd(src string, at int) int {
	// A bounded window keeps text whose only break is CR linear.
	const window = 256
	for ; at < len(src); at += window {
		part := src[at:min(at+window, len(src))]
		newline := strings.IndexByte(part, '\n')
		if newline >= 0 {
			part = part[:newline]
		}
		if cr := strings.IndexByte(part, '\r'); cr >= 0 {
			return at + cr
		}
		if newline >= 0 {
			return at + newline
		}
	}
	return len(src)
}

// skipBreak steps over the line break at the offset, if the text goes on.
func skipBreak(src string, at int) int {
	if at+1 < len(src) && src[at] == '\r' && src[at+1] == '\n' {
		return at + 2
	}
	return min(at+1, len(src))
}

// contentEnd returns where the line's text ends, before blanks and a comment.
func contentEnd(src string, at int) int {
	end := at
	for end < len(src) && !is(src[end], breakByte) && (src[end] != '#' || end == at || !is(src[end-1], blankByte)) {
		end++
	}
	return trimBlanks(src, at, end)
}

// skipTrivia steps over spaces, line breaks and comments, as far as limit.
func skipTrivia(src string, at, limit int) int {
	for at < limit {
		switch {
		case src[at] == '#':
			at = lineEnd(src, at)
		case is(src[at], spaceByte):
			at++
		default:
			return at
		}
	}
	return at
}

// propertyEnd returns the end of the anchor, alias or tag at the offset.
func propertyEnd(src string, at int) int {
	if strings.HasPrefix(src[at:], "!<") {
		end := at
		for !isAt(src, end, spaceByte) && src[end] != '>' {
			end++
		}
		if end < len(src) && src[end] == '>' {
			return end + 1
		}
	}
	return seek(src, at+1, spaceByte|flowByte)
}

// markerAt reports whether the line that starts at the offset opens with ---
// or "...", as c says.
func markerAt(src string, at int, c byte) bool {
	return at+3 <= len(src) && src[at] == c && src[at+1] == c && src[at+2] == c && isAt(src, at+3, spaceByte)
}

package syntax

import "strings"

// split cuts text into documents and returns their ends. A marker at the start
// of a line is one wherever it stands, so this needs no parser. The last document
// is closed if it ends with "...", and open if it is all header so far, and so
// would take in a --- that follows.
func split(text string) (ends []int, closed, open bool) {
	nextLine, nextCandidate := nextLineAfterLF, nextMarkerLine
	if strings.IndexByte(text, '\r') >= 0 && strings.Count(text, "\r") != strings.Count(text, "\r\n") {
		nextLine = func(text string, at int) int { return skipBreak(text, lineEnd(text, at)) }
		nextCandidate = nextLine
	}
	start, begun := 0, false
	for at := 0; at < len(text); {
		if at == start {
			at += textStart(text[at:])
		}
		switch {
		case markerAt(text, at, '-'):
			if begun {
				ends, start = append(ends, at), at
			}
			begun = true
		case markerAt(text, at, '.'):
			start = nextLine(text, at)
			ends, begun = append(ends, start), false
		case !begun:
			begun = !isHeaderLine(text, at)
		}
		if begun {
			at = nextCandidate(text, at)
		} else {
			at = nextLine(text, at)
		}
	}
	if start == len(text) && len(ends) > 0 {
		return ends, true, false
	}
	return append(ends, len(text)), false, !begun
}

func nextLineAfterLF(text string, at int) int {
	if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n + 1
	}
	return len(text)
}

// isHeaderLine reports whether a line is blank, a comment or a directive.
func isHeaderLine(text string, at int) bool {
	first := skip(text, at, blankByte)
	return isAt(text, first, breakByte) || text[first] == '#' || text[at] == '%'
}

// endMarkerOf returns the offset of the "..." that ends a document, or -1.
func endMarkerOf(src string) int {
	end := len(strings.TrimSuffix(strings.TrimSuffix(src, "\n"), "\r"))
	if last := max(lineStart(src, end), textStart(src)); markerAt(src, last, '.') {
		return last
	}
	return -1
}

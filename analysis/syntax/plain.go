package syntax

import "strings"

// scanPlain scans one line of a plain scalar in block context. It returns the
// end of the text, and the offset of the colon, comment or break that ends it.
func scanPlain(src string, start int) (end, stop int) {
	for stop = start; ; stop++ {
		for ; stop+wordSize <= len(src); stop += wordSize {
			word := wordAt(src, stop)
			if marks := equal(word, ':') | equal(word, '#') | below(word, '\r'+1); marks != 0 {
				stop += firstMarked(marks)
				break
			}
		}
		if stop = seek(src, stop, plainStopByte); stop == len(src) {
			break
		}
		c := src[stop]
		if c < ' ' || c == ':' && isAt(src, stop+1, spaceByte) || c == '#' && stop > start && is(src[stop-1], blankByte) {
			break
		}
	}
	return trimBlanks(src, start, stop), stop
}

// scanFlowPlain is scanPlain inside brackets, where those and commas end it too.
func scanFlowPlain(src string, start int) (end, stop int) {
	for stop = start; ; stop++ {
		stop = seek(src, stop, plainStopByte|flowByte)
		if stop == len(src) {
			break
		}
		c := src[stop]
		if c == ':' && !isAt(src, stop+1, spaceByte|flowByte) || c == '#' && (stop == start || !is(src[stop-1], blankByte)) {
			continue
		}
		break
	}
	return trimBlanks(src, start, stop), stop
}

// continuation finds the line that may go on with a plain scalar which stopped
// at a line break. It returns its first token, or -1, and its leading spaces.
func continuation(src string, stop int) (token, spaces int) {
	for stop < len(src) && is(src[stop], breakByte) {
		spaces = countSpaces(src, stop+1)
		stop = skip(src, stop+1+spaces, blankByte)
		if stop < len(src) && !is(src[stop], breakByte) && src[stop] != '#' {
			return stop, spaces
		}
	}
	return -1, 0
}

func (p *parser) plainKey(h head) {
	end, _ := scanPlain(p.src, p.pos)
	p.add(h, plainScalar, p.pos, end)
	p.pos = end
}

// blockPlain parses a plain scalar that is not a key.
func (p *parser) blockPlain(parent int, h head) {
	src, start := p.src, p.pos
	end, stop := scanPlain(src, start)
	colon := -1
	for {
		if stop < len(src) && src[stop] == ':' {
			if colon < 0 {
				colon = stop
			}
			end = contentEnd(src, stop)
			stop = skip(src, end, blankByte)
		}
		token, spaces := continuation(src, stop)
		// A key on a deeper line is a bad indent, which the collection reports.
		if token < 0 || spaces <= parent || startsWithKey(src, token) || startsItemWithKey(src, token) {
			break
		}
		h.flags |= cooked
		end, stop = scanPlain(src, token)
	}
	id := p.add(h, plainScalar, start, end)
	if h.flags&cooked != 0 {
		p.moveTo(end)
	}
	p.pos = end
	if start < end && is(src[start], indicatorByte) {
		p.checkPlainText(Span{start, end})
	}
	if colon >= 0 {
		p.reportColonInValue(id, Span{start, end}, colon)
	}
}

func startsItemWithKey(src string, at int) bool {
	return src[at] == '-' && isAt(src, at+1, blankByte) && startsWithKey(src, skip(src, at+1, blankByte))
}

func (p *parser) reportColonInValue(id int, value Span, colon int) {
	at := Span{colon, colon + 1}
	switch {
	case p.depth == 0 && colon < lineEnd(p.src, value.Start):
		p.failOnce(at, "A map cannot start on the line of `---`; move it to the next line")
	case colon+1 == value.End && p.nodes[id].flags&cooked == 0 && p.nextLine().indent > countSpaces(p.src, p.line):
		p.failOnce(at, "A key cannot follow another on the same line; move it to the next line and indent it")
	default:
		p.quoteIt(p.failOnce(at, "A colon and a space in a value start a new key; quote the value, or move the key to its own line"), value)
	}
}

// checkPlainText checks a plain scalar that starts with an indicator.
func (p *parser) checkPlainText(span Span) {
	first := p.src[span.Start : span.Start+1]
	switch {
	case strings.HasPrefix(span.In(p.src), fence) && span.Start == p.line:
		p.reportForeign(span)
	case !strings.ContainsAny(first, "-?:"):
		p.quoteIt(p.failOnce(span, "Unquoted text cannot start with "+excerpt(first)+"; quote it"), span)
	case !isAt(p.src, span.Start+1, spaceByte):
	case first == "-" && span.Len() > 1:
		p.failOnce(span, "A list cannot start on this line; move the item to the next line, or quote the value")
	default:
		p.quoteIt(p.failOnce(span, "A lone "+excerpt(first)+" is YAML punctuation; quote the value"), span)
	}
}

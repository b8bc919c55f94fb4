package syntax

import "unicode/utf8"

// A setting is what the place of a block node allows.
type setting uint8

const (
	compact    setting = 1 << iota // a collection may start on the indicator's line
	flushLists                     // a list may stand at its parent's column

	atRoot        setting = 0
	afterColon            = flushLists
	afterDash             = compact
	afterExplicit         = compact | flushLists
)

// The longest key that needs no "? ", in characters.
const maxImplicitKey = 1024

// blockNode parses the node of an entry whose collection stands at the column
// parent. An absent node is placed at emptyAt.
func (p *parser) blockNode(parent int, h head, emptyAt int, allows setting) {
	for {
		if p.fresh {
			if p.tabbed {
				p.guessChildIndent(parent)
			}
			if p.indent <= parent && (p.indent < parent || allows&flushLists == 0 || p.peek() != '-' || !p.atFirstItem()) && !p.atFlushHeader(parent) {
				p.addEmpty(h, emptyAt)
				return
			}
		}
		if !p.atLoneProperties() {
			break
		}
		p.checkTabs(parent)
		p.properties(&h, false)
		p.advance()
	}
	if p.fresh || allows&compact != 0 {
		if p.peek() == '-' && (isAt(p.src, p.pos+1, spaceByte) || p.reportGluedDash()) {
			p.blockCollection(parent, h, blockSeq)
			return
		}
		if p.atKey(parent) {
			p.blockCollection(parent, h, blockMap)
			return
		}
	}
	p.checkTabs(parent)
	p.blockValue(parent, h)
}

// blockValue parses a scalar, an alias or a flow collection, and ends its line.
func (p *parser) blockValue(parent int, h head) {
	if c := p.peek(); c == '&' || c == '!' {
		p.properties(&h, false)
	}
	first := len(p.nodes)
	switch c := p.peek(); {
	case !is(c, indicatorByte):
		p.blockPlain(parent, h)
	case c == '|' || c == '>':
		p.blockScalar(parent, h)
	case !p.delimitedNode(parent, h, false):
		p.blockPlain(parent, h)
	}
	p.advance()
	if !p.fresh && p.depth > 0 {
		p.trailingText(first)
	}
}

// delimitedNode parses an alias, a quoted scalar or a flow collection in block
// context, if one is at the cursor.
func (p *parser) delimitedNode(parent int, h head, isKey bool) bool {
	switch p.peek() {
	case '"', '\'':
		p.quoted(parent, h, false)
	case '[', '{':
		if p.templateText() {
			p.templateLine(h)
		} else {
			p.outermostFlow(parent, h)
		}
	case '*':
		return p.alias(h, isKey)
	default:
		return false
	}
	return true
}

// atKey reports whether a block map starts at the cursor.
func (p *parser) atKey(parent int) bool {
	at := p.afterProperties()
	if at == len(p.src) {
		return false
	}
	switch p.src[at] {
	case '|', '>':
		return false
	case '?':
		if at == p.pos && p.atIndicator('?') {
			return true
		}
	case '*':
		if end := propertyEnd(p.src, at); p.src[end-1] == ':' && end-at > 2 && !isLineOver(p.src, end) {
			return true
		}
		fallthrough
	case '"', '\'', '[', '{':
		end := delimitedEnd(p.src, at)
		return end > 0 && colonAfter(p.src, end) >= 0
	}
	if _, stop := scanPlain(p.src, at); stop < len(p.src) && p.src[stop] == ':' {
		return true
	}
	return p.lacksColon(parent)
}

// delimitedEnd returns the end of the alias, quoted scalar or flow collection at
// the offset, if it is on the same line and near enough to be a key; else 0.
func delimitedEnd(src string, at int) int {
	if src[at] == '*' {
		return propertyEnd(src, at)
	}
	src = src[:min(at+(maxImplicitKey+1)*utf8.UTFMax, len(src))]
	depth, inPlain := 0, false
	for ; !isAt(src, at, breakByte); at++ {
		switch c := src[at]; {
		case c == '[' || c == '{':
			depth, inPlain = depth+1, false
		case c == ']' || c == '}':
			depth, inPlain = depth-1, false
		case c == ',' || (c == ':' || c == '?') && (!inPlain || isAt(src, at+1, spaceByte)):
			inPlain = false
		case c == '#' && is(src[at-1], blankByte):
			return 0
		case inPlain || is(c, blankByte):
		case c == '"' || c == '\'':
			end, state := scanQuoted(src, at)
			if state&(spansLines|neverClosed) != 0 {
				return 0
			}
			at = end - 1
		case c == '&' || c == '!':
			at = propertyEnd(src, at) - 1
		default:
			inPlain = true
		}
		if depth == 0 {
			return at + 1
		}
	}
	return 0
}

// colonAfter returns the offset of the colon that makes a key of the text that
// ends at the offset, or -1.
func colonAfter(src string, at int) int {
	if at = skip(src, at, blankByte); at < len(src) && src[at] == ':' && isAt(src, at+1, spaceByte) {
		return at
	}
	return -1
}

// isLineOver reports whether only blanks or a comment follow the offset.
func isLineOver(src string, at int) bool {
	at = skip(src, at, blankByte)
	return isAt(src, at, breakByte) || src[at] == '#'
}

// blockCollection parses a block map or list whose first entry is at the cursor.
func (p *parser) blockCollection(parent int, h head, s shape) {
	c := blockLevel{parent: parent, indent: p.column(), shape: s, tolerated: -1}
	c.id = p.open(h, s, c.indent)
	c.firstEntry, c.entryIndent = p.cursor, c.indent
	aligned := !p.tabbed
	if p.tabbed {
		p.reportTabs()
	}
	for more := p.tooDeep == nil; more; {
		first, faults := len(p.nodes), p.faults
		reused := false
		if !aligned {
			p.faults++
		} else if p.reuser != nil {
			var last int
			if last, reused = p.reuseEntries(c.id); reused {
				first = last
				p.advance()
			}
		}
		switch {
		case reused:
		case s == blockMap:
			p.mapEntry(c.entryIndent)
		default:
			p.listItem(c.indent)
		}
		c.lastEntry, c.entryIndent = first, c.indent
		aligned = p.indent == c.indent && !p.tabbed && (s == blockMap || p.atIndicator('-'))
		more = aligned || p.indent > parent && p.adoptLine(&c) || p.tabbed && p.adoptLine(&c)
		p.endEntry(first, faults)
	}
	p.close(c.id, p.lastEnd)
}

func (p *parser) listItem(indent int) {
	if !p.atIndicator('-') {
		p.itemWithoutDash(indent)
		return
	}
	dash := p.pos
	p.step()
	p.blockNode(indent, headAt(dash), dash+1, afterDash)
}

func (p *parser) mapEntry(indent int) {
	start, key := p.pos, len(p.nodes)
	if is(p.peek(), indicatorByte) {
		if !p.unusualKey(indent) {
			return
		}
	} else {
		p.plainKey(headAt(-1))
	}
	colon := colonAfter(p.src, p.pos)
	if colon < 0 {
		p.valueWithoutColon(&p.nodes[key], indent)
		return
	}
	if colon-start > maxImplicitKey && utf8.RuneCountInString(p.src[start:colon]) > maxImplicitKey {
		p.fail(Span{start, colon}, "A key longer than 1,024 characters needs `? ` before it, and its `:` on the next line")
	}
	p.pos = colon
	if p.step(); !p.fresh && !is(p.peek(), indicatorByte) { // the commonest value, by the shortest way
		p.blockValue(indent, headAt(colon))
		return
	}
	p.blockNode(indent, headAt(colon), colon+1, afterColon)
}

// unusualKey parses a key that starts with an indicator. It reports false if it
// has parsed the whole entry.
func (p *parser) unusualKey(indent int) bool {
	switch {
	case p.atIndicator('?'):
		p.explicitEntry(indent)
		return false
	case p.atIndicator('-'):
		p.strayList(indent)
		return false
	}
	h, line, first := headAt(-1), p.line, len(p.nodes)
	p.properties(&h, false)
	switch {
	case p.atIndicator(':') || isLineOver(p.src, p.pos):
		p.addEmpty(h, p.pos)
		p.pos = p.lastEnd
	case !p.delimitedNode(indent, h, true):
		start := p.pos
		p.plainKey(h)
		if is(p.src[start], indicatorByte) {
			p.checkPlainText(Span{start, p.pos})
		}
	case p.line != line && colonAfter(p.src, p.pos) >= 0:
		p.failOnce(p.firstLineOf(first), "A key must fit on one line; join its lines, or put `? ` before it")
	}
	return true
}

func (p *parser) explicitEntry(indent int) {
	mark := p.pos
	p.step()
	p.blockNode(indent, headAt(mark), mark+1, afterExplicit)
	if p.indent != indent || p.tabbed || !p.atIndicator(':') {
		p.addEmpty(headAt(-1), p.lastEnd)
		return
	}
	colon := p.pos
	p.step()
	p.blockNode(indent, headAt(colon), colon+1, afterExplicit)
}

func (p *parser) spanOf(id int) Span { return Span{int(p.nodes[id].start), int(p.nodes[id].end)} }

func (p *parser) firstLineOf(id int) Span {
	span := p.spanOf(id)
	return Span{span.Start, lineEnd(p.src[:span.End], span.Start)}
}

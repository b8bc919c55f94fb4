package syntax

// flowState is the state of the outermost open flow collection.
//
// It is parsed first by its brackets alone, as indentation means nothing inside
// them. If they do not match, it is parsed again by its indentation too, which
// shows which bracket is missing.
type flowState struct {
	parent    int  // column of the enclosing block collection
	byIndent  bool // the second attempt
	outdented bool // a line is not indented beyond parent
	failed    bool // the first attempt is being given up
	dropped   bool // the root closed early, so Kubernetes would drop the rest
	missing   missingBracket
}

// A flowLevel is an open flow collection.
type flowLevel struct {
	outer      *flowLevel
	opener     int
	line       int // start of the opener's line
	closer     byte
	firstEntry int // its line's start, or -1
}

func (p *parser) outermostFlow(parent int, h head) {
	start := p.checkpoint()
	p.flow = flowState{parent: parent}
	if p.wasted <= 4*len(p.src)+1<<16 {
		p.flowCollection(nil, h)
		next := skip(p.src, p.pos, blankByte)
		closedEarly := p.line > start.line && next < len(p.src) && p.src[next] == ',' && !p.flow.failed &&
			skipTrivia(p.src, next+1, len(p.src)) < len(p.src) && countSpaces(p.src, p.line) > max(countSpaces(p.src, start.line), parent)
		if !p.flow.failed && !closedEarly || p.tooDeep != nil {
			p.flow = flowState{}
			return
		}
		p.wasted += max(p.flow.missing.at, p.line) - start.pos
		p.rewind(start)
		p.flow = flowState{parent: parent, dropped: closedEarly && p.depth == 0}
	} else {
		p.reuser = nil
	}
	p.flow.byIndent = true
	p.flowCollection(nil, h)
	p.flow = flowState{}
}

// flowCollection parses from an opening bracket, and leaves the cursor at the end.
func (p *parser) flowCollection(outer *flowLevel, h head) {
	level := flowLevel{outer: outer, opener: p.pos, line: p.line, closer: p.peek() + 2, firstEntry: -1}
	s := flowSeq
	if level.closer == '}' {
		s = flowMap
	}
	if p.flow.outdented && p.depth >= MaxDepth {
		p.flow.failed = true // more likely a run of unclosed brackets
		p.add(h, badNode, p.pos, p.pos)
		return
	}
	id := p.open(h, s, p.flow.parent+1)
	end := level.opener + 1
	if p.tooDeep == nil {
		p.pos = end
	}
	for p.toNextEntry(&level, &end); !p.atFlowEnd(&level); {
		first, faults := len(p.nodes), p.faults
		if level.firstEntry < 0 {
			level.firstEntry = p.line
		}
		reused := false
		if p.flow.byIndent {
			p.faults++
		} else if p.reuser != nil {
			var last int
			if last, reused = p.reuseEntries(id); reused {
				first = last
			}
		}
		switch {
		case reused:
		case s == flowMap:
			p.flowPair(&level)
		default:
			p.flowItem(&level)
		}
		end = p.lastEnd
		if p.peek() != ',' {
			p.flowAdvance()
		}
		switch {
		case p.peek() == ',' && !p.flow.failed:
			p.pos++
			end = p.pos
			p.toNextEntry(&level, &end)
		case !p.atFlowEnd(&level):
			p.missingComma(&level, &end)
		case p.flow.byIndent:
			p.toNextEntry(&level, &end)
		}
		p.endEntry(first, faults)
	}
	p.closeFlow(id, &level, end)
}

// toNextEntry moves from after an opener or a comma to the next entry or the end.
func (p *parser) toNextEntry(level *flowLevel, end *int) {
	for p.flowAdvance(); ; p.flowAdvance() {
		if c := p.peek(); is(c, flowByte) && p.skipStrayPunctuation(level) {
			*end = p.pos
		} else if c != '/' || !p.skipSlashComment(level) {
			return
		}
	}
}

// flowAdvance is advance inside brackets. Resting on a token, it does nothing.
func (p *parser) flowAdvance() {
	if c := p.peek(); c > '#' || c == '"' || c == '!' {
		p.fresh = p.fresh && p.pos == p.token
		return
	}
	p.advance()
	if p.fresh && p.spaces <= p.flow.parent && !p.atEnd() {
		p.checkFlowIndent(p.pos, p.spaces)
	}
}

// checkFlowIndent checks a line that is not indented beyond the enclosing block.
func (p *parser) checkFlowIndent(token, spaces int) {
	c := p.src[token]
	// Every reader takes a closing bracket at the column of its key.
	if p.flow.byIndent || spaces == p.flow.parent && (c == ']' || c == '}') {
		return
	}
	if p.faults++; !p.flow.outdented {
		p.report(Nonstandard, Span{token, contentEnd(p.src, token)}, "A line inside brackets needs more indentation than their key; indent it")
	}
	p.flow.outdented = true
}

func (p *parser) atFlowEnd(level *flowLevel) bool {
	c := p.peek()
	return c == ']' || c == '}' || p.atEnd() || p.flow.failed || p.flow.byIndent && p.isOutside(level)
}

// atFlowIndicator reports whether the cursor is on c, and no plain scalar starts there.
func (p *parser) atFlowIndicator(c byte) bool {
	return p.peek() == c && isAt(p.src, p.pos+1, spaceByte|flowByte)
}

// atFlowColon reports whether the cursor is on the colon of the given key.
func (p *parser) atFlowColon(key int) bool {
	if p.peek() != ':' {
		return false
	}
	s := p.nodes[key].shape
	return isAt(p.src, p.pos+1, spaceByte|flowByte) || s != plainScalar && s != aliasNode
}

// A flowRole is what a node inside brackets stands as.
type flowRole uint8

const (
	asKey flowRole = iota
	asValue
	asItem
)

// flowPair parses a key and a value, either of which may be absent.
func (p *parser) flowPair(level *flowLevel) {
	h, emptyAt := headAt(-1), p.pos
	if p.atIndicator('?') {
		h.indicator, emptyAt = p.pos, p.pos+1
		p.pos++
		p.flowAdvance()
	}
	key, line := len(p.nodes), p.line
	p.flowNode(level, h, emptyAt, asKey)
	if p.peek() != ':' {
		p.flowAdvance()
	}
	switch {
	case p.atFlowColon(key):
		p.flowValue(level, line)
	case p.peek() == ',' || p.fresh || p.atFlowEnd(level):
		p.addEmpty(headAt(-1), p.lastEnd)
	default:
		p.failOnce(p.firstLineOf(key), "Missing colon after "+excerpt(p.spanOf(key).In(p.src))).setFix("Add the colon", Insert(p.lastEnd, ":"))
		p.flowNode(level, headAt(-1), p.lastEnd, asValue)
	}
}

// flowValue parses from the colon of a key that starts on the given line.
func (p *parser) flowValue(level *flowLevel, keyLine int) {
	colon := p.pos
	p.pos++
	p.flowAdvance()
	if p.fresh && !p.atFlowEnd(level) && p.blockInFlow(keyLine, colon) {
		return
	}
	p.flowNode(level, headAt(colon), colon+1, asValue)
}

// flowItem parses an item of a list, which may be a key and a value without braces.
func (p *parser) flowItem(level *flowLevel) {
	if p.atIndicator('?') {
		id := p.open(head{indicator: -1, flags: barePair}, flowMap, p.flow.parent+1)
		if p.tooDeep == nil {
			p.flowPair(level)
		}
		p.close(id, p.lastEnd)
		return
	}
	key, line := len(p.nodes), p.line
	p.flowNode(level, headAt(-1), p.pos, asItem)
	if p.peek() == ',' {
		return
	}
	if p.flowAdvance(); !p.atFlowColon(key) {
		return
	}
	if p.line != line {
		p.failOnce(p.firstLineOf(key), "A key in a list must be on one line with its colon; join them, or put the entry in braces")
	}
	pair := record{start: p.nodes[key].start, indicator: -1, indent: uint16(p.flow.parent + 1), shape: flowMap, flags: barePair}
	p.nodes = append(p.nodes, record{})
	copy(p.nodes[key+1:], p.nodes[key:])
	p.nodes[key] = pair
	p.depth++
	p.flowValue(level, line)
	p.close(key, p.lastEnd)
}

func (p *parser) flowNode(level *flowLevel, h head, emptyAt int, role flowRole) {
	for c := p.peek(); (c == '&' || c == '!') && isPropertyAt(p.src, p.pos); c = p.peek() {
		p.properties(&h, true)
		p.flowAdvance()
	}
	switch c := p.peek(); {
	case p.atFlowEnd(level) || c == ',' || c == ':' && p.atFlowIndicator(':'):
		p.addEmpty(h, emptyAt)
	case c == '"' || c == '\'':
		p.quoted(p.flow.parent, h, true)
	case c == '{' && p.templateText():
		end := p.problems[len(p.problems)-1].End
		p.add(h, badNode, p.pos, end)
		p.moveTo(end)
	case c == '[' || c == '{':
		p.flowCollection(level, h)
	case c != '*' || !p.alias(h, false):
		p.flowPlain(level, h, role)
	}
}

func (p *parser) flowPlain(level *flowLevel, h head, role flowRole) {
	src, start := p.src, p.pos
	end, stop := scanFlowPlain(src, start)
	for isAt(src, stop, breakByte) {
		token, spaces := continuation(src, stop)
		if token < 0 || p.flow.byIndent && spaces <= p.levelIndent(level) {
			break
		}
		nextEnd, nextStop := scanFlowPlain(src, token)
		// A value does not run on into a key: a comma is missing.
		if nextEnd == token || role != asKey && nextStop < len(src) && src[nextStop] == ':' {
			break
		}
		if spaces <= p.flow.parent {
			p.checkFlowIndent(token, spaces)
		}
		h.flags |= cooked
		end, stop = nextEnd, nextStop
	}
	if h.flags&cooked != 0 {
		p.moveTo(end)
	}
	if stop < len(src) && (src[stop] == ':' && role == asValue || stop == end && (src[stop] == '{' || src[stop] == '[')) {
		end = p.brokenFlowPlain(Span{start, end}, stop, role)
	}
	p.add(h, plainScalar, start, end)
	p.pos = end
	if is(src[start], indicatorByte) {
		p.checkFlowPlainStart(Span{start, end})
	}
}

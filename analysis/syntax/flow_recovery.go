package syntax

import "strings"

// A missingBracket is the last report of one, so that the collections which end
// at the same token share it.
type missingBracket struct {
	at      int // the token
	problem int // index, plus one
	line    int // of the opener
}

// levelIndent returns the indentation that the lines of a collection go beyond.
func (p *parser) levelIndent(level *flowLevel) int {
	return max(p.indentOfLine(level.line), p.flow.parent)
}

func (p *parser) indentOfLine(line int) int {
	return guessIndent(p.src[line:skip(p.src, line, blankByte)])
}

// isOutside reports whether the cursor's line is, by its indentation, past the
// end of the collection.
func (p *parser) isOutside(level *flowLevel) bool {
	if !p.fresh || p.line == level.line {
		return false
	}
	indent := p.levelIndent(level)
	if p.indent <= p.flow.parent || p.indent != indent {
		return p.indent <= indent
	}
	// Where the entries are not indented, indentation tells nothing.
	if level.firstEntry < 0 {
		return level.outer != nil && p.indentOfLine(level.outer.line) < indent
	}
	return level.firstEntry == level.line || p.indentOfLine(level.firstEntry) > indent
}

// skipStrayPunctuation reports and skips a comma or closing bracket at the
// cursor that belongs to nothing.
func (p *parser) skipStrayPunctuation(level *flowLevel) bool {
	c, span := p.peek(), Span{p.pos, p.pos + 1}
	switch {
	case p.flow.failed:
		return false
	case c == ',':
		p.failOnce(span, "Extra comma; remove it").setFix("Remove the comma", Edit{Span: span})
	case (c == ']' || c == '}') && p.flow.byIndent && p.isStrayCloser(level):
		problem := p.failOnce(span, "This "+excerpt(string(c))+" closes nothing; remove it, or add its "+excerpt(string(c-2))+" above")
		if p.flow.dropped {
			problem.Class = Dropped
			problem.Message += ". Kubernetes silently drops what follows"
		}
		if strings.HasPrefix(p.src[span.End:], ",") {
			p.pos++
		}
	default:
		return false
	}
	p.pos++
	return true
}

// skipSlashComment reports and skips a // comment. YAML would take it for the
// start of the next entry, which nobody means in brackets that span lines.
func (p *parser) skipSlashComment(level *flowLevel) bool {
	if p.line == level.line || p.flow.failed || !strings.HasPrefix(p.src[p.pos:], "// ") {
		return false
	}
	start := p.pos
	p.pos = lineEnd(p.src, start)
	p.reportForeign(Span{start, p.pos})
	return true
}

// isStrayCloser reports whether a closing bracket stands where an entry would.
func (p *parser) isStrayCloser(level *flowLevel) bool {
	return p.fresh && level.firstEntry > level.line && p.indent > p.levelIndent(level) && p.indent == p.indentOfLine(level.firstEntry) &&
		p.nextLine().indent >= p.levelIndent(level) && p.nextLine().indent > p.flow.parent
}

// missingComma reports the gap after an entry, which ends at the offset.
func (p *parser) missingComma(level *flowLevel, end *int) {
	gap := Span{*end, *end}
	if gap.Start > 0 {
		for gap.Start--; gap.Start > 0 && p.src[gap.Start]&0xc0 == 0x80; {
			gap.Start--
		}
	}
	switch missing, last := p.flow.missing, p.nodes[len(p.nodes)-1]; {
	case missing.problem > 0 && missing.at == p.pos:
		if p.faults++; p.problems[missing.problem-1].Fix != nil {
			p.problems[missing.problem-1].Fix[0].Text += ","
		}
	case last.flags&unclosed != 0 || last.shape == badNode:
		p.faults++
	case p.peek() == ':':
		p.failOnce(Span{p.pos, p.pos + 1}, "This colon follows a value; add a comma before the key, or braces around the inner map")
		p.pos++
		p.toNextEntry(level, end)
	case p.pos == *end && int(last.end) == p.pos && last.shape.kind() == Scalar:
		p.failOnce(Span{p.pos, p.pos + 1}, "Text follows the closing quote; add a comma, or escape the quote inside the string")
	default:
		line := p.faultyLine
		p.fail(gap, "Missing comma after this entry").setFix("Add the comma", Insert(*end, ","))
		if p.fresh {
			p.faultyLine = line // the mistake is on the line above
		}
	}
}

// closeFlow ends a collection at the cursor. Its last token ends at the offset.
func (p *parser) closeFlow(id int, level *flowLevel, end int) {
	c := p.peek()
	atCloser := (c == ']' || c == '}') && (!p.flow.byIndent || !p.fresh || p.indent >= p.levelIndent(level) || level.outer == nil)
	switch {
	case c == level.closer && atCloser && !p.flow.failed:
		p.pos++
		p.close(id, p.pos)
	case !p.flow.byIndent:
		p.flow.failed, p.flow.missing.at = true, p.pos
		p.close(id, end)
	case atCloser && (level.outer == nil || level.outer.line != level.line):
		span, closer := Span{p.pos, p.pos + 1}, string(level.closer)
		p.failOnce(span, excerpt(string(level.closer-2))+" closes with "+excerpt(closer)+", not "+excerpt(string(c))).
			setFix("Replace with "+excerpt(closer), Edit{span, closer})
		p.pos++
		p.close(id, p.pos)
	default:
		p.reportMissingBracket(level, end)
		p.nodes[id].flags |= unclosed
		p.close(id, end)
		if level.outer == nil && p.tooDeep == nil {
			p.pos, p.line = end, lineStart(p.src, end)
		}
	}
}

func (p *parser) reportMissingBracket(level *flowLevel, end int) {
	closer := string(level.closer)
	edit := Insert(end, closer)
	lastLine := lineEnd(p.src[:end], level.opener) == end
	if !lastLine && p.fresh {
		edit = Insert(lineEnd(p.src, end), p.lineBreak()+p.src[level.line:skip(p.src, level.line, blankByte)]+closer)
		if level.outer == nil && p.flow.parent > p.indentOfLine(level.line) {
			edit.Text = p.lineBreak() + strings.Repeat(" ", p.flow.parent) + closer
		}
	}
	p.faults++
	if missing := &p.flow.missing; missing.problem > 0 && missing.at == p.pos {
		if fix := p.problems[missing.problem-1].Fix; missing.line == level.line || lastLine {
			fix[0].Text += closer
		} else {
			fix[0].Text += edit.Text
		}
		missing.line = level.line
		return
	}
	if last := &p.nodes[len(p.nodes)-1]; last.flags&unclosed != 0 && last.shape.kind() == Scalar && lastLine {
		return // the string may hold the bracket
	}
	line := p.faultyLine
	p.fail(Span{level.opener, level.opener + 1}, "Missing "+excerpt(closer)+" to close this "+excerpt(string(level.closer-2))).
		setFix("Add the closing bracket", edit)
	p.flow.missing, p.faultyLine = missingBracket{p.pos, len(p.problems), level.line}, line
}

// blockInFlow handles a value on the line after its colon that is written as
// block YAML, or lacks its opening bracket. It reports whether it has.
func (p *parser) blockInFlow(keyLine, colon int) bool {
	isItem := p.atIndicator('-')
	if !isItem && !startsWithKey(p.src[:p.flowKeyLimit()], p.pos) {
		return false
	}
	indent := p.indentOfLine(keyLine)
	if p.indent <= indent && !isItem {
		p.addEmpty(headAt(colon), colon+1)
		return true
	}
	start, last := p.pos, p.cursor
	next := p.nextLine()
	for ; next.indent > indent || next.indent == indent && isItem && p.src[next.pos] == '-'; next = p.nextLine() {
		p.cursor, last = next, next
	}
	end := contentEnd(p.src, last.pos)
	problem := p.fail(Span{start, contentEnd(p.src, start)}, "Block YAML cannot stand inside brackets; put this value in `{ }` or `[ ]`, with commas, or let the editor's quick fix or `kyaml convert` do it")
	if next.indent == indent && indent > p.flow.parent && p.src[next.pos] == '}' && !isItem && p.src[end-1] == ',' {
		problem.Span, problem.Message = Span{colon, colon + 1}, "Missing `{` after this colon"
		problem.setFix("Add the opening brace", Insert(colon+1, " {"))
		p.cursor, end = next, next.pos+1
	}
	p.add(headAt(colon), badNode, start, end)
	p.pos = end
	return true
}

// flowKeyLimit returns how far a key at the cursor could reach, with its colon.
func (p *parser) flowKeyLimit() int {
	if c := p.peek(); c == '"' || c == '\'' {
		return len(p.src)
	}
	_, stop := scanFlowPlain(p.src, p.pos)
	if stop < len(p.src) && p.src[stop] == ':' && !is(p.peek(), indicatorByte) {
		return min(stop+2, len(p.src))
	}
	return p.pos
}

// brokenFlowPlain handles a plain scalar that stopped at a bracket that touches
// it, or at a colon though it is a value. It returns where the scalar is meant to end.
func (p *parser) brokenFlowPlain(span Span, stop int, role flowRole) int {
	src := p.src
	if src[stop] == ':' {
		if space := strings.LastIndexAny(span.In(src), " \t"); space > 0 && span.Start >= p.line {
			return trimBlanks(src, span.Start, span.Start+space) // as in {a: 1 b: 2}
		}
	}
	placeholder := src[stop] == '{' && src[stop-1] == '$'
	end := stop
	for end < len(src) && (src[end] == ':' && role == asValue || src[end] == '{' || src[end] == '[') {
		after := end + 1
		if src[end] != ':' {
			// A placeholder may be half typed.
			if after = max(after, delimitedEnd(src, end)); after == end+1 && !placeholder {
				break
			}
		}
		span.End, end = scanFlowPlain(src, after)
	}
	switch {
	case span.End <= stop:
	case placeholder:
		p.quoteIt(p.fail(span, "Inside brackets, a `${…}` placeholder needs quotes; quote the value"), span)
	default:
		p.quoteIt(p.failOnce(span, "Inside brackets, a value that holds "+excerpt(src[stop:stop+1])+" needs quotes; quote it"), span)
	}
	return span.End
}

func (p *parser) checkFlowPlainStart(span Span) {
	switch c := p.src[span.Start]; {
	case c == '-' && span.Len() == 1:
		if isAt(p.src, span.End, spaceByte) {
			p.checkPlainText(span)
		} else {
			p.quoteIt(p.report(Nonstandard, span, "Inside brackets, a lone `-` needs quotes"), span)
		}
	case c == '?' && span.Len() == 1:
		p.quoteIt(p.failOnce(span, "A lone `?` is YAML punctuation; quote the value"), span)
	case c == '-' && isAt(p.src, span.Start+1, spaceByte):
		dash := Span{span.Start, skip(p.src, span.Start+1, blankByte)}
		p.failOnce(dash, "Items inside brackets have no dash; remove it, and put commas between them, or use the editor's quick fix")
	case c == '|' || c == '>':
		p.failOnce(span, "Inside brackets, text cannot start with "+excerpt(string(c))+"; write it in double quotes")
	default:
		p.checkPlainText(span)
	}
}

package syntax

import "strings"

// Text pasted from a web page often has these.
const noBreakSpace = "\u00a0"

// lacksColon reports whether the plain text at the cursor is the first key of a
// map, written without its colon: the next line goes on with a key.
func (p *parser) lacksColon(parent int) bool {
	if c := p.peek(); is(c, indicatorByte) && c != '`' {
		return false
	}
	next := p.nextLine()
	if next.indent <= parent || next.indent < p.column() {
		return false
	}
	return startsWithKey(p.src, next.pos) || p.src[next.pos] == '-' && startsWithKey(p.src, skip(p.src, next.pos+1, blankByte))
}

// atFirstItem reports whether the dash at the cursor opens a list.
func (p *parser) atFirstItem() bool { return isAt(p.src, p.pos+1, spaceByte) || p.hasGluedDash() }

// hasGluedDash recognises "-name: a" above a key in the column that "- name"
// would have. No map can go on like that.
func (p *parser) hasGluedDash() bool {
	if !p.fresh || p.tabbed || !startsWithKey(p.src, p.pos) || is(p.src[p.pos+1], indicatorByte) {
		return false
	}
	p.faults++ // the answer depends on a line further down
	_, colon := scanPlain(p.src, p.pos)
	value := skip(p.src, colon+1, blankByte)
	if isLineOver(p.src, value) || strings.IndexByte("|>&!", p.src[value]) >= 0 ||
		strings.IndexByte(`{["'`, p.src[value]) >= 0 && delimitedEnd(p.src, value) == 0 {
		return false // the next line may be a part of the value
	}
	next := p.nextLine()
	return next.indent == p.indent+len("- ") && startsWithKey(p.src, next.pos)
}

func (p *parser) reportGluedDash() bool {
	glued := p.hasGluedDash()
	if glued {
		p.reportMissingDash()
	}
	return glued
}

// startsWithKey reports whether the text at the offset is one word and a colon.
func startsWithKey(src string, at int) bool {
	if isAt(src, at, spaceByte) {
		return false
	}
	if c := src[at]; c == '"' || c == '\'' {
		end := delimitedEnd(src, at)
		return end > 0 && colonAfter(src, end) >= 0
	}
	end, stop := scanPlain(src, at)
	return stop < len(src) && src[stop] == ':' && !strings.ContainsAny(src[at:end], " \t")
}

// valueWithoutColon ends an entry whose key, just parsed, has no colon after it.
func (p *parser) valueWithoutColon(key *record, indent int) {
	span := Span{int(key.start), int(key.end)}
	if key.shape == plainScalar && key.flags == 0 && span.Len() > 0 {
		span.End = span.Start + guessKeyLength(span.In(p.src))
		key.end = int32(span.End)
	}
	p.pos, p.lastEnd = span.End, span.End
	name := excerpt(span.In(p.src))
	switch c := p.peek(); {
	case p.tooDeep != nil:
		p.rest(len(p.src))
	case key.flags&unclosed != 0:
	case strings.HasPrefix(p.src[p.pos:], ":"+noBreakSpace):
		p.pos += len(":" + noBreakSpace)
		p.failOnce(span, "A no-break space (U+00A0) follows the colon of "+name+"; use an ordinary space").
			setFix("Replace it with a space", Edit{Span{span.End + 1, p.pos}, " "})
	case strings.HasPrefix(span.In(p.src), noBreakSpace):
		p.failOnce(span, "This line is indented with a no-break space (U+00A0); use ordinary spaces")
	case strings.HasPrefix(span.In(p.src), "//"):
		p.pos = lineEnd(p.src, p.pos)
		p.reportForeign(Span{span.Start, p.pos})
	case c == ':':
		p.failOnce(span, "Missing space after the colon of "+name).setFix("Add a space", Insert(p.pos+1, " "))
		p.pos++
	case c == '=' || strings.HasPrefix(p.src[p.pos:], " = "):
		p.pos = skip(p.src, skip(p.src, p.pos, blankByte)+1, blankByte)
		p.failOnce(span, "Write `: ` instead of `=` after "+name).setFix("Replace `=` with `: `", Edit{Span{span.End, p.pos}, ": "})
	case span.In(p.src) == "---":
		p.failOnce(span, "`---` separates documents only at the start of a line").
			setFix("Remove the indent", Edit{Span{lineStart(p.src, span.Start), span.Start}, ""})
	case span.Len() > 1 && p.src[span.Start] == '-':
		p.failOnce(span, "Missing space after the dash of "+name).setFix("Add a space", Insert(span.Start+1, " "))
	default:
		problem := p.failOnce(span, "Missing colon after "+name)
		next := p.nextLine()
		hasValue := !isLineOver(p.src, p.pos) || next.indent > indent || next.indent == indent && p.src[next.pos] == '-'
		if hasValue && isAt(p.src, p.pos, spaceByte) {
			problem.setFix("Add the colon", Insert(p.pos, ":"))
		}
	}
	p.advance()
	p.blockNode(indent, headAt(-1), span.End, afterColon)
}

// guessKeyLength finds the key in a line such as "name:x", "name=x" or "name x".
func guessKeyLength(text string) int {
	if end := strings.IndexAny(text, ":= \t"); end > 0 {
		return end
	}
	return len(text)
}

// strayList reads list items that stand among the keys of a map.
func (p *parser) strayList(indent int) {
	if p.faultyLine != p.previousLine {
		p.failOnce(Span{p.pos, contentEnd(p.src, p.pos)},
			"A list item cannot stand among the keys of a map; indent it under a key that has no value, or remove its dash")
	}
	p.faults++
	p.add(headAt(-1), badNode, p.pos, p.pos)
	p.blockCollection(indent, headAt(-1), blockSeq)
}

// itemWithoutDash reads a line that adoptLine has taken into a list.
func (p *parser) itemWithoutDash(indent int) {
	if p.peek() == '-' {
		dash := p.pos
		p.faults++
		p.pos, p.fresh = p.pos+1, false
		p.blockNode(indent, headAt(dash), dash+1, afterDash)
		return
	}
	if !p.atKey(indent) {
		p.blockValue(indent, headAt(-1))
		return
	}
	id := p.open(headAt(-1), blockMap, indent)
	for more := p.tooDeep == nil; more; more = p.indent >= indent && !p.atIndicator('-') {
		first := len(p.nodes)
		p.mapEntry(max(indent, p.column()))
		p.nodes[first].flags |= opensEntry | faulty
	}
	p.close(id, p.lastEnd)
}

// trailingText reports and skips what follows a complete value on its line.
func (p *parser) trailingText(value int) {
	span := Span{p.pos, contentEnd(p.src, p.pos)}
	whole := Span{int(p.nodes[value].start), span.End}
	switch was := p.nodes[value].shape; {
	case p.atIndicator(':') && whole.Start < p.line:
		p.failOnce(p.firstLineOf(value), "A key must fit on one line; join its lines, or put `? ` before it")
	case was == aliasNode:
		p.quoteIt(p.failOnce(whole, "A value that starts with `*` is an alias; quote it to make it text"), whole)
	case p.atIndicator(':'):
		p.failOnce(span, "A key cannot follow another on the same line; move it to the next line and indent it")
	case span.In(p.src) == ",":
		p.failOnce(span, "Block YAML has no commas between entries; remove it").setFix("Remove the comma", Edit{Span: span})
	case span.Len() == 1 && is(p.peek(), flowByte):
		p.failOnce(span, "This "+excerpt(span.In(p.src))+" has no bracket to match; remove it").setFix("Remove it", Edit{Span: span})
	case was == singleScalar:
		p.failOnce(span, "Text follows the closing quote; write a quote inside the string as `''`, or move the closing quote")
	case was == doubleScalar:
		p.failOnce(span, "Text follows the closing quote; write a quote inside the string as `\\\"`, or move the closing quote")
	default:
		p.quoteIt(p.failOnce(span, "Text follows the closing bracket; quote the whole value to make it text"), whole)
	}
	p.pos = span.End
	p.advance()
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// quoteIt gives a problem the fix that quotes a span, if it is on this line.
func (p *parser) quoteIt(problem *Problem, span Span) {
	if span.Start >= p.line {
		problem.setFix("Quote the value", Edit{span, `"` + escaper.Replace(span.In(p.src)) + `"`})
	}
}

package syntax

import "strings"

// A blockHeader is what follows the | or > of a block scalar.
type blockHeader struct {
	chomping byte // '-', '+' or 0
	indent   int  // 0 if the text decides
	length   int
}

func readBlockHeader(text string) blockHeader {
	h := blockHeader{length: 1}
	for ; h.length < len(text); h.length++ {
		switch c := text[h.length]; {
		case (c == '-' || c == '+') && h.chomping == 0:
			h.chomping = c
		case '1' <= c && c <= '9' && h.indent == 0:
			h.indent = int(c - '0')
		default:
			return h
		}
	}
	return h
}

// atFlushHeader reports, as a problem, a | or > below its key and no deeper,
// which only Kubernetes takes for the key's value.
func (p *parser) atFlushHeader(parent int) bool {
	if c := p.peek(); c != '|' && c != '>' || p.indent != parent {
		return false
	}
	header := Span{p.pos, p.pos + readBlockHeader(p.src[p.pos:]).length}
	if !isLineOver(p.src, header.End) {
		return false
	}
	p.report(Nonstandard, header, excerpt(header.In(p.src))+" needs more indentation than its key; move it to the end of the key's line")
	return true
}

func (p *parser) blockScalar(parent int, h head) {
	src, start, s := p.src, p.pos, literalScalar
	if src[start] == '>' {
		s = foldedScalar
	}
	header := readBlockHeader(src[start:])
	end := start + header.length
	if !isLineOver(src, end) {
		span := Span{start, contentEnd(src, start)}
		problem := p.failOnce(span, "A value that starts with "+excerpt(src[start:start+1])+
			" has its text on the lines below; move the text there, or quote the value")
		if p.nextLine().indent <= parent {
			p.quoteIt(problem, span)
			p.add(h, plainScalar, start, span.End)
			p.pos = span.End
			return
		}
		end = span.End
	} else if strings.HasPrefix(src[end:], "#") {
		p.report(Nonstandard, Span{end, end + 1}, "A comment needs a space before its `#`").setFix("Add a space", Insert(end, " "))
	}
	body := skipBreak(src, lineEnd(src, end))
	indent := max(parent, 0) + header.indent
	if header.indent == 0 {
		indent = p.detectIndent(parent, body)
	}
	if indent > maxIndent {
		p.halt()
		p.addEmpty(h, start)
		return
	}
	if last := p.blockScalarEnd(parent, indent, body, header.chomping == '+'); last >= 0 {
		end = last
	} else if last := p.flushText(parent, body); last >= 0 {
		end, indent = last, parent
	}
	h.flags |= cooked
	p.nodes[p.add(h, s, start, end)].indent = uint16(indent)
	if end < body {
		end = lineEnd(src, end)
	}
	p.moveTo(end)
	if p.pos == p.line && p.pos > 0 {
		p.line-- // an empty last line is not where the next token stands
	}
}

// detectIndent returns the indentation of a block scalar's first line of text.
func (p *parser) detectIndent(parent, at int) int {
	var widest Span
	for at < len(p.src) {
		spaces := countSpaces(p.src, at)
		if !isAt(p.src, at+spaces, breakByte) {
			if spaces <= parent {
				break
			}
			// A masked action looks like a blank line.
			if widest.Len() > spaces && p.dialect != Helm {
				p.fail(widest, "This blank line has more spaces than the text below it; remove them").
					setFix("Remove the spaces", Edit{Span: widest})
			}
			return spaces
		}
		if spaces > widest.Len() {
			widest = Span{at, at + spaces}
		}
		at = skipBreak(p.src, at+spaces)
	}
	return max(widest.Len(), parent+1)
}

// blockScalarEnd returns the end of the last line that belongs to the scalar, or -1.
func (p *parser) blockScalarEnd(parent, indent, at int, keep bool) int {
	src, end, reported := p.src, -1, false
	for at < len(src) {
		spaces := countSpaces(src, at)
		text := at + spaces
		stop := lineEnd(src, text)
		if spaces < indent && text < stop {
			if src[text] == '#' || spaces <= parent && (src[text] != '\t' || end < 0 && !isLineOver(src, text)) {
				break
			}
			if p.faults++; !reported {
				p.reportShallowLine(Span{at, skip(src, text, blankByte)}, indent)
			}
			reported = true
		}
		if keep || text < stop || spaces > indent {
			end = stop
		}
		at = skipBreak(src, stop)
	}
	return end
}

// flushText takes the lines that stand at the column of a block scalar's key, and
// can be no entries, for its text. It reports them as one problem and returns their end, or -1.
func (p *parser) flushText(parent, at int) int {
	var indents []Edit
	end := -1
	for ; at < len(p.src); at = skipBreak(p.src, lineEnd(p.src, at)) {
		text := at + countSpaces(p.src, at)
		if isAt(p.src, text, breakByte) {
			continue
		}
		isDeeper := end >= 0 && text-at > parent
		if _, stop := scanPlain(p.src, text); !isDeeper && (text-at != parent || !is(p.src[text], wordByte) || p.src[text] == '-' || stop < len(p.src) && p.src[stop] == ':') {
			break
		}
		indents, end = append(indents, Insert(text, "  ")), lineEnd(p.src, text)
	}
	if end >= 0 {
		first := indents[0].Start
		p.fail(Span{first, lineEnd(p.src, first)}, "Bad indent: this text needs more indentation than its key; indent it").setFix("Indent the text", indents...)
	}
	return end
}

func (p *parser) reportShallowLine(blanks Span, indent int) {
	span, message := Span{blanks.End, lineEnd(p.src, blanks.End)}, "Bad indent: this line is less indented than the text above it; indent it by "+spaces(indent)
	if strings.Contains(blanks.In(p.src), "\t") {
		span, message = blanks, "A tab cannot indent YAML; start this line of text with "+spaces(indent)
	}
	problem := p.fail(span, message)
	if !startsWithKey(p.src, blanks.End) {
		problem.setFix("Indent by "+spaces(indent), Edit{blanks, strings.Repeat(" ", indent)})
	}
}

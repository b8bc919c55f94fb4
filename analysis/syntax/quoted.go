package syntax

import (
	"strconv"
	"strings"
	"unicode"
)

type quotedState uint8

const (
	hasEscapes quotedState = 1 << iota
	spansLines
	neverClosed
)

// scanQuoted returns the end of the quoted scalar that opens at the offset.
func scanQuoted(src string, start int) (end int, state quotedState) {
	quote := src[start]
	for at := start + 1; ; at++ {
		if at = seek(src, at, quotedStopByte); at >= len(src) {
			return len(src), state | neverClosed
		}
		switch c := src[at]; {
		case c == quote:
			if quote == '"' || at+1 == len(src) || src[at+1] != quote {
				return at + 1, state
			}
			state, at = state|hasEscapes, at+1
		case c == '\\' && quote == '"':
			if state |= hasEscapes; !isAt(src, at+1, breakByte) {
				at++
			}
		case c < ' ':
			state |= spansLines
		}
	}
}

func (p *parser) quoted(parent int, h head, inFlow bool) {
	src, start, s := p.src, p.pos, doubleScalar
	if src[start] == '\'' {
		s = singleScalar
	}
	end, state := scanQuoted(src, start)
	if state != 0 {
		h.flags |= cooked
	}
	if state&neverClosed != 0 || state&spansLines != 0 && !canFollowQuote(src, end, inFlow) {
		p.unclosedQuote(h, s, unclosedEnd(src, start, inFlow))
		return
	}
	if inFlow && !isAt(src, end, spaceByte|flowByte) && src[end] != ':' {
		// In ["a, "b"], the second quote opens the next string.
		if comma := strings.LastIndexByte(src[start:end], ','); comma > 0 && state&spansLines == 0 && src[end-2] == ' ' {
			p.unclosedQuote(h, s, start+comma)
			return
		}
	}
	p.add(h, s, start, end)
	if state&hasEscapes != 0 && s == doubleScalar {
		p.checkEscapes(Span{start + 1, end - 1})
	}
	if state&spansLines != 0 {
		p.checkQuotedLines(parent, Span{start, end})
		p.moveTo(end)
	}
	p.pos = end
}

// canFollowQuote reports whether a string can end at the offset. If not, the
// quote before it more likely opens another string.
func canFollowQuote(src string, at int, inFlow bool) bool {
	if isLineOver(src, at) && !strings.HasPrefix(src[at:], "#") {
		return true
	}
	c := src[skip(src, at, blankByte)]
	return c == ':' && (inFlow || colonAfter(src, at) >= 0) || inFlow && (c == ',' || c == ']' || c == '}')
}

// unclosedEnd guesses where a string without its closing quote is meant to end:
// with its line, less the punctuation that the brackets around it need.
func unclosedEnd(src string, start int, inFlow bool) int {
	end := trimBlanks(src, start+1, lineEnd(src, start))
	if !inFlow {
		return end
	}
	text := src[start:end]
	braces, brackets := strings.Count(text, "}")-strings.Count(text, "{"), strings.Count(text, "]")-strings.Count(text, "[")
	for ; end > start+1; end-- {
		switch c := src[end-1]; {
		case c == '}' && braces > 0:
			braces--
		case c == ']' && brackets > 0:
			brackets--
		case c != ',' && !is(c, blankByte):
			return end
		}
	}
	return end
}

func (p *parser) unclosedQuote(h head, s shape, end int) {
	span, quote := Span{p.pos, end}, p.src[p.pos:p.pos+1]
	h.flags |= unclosed | cooked
	p.add(h, s, span.Start, span.End)
	problem := p.failOnce(span, missingQuote+": add `"+quote+"` at the end of the string")
	switch text := span.In(p.src)[1:]; {
	case strings.HasSuffix(text, `\`) || strings.Contains(text, " #"):
	case strings.HasSuffix(text, `"`) && quote == "'", strings.HasSuffix(text, "'") && quote == `"`:
		problem.Message = "The string opens with `" + quote + "` and must close with it too"
		problem.setFix("Match the quotes", Edit{Span{end - 1, end}, quote})
	default:
		problem.setFix("Add the closing quote", Insert(end, quote))
	}
	p.pos = end
}

func (p *parser) checkQuotedLines(parent int, span Span) {
	for at := lineEnd(p.src, span.Start); at < span.End; at = lineEnd(p.src, at) {
		at++
		spaces := countSpaces(p.src, at)
		if token := skip(p.src, at, blankByte); spaces <= parent && !isAt(p.src, token, breakByte) {
			p.report(Nonstandard, Span{token, min(lineEnd(p.src, token), span.End)},
				"This line of a quoted string needs more indentation than its key; indent it with spaces, or close the quote above")
			return
		}
	}
}

const simpleEscapes = "0abt\tnvfre \"/\\N_LP\r\n"

// hexDigits returns how many digits an escape such as \u takes.
func hexDigits(c byte) int {
	switch c {
	case 'x':
		return 2
	case 'u':
		return 4
	case 'U':
		return 8
	}
	return 0
}

// hexEscape reads the code of the escape that text starts with, after its backslash.
func hexEscape(text string) (code rune, length int, ok bool) {
	length = 1 + hexDigits(text[0])
	if length == 1 || length > len(text) {
		return 0, 0, false
	}
	value, err := strconv.ParseUint(text[1:length], 16, 32)
	return rune(value), length, err == nil && value <= unicode.MaxRune
}

// checkEscapes reports the first bad escape: a path or a pattern has several, and one cause.
func (p *parser) checkEscapes(content Span) {
	for at := content.Start; at < content.End; at++ {
		if p.src[at] != '\\' {
			continue
		}
		at++
		c := p.src[at]
		if _, _, ok := hexEscape(p.src[at:content.End]); ok || strings.IndexByte(simpleEscapes, c) >= 0 {
			continue
		}
		span := Span{at - 1, at + 1}
		for span.End < content.End && p.src[span.End]&0xc0 == 0x80 {
			span.End++
		}
		if c == '\'' {
			p.report(Nonstandard, span, "`\\'` is not a YAML escape; write `'`").setFix("Remove the backslash", Edit{Span: Span{at - 1, at}})
			continue
		}
		problem := p.fail(span, excerpt(span.In(p.src))+" is not an escape; write a backslash as `\\\\`, or use single quotes")
		if text := content.In(p.src); !strings.ContainsAny(text, "\"\r\n") && !strings.Contains(text, `\\`) {
			problem.setFix("Double the backslashes", Edit{content, strings.ReplaceAll(text, `\`, `\\`)})
		}
		return
	}
}

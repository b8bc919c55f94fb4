package syntax

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A parser reads one document by recursive descent. Between nodes its cursor
// rests on the next token.
type parser struct {
	cursor
	src      string // the document up to its end marker
	nodes    []record
	problems []Problem
	dialect  Dialect
	reuser   *reuser
	handles  []string // declared with %TAG
	flow     flowState

	depth      int
	lastEnd    int // of the last node that was completed
	faults     int // counts problems, also those that go unreported
	faultyLine int // start of the last line with a reported problem
	wasted     int // bytes read in attempts that were given up
	tooDeep    *Problem
}

// A cursor is a place in the text, with what is known of its line.
type cursor struct {
	pos          int
	token        int  // where the cursor last came to rest
	line         int  // start of the line
	previousLine int  // start of the line of the token before
	fresh        bool // the token is the first of its line
	tabbed       bool // a tab is among the blanks before the token
	spaces       int  // that open the line, if fresh
	indent       int  // like spaces, with a guess for tabs
}

const (
	endOfText = -2 // the indent at the end: less than any parent's
	maxIndent = math.MaxUint16 - 16
	tabWidth  = 2

	// A smaller document is parsed into a scratch array and copied at its exact size.
	largeDocument = 64 << 10
	bytesPerNode  = 10
)

// parseAgain parses a document that an edit has made of another.
func (d *Document) parseAgain(r *reuser) { d.parse(make([]record, 0, len(r.old.nodes)+16), r) }

// parse fills in a document whose text is set. Its nodes go in room, which is empty, while they fit.
func (d *Document) parse(room []record, r *reuser) {
	p := parser{src: d.src, nodes: room, dialect: d.place.dialect, reuser: r, faultyLine: -1}
	d.endMarker = int32(endMarkerOf(d.src))
	if d.endMarker >= 0 {
		p.src = d.src[:d.endMarker]
	}
	d.startMarker = int32(p.document())
	if p.tooDeep != nil {
		p.nodes = append(p.nodes[:0], record{end: int32(len(p.src)), indicator: -1, size: 1, shape: badNode})
		p.problems = []Problem{*p.tooDeep}
	}
	d.nodes, d.problems = p.nodes, p.problems
	if r != nil && d.helm == nil {
		d.inheritFacts(r)
	} else {
		d.breaks = int32(countBreaks(d.text))
	}
	d.checkEndMarker()
	d.sortProblems()
	if d.helm != nil {
		d.applyActions()
	}
	d.checkBytes(r)
	d.sortProblems()
}

func (d *Document) sortProblems() {
	if len(d.problems) > 1 {
		slices.SortStableFunc(d.problems, func(a, b Problem) int { return a.Start - b.Start })
	}
}

// peek returns the byte at the cursor, or NUL at the end.
func (p *parser) peek() byte {
	if p.pos < len(p.src) {
		return p.src[p.pos]
	}
	return 0
}

func (p *parser) atEnd() bool { return p.pos >= len(p.src) }

// atIndicator reports whether the cursor is on c with a space or break after it.
func (p *parser) atIndicator(c byte) bool {
	return p.peek() == c && isAt(p.src, p.pos+1, spaceByte)
}

func (p *parser) column() int {
	if p.fresh {
		return p.indent
	}
	return p.pos - p.line
}

// moveTo puts the cursor further on, perhaps on another line.
func (p *parser) moveTo(pos int) {
	for at := pos; at > p.pos; at-- {
		if is(p.src[at-1], breakByte) {
			p.line = at
			break
		}
	}
	p.pos = pos
}

// advance moves over blanks, comments and line breaks to the next token.
func (p *parser) advance() {
	src, at := p.src, p.pos
	p.previousLine, p.tabbed = p.line, false
	if p.fresh = at == p.line; p.fresh {
		p.spaces = countSpaces(src, at)
	}
	for at < len(src) {
		c := src[at]
		if c > '#' {
			break
		}
		switch c {
		case ' ':
			at++
		case '\n', '\r':
			at++
			p.line, p.fresh, p.tabbed = at, true, false
			p.spaces = countSpaces(src, at)
			at += p.spaces
		case '\t':
			at++
			p.tabbed = true
		case '#':
			if at > p.line && !is(src[at-1], blankByte) {
				p.report(Nonstandard, Span{at, at + 1}, "A comment needs a space before its `#`").
					setFix("Add a space", Insert(at, " "))
			}
			at = lineEnd(src, at)
		default:
			p.rest(at)
			return
		}
	}
	p.rest(at)
}

func (p *parser) rest(at int) {
	p.pos, p.token, p.indent = at, at, p.spaces
	if at >= len(p.src) {
		p.fresh, p.tabbed, p.indent = true, false, endOfText
	} else if p.tabbed && p.fresh {
		p.indent = guessIndent(p.src[p.line:at])
	}
}

// step moves over a one-byte token, to the next.
func (p *parser) step() {
	p.pos++
	p.advance()
}

// nextLine returns the cursor at the first token below the current line.
func (p *parser) nextLine() cursor {
	ahead := parser{src: p.src, cursor: p.cursor}
	ahead.pos = lineEnd(p.src, p.pos)
	ahead.advance()
	return ahead.cursor
}

// A head is what stands before a node's content.
type head struct {
	indicator int // or -1
	start     int // of the properties, if flags has any
	end       int
	flags     flags
}

func headAt(indicator int) head { return head{indicator: indicator} }

// add appends a node whose content covers the span, and returns its index.
func (p *parser) add(h head, s shape, start, end int) int {
	if h.flags&(hasAnchor|hasTag) != 0 {
		start = h.start
	}
	p.lastEnd = end
	p.nodes = append(p.nodes, record{int32(start), int32(end), int32(h.indicator), 1, 0, s, h.flags})
	return len(p.nodes) - 1
}

// addEmpty appends an absent node: its properties, or else nothing at the offset.
func (p *parser) addEmpty(h head, at int) {
	if h.flags&(hasAnchor|hasTag) != 0 {
		at = h.end
	}
	p.add(h, plainScalar, at, at)
}

// open starts a collection at the cursor.
func (p *parser) open(h head, s shape, indent int) int {
	id := p.add(h, s, p.pos, p.pos)
	p.nodes[id].indent = uint16(indent)
	if p.depth++; p.depth > MaxDepth || indent > maxIndent {
		p.halt()
	}
	return id
}

func (p *parser) close(id, end int) {
	p.nodes[id].end, p.nodes[id].size = int32(end), int32(len(p.nodes)-id)
	p.lastEnd = end
	p.depth--
}

// halt gives up on a document that is too deep. At the end of the text, every
// open collection ends.
func (p *parser) halt() {
	if p.tooDeep == nil {
		p.tooDeep = &Problem{
			Span: Span{p.pos, min(p.pos+1, len(p.src))}, Class: Limit,
			Message: fmt.Sprintf("The document nests deeper than the limit of 1,000 levels or %d columns", maxIndent),
		}
	}
	p.rest(len(p.src))
}

// endEntry marks an entry, by its first node, once the gap after it is checked.
func (p *parser) endEntry(first, faultsBefore int) {
	p.nodes[first].flags |= opensEntry
	if p.faults != faultsBefore {
		p.nodes[first].flags |= faulty
	}
}

// A checkpoint is a state that the parser can go back to.
type checkpoint struct {
	cursor
	nodes, problems, faults, faultyLine int
}

func (p *parser) checkpoint() checkpoint {
	return checkpoint{p.cursor, len(p.nodes), len(p.problems), p.faults, p.faultyLine}
}

func (p *parser) rewind(c checkpoint) {
	p.cursor, p.faults, p.faultyLine = c.cursor, c.faults, c.faultyLine
	p.nodes, p.problems = p.nodes[:c.nodes], p.problems[:c.problems]
}

// report adds a problem. The result is valid until the next call.
func (p *parser) report(class Class, span Span, message string) *Problem {
	p.faults++
	if class != Nonstandard {
		p.faultyLine = p.line
		p.flow.failed = p.flow.failed || p.flow.outdented
	}
	p.problems = append(p.problems, Problem{Span: span, Class: class, Message: message})
	return &p.problems[len(p.problems)-1]
}

func (p *parser) fail(span Span, message string) *Problem { return p.report(Invalid, span, message) }

// failOnce is fail, unless the line already has a problem that may be the cause.
func (p *parser) failOnce(span Span, message string) *Problem {
	if p.faultyLine == p.line {
		p.faults++
		return new(Problem)
	}
	return p.fail(span, message)
}

func (problem *Problem) setFix(title string, edits ...Edit) {
	problem.FixTitle, problem.Fix = title, edits
}

// excerpt quotes a short piece of the text for a message.
func excerpt(text string) string {
	const most = 40
	count := 0
	for i, r := range text {
		if count++; count > most || r == '\n' || r == '\r' {
			return "`" + text[:i] + "…`"
		}
	}
	return "`" + text + "`"
}

// likelyNodes guesses by the size, but not for a huge text that is mostly indentation or long scalars.
func likelyNodes(src string) int {
	const huge, nodesPerLine = 16 << 20, 4
	if len(src) < huge {
		return len(src) / bytesPerNode
	}
	return min(len(src)/bytesPerNode, nodesPerLine*(strings.Count(src, "\n")+1))
}

package syntax

import (
	"fmt"
	"strings"
)

// A blockLevel is an open block collection.
type blockLevel struct {
	id             int
	shape          shape
	parent, indent int
	firstEntry     cursor
	lastEntry      int // its first node
	tolerated      int // a wrong column that has been reported
	entryIndent    int // the column that an adopted line's children must pass
}

// adoptLine decides whether the line at the cursor, which does not line up with
// the collection, is meant as its next entry. If so, it reports the mistake.
func (p *parser) adoptLine(c *blockLevel) bool {
	isItem := p.atIndicator('-')
	if p.tabbed {
		return p.adoptTabbedLine(c, isItem)
	}
	if c.shape == blockSeq && p.indent == c.indent {
		p.reportMissingDash()
		return true
	}
	// An entry of the other kind is better placed further out, if there is room.
	if isItem != (c.shape == blockSeq) && (p.indent < c.indent || !isItem) && p.depth > 1 {
		return false
	}
	if p.depth == 1 && p.indent < c.indent && p.peek() == '%' {
		return false
	}
	p.faults++
	column := p.indent
	if p.depth > 1 && column == c.parent+1 && p.headsLinesUpTo(c.indent) {
		return false
	}
	if c.shape == blockMap && p.keepsChildren(c.indent) {
		c.entryIndent = column
	}
	strayItem := isItem && c.shape == blockMap // reported when it is parsed
	if column != c.tolerated && p.faultyLine != p.previousLine && !strayItem {
		p.reportIndent(c)
	}
	if c.tolerated = column; c.shape == blockSeq && !isItem {
		p.indent = max(p.indent, c.indent)
	}
	return true
}

// blockBelow returns the next line if the one at the cursor is a key with no
// value beside it.
func (p *parser) blockBelow() (next cursor, found bool) {
	if _, stop := scanPlain(p.src, p.pos); !startsWithKey(p.src, p.pos) || stop == len(p.src) || !isLineOver(p.src, stop+1) {
		return cursor{}, false
	}
	next = p.nextLine()
	return next, !next.tabbed && next.indent != endOfText
}

// headsLinesUpTo reports whether the key at the cursor has children that it
// would lose by moving right to the column.
func (p *parser) headsLinesUpTo(column int) bool {
	next, found := p.blockBelow()
	return found && p.indent < next.indent && (next.indent < column || next.indent == column && !isItemAt(p.src, next.pos))
}

// keepsChildren reports whether the key at the cursor fits the lines below it
// better where it stands than in the column.
func (p *parser) keepsChildren(column int) bool {
	next, found := p.blockBelow()
	return found && (p.indent > column && next.indent > p.indent || next.indent == p.indent && isItemAt(p.src, next.pos)) ||
		p.headsLinesUpTo(column)
}

func isItemAt(src string, at int) bool { return src[at] == '-' && isAt(src, at+1, spaceByte) }

func (p *parser) reportMissingDash() {
	span := Span{p.pos, contentEnd(p.src, p.pos)}
	switch {
	case p.templateText():
	case p.peek() == '-':
		p.fail(span, "Missing space after the dash").setFix("Add a space", Insert(p.pos+1, " "))
	case startsWithKey(p.src, p.pos):
		p.fail(span, "Bad indent: this key lines up with the dashes of a list; indent it to join the item above, or put `- ` before it")
	default:
		p.fail(span, "Missing `- ` before this list item").setFix("Add the dash", Insert(p.pos, "- "))
	}
}

func (p *parser) reportIndent(c *blockLevel) {
	if p.templateText() {
		return
	}
	class := Invalid
	if p.depth == 1 && p.indent < c.indent {
		class = Dropped
	}
	at, have, want := p.cursor, p.indent, c.indent
	other := p.entryName(p.nodes[c.lastEntry].entryStart())
	certain := p.surelyBelongs(c)
	if p.isFirstEntryOdd(c) {
		at, have, want, other = c.firstEntry, want, have, p.entryName(p.pos)
		certain = at.line == p.previousLine
	}
	message := fmt.Sprintf("Bad indent: %s is indented by %s and %s by %d; line them up", p.entryName(at.pos), spaces(have), other, want)
	if have > want && c.shape == blockMap && at == p.cursor && p.nodes[len(p.nodes)-1].indicator == p.nodes[c.lastEntry+1].indicator {
		message = fmt.Sprintf("Bad indent: %s stands under %s, which already has a value; line them up", p.entryName(at.pos), other)
	}
	if class == Dropped {
		message += ", or Kubernetes silently drops the rest of the document"
	}
	problem := p.report(class, Span{at.pos, contentEnd(p.src, at.pos)}, message)
	if certain {
		problem.setFix("Indent by "+spaces(want), Edit{Span{at.line, at.pos}, strings.Repeat(" ", want)})
	}
}

const usualStep = 2

// surelyBelongs reports whether the next line leaves the one at the cursor no
// likely place but the collection's column.
func (p *parser) surelyBelongs(c *blockLevel) bool {
	next := p.nextLine()
	_, isHeading := p.blockBelow()
	isOneOff := p.indent == c.indent-1 || p.indent == c.indent+1
	isMidway := p.depth > 1 && p.indent == c.indent-1 && p.indent == c.parent+1
	switch {
	case next.indent == c.indent:
		return !isHeading || !isMidway
	case next.indent == endOfText:
		return isOneOff && !isMidway
	case isHeading && next.indent == c.indent+usualStep:
		return isOneOff || p.indent == next.indent && !isItemAt(p.src, next.pos)
	}
	return false
}

// isFirstEntryOdd reports whether the line at the cursor is the collection's
// second entry, and likelier than the first to stand where it should.
func (p *parser) isFirstEntryOdd(c *blockLevel) bool {
	if c.lastEntry != c.id+1 || !c.firstEntry.fresh {
		return false
	}
	if p.indent > c.indent {
		return c.parent >= 0 && c.indent == c.parent+1 && p.indent == c.parent+usualStep
	}
	next, isHeading := p.blockBelow()
	if isHeading && p.indent < next.indent && next.indent <= c.indent && p.indent == c.parent+usualStep {
		return true
	}
	return p.indent == 0 || p.nextLine().indent == p.indent || c.parent >= 0 && (c.indent-c.parent)%usualStep != 0
}

func spaces(count int) string {
	if count == 1 {
		return "1 space"
	}
	return fmt.Sprintf("%d spaces", count)
}

// entryName names the entry at the offset by its key, or by its start.
func (p *parser) entryName(at int) string {
	end, _ := scanPlain(p.src, at)
	return excerpt(p.src[at:end])
}

// guessIndent returns the width that leading blanks are likely meant to have.
func guessIndent(blanks string) int {
	return len(blanks) + strings.Count(blanks, "\t")*(tabWidth-1)
}

// tabsAsAbove compares the line's leading blanks with those of the line above.
// Only where both have tabs, and they differ, does the guessed width tell much.
func (p *parser) tabsAsAbove() (aboveHasTabs, same bool) {
	above := p.src[p.previousLine:skip(p.src, p.previousLine, blankByte)]
	return strings.Contains(above, "\t"), above == p.src[p.line:p.pos]
}

// guessChildIndent takes a line with tabs, after an indicator with no value yet,
// for that value, unless the lines above show otherwise.
func (p *parser) guessChildIndent(parent int) {
	if aboveHasTabs, _ := p.tabsAsAbove(); !aboveHasTabs && p.indent <= parent {
		p.indent = parent + tabWidth
	}
}

func (p *parser) adoptTabbedLine(c *blockLevel, isItem bool) bool {
	aboveHasTabs, same := p.tabsAsAbove()
	if p.depth > 1 && (isItem != (c.shape == blockSeq) || aboveHasTabs && !same && p.indent < c.indent) {
		return false
	}
	if p.depth > 1 && p.indent < c.indent && p.headsLinesUpTo(c.indent) {
		p.faults++
		return false
	}
	p.indent = c.indent
	p.reportTabs()
	return true
}

// checkTabs reports tabs that a scalar or a flow collection needs as indentation.
func (p *parser) checkTabs(parent int) {
	if p.tabbed && p.fresh && p.spaces <= parent {
		p.reportTabs()
	}
}

func (p *parser) reportTabs() {
	blanks, width := Span{trimBlanks(p.src, p.line, p.pos), p.pos}, 1
	if p.fresh {
		width = p.indent
	}
	p.fail(blanks, "A tab cannot indent YAML; use spaces").setFix("Replace the tab with spaces", Edit{blanks, strings.Repeat(" ", width)})
}

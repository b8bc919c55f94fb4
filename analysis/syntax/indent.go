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
	strayItem := isItem && c.shape == blockMap // reported when it is parsed
	if column != c.tolerated && p.faultyLine != p.previousLine && !strayItem {
		p.reportIndent(c)
	}
	if c.tolerated = column; c.shape == blockSeq && !isItem {
		p.indent = max(p.indent, c.indent)
	}
	return true
}

func (p *parser) reportMissingDash() {
	span := Span{p.pos, contentEnd(p.src, p.pos)}
	switch {
	case p.templateText():
	case p.peek() == '-':
		p.fail(span, "Missing space after the dash").cure("Add a space", Insert(p.pos+1, " "))
	case startsWithKey(p.src, p.pos):
		p.fail(span, "Bad indent: this key lines up with the dashes of a list; indent it to join the item above, or put `- ` before it")
	default:
		p.fail(span, "Missing `- ` before this list item").cure("Add the dash", Insert(p.pos, "- "))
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
	next := p.nextLine()
	// With one entry so far, and more lines like this one, the first is the odd one.
	if c.lastEntry == c.id+1 && c.firstEntry.fresh && have < want && (next.indent == have || (want-c.parent)%2 != 0 && c.parent >= 0 || have == 0) {
		at, have, want, other = c.firstEntry, want, have, p.entryName(p.pos)
		next = cursor{indent: want}
		if at.line != p.previousLine {
			next.indent = endOfText
		}
	}
	message := fmt.Sprintf("Bad indent: %s is indented by %s and %s by %d; line them up", p.entryName(at.pos), spaces(have), other, want)
	if have > want && c.shape == blockMap && at == p.cursor && p.nodes[len(p.nodes)-1].indicator == p.nodes[c.lastEntry+1].indicator {
		message = fmt.Sprintf("Bad indent: %s stands under %s, which already has a value; line them up", p.entryName(at.pos), other)
	}
	if class == Dropped {
		message += ", or Kubernetes silently drops the rest of the document"
	}
	problem := p.report(class, Span{at.pos, contentEnd(p.src, at.pos)}, message)
	if next.indent == want || next.indent == endOfText && at.line == p.line && max(have-want, want-have) == 1 {
		problem.cure("Indent by "+spaces(want), Edit{Span{at.line, at.pos}, strings.Repeat(" ", want)})
	}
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
	p.fail(blanks, "A tab cannot indent YAML; use spaces").cure("Replace the tab with spaces", Edit{blanks, strings.Repeat(" ", width)})
}

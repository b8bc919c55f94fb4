package printer

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func (p *printer) blockRoot(n syntax.Node) {
	p.adoptIndentation()
	if !p.becomesBlock(n) {
		p.startRoot(n)
		parent := outside
		if column, startsLine := p.columnOf(n.Span().Start); startsLine && n.IsCollection() {
			parent.from += column
		}
		p.leaf(n, parent, false)
		return
	}
	if n.HasProperties() {
		p.startRoot(n)
		p.properties(n)
	}
	l := level{n.Indent(), 0}
	if n.Style() == syntax.Flow {
		l = fixed(0)
		if !n.HasProperties() {
			p.keepBlankAboveBracket(n)
		}
	} else if p.AsIndented || l.from > 0 && hasMarkerKey(n) {
		l.to = l.from
	}
	p.blockCollection(n, l, outside.from, false)
}

// hasMarkerKey reports whether a key of n could end the document in the first column.
func hasMarkerKey(n syntax.Node) bool {
	for key := range n.Entries() {
		if text := key.Text(); strings.HasPrefix(text, "---") || strings.HasPrefix(text, "...") {
			return true
		}
	}
	return false
}

// keepBlankAboveBracket keeps a header apart from the first entry of a root
// whose opening bracket goes.
func (p *printer) keepBlankAboveBracket(n syntax.Node) {
	start := n.Span().Start
	p.commentsBefore(start, fixed(0))
	if len(p.out) > 0 && p.blankBefore(start, p.floor) {
		p.writeByte('\n')
		p.line = lineState{sealed: true, keepsBlanks: true}
	}
}

func (p *printer) becomesBlock(n syntax.Node) bool {
	return n.Style() == syntax.Block || p.Layout == Block && n.Style() == syntax.Flow && n.Size() > 1
}

// blockValue writes n after the colon of a key on the same line, or else after
// a - or the ? or : of an explicit entry.
func (p *printer) blockValue(n syntax.Node, parent level, afterKey bool) {
	if !p.becomesBlock(n) {
		p.leaf(n, parent, afterKey)
		return
	}
	if n.HasProperties() {
		p.space()
		p.properties(n)
	}
	if afterKey && n.Style() == syntax.Flow && p.commentEndsLine(n.Span().End) {
		p.comment(parent) // it describes the whole, not the last entry
	}
	l := level{entryColumn(n), p.indentOf(n, parent, afterKey)}
	compact := !afterKey && !n.HasProperties() && !p.hasComment(entryStart(n.First()))
	if p.AsIndented && n.Style() == syntax.Block {
		_, belowDash := p.columnOf(n.Span().Start)
		compact = compact && !belowDash
	}
	if compact {
		p.indent(l.to - parent.to - 1)
	}
	p.blockCollection(n, l, parent.from, compact)
}

func (p *printer) indentOf(n syntax.Node, parent level, afterKey bool) int {
	inFlow := n.Style() == syntax.Flow
	switch {
	case p.AsIndented && !inFlow:
		return n.Indent() + parent.shift()
	case !afterKey:
		return parent.to + dashWidth
	case n.Kind() == syntax.Map:
		return parent.to + p.Indentation.Map
	case inFlow && p.Indentation.Dashes == edit.BelowKey, !inFlow && n.Indent() == parent.from:
		return parent.to
	}
	return parent.to + p.Indentation.List
}

// blockCollection writes n's entries. If compact, the first one's line has begun.
func (p *printer) blockCollection(n syntax.Node, l level, holder int, compact bool) {
	if n.Kind() == syntax.Map {
		for key, value := range n.Entries() {
			if !p.copiesEntry(key, value, l, compact) {
				if !compact {
					p.startLine(entryStart(key), l)
				}
				p.blockEntry(n, key, value, l)
			}
			compact = false
		}
	} else {
		for item := range n.Items() {
			if !compact {
				p.startEntry(entryStart(item), p.liftAboveDash(item), l)
			}
			p.writeByte('-')
			p.blockValue(item, l, false)
			compact = false
		}
	}
	if l.inFlow() {
		p.commentsBefore(n.Span().End, l)
	} else if p.next < len(p.comments) {
		p.foot(n.Span().End, holder, l)
	}
}

// copiesEntry writes an entry whose first line is tidy already in one piece, and
// reports whether it is such a one. Most are.
func (p *printer) copiesEntry(key, value syntax.Node, l level, compact bool) bool {
	span, src := key.Span(), p.src
	if p.Layout != Tidy || l.from != l.to || key.Kind() != syntax.Scalar || key.HasProperties() || key.Indicator() >= 0 ||
		value.Indicator() != span.End || p.hasComment(span.End) {
		return false
	}
	if !compact {
		span.Start -= l.from + len("\n")
		if span.Start < 1 || src[span.Start] != '\n' || src[span.Start-1] <= ' ' || len(p.out) == 0 {
			return false
		}
		p.line = lineState{}
	}
	span.End += len(":")
	if text := value.Span(); text.Start == span.End+1 && src[span.End] == ' ' && value.Style() <= syntax.DoubleQuoted && !value.HasProperties() {
		p.write(src[span.Start:text.End])
	} else {
		p.write(span.In(src))
		p.blockValue(value, l, true)
	}
	return true
}

// liftAboveDash returns the offset before which comments go above the dash of
// an item that loses its brackets: those on all of it, and on its first entry.
func (p *printer) liftAboveDash(item syntax.Node) int {
	if item.Style() != syntax.Flow || !p.becomesBlock(item) {
		return 0
	}
	i := p.commentFrom(entryStart(item))
	if i == len(p.comments) {
		return 0
	}
	comment, end := p.comments[i], item.Span().End
	if comment.Start >= end && p.reaches(end, i, sameLine) {
		return comment.End
	}
	if _, ownLine := p.columnOf(comment.Start); ownLine {
		return entryStart(item.First())
	}
	return 0
}

func (p *printer) blockEntry(n, key, value syntax.Node, l level) {
	if !p.isExplicit(key, l) && p.implicitKey(key, l) {
		p.writeByte(':')
		if l.inFlow() && isNull(value) && (value.IsEmpty() || !p.keeps(value)) && !p.hasComment(value.Span().End) &&
			(p.examples(n, entryStart(key), value, fixed(l.to+p.Indentation.Map)) || p.EmptyNulls || p.listsDisabledItems(value)) {
			return
		}
		p.blockValue(value, l, true)
		return
	}
	p.writeByte('?')
	p.blockValue(key, l, false)
	if colon := value.Indicator(); colon >= 0 || l.inFlow() {
		p.startLine(max(colon, 0), l)
		p.writeByte(':')
		p.blockValue(value, l, false)
	}
}

// listsDisabledItems reports whether commented-out items follow a null in brackets.
// A "null" would be in the way of whoever takes their # off.
func (p *printer) listsDisabledItems(null syntax.Node) bool {
	if !p.reaches(null.Span().End, p.next, anySpaces+",") {
		return false
	}
	column, _ := p.columnOf(p.comments[p.next].Start)
	return p.isDisabledItem(p.next, column)
}

func (p *printer) isExplicit(key syntax.Node, l level) bool {
	if !l.inFlow() && key.Indicator() >= 0 {
		return true
	}
	return p.Layout == Block && (p.becomesBlock(key) || p.hasComment(key.Span().End))
}

// implicitKey writes a key on one line, unless it is too long for that.
func (p *printer) implicitKey(key syntax.Node, l level) bool {
	if p.Layout == Tidy && key.Size() == 1 && !key.HasProperties() && key.Kind() == syntax.Scalar {
		p.write(key.Text())
		return true
	}
	start := len(p.out)
	if key.HasProperties() {
		p.properties(key)
		p.writeByte(' ')
	}
	switch {
	case key.Kind() == syntax.Alias:
		p.write(key.Text())
		p.writeByte(' ') // or the colon would be part of its name
	case p.Layout == Tidy:
		p.write(key.Text())
	case key.IsCollection():
		p.emptyCollection(key)
	default:
		p.oneLineScalar(key, l.inFlow())
	}
	if l.inFlow() && isLongKey(p.out[start:]) {
		p.out = p.out[:start]
		return false
	}
	return true
}

// leaf writes a node that has no lines of block entries.
func (p *printer) leaf(n syntax.Node, parent level, afterKey bool) {
	content := n.Content()
	if n.HasProperties() {
		p.startToken(n, n.Span().Start, parent, afterKey)
		p.properties(n)
	}
	if content.Len() == 0 {
		return
	}
	if n.IsCollection() && p.Layout == Block {
		p.space()
		p.emptyCollection(n)
		p.commentsBefore(content.End, fixed(max(parent.to+p.Indentation.Map, 0)))
		return
	}
	p.startToken(n, content.Start, parent, afterKey)
	switch {
	case n.IsCollection():
		p.tidyFlow(n, parent.shift())
	case isBlockScalar(n):
		p.blockScalar(n, parent)
	case p.Layout == Block && n.Kind() == syntax.Scalar:
		p.restyledScalar(n, parent)
	default:
		p.multilineToken(content, parent.shift())
	}
}

// startToken parts a leaf's token at offset from what precedes it. The token
// starts a line if a comment is in the way, or if its author put it below its key.
func (p *printer) startToken(n syntax.Node, offset int, parent level, afterKey bool) {
	if offset == n.Span().Start && parent.to < 0 {
		return // the root's line has begun
	}
	column, startsLine := p.columnOf(offset)
	keepsLine := startsLine && !parent.inFlow() && !isBlockScalar(n) && !p.becomesLiteral(n, parent)
	multiline := keepsLine && isMultiline(n.Text())
	if !p.hasComment(offset) && !multiline && (!keepsLine || !afterKey) {
		p.space()
		return
	}
	l := fixed(parent.to + dashWidth)
	switch {
	case parent.to < 0:
		l = fixed(min(column, 1))
	case multiline && column > parent.from:
		l = fixed(column + parent.shift())
	case afterKey:
		l = fixed(parent.to + p.Indentation.Map)
	}
	p.commentsBefore(offset, l)
	p.newline(l.to, false)
}

func (p *printer) emptyCollection(n syntax.Node) {
	if n.Kind() == syntax.Map {
		p.write("{}")
	} else {
		p.write("[]")
	}
}

const dashWidth = len("- ")

// adoptIndentation lets the document's own examples overrule the options.
func (p *printer) adoptIndentation() {
	p.Indentation = edit.IndentationOf(p.doc).Or(p.Indentation).OrUsual()
}

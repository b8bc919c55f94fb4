package printer

import (
	"strings"
	"unicode/utf8"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

const (
	kyamlWidth = 2
	// A key of more characters needs a ? before it.
	longestImplicitKey = 1024
)

func (p *printer) kyamlRoot(n syntax.Node) {
	start := n.Span().Start
	if n.Style() == syntax.Block && !n.HasProperties() {
		start = p.attachedComments(entryStart(n.First()))
	}
	p.startEntry(start, p.liftTo(n, start), fixed(0))
	p.floor = start
	p.kyamlNode(n, 0, 0)
}

// attachedComments returns the start of the comments directly above offset.
// They describe the root's first entry, and go inside the brackets with it.
func (p *printer) attachedComments(offset int) int {
	for i := p.commentFrom(offset) - 1; i >= p.next && p.comments[i].Start > p.doc.StartMarker() && !p.blankBefore(offset, 0); i-- {
		offset = p.comments[i].Start
	}
	return offset
}

// kyamlNode writes n on a line that is indented by indent. In the source, the
// entry that holds it stands in the column holder.
func (p *printer) kyamlNode(n syntax.Node, indent, holder int) {
	if n.HasProperties() {
		p.properties(n)
		p.writeByte(' ')
	}
	switch n.Kind() {
	case syntax.Map:
		p.kyamlMap(n, indent, holder)
	case syntax.Seq:
		p.kyamlList(n, indent, holder)
	case syntax.Alias:
		p.write(n.Text())
	default:
		p.kyamlScalar(n, indent)
	}
}

func (p *printer) kyamlMap(n syntax.Node, indent, holder int) {
	inner, column := fixed(indent+kyamlWidth), entryColumn(n)
	p.writeByte('{')
	for key, value := range n.Entries() {
		start := entryStart(key)
		p.startEntry(start, p.liftTo(value, key.Span().End), inner)
		p.kyamlKey(key)
		p.write(": ")
		p.kyamlNode(value, inner.to, column)
		p.writeByte(',')
		if p.next < len(p.comments) && isNull(value) {
			p.examples(n, start, value, fixed(inner.to+kyamlWidth))
		}
		if p.next < len(p.comments) && (isNull(value) || value.Kind() == syntax.Seq && value.Size() == 1) {
			p.disabledItems(value.Span().End, column, inner) // or the root's last would fall outside its brackets
		}
	}
	p.closeBracket(n, '}', indent, holder)
}

func (p *printer) kyamlList(n syntax.Node, indent, holder int) {
	inner, column := fixed(indent+kyamlWidth), entryColumn(n)
	p.writeByte('[')
	if p.cuddles(n, holder) {
		for item := range n.Items() {
			if item != n.First() {
				p.write(", ")
			}
			p.kyamlNode(item, indent, itemHolder(item, column))
		}
		p.writeByte(']')
		return
	}
	for item := range n.Items() {
		start := entryStart(item)
		p.startEntry(start, p.liftTo(item, start), inner)
		p.kyamlNode(item, inner.to, itemHolder(item, column))
		p.writeByte(',')
	}
	p.closeBracket(n, ']', indent, holder)
}

func entryColumn(n syntax.Node) int {
	if n.Style() == syntax.Block {
		return n.Indent()
	}
	return noColumn
}

// itemHolder keeps the comments after an item such as {} out of its brackets.
func itemHolder(item syntax.Node, column int) int {
	if item.Style() == syntax.Flow {
		return noColumn
	}
	return column
}

func (p *printer) closeBracket(n syntax.Node, bracket byte, indent, holder int) {
	inner, end, empty, written := fixed(indent+kyamlWidth), n.Span().End, n.Size() == 1, p.next
	if n.Style() == syntax.Flow {
		p.commentsBefore(end, inner)
	}
	if n.Style() == syntax.Block || empty && p.hasExample(end, holder) {
		p.foot(end, holder, inner)
	}
	if n.Style() == syntax.Block && n.Kind() == syntax.Seq && n.Indent() == holder {
		p.disabledItems(end, holder, inner)
	}
	if !empty || p.next > written {
		p.newline(indent, false)
	}
	p.writeByte(bracket)
}

// hasExample reports whether indented comments follow an empty collection. In a
// chart's values they show what it may hold, so they belong inside it.
func (p *printer) hasExample(end, holder int) bool {
	if holder == noColumn {
		return false
	}
	i, continuation := p.next, -1
	if p.commentEndsLine(end) {
		continuation = p.doc.Column(p.comments[i].Start)
		end, i = p.comments[i].End, i+1
	}
	if !p.reaches(end, i, anySpaces) {
		return false
	}
	column, _ := p.columnOf(p.comments[i].Start)
	return column > holder && column != continuation
}

func isNull(n syntax.Node) bool {
	return n.IsPlain() && !n.HasProperties() && (n.Text() == "null" || n.IsEmpty())
}

// examples writes the comments that are indented below a null, whose entry in
// the map n starts at start, and reports whether there are any.
func (p *printer) examples(n syntax.Node, start int, null syntax.Node, l level) bool {
	end, holder := null.Span().End, n.Indent()
	if n.Style() == syntax.Flow {
		column, startsLine := p.columnOf(start)
		if !startsLine || !strings.HasPrefix(p.src[end:], ",") {
			return false
		}
		end, holder = end+len(","), column
	}
	if p.hasComment(end) || !p.hasExample(end, holder) {
		return false
	}
	p.foot(end, holder, l)
	return true
}

// liftTo returns the offset before which comments must move above value's entry,
// because the entry's line has no room for them. That is at least from.
func (p *printer) liftTo(value syntax.Node, from int) int {
	end := value.Span().End
	if !p.hasComment(end) || value.IsCollection() {
		return from
	}
	last := p.commentFrom(end) - 1
	if last < p.next || p.comments[last].Start < from {
		return from
	}
	_, ownLine := p.columnOf(p.comments[last].Start)
	alone := last == p.next || p.comments[last-1].Start < from
	if alone && !ownLine && !p.reaches(end, last+1, sameLine) {
		return from // it can follow the value
	}
	return end
}

// cuddles reports whether a list can be written [{…}, {…}]: its items are
// collections, with no comment or blank line between them.
func (p *printer) cuddles(n syntax.Node, holder int) bool {
	var last syntax.Node
	for item := range n.Items() {
		if !item.IsCollection() {
			return false
		}
		start := entryStart(item)
		if !last.Exists() && (p.hasComment(start) || p.blankBefore(start, p.floor)) ||
			last.Exists() && (p.blankBefore(start, last.Span().End) || p.commentAfterItem(n, last, start, -1)) {
			return false
		}
		last = item
	}
	if n.Style() == syntax.Flow {
		return last.Exists() && !p.commentAfterItem(n, last, n.Span().End, -1)
	}
	return !p.commentAfterItem(n, last, len(p.src), holder)
}

// commentAfterItem reports whether, between an item and limit, there is a comment
// that belongs neither inside the item nor to the list's holder.
func (p *printer) commentAfterItem(list, item syntax.Node, limit, holder int) bool {
	if !p.hasComment(limit) {
		return false
	}
	end := item.Span().End
	i := p.commentFrom(end)
	if list.Style() == syntax.Flow {
		return i < len(p.comments) && p.comments[i].Start < limit
	}
	for ; p.reaches(end, i, anySpaces); end, i = p.comments[i].End, i+1 {
		column, ownLine := p.columnOf(p.comments[i].Start)
		if ownLine && column <= holder {
			return list.Indent() == holder && p.isDisabledItem(i, holder)
		}
		if item.Style() == syntax.Flow || ownLine && column <= list.Indent() {
			return true
		}
	}
	return false
}

func (p *printer) kyamlKey(n syntax.Node) {
	start := len(p.out)
	if n.HasProperties() {
		p.properties(n)
		p.writeByte(' ')
	}
	switch {
	case n.IsCollection():
		p.err = KeyError{n.ID()}
	case n.Kind() == syntax.Alias:
		p.write(n.Text())
		p.writeByte(' ') // or the colon would be part of its name
	case n.IsEmpty():
		p.kyamlEmpty(n)
	default:
		p.kyamlKeyText(n)
	}
	if key := p.out[start:]; isLongKey(key) {
		p.out = append(p.out[:start], "? "+string(key)...)
	}
}

func (p *printer) kyamlKeyText(n syntax.Node) {
	switch key := (decode.Decoder{Reader: p.Reader}).Text(n); {
	case scalar.CanBeBareKey(key), n.IsMergeKey() && n.IsPlain(), key == "on" && p.isTrigger(n):
		p.write(key)
	case n.IsPlain() && p.Reader.TypeOf(key) != scalar.String:
		p.bare(n, key, p.Reader.ChangesKey(key))
	default:
		p.out = scalar.AppendQuoted(p.out, key)
	}
	p.passScalar(n)
}

// isTrigger reports whether a key is unquoted at the top of a GitHub workflow,
// where every tool expects on to be.
func (p *printer) isTrigger(key syntax.Node) bool {
	return p.Reader == scalar.YAML12 && key.IsPlain() && key.Parent() == p.doc.Root()
}

func isLongKey(key []byte) bool {
	return len(key) > longestImplicitKey && utf8.RuneCount(key) > longestImplicitKey
}

func (p *printer) kyamlScalar(n syntax.Node, indent int) {
	switch value := (decode.Decoder{Reader: p.Reader}).Text(n); {
	case n.IsPlain() && value == "":
		p.kyamlEmpty(n)
	case n.IsPlain() && p.Reader.TypeOf(value) != scalar.String && !isTaggedString(n):
		p.bare(n, value, p.Reader.Changes(value))
	case n.IsPlain() && p.keeps(n) && FitsBrackets(n):
		p.write(value)
	case isMultiline(value):
		p.foldedString(value, indent+kyamlWidth)
	default:
		p.writeByte('"')
		p.out = scalar.AppendEscaped(p.out, value)
		p.writeByte('"')
	}
	p.passScalar(n)
}

// FitsBrackets reports whether a plain scalar can be written as it is in KYAML.
func FitsBrackets(n syntax.Node) bool { return !strings.ContainsAny(n.Text(), ",[]{}?\n") }

// passScalar keeps a block scalar's last empty lines from counting as spacing.
func (p *printer) passScalar(n syntax.Node) {
	if isBlockScalar(n) {
		p.floor = n.Span().End
	}
}

func (p *printer) bare(n syntax.Node, text string, misread bool) {
	if tag, _ := n.Tag(); misread && tag == "" {
		p.misread = append(p.misread, n.ID())
	}
	p.write(text)
}

// kyamlEmpty writes an empty scalar. What one means under any other tag is up to
// the program that reads it, so that stays empty.
func (p *printer) kyamlEmpty(n syntax.Node) {
	if tag, _ := n.Tag(); tag == "" {
		p.write("null")
	} else if isTaggedString(n) {
		p.write(`""`)
	}
}

func isTaggedString(n syntax.Node) bool {
	return n.HasProperties() && n.ResolvedTag() == "tag:yaml.org,2002:str"
}

// foldedString writes each line of a string on a line of its own. A reader drops
// the blanks that start such a line, so the first of the string's own is escaped.
func (p *printer) foldedString(value string, indent int) {
	p.write(`"\`)
	for line := range strings.Lines(value) {
		p.newline(indent, false)
		if isBlank(line[0]) {
			p.writeByte('\\')
		} else {
			p.writeByte(' ')
		}
		p.out = scalar.AppendEscaped(p.out, line)
		p.writeByte('\\')
	}
	p.newline(indent, false)
	p.writeByte('"')
}

package printer

import (
	"sort"
	"strings"
)

// hasComment reports whether a comment before offset is still to be written.
func (p *printer) hasComment(offset int) bool {
	return p.next < len(p.comments) && p.comments[p.next].Start < offset
}

// commentFrom returns the index of the first comment at or after offset.
func (p *printer) commentFrom(offset int) int {
	return sort.Search(len(p.comments), func(i int) bool { return p.comments[i].Start >= offset })
}

// passed returns offset, or the end of the last comment written if that is later.
func (p *printer) passed(offset int) int {
	if p.next > 0 {
		return max(offset, p.comments[p.next-1].End)
	}
	return offset
}

// reaches reports whether comment i exists, with only bytes of the set between
// offset and it.
func (p *printer) reaches(offset, i int, set string) bool {
	if i >= len(p.comments) {
		return false
	}
	for ; offset < p.comments[i].Start; offset++ {
		if strings.IndexByte(set, p.src[offset]) < 0 {
			return false
		}
	}
	return true
}

const (
	sameLine  = " \t,"
	anySpaces = " \t\n"
)

// commentEndsLine reports whether the next comment directly follows offset.
func (p *printer) commentEndsLine(offset int) bool {
	return !p.hasComment(offset) && p.reaches(offset, p.next, sameLine)
}

func (p *printer) writeComment() {
	comment := p.comments[p.next]
	p.write(p.src[comment.Start:p.skipBlanksBack(comment.End)])
	p.next++
	p.line.sealed = true
}

func (p *printer) commentsBefore(offset int, l level) {
	for p.hasComment(offset) {
		p.comment(l)
	}
}

// comment writes the next comment: after the last line's text if it followed
// text in the source, or else on a line of its own.
func (p *printer) comment(l level) {
	start := p.comments[p.next].Start
	column, ownLine := p.columnOf(start)
	switch {
	case !ownLine && !p.line.sealed && len(p.out) > 0:
		p.trailingComment()
		p.continuation()
		return
	case !ownLine || p.hasTabBefore(start, column):
		column = l.to
	default:
		column = l.place(column)
	}
	if p.line.inScalar {
		column = min(column, p.line.commentLimit)
	}
	p.newline(column, p.blankBefore(start, p.floor))
	p.writeComment()
}

// hasTabBefore reports whether a comment's column says nothing of where it is seen.
func (p *printer) hasTabBefore(start, column int) bool {
	return strings.IndexByte(p.src[start-column:start], '\t') >= 0
}

// foot writes the comments that end a block collection: those after its end
// that are deeper than the column of what holds it.
func (p *printer) foot(end, holder int, l level) {
	for p.reaches(p.passed(end), p.next, anySpaces) {
		if column, ownLine := p.columnOf(p.comments[p.next].Start); ownLine && column <= holder {
			return
		}
		p.comment(l)
	}
}

// disabledItems writes the commented-out items that follow a list in its key's
// column. There only their text says that they belong to the list.
func (p *printer) disabledItems(end, column int, l level) {
	for first := p.next; p.reaches(p.passed(end), p.next, anySpaces); {
		comment := p.comments[p.next]
		at, _ := p.columnOf(comment.Start)
		continues := p.next > first && (at > column || at == column && strings.HasPrefix(comment.In(p.src), "#  "))
		if !continues && !p.isDisabledItem(p.next, column) {
			return
		}
		p.comment(l)
	}
}

// isDisabledItem reports whether comment i is a commented-out item that starts its line in the column.
func (p *printer) isDisabledItem(i, column int) bool {
	at, ownLine := p.columnOf(p.comments[i].Start)
	return ownLine && at == column && IsDisabledItem(p.comments[i].In(p.src))
}

// IsDisabledItem reports whether a comment is a list's item with a # before it.
func IsDisabledItem(comment string) bool {
	return strings.HasPrefix(comment, "# - ") || strings.HasPrefix(comment, "#- ")
}

// A trailingComment is one that follows text, or continues such a comment.
type trailingComment struct {
	at        int // of its # in the output
	column    int // in the output
	oldColumn int
	oldGap    int // blanks before it in the source
	continues bool
}

func (p *printer) trailingComment() {
	start := p.comments[p.next].Start
	p.writeByte(' ')
	columns := p.columnsOf(start, len(p.out))
	p.trailing = append(p.trailing, trailingComment{at: len(p.out), column: columns.to, oldColumn: columns.from, oldGap: start - p.skipBlanksBack(start)})
	p.writeComment()
}

// continuation writes the comments that stand directly below a trailing one.
func (p *printer) continuation() {
	want := p.trailing[len(p.trailing)-1].oldColumn
	for p.next < len(p.comments) {
		start := p.comments[p.next].Start
		if column, ownLine := p.columnOf(start); !ownLine || column != want || start-column != p.comments[p.next-1].End+1 ||
			p.hasTabBefore(start, column) {
			return
		}
		p.newline(0, false)
		p.trailing = append(p.trailing, trailingComment{at: len(p.out), oldColumn: want, continues: true})
		p.writeComment()
	}
}

// alignComments pads the trailing comments, which were written after one space.
// KYAML aligns only a comment's own lines. Elsewhere, comments that shared a
// column still do, and the two spaces that yamllint asks for stay.
func (p *printer) alignComments() {
	keep := p.Layout == Tidy || p.Layout == Block && !p.fromFlow()
	var padded []byte
	done := 0
	for rest := p.trailing; len(rest) > 0; {
		size := 1
		for size < len(rest) && (rest[size].continues || keep && rest[size].oldColumn == rest[0].oldColumn) {
			size++
		}
		column := sharedColumn(rest[:size], keep)
		for _, c := range rest[:size] {
			if column > c.column {
				padded = append(append(padded, p.out[done:c.at]...), strings.Repeat(" ", column-c.column)...)
				done = c.at
			}
		}
		rest = rest[size:]
	}
	if padded != nil {
		p.out = append(padded, p.out[done:]...)
	}
}

// sharedColumn returns the column for a group of comments, or 0 for none.
func sharedColumn(group []trailingComment, keep bool) int {
	if len(group) == 1 {
		if keep && group[0].oldGap == 2 {
			return group[0].column + 1
		}
		return 0
	}
	widest, wasPadded, continued := 0, false, false
	for _, c := range group {
		widest = max(widest, c.column)
		wasPadded = wasPadded || c.oldGap > 1
		continued = continued || c.continues
	}
	switch {
	case keep && wasPadded:
		return max(widest, group[0].oldColumn)
	case continued:
		return widest
	}
	return 0
}

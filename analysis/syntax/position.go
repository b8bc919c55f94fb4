package syntax

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// A Unit is what a column counts.
type Unit uint8

// The units of the three position encodings of LSP.
const (
	UTF8  Unit = iota // bytes
	UTF16             // code units
	UTF32             // code points
)

// A Position is a zero-based line and column. LF, CRLF and CR each end a line.
type Position struct{ Line, Column int }

// A long document is marked at about this interval, so that finding a position reads
// little of it, however long its lines are.
const markInterval = 1024

// A lineMark gives the number and the start of the line that holds an offset.
type lineMark struct{ at, line, start int32 }

type unitMark [3]int32

// Position returns the place of an offset, which is clamped to the file.
func (f *File) Position(offset int, unit Unit) Position {
	d := f.DocumentAt(offset)
	offset = max(min(offset, f.Len())-d.Offset, 0)
	line, start := d.lineOf(offset)
	return Position{d.FirstLine + line, d.width(start, offset, unit)}
}

// Offset returns the offset of a position. A column past the end of its line
// means that end, and a line past the last means the end of the file.
func (f *File) Offset(p Position, unit Unit) int {
	if p.Line > f.total.breaks {
		return f.Len()
	}
	d := f.find(func(e extent) bool { return e.breaks > p.Line })
	at := d.startOfLine(p.Line - d.FirstLine)
	for column := 0; column < p.Column && !isAt(d.text, at, breakByte); {
		_, size := utf8.DecodeRuneInString(d.text[at:])
		if column += countUnits(d.text[at:at+size], unit); column <= p.Column {
			at += size
		}
	}
	return d.Offset + at
}

// lineOf returns the number and the start of the line that holds offset.
func (d *Document) lineOf(offset int) (line, start int) {
	mark := d.lastLineMark(func(m lineMark) bool { return int(m.at) > offset }).advance(d.text, offset)
	return int(mark.line), int(mark.start)
}

// lastLineMark returns the last one that is not past a target.
func (d *Document) lastLineMark(past func(lineMark) bool) lineMark {
	if len(d.text) <= markInterval {
		return lineMark{}
	}
	marks := lazily(&d.lines, func() []lineMark { return d.markLines([]lineMark{{}}, len(d.text)) })
	return marks[max(sort.Search(len(marks), func(i int) bool { return past(marks[i]) })-1, 0)]
}

func (m lineMark) advance(text string, to int) lineMark {
	from, end := int(m.at), to
	if end > from && end < len(text) && text[end-1] == '\r' && text[end] == '\n' {
		end-- // a CRLF counts at its LF
	}
	if breaks := countBreaks(text[from:end]); breaks > 0 {
		return lineMark{int32(to), m.line + int32(breaks), int32(lineStart(text, end))}
	}
	return lineMark{int32(to), m.line, m.start}
}

// markLines adds marks after the last, up to an offset.
func (d *Document) markLines(marks []lineMark, end int) []lineMark {
	for last := marks[len(marks)-1]; int(last.at)+markInterval < end; marks = append(marks, last) {
		last = last.advance(d.text, int(last.at)+markInterval)
	}
	return marks
}

// moveLineMarks keeps the marks before an edit, and shifts those on the lines after it.
func (d *Document) moveLineMarks(old []lineMark, r *reuser) []lineMark {
	before := max(sort.Search(len(old), func(i int) bool { return int(old[i].at) >= r.replaced.Start }), 1)
	behind := sort.Search(len(old), func(i int) bool { return int(old[i].start) > r.replaced.End+1 })
	marks, end, shift := append(make([]lineMark, 0, len(old)+1), old[:before]...), len(d.text), int32(r.shift)
	if behind < len(old) {
		end = int(old[behind].at + shift)
	}
	marks = d.markLines(marks, end)
	for _, m := range old[behind:] {
		marks = append(marks, lineMark{m.at + shift, m.line + d.breaks - r.old.breaks, m.start + shift})
	}
	return marks
}

func (d *Document) startOfLine(line int) int {
	mark := d.lastLineMark(func(m lineMark) bool { return int(m.line) > line })
	at := int(mark.start)
	for range line - int(mark.line) {
		at = skipBreak(d.text, lineEnd(d.text, at))
	}
	return at
}

func countBreaks(text string) int {
	breaks := strings.Count(text, "\n")
	if strings.IndexByte(text, '\r') >= 0 {
		breaks += strings.Count(text, "\r") - strings.Count(text, "\r\n")
	}
	return breaks
}

// width measures the text between two offsets.
func (d *Document) width(from, to int, unit Unit) int {
	if unit == UTF8 || to-from <= 2*markInterval {
		return countUnits(d.text[from:to], unit)
	}
	marks := lazily(&d.units, d.markUnits)
	before := func(offset int) int {
		i := offset / markInterval
		return int(marks[i][unit]) + countUnits(d.text[i*markInterval:offset], unit)
	}
	return before(to) - before(from)
}

func (d *Document) markUnits() []unitMark {
	marks := make([]unitMark, len(d.text)/markInterval+1)
	for i := 1; i < len(marks); i++ {
		for _, unit := range []Unit{UTF16, UTF32} {
			marks[i][unit] = marks[i-1][unit] + int32(countUnits(d.text[(i-1)*markInterval:i*markInterval], unit))
		}
	}
	return marks
}

// countUnits counts each character at its first byte, so text may be cut anywhere.
func countUnits(text string, unit Unit) int {
	count := len(text)
	if unit == UTF8 {
		return count
	}
	for i := range len(text) {
		if c := text[i]; c&0xc0 == 0x80 {
			count--
		} else if c >= 0xf0 && unit == UTF16 {
			count++
		}
	}
	return count
}

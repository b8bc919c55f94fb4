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

// A long document is marked at this interval, so that finding a position reads
// little of it, however long its lines are.
const markInterval = 1024

type lineMark struct{ line, start int32 }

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
	var mark lineMark
	from := offset / markInterval * markInterval
	if from > 0 {
		mark = lazily(&d.lines, d.markLines)[offset/markInterval]
	}
	mark = mark.advance(d.text, from, offset)
	return int(mark.line), int(mark.start)
}

func (m lineMark) advance(text string, from, to int) lineMark {
	if to > from && to < len(text) && text[to-1] == '\r' && text[to] == '\n' {
		to-- // a CRLF counts at its LF
	}
	if breaks := countBreaks(text[from:to]); breaks > 0 {
		return lineMark{m.line + int32(breaks), int32(lineStart(text, to))}
	}
	return m
}

func (d *Document) markLines() []lineMark {
	marks := make([]lineMark, len(d.text)/markInterval+1)
	for i := 1; i < len(marks); i++ {
		marks[i] = marks[i-1].advance(d.text, (i-1)*markInterval, i*markInterval)
	}
	return marks
}

func (d *Document) startOfLine(line int) int {
	var mark lineMark
	if len(d.text) > markInterval {
		marks := lazily(&d.lines, d.markLines)
		mark = marks[max(sort.Search(len(marks), func(i int) bool { return int(marks[i].line) > line })-1, 0)]
	}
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

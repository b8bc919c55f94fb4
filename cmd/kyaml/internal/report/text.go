package report

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// AppendMessage appends a line in the form that editors and terminals link:
// "path:line:column: tone: message".
func (p Palette) AppendMessage(out []byte, place Place, tone Tone, message string) []byte {
	return append(p.appendHeading(out, place, tone, tone.String(), message), '\n')
}

func (p Palette) appendHeading(out []byte, place Place, tone Tone, label, message string) []byte {
	where := Printable(place.Path)
	if place.Line > 0 {
		where += ":" + strconv.Itoa(place.Line) + ":" + strconv.Itoa(place.Column)
	}
	out = append(p.append(out, strong, where+":"), ' ')
	out = append(p.append(out, tone, label+":"), ' ')
	return append(out, Printable(message)...)
}

func (p Palette) appendFinding(out []byte, f located) []byte {
	tone := Note
	switch f.Severity {
	case lint.Error:
		tone = Failure
	case lint.Warning:
		tone = Caution
	}
	out = append(p.appendHeading(out, f.start, tone, f.Severity.String(), f.Message), ' ')
	out = append(p.append(out, faint, "["+f.Rule+"]"), '\n')
	out = p.AppendExcerpt(out, f.file, f.Span, tone)

	margin := blankGutter(f.start.Line) + "="
	footnote := func(label, text string) {
		out = append(p.append(out, faint, margin), ' ')
		out = append(p.append(out, added, label), ' ')
		out = append(append(out, Printable(text)...), '\n')
	}
	for _, related := range f.Related {
		there, where := f.at(related).start, "line "
		if there.Path != f.start.Path {
			where = Printable(there.Path) + ":"
		}
		footnote(where+strconv.Itoa(there.Line)+":", related.Message)
	}
	for _, fix := range f.Fixes {
		switch {
		case fix.Preferred && fix.Safe:
			footnote("fix:", fix.Title+" (--fix)")
		case fix.Preferred:
			footnote("fix:", fix.Title+" (--unsafe-fixes)")
		}
	}
	for _, fix := range f.Fixes {
		if !fix.Preferred {
			footnote("option:", fix.Title)
		}
	}
	return append(out, '\n')
}

// An excerpt shows at most this many bytes on either side of where a span starts.
const reach = 100

// AppendExcerpt appends the line where a span starts, with the span underlined.
func (p Palette) AppendExcerpt(out []byte, file *syntax.File, span syntax.Span, tone Tone) []byte {
	d := file.DocumentAt(span.Start)
	text, at := d.Text(), min(span.Start-d.Offset, len(d.Text()))

	from, to := max(at-reach, 0), min(at+reach, len(text))
	var cutBefore, cutAfter string
	if i := strings.LastIndexAny(text[from:at], "\r\n"); i >= 0 {
		from += i + 1
	} else if from > 0 {
		for cutBefore = "…"; from < at && !utf8.RuneStart(text[from]); {
			from++
		}
	}
	if i := strings.IndexAny(text[at:to], "\r\n"); i >= 0 {
		to = at + i
	} else if to < len(text) {
		for cutAfter = "…"; to > at && !utf8.RuneStart(text[to]); {
			to--
		}
	}
	end := min(at+span.Len(), to)
	before, marked := cutBefore+Printable(strings.TrimPrefix(text[from:at], byteOrderMark)), Printable(text[at:end])

	line := file.Position(span.Start, syntax.UTF8).Line + 1
	number := strconv.Itoa(line)
	out = append(p.append(out, faint, blankGutter(line)[len(number)+1:]+number+" |"), ' ')
	out = append(out, before+marked+Printable(text[end:to])+cutAfter+"\n"...)
	out = append(p.append(out, faint, blankGutter(line)+"|"), strings.Repeat(" ", 1+columns(before))...)
	return append(p.append(out, tone, strings.Repeat("^", max(columns(marked), 1))), '\n')
}

func blankGutter(line int) string {
	width := len("99999 ")
	for ; line > 99999; line /= 10 {
		width++
	}
	return strings.Repeat(" ", width)
}

// Printable spells out whatever in a file's text or name could steer a terminal
// or hide from the eye.
func Printable(text string) string {
	if isPrintableASCII(text) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\t':
			out.WriteString("    ")
		case r == utf8.RuneError && size == 1, unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r),
			strings.ContainsRune("\u00a0\u200b\u2028\u2029\ufeff", r):
			out.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}

func isPrintableASCII(text string) bool {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' {
			return false
		}
	}
	return true
}

// columns returns how wide a terminal draws printable text.
func columns(text string) int {
	count := 0
	for _, r := range text {
		count += runeColumns(r)
	}
	return count
}

func runeColumns(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	return 1
}

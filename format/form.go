package format

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/format/internal/diff"
)

const byteOrderMark = "\ufeff"

// A form is a document's byte order mark and line ends, which the printer does
// not know of. They are taken off before it runs, and put back afterwards.
type form struct {
	mark      string
	lineBreak string
	// If the line ends are mixed, breaks holds each one of bare, in order.
	breaks []string
	bare   string
}

// formOf returns a document's form, and the document with LF line ends and no mark.
func formOf(doc *syntax.Document, defaultBreak string) (form, *syntax.Document) {
	text, marked := strings.CutPrefix(doc.Text(), byteOrderMark)
	f := form{lineBreak: "\n"}
	if marked {
		f.mark = byteOrderMark
	}
	switch {
	case strings.IndexByte(text, '\r') >= 0:
		f.lineBreak = doc.LineBreak()
		f.bare = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
		if strings.ReplaceAll(f.bare, "\n", f.lineBreak) != text {
			f.breaks = breaksOf(text)
		}
		text = f.bare
	case strings.IndexByte(text, '\n') < 0:
		f.lineBreak = defaultBreak
	}
	if text == doc.Text() {
		return f, doc
	}
	return f, syntax.Parse(text, syntax.YAML).Document(0).Document
}

// strayMark refuses a byte order mark that joining two files left before a key.
func strayMark(doc *syntax.Document) *Refusal {
	if strings.Contains(doc.Text(), byteOrderMark) {
		for n := range doc.Nodes() {
			if n.IsPlain() && strings.HasPrefix(n.Text(), byteOrderMark) {
				return &Refusal{n.Content(), "a byte order mark (U+FEFF) stands before this text, and only some readers skip it; delete it"}
			}
		}
	}
	return nil
}

func breaksOf(text string) []string {
	var breaks []string
	for at := 0; at < len(text); at++ {
		if strings.HasPrefix(text[at:], "\r\n") {
			breaks = append(breaks, "\r\n")
			at++
		} else if isBreak(text[at]) {
			breaks = append(breaks, text[at:at+1])
		}
	}
	return breaks
}

func (f form) restore(text string) string {
	if f.breaks == nil {
		return f.mark + strings.ReplaceAll(text, "\n", f.lineBreak)
	}
	// A line that stays keeps its end. A new one takes that of the line it came from.
	out := []byte(f.mark)
	write := func(part string, line, step int) {
		for piece := range strings.Lines(part) {
			piece, ended := strings.CutSuffix(piece, "\n")
			out = append(out, piece...)
			if ended {
				out = appendBreak(out, f.breaks[min(line, len(f.breaks)-1)])
				line += step
			}
		}
	}
	done, line := 0, 0
	for _, edit := range diff.Edits(f.bare, text) {
		write(f.bare[done:edit.Start], line, 1)
		line += strings.Count(f.bare[done:edit.Start], "\n")
		write(edit.Text, line, 0)
		line += strings.Count(edit.In(f.bare), "\n")
		done = edit.End
	}
	write(f.bare[done:], line, 1)
	return string(out)
}

// appendBreak keeps an LF from joining the CR that ended the line before.
func appendBreak(out []byte, lineBreak string) []byte {
	if n := len(out); n > 0 && out[n-1] == '\r' && lineBreak == "\n" {
		lineBreak = "\r\n"
	}
	return append(out, lineBreak...)
}

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

func lastBreakLen(text string) int {
	if strings.HasSuffix(text, "\r\n") {
		return 2
	}
	return 1
}

// withReadableMarker ends a new opening --- with LF where the lines end in CR alone.
// kubectl knows only LF there, and would take the whole file for text after the marker.
func withReadableMarker(old, text string) string {
	before, rest, found := strings.Cut(text, "---\r")
	if !found || strings.TrimPrefix(before, byteOrderMark) != "" || strings.HasPrefix(rest, "\n") || strings.HasPrefix(old, before+"---\r") {
		return text
	}
	return before + "---\n" + rest
}

// Package diff finds small edits between a text and its formatted form.
package diff

import (
	"strings"
	"unicode/utf8"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// Edits returns edits, in order, that turn before into after. None splits a
// character or a CRLF.
//
// Formatting mostly changes what stands between the words, so the two texts are
// walked in step, in linear time. Only from where their words differ are lines
// compared.
func Edits(before, after string) []syntax.Edit {
	d := differ{before: before, after: after}
	for i, j := 0, 0; ; {
		same := commonPrefix(before[i:], after[j:])
		if i+same == len(before) && j+same == len(after) {
			return d.edits
		}
		for same > 0 && isLayout(before[i+same-1]) {
			same--
		}
		endI, endJ := skipLayout(before, i+same), skipLayout(after, j+same)
		if before[endI:min(endI+1, len(before))] != after[endJ:min(endJ+1, len(after))] {
			d.lines(i, j)
			return d.edits
		}
		d.layout(i+same, before[i+same:endI], after[j+same:endJ])
		i, j = endI, endJ
	}
}

type differ struct {
	before, after string
	edits         []syntax.Edit
}

func isLayout(c byte) bool {
	switch c {
	case ' ', '\t', '\r', '\n', ',', '"', '\'', '{', '}', '[', ']', '-':
		return true
	}
	return false
}

func skipLayout(text string, at int) int {
	for at < len(text) && isLayout(text[at]) {
		at++
	}
	return at
}

// layout replaces a run of spacing and punctuation. Brackets that stay are left
// in place, so that each edit belongs to the line of the bracket beside it.
func (d *differ) layout(at int, old, text string) {
	for {
		i, j := strings.IndexAny(old, "{}[]"), strings.IndexAny(text, "{}[]")
		if i < 0 || j < 0 || old[i] != text[j] {
			d.gap(at, old, text)
			return
		}
		d.gap(at, old[:i], text[:j])
		at, old, text = at+i+1, old[i+1:], text[j+1:]
	}
}

// gap gives the end of its first line and the start of its last edits of their
// own, as a range may hold only one.
func (d *differ) gap(at int, old, text string) {
	oldEnd, end := strings.IndexAny(old, "\r\n"), strings.IndexAny(text, "\r\n")
	if oldEnd < 0 || end < 0 {
		d.replace(at, old, text)
		return
	}
	oldStart, start := strings.LastIndexAny(old, "\r\n")+1, strings.LastIndexAny(text, "\r\n")+1
	d.replace(at, old[:oldEnd], text[:end])
	d.replace(at+oldEnd, old[oldEnd:oldStart], text[end:start])
	d.replace(at+oldStart, old[oldStart:], text[start:])
}

func (d *differ) lines(i, j int) {
	for _, edit := range udiff.Lines(d.before[i:], d.after[j:]) {
		d.replace(i+edit.Start, d.before[i+edit.Start:i+edit.End], edit.New)
	}
}

// replace adds the edit from old to text, less what they start and end with alike.
func (d *differ) replace(at int, old, text string) {
	if old == text {
		return
	}
	prefix := commonPrefix(old, text)
	for !isBoundary(old, prefix) || !isBoundary(text, prefix) {
		prefix--
	}
	at, old, text = at+prefix, old[prefix:], text[prefix:]
	suffix := 0
	for suffix < min(len(old), len(text)) && old[len(old)-1-suffix] == text[len(text)-1-suffix] {
		suffix++
	}
	for !isBoundary(old, len(old)-suffix) || !isBoundary(text, len(text)-suffix) {
		suffix--
	}
	span := syntax.Span{Start: at, End: at + len(old) - suffix}
	text = text[:len(text)-suffix]
	if last := len(d.edits) - 1; last >= 0 && d.edits[last].End == at { // editors differ on edits that meet
		d.edits[last].End = span.End
		d.edits[last].Text += text
		return
	}
	d.edits = append(d.edits, syntax.Edit{Span: span, Text: text})
}

func isBoundary(text string, at int) bool {
	return at == 0 || at == len(text) || utf8.RuneStart(text[at]) && text[at-1:at+1] != "\r\n"
}

func commonPrefix(a, b string) int {
	const stride = 64
	n, limit := 0, min(len(a), len(b))
	for n+stride <= limit && a[n:n+stride] == b[n:n+stride] {
		n += stride
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

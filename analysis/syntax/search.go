package syntax

import (
	"iter"
	"strings"
)

type byteSet [4]uint64

func (s *byteSet) has(c byte) bool { return s != nil && s[c/64]>>(c%64)&1 != 0 }

// Occurrences yields each offset where part, which is not empty, starts in the
// document's text. A large document remembers across edits which bytes it lacks.
func (d *Document) Occurrences(part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := d.firstByte(part[0]); at >= 0; at += len(part) {
			next := strings.Index(d.text[at:], part)
			if at += next; next < 0 || !yield(at) {
				return
			}
		}
	}
}

// Contains reports whether part, which is not empty, has any [Document.Occurrences].
func (d *Document) Contains(part string) bool {
	at := d.firstByte(part[0])
	return at >= 0 && strings.Contains(d.text[at:], part)
}

func (d *Document) firstByte(c byte) int {
	known := d.absent.Load()
	if known.has(c) {
		return -1
	}
	at := strings.IndexByte(d.text, c)
	if at < 0 && len(d.text) > largeDocument {
		var absent byteSet
		if known != nil {
			absent = *known
		}
		absent[c/64] |= 1 << (c % 64)
		d.absent.Store(&absent)
	}
	return at
}

// inheritFacts works out from an edit what would take a pass over the whole text.
func (d *Document) inheritFacts(r *reuser) {
	// A byte on either side shows a CRLF that the edit makes or cuts.
	start, end := max(r.replaced.Start-1, 0), min(r.replaced.End+1, len(r.old.text))
	before, after := r.old.text[start:end], d.text[start:end+r.shift]
	d.breaks = r.old.breaks + int32(countBreaks(after)-countBreaks(before))
	if known := r.old.absent.Load(); known != nil {
		absent := *known
		for _, c := range []byte(after) {
			absent[c/64] &^= 1 << (c % 64)
		}
		d.absent.Store(&absent)
	}
}

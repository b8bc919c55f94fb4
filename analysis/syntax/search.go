package syntax

import (
	"iter"
	"slices"
	"strings"
)

// A search holds where a part starts in a large document, so that after an edit
// only the edited stretch is searched again.
type search struct {
	part    string
	offsets []int32 // overlapping ones too
	common  bool    // there are too many to list
}

const mostSearches, mostOffsets = 64, 256

// Occurrences yields each offset where part, which is not empty, starts in the
// document's text. A large document remembers those of rare parts across edits.
func (d *Document) Occurrences(part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := d.index(part, 0); at >= 0 && yield(at); {
			at = d.index(part, at+len(part))
		}
	}
}

// Contains reports whether part, which is not empty, has any [Document.Occurrences].
func (d *Document) Contains(part string) bool { return d.index(part, 0) >= 0 }

// index returns the first occurrence from an offset on, or -1.
func (d *Document) index(part string, from int) int {
	if len(d.text) > largeDocument {
		if s := d.searchFor(part); !s.common {
			if i, _ := slices.BinarySearch(s.offsets, int32(from)); i < len(s.offsets) {
				return int(s.offsets[i])
			}
			return -1
		}
	}
	if at := strings.Index(d.text[from:], part); at >= 0 {
		return from + at
	}
	return -1
}

func (d *Document) searchFor(part string) search {
	known := lazily(&d.searches, func() []search { return nil })
	for _, s := range known {
		if s.part == part {
			return s
		}
	}
	if len(known) == mostSearches {
		return search{common: true}
	}
	s := search{part: strings.Clone(part)}
	s.add(d.text, Span{0, len(d.text)})
	d.searches.Store(new(append(slices.Clip(known), s)))
	return s
}

// add lists the occurrences that lie within a span.
func (s *search) add(text string, within Span) {
	for at := within.Start; !s.common; at++ {
		next := strings.Index(text[at:within.End], s.part)
		if next < 0 {
			return
		}
		at += next
		s.offsets, s.common = append(s.offsets, int32(at)), len(s.offsets) >= mostOffsets
	}
}

// after returns the search in the text that an edit has given.
func (s search) after(r *reuser, text string) search {
	if s.common {
		return s
	}
	edited := search{part: s.part}
	reach := len(s.part) - 1
	before, _ := slices.BinarySearch(s.offsets, int32(r.replaced.Start-reach))
	behind, _ := slices.BinarySearch(s.offsets, int32(r.replaced.End))
	edited.offsets = s.offsets[:before:before]
	edited.add(text, Span{max(r.replaced.Start-reach, 0), min(r.replaced.End+r.shift+reach, len(text))})
	for _, at := range s.offsets[behind:] {
		edited.offsets = append(edited.offsets, at+int32(r.shift))
	}
	return edited
}

// inheritFacts works out from an edit what would take a pass over the whole text.
func (d *Document) inheritFacts(r *reuser) {
	// A byte on either side shows a CRLF that the edit makes or cuts.
	start, end := max(r.replaced.Start-1, 0), min(r.replaced.End+1, len(r.old.text))
	before, after := r.old.text[start:end], d.text[start:end+r.shift]
	d.breaks = r.old.breaks + int32(countBreaks(after)-countBreaks(before))
	if known := r.old.searches.Load(); known != nil {
		searches := make([]search, len(*known))
		for i, s := range *known {
			searches[i] = s.after(r, d.text)
		}
		d.searches.Store(&searches)
	}
	if marks := r.old.lines.Load(); marks != nil {
		d.lines.Store(new(d.moveLineMarks(*marks, r)))
	}
}

package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// A Span is the bytes from Start up to, but not including, End.
type Span struct{ Start, End int }

// Len returns the number of bytes in s.
func (s Span) Len() int { return s.End - s.Start }

// In returns the part of text that s covers.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// Shift returns s moved by n bytes.
func (s Span) Shift(n int) Span { return Span{s.Start + n, s.End + n} }

// Holds reports whether a cursor at offset is in s or at either end of it.
func (s Span) Holds(offset int) bool { return s.Start <= offset && offset <= s.End }

// Touches reports whether s and other overlap or meet.
func (s Span) Touches(other Span) bool { return s.Start <= other.End && other.Start <= s.End }

// An Edit replaces a span with Text.
type Edit struct {
	Span
	Text string
}

// Insert returns the edit that adds text at offset.
func Insert(offset int, text string) Edit { return Edit{Span{offset, offset}, text} }

// ShiftEdits returns a copy of edits moved by n bytes.
func ShiftEdits(edits []Edit, n int) []Edit {
	shifted := make([]Edit, len(edits))
	for i, edit := range edits {
		shifted[i] = Edit{edit.Shift(n), edit.Text}
	}
	return shifted
}

// Apply returns text with the edits made. They all refer to the text as given,
// may come in any order, and must not overlap.
func Apply(text string, edits []Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	var out strings.Builder
	size := len(text)
	for _, edit := range edits {
		size += len(edit.Text)
	}
	out.Grow(size)
	done := 0
	for _, edit := range edits {
		out.WriteString(text[done:edit.Start])
		out.WriteString(edit.Text)
		done = edit.End
	}
	out.WriteString(text[done:])
	return out.String()
}

package format

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Result is a formatted file, held as its differences from the original.
type Result struct {
	// Notices come in the order of the text.
	Notices []Notice

	file    *syntax.File
	changes []syntax.Edit // in order; each replaces as much as a whole document
}

// Changed reports whether the formatted text differs from the file's.
func (r Result) Changed() bool { return len(r.changes) > 0 }

// Refused reports whether a notice is of the kind [Unsupported].
func (r Result) Refused() bool {
	return slices.ContainsFunc(r.Notices, func(n Notice) bool { return n.Kind == Unsupported })
}

// Text returns the whole formatted text.
func (r Result) Text() string {
	text := r.file.Text()
	if !r.Changed() {
		return text
	}
	size := len(text)
	for _, change := range r.changes {
		size += len(change.Text) - change.Len()
	}
	var out strings.Builder
	out.Grow(size)
	done := 0
	for _, change := range r.changes {
		out.WriteString(text[done:change.Start])
		out.WriteString(change.Text)
		done = change.End
	}
	out.WriteString(text[done:])
	return out.String()
}

// Edits returns small edits, in order, that turn the file into [Result.Text].
// They leave alone what does not change, so an editor keeps its cursor and marks.
func (r Result) Edits() []syntax.Edit {
	return r.changes
}

// A Notice tells the user about one place in the original file.
type Notice struct {
	syntax.Span
	Kind    NoticeKind
	Message string
}

// A NoticeKind says what a [Notice] is about.
type NoticeKind uint8

// The kinds of notice.
const (
	// Skipped marks a Helm template or template text, which is left byte for byte.
	Skipped NoticeKind = iota
	// Unsupported marks a document that the style cannot hold. It is left as it
	// is, the other documents are done, and the job counts as failed.
	Unsupported
	// Unsettled marks an ambiguous scalar that went into KYAML as it was spelled.
	Unsettled
	// Settled marks an ambiguous scalar that was respelled with its meaning kept.
	Settled
	// Reinterpreted marks an ambiguous scalar that the reader now takes otherwise.
	Reinterpreted
	// QuotedPlaceholder marks a ${VAR} that envsubst will now turn into a string.
	QuotedPlaceholder
)

// A Refusal says why nothing in a file may be written: it has a syntax error, it
// is past a limit, or the formatted text would not mean the same.
type Refusal struct {
	syntax.Span
	Message string // without the place, which the caller adds from Span
}

// Error returns the message.
func (r *Refusal) Error() string { return r.Message }

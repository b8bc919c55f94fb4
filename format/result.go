package format

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/format/internal/diff"
)

// A Result is a formatted file, held as its differences from the original.
type Result struct {
	// Notices come in the order of the text.
	Notices []Notice

	file          *syntax.File
	changes       []syntax.Edit // in order; each replaces as much as a whole document
	reinterpreted []syntax.Edit
	growth        int // in bytes
}

// Changed reports whether the formatted text differs from the file's.
func (r Result) Changed() bool { return len(r.changes) > 0 }

// Text returns the whole formatted text.
func (r Result) Text() string {
	text := r.file.Text()
	if !r.Changed() {
		return text
	}
	if only := r.changes[0]; only.Len() == len(text) && len(r.changes) == 1 {
		return only.Text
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
	var edits []syntax.Edit
	for _, change := range r.changes {
		for _, edit := range diff.Edits(r.file.Slice(change.Span), change.Text) {
			edit.Span = edit.Shift(change.Start)
			edits = append(edits, edit)
		}
	}
	return edits
}

// add takes in what became of one document, unless that is a refusal.
func (r *Result) add(d syntax.Placed, o outcome) error {
	if o.refusal != nil {
		return &Refusal{o.refusal.Shift(d.Offset), o.refusal.Message}
	}
	for _, notice := range o.notices {
		notice.Span = notice.Shift(d.Offset)
		if notice.Kind != QuotedPlaceholder || template.For(r.file, d) == nil {
			r.Notices = append(r.Notices, notice)
		}
	}
	r.reinterpreted = append(r.reinterpreted, syntax.ShiftEdits(o.reinterpreted, d.Offset)...)
	if d.Index == r.file.NumDocuments()-1 {
		o.text = o.text[:len(o.text)-o.blankTail]
	}
	if d.Index == 0 {
		o.text = withReadableMarker(d.Text(), o.text)
	}
	if r.growth += len(o.text) - len(d.Text()); r.growth > 0 && r.file.Len()+r.growth > syntax.MaxFileSize {
		return &Refusal{Message: "the result would be larger than the limit of 64 MiB"}
	}
	if o.text != d.Text() {
		r.changes = append(r.changes, syntax.Edit{Span: d.Span(), Text: o.text})
	}
	return nil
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
	// Skipped marks what is left byte for byte: a Helm template, text for another
	// program, or a document that cannot be restyled around a "# kyaml: fmt off".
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
	// QuotedPlaceholder marks a ${VAR} that got double quotes, which change what envsubst makes of it.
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

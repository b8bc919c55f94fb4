package format

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// The characters that [OnType] acts on.
const (
	// OnTypeTriggers holds those that lay out a line.
	OnTypeTriggers = "\n}]"
	// AllOnTypeTriggers adds those that may double or misplace punctuation.
	AllOnTypeTriggers = OnTypeTriggers + `,"- `
)

// OnType returns the edits that follow a typed character. The file already
// holds the character, and offset is the cursor after it.
//
// A new line is indented. In KYAML the line above also gets its comma, and an
// open bracket its partner; in a block list of scalars the next item gets its
// dash. A closing bracket moves below the line that opened it, and gets a comma.
// A bracket, quote, comma or dash that is there already is not doubled.
func OnType(f *workspace.File, offset int, typed string) []syntax.Edit {
	d := f.DocumentAt(offset)
	if offset == d.Offset && offset > 0 { // a new line above a --- ends the document before it
		d = f.DocumentAt(offset - 1)
	}
	if d.Dialect() == syntax.Helm || d.IsTemplateText() || offset < d.Offset || offset > d.Span().End {
		return nil
	}
	t := keystroke{job: newJob(f, Keep), file: f, start: d.Offset, doc: d.Document, text: d.Text(), cursor: offset - d.Offset}
	t.line = d.Line(t.cursor)
	if slices.ContainsFunc(offStretches(t.doc, false), func(off syntax.Span) bool { return off.Holds(t.cursor) }) {
		return nil
	}
	switch typed {
	case "\n":
		t.newLine()
	case "}", "]":
		t.closingBracket(typed)
	case ",":
		t.comma()
	case `"`:
		t.closingQuote()
	case " ":
		t.dash()
	case "-":
		t.startMarker()
	}
	return syntax.ShiftEdits(t.edits, d.Offset)
}

// A keystroke collects the edits for one keystroke.
type keystroke struct {
	job
	file   *workspace.File
	start  int // of the document in the file
	doc    *syntax.Document
	text   string
	cursor int
	line   syntax.Span // the cursor's
	edits  []syntax.Edit
}

// indentation returns the blanks that start offset's line.
func (t *keystroke) indentation(offset int) syntax.Span {
	start := t.doc.Line(offset).Start
	return syntax.Span{Start: start, End: start + len(t.doc.Margin(offset))}
}

func (t *keystroke) replace(span syntax.Span, text string) {
	if span.In(t.text) != text {
		t.edits = append(t.edits, syntax.Edit{Span: span, Text: text})
	}
}

func (t *keystroke) insert(offset int, text string) {
	t.edits = append(t.edits, syntax.Insert(offset, text))
}

// with returns the keystroke of the document as an edit would leave it.
func (t *keystroke) with(edit syntax.Edit, cursor int) *keystroke {
	edit.Span = edit.Shift(t.start)
	file := t.file.Edit(edit)
	d := file.DocumentAt(t.start)
	if d.Offset != t.start || cursor > len(d.Text()) {
		return nil
	}
	return &keystroke{job: t.job, file: file, start: t.start, doc: d.Document, text: d.Text(), cursor: cursor, line: d.Line(cursor)}
}

func (t *keystroke) newLine() {
	lead := t.indentation(t.cursor)
	if lead.Start == 0 || t.cursor > lead.End {
		return
	}
	above := t.doc.Line(lead.Start - lastBreakLen(t.text[:lead.Start]))
	if !t.stepOut(above, lead) {
		t.indentLine(above, lead)
	}
}

// stepOut handles an Enter just before the closing quote or the comma that
// completion or the editor wrote. They go back to the line above.
func (t *keystroke) stepOut(above, lead syntax.Span) bool {
	rest := t.text[lead.End:t.line.End]
	tail := valueEnd().FindString(rest)
	if tail == "" || strings.HasSuffix(above.In(t.text), `\`) || tail != "," && !endsEntry(rest[len(tail):]) {
		return false
	}
	moved := syntax.Edit{Span: syntax.Span{Start: above.End, End: lead.End + len(tail)}, Text: tail + t.text[above.End:lead.End]}
	next := t.with(moved, lead.End+len(tail))
	if next == nil {
		return false
	}
	joined := syntax.Span{Start: above.Start, End: above.End + len(tail)}
	n := next.doc.NodeBefore(above.End - 1)
	if tail == "," {
		if !next.inKYAML() || next.inText(above.End) || strings.HasSuffix(strings.TrimRight(above.In(t.text), " "), ":") {
			return false
		}
	} else if !n.IsQuoted() || n.Unclosed() || n.Content().End != above.End+1 || n.Content().Start < above.Start {
		return false
	}
	lead = next.indentation(next.cursor)
	next.indentLine(joined, lead)
	// The edits were made for the text with the tail moved.
	back := syntax.Insert(above.End, tail)
	margin := syntax.Edit{Span: syntax.Span{Start: lead.Start - len(tail), End: lead.End}, Text: lead.In(next.text)}
	var later []syntax.Edit
	for _, edit := range next.edits {
		switch {
		case edit.Start <= joined.End:
			back.Text += edit.Text
		case edit.Start == lead.Start:
			margin.End, margin.Text = edit.End, edit.Text
		default:
			later = append(later, edit)
		}
	}
	t.edits = append([]syntax.Edit{back, margin}, later...)
	return true
}

var valueEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^["']?,?`) })

// endsEntry reports whether the rest of a line holds only closing brackets, commas and a comment.
func endsEntry(rest string) bool {
	rest = strings.TrimLeft(rest, "}], \t")
	return rest == "" || rest[0] == '#'
}

// inText reports whether the byte at offset belongs to a scalar or a comment.
func (t *keystroke) inText(offset int) bool {
	n := t.doc.NodeBefore(offset)
	from := t.doc.Line(offset).Start
	if !n.IsCollection() && n.Exists() {
		from = max(from, n.Span().End)
	}
	return from > offset || strings.Contains(t.text[from:offset], "#")
}

// closingQuote types over the quote that completion wrote.
func (t *keystroke) closingQuote() {
	rest, doubled := strings.CutPrefix(t.text[t.cursor:t.line.End], `"`)
	if !doubled || t.cursor == 0 || !endsEntry(rest) {
		return
	}
	extra := syntax.Edit{Span: syntax.Span{Start: t.cursor, End: t.cursor + 1}}
	if next := t.with(extra, t.cursor); next != nil {
		n := next.doc.NodeBefore(t.cursor - 1)
		if n.Style() == syntax.DoubleQuoted && !n.Unclosed() && n.Content().End == t.cursor && n.Content().Len() > len(`""`) {
			t.edits = append(t.edits, extra)
		}
	}
}

func (t *keystroke) indentLine(above, lead syntax.Span) {
	if t.doc.StartMarker() == above.Start && strings.TrimSpace(above.In(t.text)) == "---" {
		t.replace(lead, "") // VS Code takes the marker for a dash, and indents
		return
	}
	last := t.doc.NodeBefore(above.End)
	if last.Kind() == syntax.Scalar && last.Span().End > above.End && last.Span().Start < above.End {
		return // the line is part of a string
	}
	open := last
	for open.Exists() && (open.Style() != syntax.Flow || open.IsBarePair() || open.Span().End <= above.End && !open.Unclosed()) {
		open = open.Parent()
	}
	if open.Exists() && open.Content().Start < above.End {
		t.newFlowLine(open, last, above, lead)
	} else if lead.End == t.line.End {
		t.newBlockLine(last, above, lead)
	}
}

package format

import (
	"cmp"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format/internal/printer"
)

// OnTypeTriggers holds the characters that [OnType] acts on.
const OnTypeTriggers = "\n}]"

// OnType returns the edits that follow a typed character. The file already
// holds the character, and offset is the cursor after it.
//
// A new line is indented. In KYAML the line above also gets its comma, and an
// open bracket its partner; in a block list of scalars the next item gets its
// dash. A closing bracket moves below the line that opened it, and gets a comma.
func OnType(f *workspace.File, offset int, typed string) []syntax.Edit {
	d := f.DocumentAt(offset)
	if offset == d.Offset && offset > 0 { // a new line above a --- ends the document before it
		d = f.DocumentAt(offset - 1)
	}
	if d.Dialect() == syntax.Helm || d.IsTemplateText() || offset < d.Offset || offset > d.Span().End {
		return nil
	}
	t := typist{job: newJob(f, Keep), doc: d.Document, text: d.Text(), cursor: offset - d.Offset}
	t.line = d.Line(t.cursor)
	if off := offStretches(t.doc, false); len(off) > 0 && inAny(off, t.cursor) {
		return nil
	}
	switch typed {
	case "\n":
		t.newLine()
	case "}", "]":
		t.closingBracket(typed)
	}
	return syntax.ShiftEdits(t.edits, d.Offset)
}

func inAny(spans []syntax.Span, offset int) bool {
	for _, span := range spans {
		if span.Holds(offset) {
			return true
		}
	}
	return false
}

// A typist collects the edits for one keystroke.
type typist struct {
	job
	doc    *syntax.Document
	text   string
	cursor int
	line   syntax.Span // the cursor's
	edits  []syntax.Edit
}

// indentation returns the blanks that start offset's line.
func (t *typist) indentation(offset int) syntax.Span {
	start := t.doc.Line(offset).Start
	return syntax.Span{Start: start, End: start + len(marginOf(t.doc, offset))}
}

func (t *typist) replace(span syntax.Span, text string) {
	if span.In(t.text) != text {
		t.edits = append(t.edits, syntax.Edit{Span: span, Text: text})
	}
}

func (t *typist) insert(offset int, text string) {
	t.edits = append(t.edits, syntax.Insert(offset, text))
}

func (t *typist) newLine() {
	lead := t.indentation(t.cursor)
	if lead.Start == 0 || t.cursor > lead.End {
		return
	}
	above := t.doc.Line(lead.Start - lastBreakLen(t.text[:lead.Start]))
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

// newFlowLine handles a line inside the collection open, after the node last.
func (t *typist) newFlowLine(open, last syntax.Node, above, lead syntax.Span) {
	for last != open && last.Parent() != open {
		last = last.Parent()
	}
	end := last.Span().End
	if last != open && !last.IsEmpty() && !last.IsKey() && !last.Unclosed() && last.Kind() != syntax.Bad &&
		above.Holds(end) && t.inKYAML() && t.lacksComma(end) {
		t.insert(end, ",")
	}
	margin := marginOf(t.doc, open.Content().Start)
	inner, closer := margin+"  ", "}"
	if open.Kind() == syntax.Seq {
		closer = "]"
	}
	rest := t.text[lead.End:t.line.End]
	switch opens := last == open && above.Holds(open.Content().Start); {
	case strings.HasPrefix(rest, closer) && opens: // the editor paired the brackets
		t.replace(syntax.Span{Start: lead.Start, End: t.line.End}, inner)
		t.addLine(margin + rest + t.commaAfter(open, rest))
	case strings.HasPrefix(rest, closer):
		t.replace(lead, margin)
	default:
		t.replace(lead, inner)
		if opens && rest == "" && t.needsCloser(open, margin) {
			t.addLine(t.closers(open, margin))
		}
	}
}

func (t *typist) inKYAML() bool { return t.layout(t.doc) == printer.KYAML && !t.looksLikeJSON() }

// looksLikeJSON holds for JSON that is half typed, and takes no trailing comma.
func (t *typist) looksLikeJSON() bool {
	return !t.namedKYAML && t.doc.Root().Kind() == syntax.Map && t.doc.Root().First().Style() == syntax.DoubleQuoted
}

// lacksComma reports whether at most a comment follows offset on its line.
func (t *typist) lacksComma(offset int) bool {
	rest := strings.TrimLeft(t.text[offset:t.doc.Line(offset).End], " \t")
	return rest == "" || rest[0] == '#'
}

// commaAfter returns the comma that KYAML wants after closers, which end n.
func (t *typist) commaAfter(n syntax.Node, closers string) string {
	if strings.Trim(closers, "}]") != "" {
		return ""
	}
	for range len(closers) - 1 {
		n = n.Parent()
	}
	if !n.InFlow() || !t.inKYAML() || t.isCuddled(n) {
		return ""
	}
	return ","
}

// isCuddled reports whether n is an item that opens beside its list's bracket, or
// beside the end of the item before it.
func (t *typist) isCuddled(n syntax.Node) bool {
	return n.Parent().Kind() == syntax.Seq && t.indentation(n.Span().Start).End < n.Span().Start
}

// needsCloser reports whether a bracket was just opened without its partner. It
// may have taken that of an outer collection, so the next line's depth decides.
func (t *typist) needsCloser(open syntax.Node, margin string) bool {
	next := len(t.text) - len(strings.TrimLeft(t.text[t.line.End:], " \t\r\n"))
	if next == len(t.text) {
		return true
	}
	depth := t.indentation(next).Len()
	closes := t.text[next] == '}' || t.text[next] == ']'
	if depth > len(margin) || depth == len(margin) && closes {
		return false
	}
	return open.Unclosed() || len(t.doc.Problems()) > 0
}

// closers returns the line that closes the brackets opened on the line of open.
func (t *typist) closers(open syntax.Node, margin string) string {
	line, closers := t.doc.Line(open.Content().Start), ""
	for n := open; n.Style() == syntax.Flow && line.Holds(n.Content().Start); n = n.Parent() {
		if n.Kind() == syntax.Seq {
			closers += "]"
		} else {
			closers += "}"
		}
	}
	return margin + closers + t.commaAfter(open, closers)
}

// addLine adds a line below the cursor's. An insertion at the cursor would push it
// along, so the line goes in at the start of the next, where there is one.
func (t *typist) addLine(text string) {
	switch rest := t.text[t.line.End:]; {
	case strings.HasPrefix(rest, "\r\n"):
		t.insert(t.line.End+len("\r\n"), text+"\r\n")
	case rest != "":
		t.insert(t.line.End+1, text+rest[:1])
	case len(t.edits) > 0 && t.edits[len(t.edits)-1].End == t.line.End:
		t.edits[len(t.edits)-1].Text += t.lineBreak + text
	default:
		t.insert(t.line.End, t.lineBreak+text)
	}
}

func (t *typist) closingBracket(typed string) {
	lead := t.indentation(t.cursor)
	closers := t.text[lead.End:max(t.cursor, lead.End)]
	if !strings.HasSuffix(closers, typed) || strings.Trim(closers, "}]") != "" {
		return
	}
	n := t.doc.NodeBefore(lead.End)
	for n.Exists() && (n.Style() != syntax.Flow || n.Span().End != lead.End+1) {
		n = n.Parent()
	}
	if !n.Exists() {
		return
	}
	if t.doc.Root().Style() == syntax.Flow { // in block YAML, a bracket must stay deeper than its key
		t.replace(lead, marginOf(t.doc, n.Content().Start))
	}
	if comma := t.commaAfter(n, closers); comma != "" && t.lacksComma(t.cursor) {
		t.insert(t.cursor, comma)
	}
}

// newBlockLine handles an empty line below the one where the node last starts.
func (t *typist) newBlockLine(last syntax.Node, above, lead syntax.Span) {
	parent := last.Parent()
	if parent.Style() != syntax.Block || !above.Holds(last.Span().Start) || last.Kind() == syntax.Bad {
		return
	}
	column, dash := parent.Indent(), ""
	isItem, isBlockScalar := parent.Kind() == syntax.Seq, last.Style() == syntax.Literal || last.Style() == syntax.Folded
	switch {
	case isBlockScalar && last.Span().End > above.End:
		column = last.Indent()
	case isItem && (last.IsEmpty() || isBlockScalar):
		column += len("- ")
	case last.IsEmpty() || isBlockScalar:
		column += t.widthNear(parent)
	case last.IsKey():
		return
	case isItem:
		dash = "- "
	}
	t.replace(lead, strings.Repeat(" ", column)+dash)
}

// widthNear returns the indentation of the maps around n. The document's commonest
// would take a walk over all of it.
func (t *typist) widthNear(n syntax.Node) int {
	const looks = 64
	for ; n.Exists(); n = n.Parent() {
		looked := 0
		for _, value := range n.Entries() {
			if value.Kind() == syntax.Map && value.Style() == syntax.Block && value.Indent() > n.Indent() {
				return value.Indent() - n.Indent()
			}
			if looked++; looked == looks {
				break
			}
		}
	}
	return cmp.Or(t.job.indentation.Map, 2)
}

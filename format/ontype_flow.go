package format

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/format/internal/printer"
)

// newFlowLine handles a line inside the collection open, after the node last.
func (t *keystroke) newFlowLine(open, last syntax.Node, above, lead syntax.Span) {
	for last != open && last.Parent() != open {
		last = last.Parent()
	}
	end := last.Span().End
	if last != open && !last.IsEmpty() && !last.IsKey() && !last.Unclosed() && last.Kind() != syntax.Bad &&
		above.Holds(end) && t.inKYAML() && t.lacksComma(end) {
		t.insert(end, ",")
	}
	margin := t.doc.Margin(open.Content().Start)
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
		} else if opens && rest == "" {
			t.finishPair(open)
		}
	}
}

// finishPair adds the comma after a closing bracket that the editor has put below the cursor.
func (t *keystroke) finishPair(open syntax.Node) {
	if open.Size() > 1 || open.Unclosed() {
		return
	}
	end := open.Span().End
	closers := strings.TrimRight(t.text[end-1:t.doc.Line(end).End], " \t")
	if comma := t.commaAfter(open, closers); comma != "" {
		t.insert(end-1+len(closers), comma)
	}
}

// comma drops a comma that doubles one which an earlier key brought.
func (t *keystroke) comma() {
	at := t.cursor - 1
	if at < 1 || t.text[at] != ',' || t.doc.Root().Style() != syntax.Flow || t.inText(at) {
		return
	}
	if strings.HasPrefix(t.text[t.cursor:], ",") && endsEntry(t.text[t.cursor:t.line.End]) {
		t.replace(syntax.Span{Start: t.cursor, End: t.cursor + 1}, "")
	} else if t.text[at-1] == ',' {
		t.replace(syntax.Span{Start: at, End: t.cursor}, "")
	}
}

// typeOver drops the next closing bracket, if the one just typed has made it one too many.
func (t *keystroke) typeOver(typed string) bool {
	after := strings.TrimLeft(t.text[t.cursor:], " \t\r\n")
	if len(t.doc.Problems()) == 0 || !strings.HasSuffix(t.text[:t.cursor], typed) || !strings.HasPrefix(after, typed) {
		return false
	}
	at := len(t.text) - len(after)
	extra := syntax.Edit{Span: syntax.Span{Start: t.cursor, End: at + 1}}
	if next := t.with(extra, t.cursor); next == nil || len(next.doc.Problems()) >= len(t.doc.Problems()) {
		return false
	}
	if lead := t.indentation(t.cursor); lead.End == t.cursor-1 {
		t.replace(lead, t.doc.Margin(at))
	}
	t.edits = append(t.edits, extra)
	return true
}

func (t *keystroke) inKYAML() bool {
	return t.layout(t.doc) == printer.KYAML && !t.writer().IsJSON(t.doc)
}

// lacksComma reports whether at most a comment follows offset on its line.
func (t *keystroke) lacksComma(offset int) bool {
	rest := strings.TrimLeft(t.text[offset:t.doc.Line(offset).End], " \t")
	return rest == "" || rest[0] == '#'
}

// commaAfter returns the comma that KYAML wants after closers, which end n.
func (t *keystroke) commaAfter(n syntax.Node, closers string) string {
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
func (t *keystroke) isCuddled(n syntax.Node) bool {
	return n.Parent().Kind() == syntax.Seq && t.indentation(n.Span().Start).End < n.Span().Start
}

// needsCloser reports whether a bracket was just opened without its partner. It
// may have taken that of an outer collection, so the next line's depth decides.
func (t *keystroke) needsCloser(open syntax.Node, margin string) bool {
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
func (t *keystroke) closers(open syntax.Node, margin string) string {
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
func (t *keystroke) addLine(text string) {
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

func (t *keystroke) closingBracket(typed string) {
	if t.typeOver(typed) {
		return
	}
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
		t.replace(lead, t.doc.Margin(n.Content().Start))
	}
	if comma := t.commaAfter(n, closers); comma != "" && t.lacksComma(t.cursor) {
		t.insert(t.cursor, comma)
	}
}

package format

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// newBlockLine handles an empty line below the one where the node last starts.
func (t *keystroke) newBlockLine(last syntax.Node, above, lead syntax.Span) {
	parent := last.Parent()
	if parent.Style() != syntax.Block || !above.Holds(last.Span().Start) || last.Kind() == syntax.Bad {
		return
	}
	column, dash := parent.Indent(), ""
	isItem, isBlockScalar := parent.Kind() == syntax.Seq, last.Style() == syntax.Literal || last.Style() == syntax.Folded
	switch {
	case isBlockScalar && last.Span().End > above.End:
		column = last.Indent()
	case isItem && last.IsEmpty() && strings.TrimSpace(above.In(t.text)) == "-" && t.followsScalarItem(above):
		// A second Enter declines the dash that the first one wrote.
		t.replace(syntax.Span{Start: above.Start, End: lead.End}, strings.Repeat(" ", max(parent.Parent().Indent(), 0)))
		return
	case isItem && (last.IsEmpty() || isBlockScalar):
		column += len("- ")
	case last.IsEmpty() || isBlockScalar:
		column += t.writer().Like(t.doc).Indentation.OrUsual().Map
	case last.IsKey():
		return
	case isItem:
		dash = "- "
	}
	t.replace(lead, strings.Repeat(" ", column)+dash)
}

// nodeAbove returns the last node that starts before a line.
func (t *keystroke) nodeAbove(line syntax.Span) syntax.Node {
	if line.Start == 0 {
		return syntax.Node{}
	}
	return t.doc.NodeBefore(line.Start - 1)
}

// followsScalarItem reports whether Enter would have written the dash that opens a line.
func (t *keystroke) followsScalarItem(line syntax.Span) bool {
	last := t.nodeAbove(line)
	list := last.Parent()
	return list.Kind() == syntax.Seq && list.Style() == syntax.Block && list.Indent() == t.indentation(line.Start).Len() &&
		!last.IsEmpty() && !last.IsCollection() && last.Span().End <= line.Start
}

// dash handles the space after a dash. Enter has either written a dash already, or
// has indented the line for another key of the item above.
func (t *keystroke) dash() {
	lead := t.indentation(t.cursor)
	if t.cursor != t.line.End || t.doc.Root().Style() == syntax.Flow {
		return
	}
	switch typed := t.text[lead.End:t.cursor]; {
	case typed == "- - ":
		if t.followsScalarItem(t.line) {
			t.replace(syntax.Span{Start: lead.End, End: lead.End + len("- ")}, "")
		}
	case strings.HasPrefix(typed, "- "): // also at a later space, as an editor drops edits that a fast keystroke overtakes
		n := t.nodeAbove(t.line)
		for n.InFlow() {
			n = n.Parent()
		}
		if !t.endsAbove(n) || n.Parent().Kind() != syntax.Map || lead.Len() > n.Parent().Indent() {
			return
		}
		for n = n.Parent(); n.Exists() && (n.Kind() != syntax.Seq || n.Indent() > lead.Len()); {
			n = n.Parent()
		}
		if n.Exists() {
			t.replace(lead, strings.Repeat(" ", n.Indent()))
		}
	}
}

// endsAbove reports whether n is a written value that ends before the cursor's line.
func (t *keystroke) endsAbove(n syntax.Node) bool {
	return n.Exists() && !n.IsEmpty() && !n.IsKey() && !n.Unclosed() && n.Span().End <= t.line.Start
}

// startMarker moves a --- from where Enter left the cursor to the first column.
func (t *keystroke) startMarker() {
	lead := t.indentation(t.cursor)
	if t.cursor == t.line.End && t.text[lead.End:t.cursor] == "---" && t.doc.Root().Style() == syntax.Block && t.endsAbove(t.nodeAbove(t.line)) {
		t.replace(lead, "")
	}
}

package lint

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A move takes an entry to another map as text, so that its spelling and its
// comments go with it.
type move struct {
	key syntax.Node
	to  home
}

// moveFixes offers the move if it can be made as text.
func moveFixes(key syntax.Node, to home, where string) []Fix {
	if m := (move{key, to}); m.isPossible() {
		return []Fix{newFix("Move "+code(key.Value())+" "+where, m.edits)}
	}
	return nil
}

func (m move) value() syntax.Node { return m.key.Parent().After(m.key) }

func (m move) staysInPlace() bool { return m.to.holder == m.key.Parent() }

func (m move) isPossible() bool {
	doc, from, holder := m.key.Document(), m.key.Parent(), m.to.holder
	if m.key.Indicator() >= 0 || from.IsBarePair() || holder.IsBarePair() || !doc.Sound() ||
		m.value().Indicator() < 0 || endsWithEmptyKey(holder) {
		return false
	}
	for n := range m.value().Subtree() {
		// An anchor must stay before its aliases.
		if name, _ := n.Anchor(); name != "" || n.Kind() == syntax.Alias && holder.Span().End < n.Target().Span().End {
			return false
		}
	}
	entry := m.key.EntrySpan()
	if hasActions(doc) && strings.Contains(doc.Text()[min(entry.Start, holder.Span().Start):max(entry.End, holder.Span().End)], "{{") {
		return false
	}
	if m.staysInPlace() || from.Style() == syntax.Flow || !m.entersFlow() {
		return true
	}
	value := m.value()
	return value.Style() != syntax.Block && !isBlockScalar(value) && (!value.IsPlain() || !strings.ContainsAny(value.Text(), ",[]{}?"))
}

// endsWithEmptyKey finds the lone ? of {a: b, ? }, which would take in what is added after it.
func endsWithEmptyKey(m syntax.Node) (found bool) {
	for key := range m.Entries() {
		found = key.IsEmpty() && key.Indicator() >= 0
	}
	return found
}

// entersFlow reports whether the entry will stand inside brackets. An empty {} in
// block YAML is given up for a block.
func (m move) entersFlow() bool {
	holder := m.to.holder
	return holder.InFlow() || holder.Style() == syntax.Flow && (holder.First().Exists() || !holder.Key().Exists() || hasBreak(holder.Text()))
}

func (m move) edits() []syntax.Edit {
	switch {
	case m.staysInPlace():
		return m.wrap()
	case m.entersFlow():
		return m.intoFlow()
	}
	return m.intoBlock()
}

// A cutting is an entry's text with its indentation taken off.
type cutting struct {
	above   []string // comment lines
	entry   string
	beside  string // a comment, with the blanks before it
	removal []syntax.Edit
}

// cut takes the entry out. Its comments come too if wanted, and if it has its lines to itself.
func (m move) cut(withComments bool) cutting {
	doc, span, from := m.key.Document(), m.key.EntrySpan(), m.key.Parent()
	text := doc.Text()
	c := cutting{entry: m.entry()}
	end, lineEnd := span.End, doc.Line(span.End).End
	if at := skipBlanks(text, end); from.Style() == syntax.Flow && strings.HasPrefix(text[at:], ",") {
		end = at + 1
	}
	rest := strings.TrimLeft(text[end:lineEnd], " \t")
	commaBelow := from.Style() == syntax.Flow && end == span.End && strings.HasPrefix(text[skipGap(doc, end):], ",")
	if !opensLine(doc, span.Start) || rest != "" && rest[0] != '#' || commaBelow {
		if c.removal = []syntax.Edit{edit.Remove(m.key)}; c.removal[0].End >= lineEnd && strings.HasPrefix(rest, "#") {
			c.beside = text[end:lineEnd]
		}
		return c
	}
	lines := syntax.Span{Start: lineStart(doc, span.Start), End: nextLine(doc, end)}
	if withComments {
		c.beside = text[end:lineEnd]
		c.above, lines.Start = commentsAbove(m.key)
	} else if rest != "" {
		lines = syntax.Span{Start: span.Start, End: lineEnd - len(rest)}
	}
	c.removal = []syntax.Edit{{Span: lines}}
	if from.Style() == syntax.Block && from.Len() == 1 && from.Indicator() >= 0 && !from.HasProperties() {
		c.removal = append(c.removal, syntax.Insert(from.Indicator()+1, " {}"))
	}
	if previous := m.key.Previous(); from.Style() == syntax.Flow && end == span.End && previous.Exists() && isJSON(doc.Root()) {
		comma := skipGap(doc, previous.Span().End)
		c.removal = append(c.removal, syntax.Edit{Span: syntax.Span{Start: comma, End: comma + 1}})
	}
	return c
}

// commentsAbove returns the comment lines right above a key, and where they start.
func commentsAbove(key syntax.Node) (comments []string, start int) {
	doc, floor := key.Document(), key.Previous().Span().End
	if !key.Previous().Exists() {
		floor = key.Parent().Indicator() + 1
	}
	for start = lineStart(doc, key.Span().Start); floor > 0 && start > floor; {
		line := doc.Line(start - len(doc.LineBreak()))
		comment := strings.TrimSpace(line.In(doc.Text()))
		if line.Start < floor || !strings.HasPrefix(comment, "#") {
			break
		}
		comments, start = append([]string{comment}, comments...), line.Start
	}
	return comments, start
}

// lines returns the cutting as whole lines.
func (c cutting) lines(doc *syntax.Document, indent, comma string) string {
	var out strings.Builder
	for _, comment := range c.above {
		out.WriteString(indent + comment + doc.LineBreak())
	}
	return out.String() + indent + shiftLines(c.entry, 0, indent) + comma + c.beside + doc.LineBreak()
}

// indentOf returns the column that a key's later lines count from.
func indentOf(key syntax.Node) int {
	if holder := key.Parent(); holder.Style() == syntax.Block {
		return holder.Indent()
	}
	return len(marginAt(key.Document(), key.Span().Start))
}

// marginAt returns the blanks that open the line of an offset.
func marginAt(doc *syntax.Document, at int) string {
	start := lineStart(doc, at)
	return doc.Text()[start:skipBlanks(doc.Text(), start)]
}

// shiftLines takes up to cut blanks off each line but the first, and adds indent.
func shiftLines(text string, cut int, indent string) string {
	separator := "\n"
	if !strings.Contains(text, separator) {
		separator = "\r"
	}
	lines := strings.Split(text, separator)
	for i, line := range lines[1:] {
		if line = line[min(cut, skipBlanks(line, 0)):]; line != "" && line != "\r" {
			line = indent + line
		}
		lines[i+1] = line
	}
	return strings.Join(lines, separator)
}

// indentStep returns how far the document indents the maps near a node.
func indentStep(n syntax.Node) string {
	for ; n.Exists(); n = n.Parent() {
		for _, value := range n.Entries() {
			if first := value.First(); value.Kind() == syntax.Map && first.Exists() && indentOf(first) > indentOf(value.Key()) {
				return strings.Repeat(" ", indentOf(first)-indentOf(value.Key()))
			}
		}
	}
	return "  "
}

// follows returns the node that the entry goes after: the holder's value that it
// is in now, or else the holder's last.
func (m move) follows() (last syntax.Node) {
	for _, last = range m.to.holder.Entries() {
		if last.ID() <= m.key.ID() && m.key.ID() < last.ID()+last.Size() {
			break
		}
	}
	return last
}

func (m move) intoBlock() []syntax.Edit {
	doc, holder, c := m.key.Document(), m.to.holder, m.cut(true)
	edits, after, indent := c.removal, m.follows(), strings.Repeat(" ", holder.Indent())
	if !after.Exists() {
		after, indent = holder, strings.Repeat(" ", holder.Parent().Indent())+indentStep(holder.Parent())
		if braces := holder.Content(); braces.Len() > 0 {
			edits = append(edits, syntax.Edit{Span: syntax.Span{Start: blanksBefore(doc.Text(), braces.Start), End: braces.End}})
		}
	}
	at, text := nextLine(doc, after.Span().End), c.lines(doc, indent, "")
	if at == doc.Line(after.Span().End).End && edits[0].End != at { // the file has no final line break
		text = doc.LineBreak() + text
	}
	if edits[0].Start <= at && at <= edits[0].End {
		if edits[0].Text != "" || !opensLine(doc, edits[0].Start) && edits[0].End == doc.Line(after.Span().End).End {
			text = doc.LineBreak() + text
		}
		edits[0].Text += text
		return edits
	}
	return append(edits, syntax.Insert(at, text))
}

func (m move) intoFlow() []syntax.Edit {
	doc, holder, after := m.key.Document(), m.to.holder, m.follows()
	text, end := doc.Text(), after.Span().End
	if !after.Exists() {
		return m.intoEmptyFlow()
	}
	rest, hasComma := strings.CutPrefix(text[skipBlanks(text, end):doc.Line(end).End], ",")
	if rest = strings.TrimSpace(rest); rest != "" && rest[0] != '#' {
		c := m.cut(false)
		entry := ", " + shiftLines(c.entry, 0, marginAt(doc, end)+"  ")
		if c.beside != "" {
			entry += c.beside + doc.LineBreak() + marginAt(doc, end) + "  "
		}
		return append(c.removal, syntax.Insert(end, entry))
	}
	c, comma := m.cut(true), ""
	edits := c.removal
	if hasComma || holder.After(after).Exists() {
		comma = ","
	}
	if !hasComma {
		edits = append(edits, syntax.Insert(end, ","))
	}
	indent := marginAt(doc, after.Key().Span().Start)
	if !opensLine(doc, after.Key().Span().Start) {
		indent += "  "
	}
	return append(edits, syntax.Insert(nextLine(doc, end), c.lines(doc, indent, comma)))
}

func (m move) intoEmptyFlow() []syntax.Edit {
	doc, holder, c := m.key.Document(), m.to.holder, m.cut(true)
	at := holder.Content().Start
	margin := marginAt(doc, at)
	text := c.enclosed(m, margin)
	switch {
	case holder.IsEmpty() && holder.Indicator() < 0:
		return append(c.removal, syntax.Insert(at, ": {"+text+"}"))
	case holder.IsEmpty():
		return append(c.removal, syntax.Insert(at, " {"+text+"}"))
	case holder.IsPlain(): // null
		return append(c.removal, syntax.Edit{Span: holder.Content(), Text: "{" + text + "}"})
	case hasBreak(holder.Text()):
		text = strings.TrimSuffix(text, doc.LineBreak()+margin)
	}
	return append(c.removal, syntax.Insert(at+1, text))
}

// enclosed returns what goes between the braces of a map that holds only the cutting.
func (c cutting) enclosed(m move, margin string) string {
	doc, comma := m.key.Document(), ","
	if !opensLine(doc, m.key.Span().Start) && c.beside == "" {
		return shiftLines(c.entry, 0, margin)
	}
	if isJSON(doc.Root()) {
		comma = ""
	}
	return doc.LineBreak() + c.lines(doc, margin+indentStep(m.key.Parent()), comma) + margin
}

// wrap puts the entry into new maps where it stands.
func (m move) wrap() []syntax.Edit {
	return []syntax.Edit{{Span: m.key.EntrySpan(), Text: shiftLines(m.entry(), 0, strings.Repeat(" ", indentOf(m.key)))}}
}

// entry returns the entry without its indentation, inside the maps that its home lacks.
func (m move) entry() string {
	doc := m.key.Document()
	text := shiftLines(m.key.EntrySpan().In(doc.Text()), indentOf(m.key), "")
	for _, name := range slices.Backward(m.to.via) {
		if !m.key.IsPlain() || !scalar.CanBeBareKey(name) {
			name = scalar.Quote(name)
		}
		if m.entersFlow() {
			text = name + ": {" + cutting{entry: text}.enclosed(m, "") + "}"
		} else {
			step := indentStep(m.key.Parent())
			text = name + ":" + doc.LineBreak() + step + shiftLines(text, 0, step)
		}
	}
	return text
}

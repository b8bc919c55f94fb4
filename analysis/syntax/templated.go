package syntax

import (
	"slices"
	"sort"
	"strings"
)

// applyActions marks the nodes that a document's actions affect, and drops the
// problems that what they print may cure.
func (d *Document) applyActions() {
	for i := range d.nodes {
		d.nodes[i].flags &^= templated // reused nodes bring their old marks
	}
	d.dropUncertainProblems()
	for _, a := range d.helm.actions {
		d.markTemplated(a)
		if a.Unclosed {
			d.problems = append(d.problems, Problem{Span: a.Span, Message: "Missing `}}` to close this action, or a quote or comment is left open in it"})
		}
	}
}

func (n Node) markTemplated() {
	if n.Exists() {
		n.record().flags |= templated
	}
}

func (d *Document) markTemplated(a Action) {
	before := d.NodeBefore(a.Start)
	if span := before.Span(); !before.IsCollection() && span.Start <= a.Start && a.Start < span.End {
		if before.markTemplated(); before.IsKey() {
			before.Parent().markTemplated()
		}
		if !a.NewLine || !before.IsPlain() {
			return
		}
	}
	if a.Role == Control || a.Role == Inline && !a.NewLine {
		return
	}
	if style := before.Style(); before.IsEmpty() || style == Literal || style == Folded || before.IsPlain() && d.printsOnSameLine(a) {
		before.markTemplated()
	}
	// The lines may join any collection that is open here, or that starts next.
	joins := func(n Node) bool {
		if n.Style() == Flow {
			return n.Span().Holds(a.Start)
		}
		return n.Style() == Block && (a.Indent < 0 || a.Indent == n.Indent() || !n.Parent().Exists() && a.Indent < n.Indent())
	}
	next := d.Root()
	if before.Exists() {
		next = d.Node(before.ID() + 1)
	}
	if joins(next) {
		next.markTemplated()
	}
	for n := before; n.Exists(); n = n.Parent() {
		if joins(n) {
			n.markTemplated()
		}
	}
}

// printsOnSameLine reports whether a splice adds a value or a string to the line
// above. A function's output more likely starts with a line break.
func (d *Document) printsOnSameLine(a Action) bool {
	return a.Indent < 0 && !a.NewLine && d.TrimsBefore(a) && strings.IndexAny(a.Code.In(d.text), `.$"`) == 0
}

// Each problem costs a search of its line, which may be very long.
const maxHelmProblems = 100

// GuessedFrom returns the offset from which the tree of a Helm template may not
// be that of what it prints, if there is one.
func (d *Document) GuessedFrom() (int, bool) {
	if d.helm == nil {
		return 0, false
	}
	return d.helm.soundUntil, d.helm.soundUntil < len(d.src)
}

func (d *Document) dropUncertainProblems() {
	d.problems = d.problems[:min(len(d.problems), maxHelmProblems)]
	from := d.firstMovedLine()
	// Of two lines that do not line up, the parser may blame the upper one.
	first := slices.IndexFunc(d.problems, func(p Problem) bool {
		return p.Class != Limit && p.Start >= from || d.dependsOnAction(p) ||
			from < len(d.src) && strings.HasPrefix(p.Message, badIndent) && skipTrivia(d.src, lineEnd(d.src, p.End), len(d.src)) >= from
	})
	if first >= 0 {
		from = min(from, lineStart(d.src, d.problems[first].Start))
		kept := slices.DeleteFunc(d.problems[first:], func(p Problem) bool { return !isAboutQuotes(p) || d.dependsOnAction(p) })
		d.problems = d.problems[:first+len(kept)]
	}
	if d.helm.soundUntil = from; from == len(d.src) {
		return
	}
	// From there on the tree is a guess, and so is any finding about its shape.
	for n := range d.Nodes() {
		if r := n.record(); int(r.end) >= from && (r.entryStart() >= from || n.IsCollection()) {
			r.flags |= templated
		}
	}
	for n := d.NodeBefore(from - 1); n.Exists(); n = n.Parent() {
		if n.IsCollection() || n.IsEmpty() {
			n.markTemplated()
		}
	}
}

func isAboutQuotes(p Problem) bool { return strings.HasPrefix(p.Message, missingQuote) }

// dependsOnAction reports whether an action on the problem's line, or between it
// and the text before, may print what cures it.
func (d *Document) dependsOnAction(p Problem) bool {
	if p.Class == Limit {
		return false
	}
	line := Span{lineStart(d.src, p.Start), lineEnd(d.src, p.End)}
	from := line.Start
	for from > 0 {
		if from = lineStart(d.src, from-1); !isHeaderLine(d.src, from) {
			break
		}
	}
	if !isAboutQuotes(p) && (d.followsUnknownEntry(line.Start) || d.continuesAction(line.Start)) {
		return true
	}
	// A mistake is only seen at the next token.
	to := skipTrivia(d.src, line.End, len(d.src))
	if !isAboutQuotes(p) && to < len(d.src) && d.Column(to) > countSpaces(d.src, line.Start) && d.changesBranch(Span{line.End, to}) {
		return true
	}
	for _, a := range d.actionsFrom(from) {
		switch {
		case a.Start > to:
			return false
		case a.Unclosed || a.Role == Inline && !a.prints:
			return true
		case a.Start == to:
			return false
		case isAboutQuotes(p):
		case a.Role == Splice || a.Keyword == "else" || a.Keyword == "end" && a.Start < line.End:
			return true
		case a.Role == Inline && (d.opensEntry(a) || a.NewLine || p.Touches(a.Span) && !strings.HasPrefix(p.Message, badIndent)):
			return true
		}
	}
	return false
}

func (d *Document) actionsFrom(offset int) []Action {
	actions := d.helm.actions
	return actions[sort.Search(len(actions), func(i int) bool { return actions[i].End > offset }):]
}

// followsUnknownEntry reports whether the entry that a line follows may be a
// splice's, or lie above another branch: only deeper lines and items stand between.
func (d *Document) followsUnknownEntry(line int) bool {
	column, from := countSpaces(d.src, line), line
	for from > 0 {
		above := lineStart(d.src, from-1)
		spaces := countSpaces(d.src, above)
		if !isHeaderLine(d.src, above) && (spaces < column || spaces == column && d.src[above+spaces] != '-') {
			if spaces < column && d.isPrintedItem(Span{above, from}) {
				return true
			}
			break
		}
		from = above
	}
	return d.splicesShallower(Span{from, line}, column+1) || d.changesBranch(Span{from, line})
}

// isPrintedItem reports whether a line is a dash and one action, which may print a key.
func (d *Document) isPrintedItem(line Span) bool {
	actions := d.actionsFrom(line.Start)
	if len(actions) == 0 || actions[0].Start >= line.End {
		return false
	}
	a := actions[0]
	return a.Role == Inline && a.prints && d.opensEntry(a) && isLineOver(d.src, a.End)
}

// changesBranch reports whether a span has an else, or an end that an opener follows at once.
func (d *Document) changesBranch(span Span) bool {
	actions := d.actionsFrom(span.Start)
	for i, a := range actions {
		if a.Start >= span.End {
			break
		}
		if a.Keyword == "else" || i > 0 && a.Opens() && actions[i-1].Keyword == "end" && strings.TrimSpace(d.src[actions[i-1].End:a.Start]) == "" {
			return true
		}
	}
	return false
}

// splicesShallower reports whether a splice in a span prints lines left of a column.
func (d *Document) splicesShallower(span Span, column int) bool {
	for _, a := range d.actionsFrom(span.Start) {
		if a.Start >= span.End {
			break
		}
		if a.Role == Splice && (0 <= a.Indent && a.Indent < column || a.Indent < 0 && d.Column(a.Start) < column) {
			return true
		}
	}
	return false
}

// opensEntry reports whether only blanks and dashes precede the action on its line.
func (d *Document) opensEntry(a Action) bool {
	return strings.Trim(d.src[lineStart(d.src, a.Start):a.Start], " \t-") == ""
}

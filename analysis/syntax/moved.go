package syntax

import "strings"

// The parser takes a line of a Helm template at the column where it is written.
// A trim marker above it, or an action that opens it, may print it at another.

// firstMovedLine returns the start of the first line of block YAML that is not
// printed at its own column, or the end of the text.
func (d *Document) firstMovedLine() int {
	actions := d.helm.actions
	for i, a := range actions {
		next := skip(d.text, a.End, spaceByte)
		if a.prints || a.Unclosed || next == len(d.text) || d.text[next] == '#' {
			continue
		}
		if i+1 < len(actions) && actions[i+1].Start == next && (!actions[i+1].prints || actions[i+1].Role != Inline) {
			continue
		}
		if column, moved := d.move(i, next); moved && d.columnMatters(next, column) {
			return lineStart(d.src, next)
		}
	}
	return len(d.src)
}

// move reports whether the action at an index, which prints nothing, changes the
// column of the text at next or hides its dash, and returns the printed column.
func (d *Document) move(index, next int) (int, bool) {
	a := d.helm.actions[index]
	gap := d.text[a.End:next]
	breaksLine := strings.ContainsAny(gap, "\r\n")
	if d.TrimsAfter(a) {
		gap = ""
	} else if breaksLine {
		return 0, false
	}
	if !breaksLine && gap == "" && !strings.HasPrefix(d.text[next:], "- ") {
		return 0, false // the action's letters stand in for the start of the text
	}
	column, known := d.printedColumn(index)
	return column + len(gap), known && (!breaksLine || column != d.Column(next))
}

// printedColumn returns the column that the output has reached at the action
// with an index. It fails if the line may already hold text.
func (d *Document) printedColumn(index int) (int, bool) {
	actions := d.helm.actions
	for ; ; index-- {
		a := actions[index]
		above := len(strings.TrimRight(d.text[:a.Start], " \t\r\n"))
		followsAction := index > 0 && actions[index-1].End == above
		trimmed := d.TrimsBefore(a) || followsAction && d.TrimsAfter(actions[index-1])
		switch {
		case above == 0 && d.place.first:
			return 0, true // Helm trims the start of a file
		case !trimmed && (above == 0 || strings.ContainsAny(d.text[above:a.Start], "\r\n")):
			return d.Column(a.Start), true
		case !followsAction || actions[index-1].prints:
			return 0, false
		}
	}
}

// columnMatters reports whether printing the text at an offset at another column may change the tree.
func (d *Document) columnMatters(at, column int) bool {
	n := d.NodeBefore(at)
	if span := n.Span(); span.Start < lineStart(d.src, at) && at < span.End {
		switch n.Style() {
		case Literal, Folded:
			return column < n.Indent()
		case SingleQuoted, DoubleQuoted:
			return false
		}
	}
	return !n.InFlow() && n.Style() != Flow
}

// continuesAction reports whether a line is no entry, and a trim marker joins it to the action above.
func (d *Document) continuesAction(line int) bool {
	above := len(strings.TrimRight(d.text[:line], " \t\r\n"))
	actions := d.actionsFrom(above - 1)
	return len(actions) > 0 && actions[0].End == above && d.TrimsAfter(actions[0]) &&
		!startsWithKey(d.src, skip(d.src, line, blankByte))
}

package syntax

import (
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"
)

// The parser reads a Helm template through a mask of the same length: an action
// inside a scalar becomes letters, and any other becomes spaces.
const maskLetter = 'x'

// helmText is what a document of the Helm dialect has besides its nodes.
type helmText struct {
	actions    []Action
	branches   []branch
	soundUntil int // see Document.GuessedFrom
	// lastFound is where [Document.NodeBefore] looks first, as it is asked about each action in turn.
	lastFound atomic.Int32
}

// splitHelm cuts a template into documents that have yet to be parsed.
func splitHelm(text, masked string, actions []Action) []*Document {
	ends, _, _ := split(masked)
	docs := unparsed(text, ends, true)
	start, open := 0, int32(0)
	for i, d := range docs {
		count := 0
		for ; count < len(actions) && actions[count].Start < ends[i]; count++ {
			actions[count].move(-start)
		}
		d.src, d.place.dialect, d.place.openBlocks = masked[start:ends[i]], Helm, open
		d.helm = &helmText{actions: actions[:count:count]}
		d.helm.branches, open = findBranches(d.helm.actions, open)
		start, actions = ends[i], actions[count:]
	}
	return docs
}

// scanAndMask returns the actions with their roles, and the text as the parser reads it.
func scanAndMask(text string) ([]Action, string) {
	actions, masked := scanActions(text), []byte(text)
	for rest := actions; len(rest) > 0; {
		count := 1
		for count < len(rest) && lineEnd(text[:rest[count].Start], rest[count-1].End) == rest[count].Start {
			count++
		}
		assignRoles(text, rest[:count])
		rest = rest[count:]
	}
	for _, a := range actions {
		if a.Role != Inline {
			blank(masked[a.Start:a.End])
			if a.trimsBefore(text) { // so that a tab there is no indentation
				blank(masked[trimBlanks(text, 0, a.Start):a.Start])
			}
			continue
		}
		for at := a.Start; at < a.End; at++ {
			masked[at] = maskLetter
		}
	}
	maskDefinitions(masked, actions)
	return actions, unsafe.String(unsafe.SliceData(masked), len(masked))
}

// rescanLines is [scanAndMask] for the text that replacing a span of f gives. It reads
// only the lines of that span, and fails where other lines have a say in their actions.
func (f *File) rescanLines(replaced Span, text string) (actions []Action, masked string, found bool) {
	lines, growth := Span{lineStart(f.Text(), replaced.Start), lineEnd(f.Text(), replaced.End)}, len(text)-f.Len()
	edited := text[lines.Start : lines.End+growth]
	own, ownMask := scanAndMask(edited)
	if textStart(edited) > 0 || f.Len() > MaxFileSize || slices.ContainsFunc(own, Action.reachesFurther) {
		return nil, "", false
	}
	count, masks := len(own), make([]string, 0, f.NumDocuments()+2)
	for doc := range f.Documents() {
		count += len(doc.Actions())
	}
	actions = make([]Action, 0, count)
	add := func(more []Action, offset int) {
		actions = append(actions, more...)
		for i := len(actions) - len(more); i < len(actions) && offset != 0; i++ {
			actions[i].move(offset)
		}
	}
	for doc := range f.Documents() {
		all, local := doc.Actions(), lines.Shift(-doc.Offset)
		below := doc.actionsFrom(local.End)
		above := all[:len(all)-len(doc.actionsFrom(local.Start))]
		touched := all[len(above) : len(all)-len(below)]
		if len(touched) > 0 && touched[0].Start < local.Start || len(below) > 0 && below[0].Start < local.End ||
			slices.ContainsFunc(all[:len(all)-len(below)], Action.reachesFurther) {
			return nil, "", false
		}
		add(above, doc.Offset)
		masks = append(masks, doc.src[:min(max(local.Start, 0), len(doc.src))])
		if doc.Index == f.DocumentAt(lines.Start).Index {
			add(own, lines.Start)
			masks = append(masks, ownMask)
		}
		add(below, doc.Offset+growth)
		masks = append(masks, doc.src[min(max(local.End, 0), len(doc.src)):])
	}
	return actions, strings.Join(masks, ""), true
}

// reachesFurther reports whether later text may close the action, or be masked by it.
func (a Action) reachesFurther() bool { return a.Unclosed || a.Keyword == "define" }

func (a *Action) move(offset int) { a.Span, a.Code = a.Shift(offset), a.Code.Shift(offset) }

// assignRoles decides for the actions of one line. Those that end it stand
// outside the scalars, if a node could start before them.
func assignRoles(text string, line []Action) {
	if !isLineOver(text, line[len(line)-1].End) {
		return
	}
	first := len(line) - 1
	for first > 0 && skip(text, line[first-1].End, blankByte) == line[first].Start {
		first--
	}
	before := trimBlanks(text, 0, line[first].Start)
	if before > textStart(text) && !is(text[before-1], breakByte) {
		if strings.IndexByte(":-,[]{}|>+\"", text[before-1]) < 0 {
			return
		}
		line[first].NewLine = line[first].NewLine || includesLineBreak(text, line[first])
		for _, a := range line[first:] {
			if a.prints && !a.NewLine {
				return
			}
		}
	}
	for i := first; i < len(line); i++ {
		if line[i].Role = Control; line[i].prints {
			line[i].Role = Splice
		}
	}
}

// includesLineBreak reports whether an indented include must start with a line break, since the next line goes on at its indent.
func includesLineBreak(text string, a Action) bool {
	end := lineEnd(text, a.End)
	next, own := skip(text, end, spaceByte), lineStart(text, a.Start)
	if a.Indent <= skip(text, own, blankByte)-own || next == len(text) || !strings.HasPrefix(strings.TrimSpace(a.Code.In(text)), "include ") {
		return false
	}
	return next-lineStart(text, next) == a.Indent && startsWithKey(text, next)
}

func blank(text []byte) {
	for i, c := range text {
		if !is(c, breakByte) {
			text[i] = ' '
		}
	}
}

// maskDefinitions blanks the body of each define: where it lands, and whether it
// is YAML at all, is up to those who include it.
func maskDefinitions(masked []byte, actions []Action) {
	first, depth := -1, 0
	for i, a := range actions {
		switch {
		case a.Keyword == "define":
			first, depth = i, 1
		case first < 0:
		case a.Opens():
			depth++
		case a.Keyword == "end":
			if depth--; depth == 0 {
				blank(masked[actions[first].Start:a.End])
				for j := first; j <= i; j++ {
					actions[j].Role = Control
				}
				first = -1
			}
		}
	}
}

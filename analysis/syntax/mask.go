package syntax

import (
	"strings"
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
}

// splitHelm cuts a template into documents that have yet to be parsed.
func splitHelm(text string) []*Document {
	actions := scanActions(text)
	masked := mask(text, actions)
	ends, _, _ := split(masked)
	docs := unparsed(text, ends, true)
	start, open := 0, int32(0)
	for i, d := range docs {
		count := 0
		for ; count < len(actions) && actions[count].Start < ends[i]; count++ {
			a := &actions[count]
			a.Span, a.Code = a.Shift(-start), a.Code.Shift(-start)
		}
		d.src, d.place.dialect, d.place.openBlocks = masked[start:ends[i]], Helm, open
		d.helm = &helmText{actions: actions[:count:count]}
		d.helm.branches, open = findBranches(d.helm.actions, open)
		start, actions = ends[i], actions[count:]
	}
	return docs
}

// mask gives each action its role, and returns the text as the parser reads it.
func mask(text string, actions []Action) string {
	masked := []byte(text)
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
	return unsafe.String(unsafe.SliceData(masked), len(masked))
}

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

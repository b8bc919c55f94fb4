package syntax

import (
	"slices"
	"strconv"
	"strings"
)

// A Role is the part that a Helm action plays in the YAML around it.
type Role uint8

// The roles.
const (
	Inline  Role = iota // it is part of a scalar
	Control             // it prints nothing, and is skipped like a comment
	Splice              // it prints whole lines, and is skipped like a comment
)

// An Action is one {{ … }} of a Helm template.
type Action struct {
	Span
	Code Span // without the braces, the trim markers and the blanks inside them
	Role Role
	// Keyword is if, else, end, range, with, define or block; "/*" for a comment; or "".
	Keyword string
	// Indent is the N of a closing indent N or nindent N, or -1.
	Indent   int
	NewLine  bool // it prints a line break first, with nindent
	Unclosed bool // it lacks its }}, and ends with its line

	prints bool
}

// Opens reports whether the action starts a block that needs an end.
func (a Action) Opens() bool {
	switch a.Keyword {
	case "if", "range", "with", "define", "block":
		return true
	}
	return false
}

// Actions returns the document's Helm actions in order. The caller must not change them.
func (d *Document) Actions() []Action {
	if d.helm == nil {
		return nil
	}
	return d.helm.actions
}

// TrimsBefore reports whether an action of the document removes the spacing before it.
func (d *Document) TrimsBefore(a Action) bool { return a.trimsBefore(d.text) }

func (a Action) trimsBefore(text string) bool {
	return strings.HasPrefix(text[a.Start:a.Code.Start], "{{-")
}

// TrimsAfter reports whether an action of the document removes the spacing after it.
func (d *Document) TrimsAfter(a Action) bool {
	return strings.HasSuffix(d.text[a.Code.End:a.End], "-}}")
}

func scanActions(text string) []Action {
	actions, lastCommentEnd := make([]Action, 0, strings.Count(text, "{{")), -1
	if strings.Contains(text, "*/") { // a search from the end is far slower
		lastCommentEnd = strings.LastIndex(text, "*/")
	}
	for at := 0; ; {
		next := strings.Index(text[at:], "{{")
		if next < 0 {
			return actions
		}
		action := scanAction(text, at+next, lastCommentEnd)
		actions, at = append(actions, action), action.End
	}
}

func scanAction(text string, start, lastCommentEnd int) Action {
	a := Action{Span: Span{Start: start}, Indent: -1}
	code := start + len("{{")
	if strings.HasPrefix(text[code:], "-") && isAt(text, code+1, spaceByte) {
		code++
	}
	from := skip(text, code, spaceByte)
	closer := -1
	if !strings.HasPrefix(text[from:], "/*") {
		closer = findCloser(text, from)
	} else if a.Keyword = "/*"; from+2 <= lastCommentEnd {
		closer = findCloser(text, from+2+strings.Index(text[from+2:], "*/")+2)
	}
	if a.Unclosed = closer < 0; a.Unclosed {
		a.End = lineEnd(text, code)
		if next := strings.Index(text[code:a.End], "{{"); next >= 0 {
			a.End = code + next
		}
		a.Code = Span{min(from, a.End), a.End}
	} else {
		a.End = closer + len("}}")
		if closer-2 >= code && text[closer-1] == '-' && is(text[closer-2], spaceByte) {
			closer--
		}
		from = min(from, closer)
		a.Code = Span{from, from + len(strings.TrimRight(text[from:closer], " \t\r\n"))}
	}
	if a.Keyword == "" {
		a.classify(a.Code.In(text))
	}
	return a
}

// findCloser returns the offset of the }} that ends an action, minding Go's
// strings, or -1 if something shows that the action was never closed.
func findCloser(text string, at int) int {
	for ; at+1 < len(text); at++ {
		switch c := text[at]; c {
		case '}', '{':
			if text[at+1] == c && c == '}' {
				return at
			} else if text[at+1] == c {
				return -1
			}
		case '`':
			length := strings.IndexByte(text[at+1:], c)
			if length < 0 {
				return -1
			}
			at += length + 1
		case '"', '\'':
			for at++; !isAt(text, at, breakByte) && text[at] != c; at++ {
				if text[at] == '\\' {
					at++
				}
			}
			if isAt(text, at, breakByte) {
				return -1
			}
		}
	}
	return -1
}

func (a *Action) classify(code string) {
	word := code[:skip(code, 0, wordByte)]
	keywords := [...]string{"if", "else", "end", "range", "with", "define", "block"}
	if i := slices.Index(keywords[:], word); i >= 0 {
		a.Keyword = keywords[i] // a slice of the text would keep that alive across edits
	}
	if a.Keyword != "" && word != "block" || word == "break" || word == "continue" || word == "fail" {
		return
	}
	if strings.HasPrefix(code, "$") {
		if rest := code[skip(code, skip(code, 1, wordByte), spaceByte):]; strings.HasPrefix(rest, ":=") || strings.HasPrefix(rest, "=") {
			return
		}
	}
	a.prints = true
	a.readIndent(code)
}

// readIndent finds the last call of indent or nindent.
func (a *Action) readIndent(code string) {
	for at := len(code); ; {
		if at = strings.LastIndex(code[:at], "indent"); at < 0 {
			return
		}
		name := at
		if at > 0 && code[at-1] == 'n' {
			name--
		}
		before := strings.TrimRight(code[:name], " \t\r\n")
		argument := skip(code, at+len("indent"), spaceByte)
		if argument == at+len("indent") || before != "" && !strings.HasSuffix(before, "|") && !strings.HasSuffix(before, "(") {
			continue
		}
		rest := code[argument:]
		if strings.Count(rest, "trim") > strings.Count(rest, "trimSuffix") {
			return // the first line then starts where the action stands
		}
		a.NewLine = name < at
		if n, err := strconv.Atoi(rest[:skip(rest, 0, wordByte)]); err == nil && n >= 0 {
			a.Indent = n
		}
		return
	}
}

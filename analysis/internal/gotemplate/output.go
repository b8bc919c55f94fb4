package gotemplate

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template/parse"
)

// A piece is a stretch of what one template printed. It ends where the next one starts.
type piece struct {
	start int
	kind  pieceKind
	site  Site
	value Value // what was printed, or tested
	guard *Guard
	level int // as of a guard in the same template
}

type pieceKind uint8

const (
	literal pieceKind = iota
	printed
	taken   // a branch that was entered; it has no text
	skipped // a branch that was not; it has no text
)

// noValue is what Go prints for nothing. Helm removes it from the finished text.
const noValue = "<no value>"

func withoutNoValue(v Value) Value {
	text, _ := v.Data.(string)
	if !strings.Contains(text, noValue) {
		return v
	}
	return Value{Data: strings.ReplaceAll(text, noValue, ""), Unknown: v.Unknown, Call: &Call{Name: noValue, Args: []Value{v}}}
}

func (m *Machine) add(kind pieceKind, at int, v Value) {
	m.pieces = append(m.pieces, piece{len(m.out) - m.start, kind, Site{m.file, at}, v, m.guard, len(m.callers)})
	m.bytes += pieceSize
}

func (m *Machine) text(n *parse.TextNode) {
	at, text := int(n.Pos), n.Text
	if at == 0 { // Helm drops a byte order mark
		text = bytes.TrimPrefix(text, []byte("\uFEFF"))
		at = len(n.Text) - len(text)
	} else if m.file.Text[at-1] != '}' {
		m.checkJoin(at, text[:min(len(text), longestKey)])
	}
	if m.spend(at, copies*len(text)) {
		m.add(literal, at, Value{})
		m.out = append(m.out, text...)
	}
}

func (m *Machine) print(at int, v Value) {
	text, isText := v.Data.(string)
	switch {
	case isText:
	case v.Data == nil:
		text = noValue
	case m.canWalk(at, v.Data):
		text = fmt.Sprint(v.Data)
		m.readWhole(v.Data)
		if entries, isMap := v.Data.(map[string]any); isMap && len(entries) > 0 {
			m.fail(PrintedCollection, at, v, "This prints `map[…]`, because %s", describe(v))
		}
	}
	v.note(Consumed | Whole)
	if m.OnPrint != nil {
		m.OnPrint(Site{m.file, at}, strings.ReplaceAll(text, noValue, ""))
	}
	if !m.spend(at, copies*len(text)) {
		return
	}
	if before := m.file.Text[:at]; v.Call != nil && text != "" && text[0] != '\n' && strings.HasSuffix(before, "{{- ") {
		m.checkJoin(at-len("{{- "), []byte(strings.TrimLeft(text[:min(len(text), longestKey)], " ")))
	}
	m.add(printed, at, v)
	m.out = append(m.out, text...)
}

const longestKey = 200

var entryStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(- +)?[A-Za-z_][\w./-]*:(\s|$)|^- \S`) })

// checkJoin reports text that opens a YAML entry, if its line break was trimmed
// away at an offset and it now goes on a line that has something else.
func (m *Machine) checkJoin(at int, text []byte) {
	line := m.out[max(m.start, len(m.out)-longestKey):]
	line = bytes.TrimSpace(line[bytes.LastIndexByte(line, '\n')+1:])
	// Helm itself breaks the line after a document's separator.
	if len(line) == 0 || len(bytes.Trim(line, "- ")) == 0 || bytes.ContainsAny(line[len(line)-1:], `{[,"'`) && !bytes.Contains(line, []byte(": ")) {
		return
	}
	kept := strings.TrimRight(m.file.Text[:at], " \t\r\n")
	if !strings.Contains(m.file.Text[len(kept):at], "\n") || !entryStart().Match(text) || bytes.Contains(line, []byte(AnyScalar)) {
		return
	}
	if strings.HasPrefix(m.file.Text[at:], "{{") {
		at += len("{{")
	} else {
		at = max(len(kept)-len("-}}"), 0)
	}
	first, _, _ := bytes.Cut(text, []byte("\n"))
	m.report(Fault{Kind: JoinedLines, Site: Site{Offset: at}, Message: fmt.Sprintf("The `-` in these braces trims the line break, so `%s` lands on the line of `%s`", shorten(first), shorten(line))})
}

func shorten(text []byte) string {
	const longest = 40
	if runes := []rune(strings.TrimSpace(string(text))); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return strings.TrimSpace(string(text))
}

// An objectCounter watches for a range whose rounds each print an object into the same document.
type objectCounter struct {
	from      int // where the round's text starts
	objects   int
	separated bool
}

func (c *objectCounter) count(m *Machine) {
	round := m.out[max(c.from-1, m.start):]
	c.from = len(m.out)
	if bytes.Contains(round, []byte("\nkind:")) && bytes.Contains(round, []byte("apiVersion:")) {
		c.objects++
	}
	c.separated = c.separated || bytes.Contains(round, []byte("---"))
}

func (c *objectCounter) finish(m *Machine, n *parse.BranchNode, over Value) {
	// With one item, it takes a value that users can add to, and an object in every round.
	alwaysPrints := func(node parse.Node) bool {
		text, isText := node.(*parse.TextNode)
		return isText && bytes.Contains(text.Text, []byte("\nkind:"))
	}
	if c.separated || c.objects == 0 || len(m.callers) > 0 {
		return
	}
	if c.objects > 1 || over.Source().Place != nil && slices.ContainsFunc(n.List.Nodes, alwaysPrints) && !strings.Contains(n.List.String(), "---") {
		m.report(Fault{Kind: MissingSeparator, Site: Site{Offset: int(n.Pos)},
			Message: "Each round of this `range` prints an object, with no `---` between them, so only the last one is created"})
	}
}

package syntax

import (
	"slices"
	"strings"
)

// Unfinished returns the entries of a sound document that lack a colon, a comma,
// a space or a quote and are valid YAML all the same, mostly because they run on into the
// next line. The caller must not change them.
func (d *Document) Unfinished() []Problem {
	return lazily(&d.unfinished, func() (found []Problem) {
		if !d.Sound() {
			return nil
		}
		for id := range d.nodes {
			var check func(Node) (Problem, bool)
			switch r := &d.nodes[id]; {
			case r.flags&cooked != 0 && r.shape <= doubleScalar:
				check = Node.runsOn
			case r.indicator < 0 && r.start == r.end:
				check = Node.valueWithoutColon
			case d.nodes[0].shape != flowMap:
				continue
			case r.flags&(hasAnchor|hasTag) != 0:
				check = Node.lonePropertyAbove
			case r.shape == plainScalar && r.indicator >= 0 && r.start > r.indicator+2:
				check = Node.keyTakenAsValue
			default:
				continue
			}
			if problem, is := check(d.Node(id)); is {
				found = append(found, problem)
			}
		}
		return found
	})
}

// A runOn is a scalar of more than one line.
type runOn struct {
	Node
	src   string
	first Span // its text on the first line
	next  int  // where it goes on
}

func (n Node) runsOn() (Problem, bool) {
	content, src := n.Content(), n.doc.src
	end := lineEnd(src[:content.End], content.Start)
	if end == content.End || n.doc.helm != nil && strings.Contains(n.Text(), "{{") {
		return Problem{}, false
	}
	s := runOn{n, src, Span{content.Start, trimBlanks(src, content.Start, end)}, skip(src, end, spaceByte)}
	switch {
	case !n.IsPlain():
		return s.missingQuote()
	case n.doc.nodes[0].shape == blockMap && isWrapped(src, s.first): // most are, and this spares finding their parents
		return Problem{}, false
	case n.InFlow():
		return s.missingInFlow()
	}
	if problem, found := s.missingSpaces(); found {
		return problem, true
	}
	return s.missingInBlock()
}

// isWrapped reports whether a scalar's first line looks like prose that was too long for one.
func isWrapped(src string, first Span) bool {
	const narrowestMargin = 60
	return first.End-lineStart(src, first.Start) >= narrowestMargin && strings.Contains(first.In(src), " ")
}

// valueWithoutColon leaves alone a set such as {a, b}, and a placeholder such as {name}.
func (n Node) valueWithoutColon() (Problem, bool) {
	key, holder := n.Key(), n.Parent()
	text, content := key.Text(), key.Content()
	isWord := key.Kind() == Scalar && key.Indicator() < 0 && text != "" && !strings.ContainsAny(text, "\r\n")
	if tag, _ := holder.Tag(); !isWord || holder.Style() != Flow || tag != "" || key.Templated() || holder.Templated() {
		return Problem{}, false
	}
	problem := Problem{Span: content, Message: "Missing colon after " + excerpt(text) + ", so it is a key with no value"}
	if name, value, _ := strings.Cut(text, ":"); key.IsPlain() && name != "" && value != "" {
		problem.Message = "Missing space after the colon of " + excerpt(name)
	} else if !key.IsPlain() || !strings.ContainsAny(text, " =") {
		problem.setFix("Add the colon", Insert(content.End, ": "))
	}
	return problem, key.opensLine() || n.doc.nodes[0].shape == flowMap && n.doc.startMarker >= 0 && !holder.isSet()
}

// isSet reports whether a map's first keys are words with no colon in or after them.
func (n Node) isSet() bool {
	const enough = 8
	count := 0
	for key, value := range n.Entries() {
		if value.Indicator() >= 0 || strings.Contains(key.Word(), ":") {
			return false
		} else if count++; count == enough {
			break
		}
	}
	return true
}

// lonePropertyAbove finds an item in brackets that takes its tag or anchor from a line that looks like an item itself.
func (n Node) lonePropertyAbove() (Problem, bool) {
	span, content := n.Span(), n.Content()
	s := runOn{n, n.doc.src, Span{span.Start, contentEnd(n.doc.src, span.Start)}, content.Start}
	if content.Len() == 0 || s.first.End > content.Start || n.Key().Exists() || !n.Parent().Exists() {
		return Problem{}, false
	}
	problem := s.problem("value")
	problem.Span = s.first
	return problem, n.opensLine() && n.column() == n.doc.Column(content.Start)
}

// keyTakenAsValue finds a word in brackets that lines up with the key above it.
func (n Node) keyTakenAsValue() (Problem, bool) {
	if !n.opensLine() || n.Word() == "" || n.Templated() {
		return Problem{}, false
	}
	key := n.Key()
	message := "Missing colon after " + excerpt(n.Word()) + ", so it is taken for the value of " + excerpt(key.Text())
	return Problem{Span: n.Span(), Message: message}, key.IsPlain() && key.opensLine() && key.column() == n.column()
}

func (n Node) column() int { return n.doc.Column(n.Span().Start) }

func (n Node) opensLine() bool { return n.doc.OpensLine(n.Span().Start) }

func (s runOn) problem(missing string) Problem {
	return s.joined("Missing " + missing + " after " + excerpt(s.first.In(s.src)))
}

func (s runOn) joined(cause string) Problem {
	next := s.src[s.next:min(lineEnd(s.src, s.next), s.Span().End)]
	return Problem{Span: s.Content(), Message: cause + ", so it is joined to " + excerpt(next)}
}

// setFix adds text after the first line, if the lines below are then sound on their own.
func (s runOn) setFix(problem *Problem, title, text string) {
	start := s.first.Start
	if !s.IsPlain() {
		start = s.EntrySpan().Start
	}
	mended := s.src[start:s.first.End] + text + s.src[s.first.End:s.Span().End]
	if mended = strings.Repeat(" ", s.doc.Column(start)) + mended; s.InFlow() {
		mended = "[" + mended + "]"
	}
	if Parse(mended, YAML).Document(0).Sound() {
		problem.setFix(title, Insert(s.first.End, text))
	}
}

func (s runOn) missingInFlow() (Problem, bool) {
	if s.IsKey() {
		problem := s.problem("colon")
		if !strings.ContainsAny(s.first.In(s.src), " :=") {
			s.setFix(&problem, "Add the colon", ": ,")
		}
		return problem, s.Indicator() < 0
	}
	problem := s.problem("comma")
	if s.Parent().Kind() == Seq {
		s.setFix(&problem, "Add the comma", ",")
	}
	// A printer may wrap after a value's first word too, but only on a line that is full.
	const full = 72
	entry := s.EntrySpan().Start
	startsLine := s.doc.OpensLine(entry)
	wrapped := isWrapped(s.src, s.first) || !startsLine && s.doc.Column(s.first.End) >= full
	return problem, !wrapped && s.doc.Column(s.next) <= s.doc.Column(entry)
}

// missingInBlock finds a word that stands where a key could, above what would be its value.
func (s runOn) missingInBlock() (Problem, bool) {
	word := s.first.In(s.src)
	if !s.opensLine() && s.Parent().Kind() != Seq || strings.ContainsAny(word, " \t<") { // XML is indented like YAML
		return Problem{}, false
	}
	problem, depth := s.problem("colon"), s.doc.Column(s.next)-s.doc.Column(s.first.Start)
	var found bool
	switch key := s.Key(); {
	case isItemAt(s.src, s.next):
		found = depth >= 0
	case key.Exists(): // a command's options and arguments are often indented below it
		found = depth > 0 && s.src[s.next] != '-' && !isCommandKey(key.Value())
	default:
		found = depth > 0 && (s.Previous().Kind() == Map || s.Parent().After(s.Node).Kind() == Map)
	}
	if found {
		s.setFix(&problem, "Add the colon", ":")
	}
	return problem, found
}

func isCommandKey(name string) bool {
	return slices.Contains([]string{"args", "cmd", "command", "entry", "entrypoint", "run", "script", "shell"}, name)
}

// isWrappedDescription reports whether a quoted description of some length is closed at the end of its second line.
func (s runOn) isWrappedDescription() bool {
	const mostWords = 4
	return s.Key().Value() == "description" && len(strings.Fields(s.first.In(s.src))) > mostWords && s.Span().End == lineEnd(s.src, s.next)
}

// missingQuote finds a string that takes in the next key of its own map, or of one around that.
func (s runOn) missingQuote() (Problem, bool) {
	if !startsWithKey(s.src[:s.Span().End], s.next) || is(s.src[s.next], indicatorByte) || s.src[s.first.End-1] == '\\' {
		return Problem{}, false
	}
	// A wrapped expression such as `a ? has(b) : c` has a colon, but no key.
	if key, _, _ := strings.Cut(s.src[s.next:], ":"); strings.HasSuffix(key, " ") && s.src[s.first.End-1] == '?' {
		return Problem{}, false
	}
	// Prose that a generator has wrapped may have a colon, but no key's value goes on in the key's column.
	below := skipTrivia(s.src, lineEnd(s.src, s.next), len(s.src))
	if strings.HasPrefix(s.src[s.next:], "TODO:") || s.isWrappedDescription() ||
		below < s.Span().End && s.doc.Column(below) == s.doc.Column(s.next) && !startsWithKey(s.src, below) && !isItemAt(s.src, below) {
		return Problem{}, false
	}
	problem := s.problem("closing quote")
	if !s.InFlow() {
		s.setFix(&problem, "Add the closing quote", s.src[s.first.Start:s.first.Start+1])
	}
	return problem, s.Parent().Exists() && s.doc.Column(s.next) <= s.doc.Column(s.EntrySpan().Start)
}

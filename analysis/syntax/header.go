package syntax

import (
	"slices"
	"strings"
)

// document parses the directives, the --- and the root. It returns the offset
// of the ---, or -1.
func (p *parser) document() (marker int) {
	p.pos = textStart(p.src)
	p.line = p.pos
	p.advance()
	lastDirective := p.directives()
	marker = -1
	switch {
	case p.pos == p.line && markerAt(p.src, p.pos, '-'):
		marker = p.pos
		p.pos += len("---")
		p.advance()
	case lastDirective.Len() > 0:
		p.fail(lastDirective, "A directive needs a `---` line after it")
	}
	p.foreignLines()
	if marker < 0 && p.atEnd() {
		return marker
	}
	p.blockNode(-1, headAt(-1), marker+len("---"), atRoot)
	for !p.atEnd() {
		p.secondRoot()
	}
	return marker
}

// directives checks the % lines and returns the last.
func (p *parser) directives() (last Span) {
	versioned := false
	for p.peek() == '%' && p.pos == p.line {
		last = Span{p.pos, contentEnd(p.src, p.pos)}
		switch words := strings.Fields(last.In(p.src)); words[0] {
		case "%YAML":
			if versioned {
				p.fail(last, "A document has only one `%YAML` directive; remove this one")
			} else if len(words) != 2 || !isVersion(words[1]) {
				p.fail(last, "`%YAML` takes a version and nothing else, as in `%YAML 1.2`")
			}
			versioned = true
		case "%TAG":
			switch {
			case len(words) != 3 || tagHandle(words[1]) != words[1]:
				p.fail(last, "`%TAG` takes a handle and a prefix, as in `%TAG !e! tag:example.com,2026:`")
			case slices.Contains(p.handles, words[1]):
				p.fail(last, "The tag handle "+excerpt(words[1])+" is declared twice; remove one")
			default:
				p.handles = append(p.handles, words[1])
			}
		case "%":
			p.fail(last, "A directive needs a name after its `%`")
		}
		p.pos = last.End
		p.advance()
	}
	return last
}

// foreignLines skips what was pasted above a root in brackets: a Markdown
// fence, or comments of another language.
func (p *parser) foreignLines() {
	isForeign := func(at int) bool { return strings.HasPrefix(p.src[at:], "//") || strings.HasPrefix(p.src[at:], fence) }
	root := p.pos
	for isForeign(root) {
		root = skipTrivia(p.src, lineEnd(p.src, root), len(p.src))
	}
	// Without a key below them, the lines could be one unquoted string.
	if !p.fresh || root == len(p.src) || p.src[root] != '{' && p.src[root] != '[' || p.pos == root || !strings.Contains(p.src[root:], ": ") {
		return
	}
	for p.pos < root {
		p.reportForeign(Span{p.pos, lineEnd(p.src, p.pos)})
		p.pos = lineEnd(p.src, p.pos)
		p.advance()
	}
}

const fence = "```"

// reportForeign reports a line that is a Markdown fence or a // comment.
func (p *parser) reportForeign(line Span) {
	if strings.HasPrefix(line.In(p.src), fence) {
		p.failOnce(line, "This is a Markdown code fence, not YAML; remove the line").
			setFix("Remove the line", Edit{Span: Span{p.line, skipBreak(p.src, lineEnd(p.src, line.Start))}})
		return
	}
	p.failOnce(line, "`//` starts no comment in YAML; write `#`").setFix("Write `#`", Edit{Span{line.Start, line.Start + len("//")}, "#"})
}

func isVersion(word string) bool {
	major, minor, _ := strings.Cut(word, ".")
	return major != "" && minor != "" && strings.Trim(major+minor, "0123456789") == ""
}

// secondRoot reads what follows the root, which Kubernetes drops without a word.
func (p *parser) secondRoot() {
	if p.templateText() {
		p.skipToEnd()
		return
	}
	span := Span{p.pos, contentEnd(p.src, p.pos)}
	switch c := p.peek(); {
	case c == ',' || c == ']' || c == '}':
		problem := p.report(Dropped, Span{p.pos, p.pos + 1}, "The document ends before this "+excerpt(string(c))+
			", and Kubernetes silently drops the rest; remove it, or add the bracket that is missing above")
		if skipTrivia(p.src, p.pos+1, len(p.src)) == len(p.src) {
			problem.setFix("Remove "+excerpt(string(c)), Edit{Span: problem.Span})
		}
		p.skipToEnd()
	case strings.HasPrefix(p.src[p.pos:], fence) && p.pos == p.line:
		p.reportForeign(span)
		p.skipToEnd()
	case c == '%' && p.pos == p.line:
		p.report(Dropped, span, "A directive needs a `...` line before it, to end the document above").
			setFix("Add `...`", Insert(p.pos, "..."+p.lineBreak()))
		p.skipToEnd()
	case !p.fresh:
		p.report(Dropped, span, "Kubernetes silently drops this text after the end of the document; remove it, or move it inside")
		p.skipToEnd()
	default:
		problem := p.report(Dropped, span,
			"Kubernetes silently drops this second root; put `---` before it to make it a document, or move it inside the first")
		if p.nodes[0].shape == flowMap && c == '{' {
			problem.setFix("Add `---`", Insert(p.line, "---"+p.lineBreak()))
		}
		p.blockNode(-1, headAt(-1), p.pos, atRoot)
	}
}

func (p *parser) skipToEnd() {
	p.add(headAt(-1), badNode, p.pos, p.pos+len(strings.TrimRight(p.src[p.pos:], " \t\r\n")))
	p.rest(len(p.src))
}

// lineBreak returns the break that a fix should write.
func (p *parser) lineBreak() string {
	if p.line >= 2 && p.src[p.line-2:p.line] == "\r\n" || p.line == 0 && strings.HasPrefix(p.src[lineEnd(p.src, 0):], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (d *Document) checkEndMarker() {
	if d.endMarker < 0 {
		return
	}
	at := skip(d.src, d.EndMarker()+len("..."), blankByte)
	if !isAt(d.src, at, breakByte) && d.src[at] != '#' {
		d.problems = append(d.problems, Problem{
			Span: Span{at, contentEnd(d.src, at)}, Class: Dropped,
			Message: "Kubernetes silently drops text after `...`; move it to a line of its own, below a `---`",
		})
	}
}

// templateText reports, as a problem, a template's action at the cursor.
func (p *parser) templateText() bool {
	if p.peek() != '{' || p.pos+1 == len(p.src) {
		return false
	}
	closer := "}}"
	if c := p.src[p.pos+1]; c == '%' {
		closer = "%}"
	} else if c != '{' {
		return false
	}
	const reach = 4096
	p.faults++ // the search reads beyond the entry
	length := strings.Index(p.src[p.pos:min(p.pos+reach, len(p.src))], closer)
	if length < 0 {
		return false
	}
	p.report(TemplateText, Span{p.pos, p.pos + length + len(closer)}, "This is a template's action, not YAML; quote it if it is meant as text")
	return true
}

// templateLine reads the rest of a line that holds template text as a bad node.
func (p *parser) templateLine(h head) {
	end := max(lineEnd(p.src, p.pos), p.problems[len(p.problems)-1].End)
	p.add(h, badNode, p.pos, end)
	p.moveTo(end)
}

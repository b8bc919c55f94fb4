package lint

// This file holds the part of kubernetes-syntax about what lies between the nodes.

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func checkKubernetesText(p *pass) {
	checkExpansion(p)
	if hasActions(p.doc) {
		return
	}
	checkMarkers(p)
	checkUnicodeBreaks(p)
	checkDoubledReturns(p)
	if p.doc.Sound() {
		checkTabs(p)
	}
}

// checkMarkers follows kubectl, which cuts a file at each line that starts with
// --- before it parses anything, and reads one document from each piece.
func checkMarkers(p *pass) {
	doc, text, marker := p.doc, p.doc.Text(), p.doc.StartMarker()
	for directive := range doc.Directives() {
		f := Finding{Span: directive, Message: "Kubernetes refuses a document with a directive"}
		switch isTag := strings.HasPrefix(directive.In(text), "%TAG"); {
		case isTag && !doc.IsFirst():
			f.Message = "Kubernetes drops this directive, so the tags below do not get its prefix"
		case !doc.IsFirst():
			continue // it is dropped with the end of the piece above, at no loss
		case !isTag:
			f.Fixes = []Fix{replaceFix("Remove the directive", directive, "").safe()}
		}
		p.report(f)
	}
	if root := doc.Root(); marker < 0 && !doc.IsFirst() && root.Exists() {
		start := lineStart(doc, root.Span().Start)
		p.report(Finding{
			Span: head(root), Message: "Kubernetes silently drops a document that follows `...`: put `---` before it",
			Fixes: []Fix{replaceFix("Add `---`", syntax.Span{Start: start, End: start}, "---"+doc.LineBreak()).preferred()},
		})
	}
	// Only at the very top does the --- stay with its piece, and so open a document.
	losesMarker := marker > 0 || doc.IsFirst() != (marker == 0)
	if end := doc.EndMarker(); end >= 0 && doc.Root().Span().Len() == 0 && losesMarker {
		span := syntax.Span{Start: end, End: end + len("...")}
		f := Finding{Span: span, Message: "Kubernetes fails on a `...` with no document before it: remove it"}
		if marker < 0 { // after a ---, a directive below may need it
			f.Fixes = []Fix{replaceFix("Remove `...`", span, "").safe()}
		}
		p.report(f)
	}
	for at := range p.doc.Occurrences("---") {
		if at == 0 || text[at-1] == '\n' || at == marker {
			checkSeparatorLine(p, at)
		}
	}
}

func checkSeparatorLine(p *pass, start int) {
	doc, text := p.doc, p.doc.Text()
	line := syntax.Span{Start: start, End: doc.Line(start).End}
	gap := syntax.Span{Start: start + len("---"), End: skipBlanks(text, start+len("---"))}
	switch rest := text[gap.End:line.End]; {
	case start != doc.StartMarker():
		p.report(Finding{Span: line, Message: "Kubernetes takes any line that starts with `---` for the end of a document: indent or quote it"})
	case rest != "" && rest[0] != '#':
		lineBreak := doc.LineBreak()
		if strings.HasPrefix(rest, "---") || strings.HasPrefix(rest, "...") || rest[0] == '%' {
			lineBreak += " "
		}
		p.report(Finding{
			Span: line, Message: "Kubernetes allows nothing but a comment after `---`: start the document on the next line",
			Fixes: []Fix{replaceFix("Break the line after `---`", gap, lineBreak).safe()},
		})
	case strings.HasPrefix(text[line.End:], "\r") && !strings.HasPrefix(text[line.End:], "\r\n"):
		p.report(Finding{Span: line, Message: "Kubernetes does not split documents on lines that end in CR alone: save the file with LF or CRLF"})
	}
}

func checkUnicodeBreaks(p *pass) {
	text := p.doc.Text()
	for _, char := range [...]string{"\u0085", "\u2028", "\u2029"} {
		for at := range p.doc.Occurrences(char) {
			span := syntax.Span{Start: at, End: at + len(char)}
			n := scalarAcross(p.doc, at)
			quoted := n.Style() == syntax.SingleQuoted || n.Style() == syntax.DoubleQuoted
			// Between two words of a quoted value, these two are kept.
			if quoted && char != "\u0085" && !n.Unclosed() && !isSpace(text[at-1]) && text[at-1] != '\\' && !isSpace(text[span.End]) && !n.IsKey() {
				continue
			}
			r, _ := utf8.DecodeRuneInString(char)
			f := Finding{Span: span, Message: fmt.Sprintf("Kubernetes reads the invisible character %U as a line break", r)}
			if n.Style() == syntax.DoubleQuoted && text[at-1] != '\\' {
				f.Fixes = []Fix{replaceFix("Escape the character", span, string(scalar.AppendEscaped(nil, char))).preferred()}
			}
			p.report(f)
		}
	}
}

// checkDoubledReturns finds line ends that were converted to CRLF twice, where
// the count of line breaks is a part of a value.
func checkDoubledReturns(p *pass) {
	var reported syntax.Node
	for at := range p.doc.Occurrences("\r\r\n") {
		n := p.doc.NodeBefore(at)
		if n != reported && n.Kind() == syntax.Scalar && (at < n.Span().End || isBlockScalar(n)) {
			reported = n
			p.report(Finding{Span: head(n), Message: "Kubernetes reads CR CR LF in this value as one line break, and YAML as two: save the file with LF or CRLF"})
		}
	}
}

// checkTabs looks at the blanks and indicators that open each line.
func checkTabs(p *pass) {
	text, next := p.doc.Text(), 0
	if opensWithBrace(p.doc) { // kubectl skips the first line's blanks, looking for JSON
		next = skipBlanks(text, 0)
	}
	for tab := range p.doc.Occurrences("\t") {
		if tab < next {
			continue
		}
		line := syntax.Span{Start: lineStart(p.doc, tab), End: p.doc.Line(tab).End}
		next = line.End
		end := line.Start
		for end < line.End && (isBlank(text[end]) || strings.IndexByte("-?:", text[end]) >= 0 && end+1 < line.End && isBlank(text[end+1])) {
			end++
		}
		if tab < end && refusesTab(p.doc, tab, line) {
			reportTab(p, syntax.Span{Start: tab, End: end}, line)
		}
	}
}

// refusesTab follows go-yaml, which skips a tab at the start of a line only
// inside brackets, or while it looks for more of an unquoted value.
func refusesTab(doc *syntax.Document, tab int, line syntax.Span) bool {
	text, n := doc.Text(), doc.NodeBefore(tab)
	if n.Kind() == syntax.Scalar && n.Content().Start <= tab && tab < n.Span().End {
		return false
	}
	if n.IsEmpty() && n.Indicator() < 0 && n.Key().Exists() {
		n = n.Key()
	}
	inFlow, indent := false, 0
	for up := n; up.Exists() && indent == 0; up = up.Parent() {
		inFlow = inFlow || up.Style() == syntax.Flow && up.Content().Start < tab && tab < up.Span().End
		if up.Style() == syntax.Block {
			indent = up.Indent() + 1
		}
	}
	if end := n.Span().End; n.IsPlain() && !n.IsEmpty() && end <= tab && onlySpaceBefore(text, tab, end) {
		return tab-line.Start < indent
	}
	return !inFlow
}

// onlySpaceBefore reports whether all is white from start up to end, within reason.
func onlySpaceBefore(text string, end, start int) bool {
	const longestGap = 4096
	return end-start <= longestGap && strings.Trim(text[start:end], " \t\r\n") == ""
}

// reportTab takes the span from a line's first tab to its first word.
func reportTab(p *pass, span, line syntax.Span) {
	text := p.doc.Text()
	f := Finding{Span: syntax.Span{Start: span.Start, End: span.Start + 1}}
	switch rest := strings.TrimLeft(line.In(text), " \t"); {
	case rest == "":
		f.Message = "Kubernetes refuses a tab on an empty line"
		f.Fixes = []Fix{replaceFix("Empty the line", line, "").safe()}
	case rest[0] == '#':
		f.Message = "Kubernetes refuses a tab before this comment: indent it with spaces"
		// Indented as the next line is, the comment cannot join a block scalar above.
		following := p.doc.SkipGap(span.End)
		indent := strings.Repeat(" ", p.doc.Column(following))
		f.Fixes = []Fix{replaceFix("Indent with spaces", syntax.Span{Start: line.Start, End: line.End - len(rest)}, indent).safe()}
	default:
		f.Message = "Kubernetes refuses a tab here: use a space"
		f.Fixes = []Fix{replaceFix("Use spaces", span, strings.ReplaceAll(span.In(text), "\t", " ")).safe()}
	}
	// After a block scalar that keeps its empty lines, one more changes the value.
	if isBlockScalar(p.doc.NodeBefore(span.Start)) {
		f.Fixes[0].Safe = false
	}
	p.report(f)
}

func checkBlockScalarStart(p *pass, at nodeContext) {
	text, content := p.doc.Text(), at.Content()
	if at.parent.Exists() && strings.IndexByte(content.In(text), '\t') < 0 {
		return
	}
	header := content.Start + 1
	for header < content.End && strings.IndexByte("+-123456789", text[header]) >= 0 {
		header++
	}
	first := p.doc.NextLine(header)
	for first < content.End && (text[first] == ' ' || hasBreak(text[first:first+1])) {
		first++
	}
	if first >= content.End || at.Templated() {
		return
	}
	explicit := strings.ContainsAny(text[content.Start:header], "123456789")
	switch {
	case !at.parent.Exists() && (explicit || at.Indent() == 0):
		p.report(Finding{Span: head(at.Node), Message: "Kubernetes counts the indentation of a block scalar at the root from column 1: indent its text"})
	case text[first] == '\t' && !explicit:
		f := Finding{
			Span:    syntax.Span{Start: first, End: first + 1},
			Message: "Kubernetes refuses a block scalar that starts with a tab, unless its header gives the indentation",
		}
		if width := at.Indent() - at.parent.Indent(); at.parent.Exists() && 0 < width && width <= 9 {
			after := syntax.Span{Start: content.Start + 1, End: content.Start + 1}
			f.Fixes = []Fix{replaceFix("Give the indentation in the header", after, fmt.Sprint(width)).safe()}
		}
		p.report(f)
	}
}

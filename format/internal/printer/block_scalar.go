package printer

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func isBlockScalar(n syntax.Node) bool {
	return n.Style() == syntax.Literal || n.Style() == syntax.Folded
}

// blockScalar writes a | or > scalar as it is. Its text moves as its parent does,
// which keeps an indentation indicator true.
func (p *printer) blockScalar(n syntax.Node, parent level) {
	content := n.Content()
	text := content.In(p.src)
	header := text[:1+len(text[1:])-len(strings.TrimLeft(text[1:], "+-123456789"))]
	p.write(header)
	if p.commentEndsLine(content.Start + len(header)) {
		p.trailingComment()
	}
	if at := strings.IndexByte(text, '\n'); at >= 0 && parent.shift() == 0 {
		p.write(text[at:])
	} else if at >= 0 {
		for line := range strings.Lines(text[at+1:]) {
			p.writeByte('\n')
			line, ended := strings.CutSuffix(line, "\n")
			// Blanks that end the file are a line only as long as some remain.
			if len(line) > n.Indent() || strings.TrimLeft(line, " ") != "" || !ended && content.End == len(p.src) {
				p.shiftedLine(line, parent.shift())
			}
		}
		if strings.HasSuffix(text, "\n") {
			p.writeByte('\n')
		}
	}
	p.floor = content.End
	p.endBlockScalar(parent, strings.Contains(header, "+"))
}

func (p *printer) endBlockScalar(parent level, keepsBlanks bool) {
	p.line = lineState{sealed: true, inScalar: true, keepsBlanks: keepsBlanks, commentLimit: max(parent.to, 0)}
}

// restyledScalar writes a plain or quoted scalar as a person would in block YAML.
func (p *printer) restyledScalar(n syntax.Node, parent level) {
	switch text := n.Text(); {
	case p.keeps(n) && !isMultiline(text):
		p.write(text)
	case p.becomesLiteral(n, parent):
		p.literal(n, parent)
	case !parent.inFlow() && isMultiline(text):
		p.shifted(text, parent.shift())
	case parent.inFlow() && p.Generated && !n.IsPlain():
		p.generatedString(n, parent.to+p.Indentation.Map)
	default:
		p.oneLineScalar(n, parent.inFlow())
	}
}

func (p *printer) oneLineScalar(n syntax.Node, fromFlow bool) {
	switch text, value := n.Text(), n.Value(); {
	case n.IsPlain() && (!fromFlow || !scalar.IsString(value)) && !isMultiline(text):
		p.write(text)
	case !fromFlow && !n.IsPlain() && !isMultiline(text) && IsVariable(value):
		p.write(text)
	case (scalar.CanBePlain(value) || fromFlow && isJoinedText(value)) && (n.IsPlain() || !hasPlaceholder(value) && !isGroupedDigits(value)):
		p.write(value)
	case n.IsPlain() && !scalar.IsString(value):
		p.write(value)
	case fromFlow && p.prefersSingleQuotes(value):
		p.write("'" + value + "'")
	case n.IsPlain() || isMultiline(text) || fromFlow && strings.Contains(text, "\t"):
		p.out = scalar.AppendQuoted(p.out, value)
	default:
		p.write(text)
	}
}

// generatedString writes a string as Go's YAML libraries do, so that a generated
// file comes back as its generator wrote it.
func (p *printer) generatedString(n syntax.Node, indent int) {
	const width = 80
	text, quote := n.Value(), ""
	switch {
	case !scalar.IsString(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }):
		p.oneLineScalar(n, true)
		return
	case !scalar.CanBePlain(text) || hasPlaceholder(text):
		text, quote = strings.ReplaceAll(text, "'", "''"), "'"
	}
	p.write(quote)
	column := utf8.RuneCount(p.out[bytes.LastIndexByte(p.out, '\n')+1:])
	for at, r := range text {
		if r == ' ' && column > width && at > 0 && at < len(text)-1 && text[at-1] != ' ' && text[at+1] != ' ' {
			p.newline(indent, false)
			column = indent
			continue
		}
		p.out = utf8.AppendRune(p.out, r)
		column++
	}
	p.write(quote)
}

// hasPlaceholder reports whether a tool may paste text into the string, which
// then needs its quotes.
func hasPlaceholder(value string) bool {
	return strings.Contains(value, "${") || strings.Contains(value, "{{") ||
		strings.Contains(value, "{%") || strings.Contains(value, "<%")
}

// isGroupedDigits recognises text such as 0,1, which Ruby and so GitLab CI read
// as one number.
func isGroupedDigits(value string) bool {
	return value[0] <= '9' && value[0] >= '0' && strings.Trim(value, "0123456789,") == "" && strings.Contains(value, ",")
}

// IsVariable reports whether text is all one $NAME, as envsubst fills them.
func IsVariable(text string) bool {
	name, found := strings.CutPrefix(text, "$")
	return found && name != "" && name[0] > '9' && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

// isJoinedText reports whether a string could be plain but for the unprinted
// characters inside it that are part of emoji, Persian and Japanese.
func isJoinedText(value string) bool {
	const joiners = "\u200c\u200d\u3000"
	return strings.ContainsAny(value, joiners) && strings.Trim(value, joiners) == value &&
		scalar.CanBePlain(strings.Map(func(r rune) rune {
			if strings.ContainsRune(joiners, r) {
				return 'é'
			}
			return r
		}, value))
}

// prefersSingleQuotes reports whether single quotes need no escape, and either
// spare some or are the custom.
func (p *printer) prefersSingleQuotes(value string) bool {
	return (strings.ContainsAny(value, `"\`) || p.SingleQuotes && scalar.IsString(value)) &&
		!strings.ContainsFunc(value, func(r rune) bool { return r == '\'' || !unicode.IsPrint(r) })
}

func (p *printer) becomesLiteral(n syntax.Node, parent level) bool {
	if p.Layout != Block || n.Kind() != syntax.Scalar {
		return false
	}
	value := n.Value()
	if !isMultiline(value) || strings.TrimLeft(value, anySpaces) == "" || strings.ContainsFunc(value, needsEscape) {
		return false
	}
	// Readers disagree on where a root's indentation indicator counts from.
	return parent.to >= 0 || !needsIndicator(value)
}

// needsEscape reports whether r is a control, a line break to some reader, or a
// byte order mark.
func needsEscape(r rune) bool {
	return r != '\n' && r != '\t' && unicode.IsControl(r) ||
		r == '\u2028' || r == '\u2029' || r == '\ufeff' || utf8.RuneError <= r && r <= 0xffff
}

func needsIndicator(value string) bool { return isBlank(strings.TrimLeft(value, "\n")[0]) }

func (p *printer) literal(n syntax.Node, parent level) {
	value, width := n.Value(), p.Indentation.Map
	p.writeByte('|')
	if needsIndicator(value) {
		p.write(strconv.Itoa(width))
	}
	value, ended := strings.CutSuffix(value, "\n")
	keepsBlanks := ended && strings.HasSuffix(value, "\n")
	if keepsBlanks {
		p.writeByte('+')
	} else if !ended {
		p.writeByte('-')
	}
	if p.commentEndsLine(n.Span().End) {
		p.trailingComment()
	}
	for line := range strings.SplitSeq(value, "\n") {
		p.writeByte('\n')
		if line != "" {
			p.indent(max(parent.to, 0) + width)
			p.write(line)
		}
	}
	p.endBlockScalar(parent, keepsBlanks)
}

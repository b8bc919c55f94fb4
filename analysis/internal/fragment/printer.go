package fragment

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Printer writes nodes in a style, with LF line ends. Each indent that it takes
// is that of the lines that a node may start.
type Printer struct {
	Style
	out          []byte
	snippet      bool
	stops, holes int // written so far, and in all
	// A comment waits for its comma. What follows that goes on a line with commentIndent.
	comment, commentIndent string
}

// StartSnippet empties the printer, to write n in LSP's snippet syntax.
func (p *Printer) StartSnippet(n Node) {
	*p = Printer{Style: p.Style, out: p.out[:0], snippet: true, holes: n.holes()}
}

// String returns what has been written.
func (p *Printer) String() string { return string(p.out) + p.comment }

// Write adds text as it is.
func (p *Printer) Write(text string) {
	if p.comment != "" && text != "," {
		p.Newline(p.commentIndent)
	}
	p.out = append(p.out, text...)
}

// Newline starts a line.
func (p *Printer) Newline(indent string) {
	p.out, p.comment = append(append(append(p.out, p.comment...), '\n'), indent...), ""
}

// stop writes the next tab stop. The last ends the snippet where it stands, so
// that Tab indents again, unless there is a quote to step over.
func (p *Printer) stop(quote string) {
	if p.stops++; p.stops == p.holes && quote == "" {
		p.Write("$0")
	} else {
		p.Write(quote + "$" + strconv.Itoa(p.stops) + quote)
	}
}

// Node writes n where the printer stands.
func (p *Printer) Node(n Node, indent string) {
	switch {
	case !n.isCollection():
		p.scalar(n, indent)
	case !p.BreaksBefore(n):
		p.brackets(n, indent)
	case n.Kind == ListHole:
		p.Write("- ")
		p.stop("")
	case n.Kind == MapHole:
		p.stop("")
	default:
		p.Children(n, indent)
	}
	if n.Comment != "" {
		p.comment, p.commentIndent = n.Comment, indent
	}
}

// Children writes the entries or items of n, without brackets or a last comma.
func (p *Printer) Children(n Node, indent string) { p.children(n, indent, !p.OneLine) }

func (p *Printer) children(n Node, indent string, lineEach bool) {
	for i := 0; i < len(n.Children); i++ {
		if i > 0 && p.Notation != Block {
			p.Write(",")
		}
		if i > 0 && lineEach {
			p.Newline(indent)
		} else if i > 0 {
			p.Write(" ")
		}
		switch child := n.Children[i]; {
		case n.Kind == Mapping && i+1 < len(n.Children):
			p.Key(child)
			p.Write(":")
			i++
			p.Value(n.Children[i], " ", indent)
		case n.Kind == Sequence && p.Notation == Block:
			p.Write("- ")
			p.Node(child, indent+"  ")
		default:
			p.Node(child, indent)
		}
	}
}

// BreaksBefore reports whether n, as a value, starts on the line after its key.
func (p *Printer) BreaksBefore(n Node) bool { return p.Notation == Block && n.hasContent() }

// Value writes the value of a key that stands at indent: after the gap, or on the next line.
func (p *Printer) Value(n Node, gap, indent string) {
	switch {
	case !p.BreaksBefore(n):
		p.Write(gap)
	case n.isList():
		indent += p.ListStep
		p.Newline(indent)
	default:
		indent += p.Step
		p.Newline(indent)
	}
	p.Node(n, indent)
}

func (p *Printer) brackets(n Node, indent string) {
	pair := "{}"
	if n.isList() {
		pair = "[]"
	}
	cuddled := p.Notation == KYAML && n.Kind == Sequence && len(n.Children) > 0 && n.Children[0].isCollection()
	lineEach, inner := !p.OneLine && !cuddled && n.hasContent(), indent
	p.Write(n.Text + pair[:1])
	if lineEach {
		inner += p.Step
		p.Newline(inner)
	}
	if n.isHole() {
		p.stop("")
	}
	p.children(n, inner, lineEach)
	if lineEach {
		if p.Notation == KYAML && !n.isHole() {
			p.Write(",")
		}
		p.Newline(indent)
	}
	p.Write(pair[1:])
}

// Key writes a key, without its colon.
func (p *Printer) Key(n Node) {
	const longKey = 1000 // a little short of where readers need a ?
	text, start := n.Text, len(p.out)
	switch n.Kind {
	case Pattern:
		text = SnippetText(text)
		fallthrough
	case Text:
		bare := p.isPlain(text) || p.Notation == KYAML && scalar.CanBeBareKey(text)
		p.Text(n, !bare && (text != "" || n.Kind == Text || p.Notation >= KYAML))
	default:
		p.Node(n, "")
	}
	if len(p.out)-start > longKey && p.Notation != Block && p.Notation != JSON {
		p.out = slices.Insert(p.out, start, '?', ' ')
	}
}

func (p *Printer) scalar(n Node, indent string) {
	switch {
	case n.Kind == StringHole && p.Notation >= KYAML:
		p.stop(`"`)
	case n.isHole():
		p.stop("")
	case n.Kind == Text:
		p.Text(n, !p.isPlain(n.Text))
	case n.Kind == Pattern:
		// A tab stop takes the type of its default, as ${1:80} cannot be a JSON number.
		text := SnippetText(n.Text)
		hasStop := text != n.Text
		typed := hasStop && text != "" && scalar.YAML12.TypeOf(text) != scalar.String
		staysEmpty := hasStop && text == "" && p.Notation < KYAML
		p.Text(n, !typed && !staysEmpty && !p.isPlain(text))
	default:
		p.Write(syntax.Reindent(n.Text, 0, indent))
	}
}

// Text writes a [Text] or a [Pattern], in quotes or without.
func (p *Printer) Text(n Node, quoted bool) {
	text := n.Text
	switch {
	case quoted && n.Kind == Pattern:
		text = snippetQuoted(text)
	case quoted && p.Notation == JSON:
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(text) // a string always encodes
		text = strings.TrimSuffix(out.String(), "\n")
	case quoted:
		text = scalar.Quote(text)
	}
	if p.snippet && n.Kind == Text {
		text = SnippetLiteral(text)
	}
	p.Write(text)
}

func (p *Printer) isPlain(text string) bool {
	return p.Notation < KYAML && scalar.CanBePlain(text) && (p.Notation == Block || !strings.ContainsAny(text, ",[]{}?:"))
}

// OneLine returns a value in a notation that has brackets, on one line.
func OneLine(value Value, notation Notation) string {
	p := Printer{Style: Style{Notation: notation, OneLine: true}}
	p.Node(value.node(), "")
	return p.String()
}

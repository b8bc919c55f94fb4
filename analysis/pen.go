package analysis

import (
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
)

// A pen writes a draft as a snippet. Columns count from the indentation of the
// line that it starts on.
type pen struct {
	layout
	out          []byte
	stops, holes int // written so far, and in all
}

func (p *pen) write(text string) { p.out = append(p.out, text...) }

func (p *pen) newline(column int) {
	p.out = append(p.out, '\n')
	for range column {
		p.out = append(p.out, ' ')
	}
}

// stop writes the next tab stop. The last ends the snippet where it stands, so
// that Tab indents again, unless there is a quote to step over.
func (p *pen) stop(quoted bool) {
	if p.stops++; p.stops == p.holes && !quoted {
		p.write("$0")
	} else {
		p.write("$" + strconv.Itoa(p.stops))
	}
}

// node writes d where the pen stands, which in block YAML is at column.
func (p *pen) node(d draft, column int) {
	switch {
	case !d.isCollection():
		p.scalar(d)
	case p.notation != blockNotation || !d.isHole() && len(d.children) == 0:
		p.brackets(d, column)
	case d.kind == mapHole:
		p.stop(false)
	case d.kind == listHole:
		p.write("- ")
		p.stop(false)
	default:
		p.children(d, column, true)
	}
}

// children writes the entries or items of d, on a line each if tall.
func (p *pen) children(d draft, column int, tall bool) {
	for i, child := range d.children {
		if i > 0 && p.notation != blockNotation {
			p.write(",")
		}
		if i > 0 && tall {
			p.newline(column)
		} else if i > 0 {
			p.write(" ")
		}
		switch {
		case d.kind == mapDraft:
			p.entry(d.keys[i], child, column)
		case p.notation == blockNotation:
			p.write("- ")
			p.node(child, column+len("- "))
		default:
			p.node(child, column)
		}
	}
}

func (p *pen) entry(key, value draft, column int) {
	p.key(key)
	p.write(":")
	if !p.breaksBefore(value) {
		p.write(" ")
	}
	p.value(value, column)
}

// breaksBefore reports whether d, as a value, starts on the line after its key.
func (p *pen) breaksBefore(d draft) bool {
	return p.notation == blockNotation && d.isCollection() && (d.isHole() || len(d.children) > 0)
}

// value writes the value of a key that stands at column.
func (p *pen) value(d draft, column int) {
	if p.breaksBefore(d) {
		if d.kind == listDraft || d.kind == listHole {
			column += p.listIndent
		} else {
			column += p.indent
		}
		p.newline(column)
	}
	p.node(d, column)
}

func (p *pen) brackets(d draft, column int) {
	pair := "{}"
	if d.kind == listDraft || d.kind == listHole {
		pair = "[]"
	}
	cuddled := p.notation == kyamlNotation && d.kind == listDraft && len(d.children) > 0 && d.children[0].isCollection()
	tall := p.notation >= kyamlNotation && !cuddled && (d.isHole() || len(d.children) > 0)
	inner := column
	p.write(pair[:1])
	if tall {
		inner += p.indent
		p.newline(inner)
	}
	if d.isHole() {
		p.stop(false)
	}
	p.children(d, inner, tall)
	if tall {
		if p.notation == kyamlNotation && !d.isHole() {
			p.write(",")
		}
		p.newline(column)
	}
	p.write(pair[1:])
}

func (p *pen) key(d draft) {
	text := d.text
	if d.kind != literal {
		text = snippetText(text)
	}
	bare := p.notation < kyamlNotation && p.canBePlain(text) || p.notation == kyamlNotation && scalar.CanBeBareKey(text)
	p.text(d, !bare && (text != "" || d.kind == literal || p.notation >= kyamlNotation))
}

func (p *pen) scalar(d draft) {
	quotes := p.notation >= kyamlNotation
	switch d.kind {
	case stringHole, bareHole:
		if quotes = quotes && d.kind == stringHole; quotes {
			p.write(`"`)
		}
		if p.stop(quotes); quotes {
			p.write(`"`)
		}
	case literal:
		p.text(d, quotes || !p.canBePlain(d.text))
	case pattern:
		// A tab stop takes the type of its default, as ${1:80} cannot be a JSON number.
		text := snippetText(d.text)
		hasStop := text != d.text
		typed := hasStop && text != "" && scalar.YAML12.TypeOf(text) != scalar.String
		p.text(d, !typed && (quotes || !p.canBePlain(text) && (text != "" || !hasStop)))
	default:
		p.write(d.text)
	}
}

func (p *pen) text(d draft, quoted bool) {
	switch {
	case d.kind == literal && quoted:
		p.write(snippetLiteral(scalar.Quote(d.text)))
	case d.kind == literal:
		p.write(snippetLiteral(d.text))
	case quoted:
		p.write(snippetQuoted(d.text))
	default:
		p.write(d.text)
	}
}

func (p *pen) canBePlain(text string) bool {
	return scalar.CanBePlain(text) && (p.notation == blockNotation || !strings.ContainsAny(text, ",[]{}?:"))
}

// compact returns a draft on one line, for a label or a tooltip.
func compact(d draft) string {
	p := pen{layout: layout{notation: inlineNotation}}
	p.node(d, 0)
	return snippetText(string(p.out))
}

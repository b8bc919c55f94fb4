package helm

import (
	"iter"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Kind says what an [Expr] starts with.
type Kind uint8

// The kinds of expression.
const (
	Dot      Kind = iota // . or .Values.image
	Variable             // $ or $name
	Function             // also true, false and nil
	String
	Number
	Group // in parentheses: its one argument is what they hold
)

// An Expr is an operand of an action, with the arguments that it is called
// with. Its spans count from the start of its document.
type Expr struct {
	syntax.Span // the operand with its fields, without its arguments
	Kind        Kind
	Head        Name // as written; empty for a Dot and a Group
	Fields      []Name
	// Args holds a piped value last, as Go passes it.
	Args []*Expr
	// Piped says that the last argument comes through a pipe.
	Piped bool
	// Leads says that the expression opens a pipeline, and so may be followed by a pipe.
	Leads bool

	names Path // the texts of Fields
}

// A Name is a word of an action. That of a field is empty while it is being typed.
type Name struct {
	syntax.Span
	Text string
}

// Calls returns the name of the function that e calls, or "".
func (e *Expr) Calls() string {
	if e == nil || e.Kind != Function {
		return ""
	}
	return e.Head.Text
}

// Input returns the last argument, which is what most functions work on, or nil.
func (e *Expr) Input() *Expr {
	if e == nil || len(e.Args) == 0 {
		return nil
	}
	return e.Args[len(e.Args)-1]
}

// bare returns e without any parentheses around it.
func (e *Expr) bare() *Expr {
	for e != nil && e.Kind == Group && len(e.Fields) == 0 {
		e = e.Input()
	}
	return e
}

// Literal returns the text of a string.
func (e *Expr) Literal() (string, bool) {
	if e == nil || e.Kind != String {
		return "", false
	}
	text, err := strconv.Unquote(e.Head.Text)
	return text, err == nil
}

// All yields e and every expression in it.
func (e *Expr) All() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { e.walk(yield) }
}

func (e *Expr) walk(yield func(*Expr) bool) bool {
	if e == nil {
		return true
	}
	if !yield(e) {
		return false
	}
	for _, argument := range e.Args {
		if !argument.walk(yield) {
			return false
		}
	}
	return true
}

// maxOperands bounds the depth of every walk over one action.
const maxOperands = 2000

// An exprParser skips what it cannot read, since an action may be half typed.
// Go's own parser gives nothing for those.
type exprParser struct {
	text     string // ends where the action's code does
	at       int
	operands int
	*slabs
}

// slabs holds room for the expressions of a document, which are many and small.
type slabs struct {
	exprs     []Expr
	fields    []Name
	names     []string
	arguments []*Expr
}

// cut takes a number of items off a slab.
func cut[T any](slab *[]T, count int) (items []T) {
	const size = 64
	if len(*slab) < count {
		*slab = make([]T, max(count, size))
	}
	items, *slab = (*slab)[:count:count], (*slab)[count:]
	return items
}

func (p *exprParser) skipSpace() {
	for p.at < len(p.text) && strings.IndexByte(" \t\r\n", p.text[p.at]) >= 0 {
		p.at++
	}
}

func (p *exprParser) take(mark string) bool {
	found := strings.HasPrefix(p.text[p.at:], mark)
	if found {
		p.at += len(mark)
	}
	return found
}

func isNameByte(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || isDigit(c) || c == '_' || c >= 0x80
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// name reads the rest of a word that began at start.
func (p *exprParser) name(start int) Name {
	for p.at < len(p.text) && isNameByte(p.text[p.at]) {
		p.at++
	}
	return Name{syntax.Span{Start: start, End: p.at}, p.text[start:p.at]}
}

// keyword reads the next word if it is one of those given.
func (p *exprParser) keyword(words ...string) (Name, bool) {
	p.skipSpace()
	word := p.name(p.at)
	for _, wanted := range words {
		if word.Text == wanted {
			return word, true
		}
	}
	p.at = word.Start
	return Name{}, false
}

// targets reads "$a, $b :=" or "$a =", and reports whether they are declared.
func (p *exprParser) targets() (names []Name, declared bool) {
	start := p.at
	for p.skipSpace(); p.take("$"); p.skipSpace() {
		names = append(names, p.name(p.at-1))
		p.skipSpace()
		if declared = p.take(":="); declared || p.take("=") {
			return names, declared
		}
		if !p.take(",") {
			break
		}
	}
	p.at = start
	return nil, false
}

// pipeline reads up to the end of the code or, if nested, past a closing parenthesis.
func (p *exprParser) pipeline(nested bool) *Expr {
	var piped, command *Expr
	finish := func() {
		if command == nil {
			return
		}
		if command.Leads = piped == nil; piped != nil {
			command.Piped = true
			p.addArgument(command, piped)
		}
		piped, command = command, nil
	}
	for p.skipSpace(); p.at < len(p.text) && p.operands < maxOperands; p.skipSpace() {
		if nested && p.take(")") {
			break
		}
		if p.take("|") {
			finish()
		} else if operand := p.operand(); operand == nil {
			p.at++
		} else if command == nil {
			command = operand
		} else {
			p.addArgument(command, operand)
		}
	}
	finish()
	return piped
}

func (p *exprParser) addArgument(e, argument *Expr) {
	const usualCount = 2
	if e.Args == nil {
		e.Args = cut(&p.arguments, usualCount)[:0]
	}
	e.Args = append(e.Args, argument)
}

func (p *exprParser) operand() *Expr {
	start := p.at
	e := &cut(&p.exprs, 1)[0]
	e.Head.Span = syntax.Span{Start: start, End: start}
	p.operands++
	switch c := p.text[start]; {
	case c == '(':
		p.at++
		e.Kind = Group
		if inner := p.pipeline(true); inner != nil {
			p.addArgument(e, inner)
		}
	case c == '"' || c == '`' || c == '\'':
		p.skipString(c)
		e.Kind, e.Head = String, Name{syntax.Span{Start: start, End: p.at}, p.text[start:p.at]}
	case isDigit(c) || strings.IndexByte("+-.", c) >= 0 && start+1 < len(p.text) && isDigit(p.text[start+1]):
		for p.at++; p.take(".") || p.at < len(p.text) && isNameByte(p.text[p.at]); {
			p.name(start)
		}
		e.Kind, e.Head = Number, p.name(start)
	case c == '$':
		p.at++
		e.Kind, e.Head = Variable, p.name(start)
	case isNameByte(c):
		e.Kind, e.Head = Function, p.name(start)
	case c != '.':
		return nil
	}
	fields := make([]Name, 0, 8)
	for p.take(".") {
		if field := p.name(p.at); len(fields) <= maxSteps {
			fields = append(fields, field)
		}
	}
	e.Fields, e.names = cut(&p.fields, len(fields)), cut(&p.names, len(fields))
	for i, field := range fields {
		e.Fields[i], e.names[i] = field, field.Text
	}
	e.Span = syntax.Span{Start: start, End: p.at}
	return e
}

func (p *exprParser) skipString(quote byte) {
	for p.at++; p.at < len(p.text); p.at++ {
		switch c := p.text[p.at]; {
		case c == quote:
			p.at++
			return
		case c == '\\' && quote != '`' && p.at+1 < len(p.text):
			p.at++
		}
	}
}

// IsFieldName reports whether a key can follow a dot.
func IsFieldName(key string) bool {
	p := exprParser{text: key}
	return key != "" && !isDigit(key[0]) && p.name(0).Text == key
}

// EndOfCall returns the end of e with the arguments that are written after it.
func (e *Expr) EndOfCall() int {
	end := e.End
	for _, argument := range e.Args {
		end = max(end, argument.End)
	}
	return end
}

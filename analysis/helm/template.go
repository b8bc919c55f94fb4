// Package helm reads the Go template actions of a Helm chart: what each one
// refers to, and what the chart's default values make of it.
package helm

import (
	"slices"
	"sort"
	"sync"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Statement is one action, understood. Its spans count from the start of Doc.
type Statement struct {
	syntax.Action
	Doc syntax.Placed
	*code
	// Block is the if, with, range or define whose body holds the statement, or
	// the else of one.
	Block *Statement

	scope scope
	end   int // for an opener, the index of the statement after its block
}

// code is what an action says by itself, wherever it stands.
type code struct {
	Keywords []Name // such as else and if
	Targets  []Name // the variables that it sets
	Expr     *Expr  // may be nil
	Declares bool
}

// Prints reports whether the statement writes the value of its expression.
func (s *Statement) Prints() bool {
	return len(s.Keywords) == 0 && len(s.Targets) == 0 && s.Expr != nil
}

// A Template is the statements of one file, in order.
type Template struct {
	Statements []*Statement
	// Unbalanced holds the openers that lack an end, and each end or else that lacks an opener.
	Unbalanced []*Statement

	usageOnce sync.Once
	usage     Usage
}

var (
	codeCache     syntax.Cache[struct{}, []code]
	templateCache syntax.Cache[*syntax.File, *Template]
)

// Read returns the template of a file, which is empty outside the Helm dialect.
func Read(f *syntax.File) *Template {
	if f.Dialect() != syntax.Helm {
		return &Template{}
	}
	t, _ := templateCache.Get(f.Document(0).Document, f, func(*syntax.Document) (*Template, bool) {
		t := &Template{}
		for doc := range f.Documents() {
			codes, _ := codeCache.Get(doc.Document, struct{}{}, parseActions)
			statements := make([]Statement, len(codes))
			t.Statements = slices.Grow(t.Statements, len(codes))
			for i, action := range doc.Actions() {
				statements[i] = Statement{Action: action, Doc: doc, code: &codes[i]}
				t.Statements = append(t.Statements, &statements[i])
			}
		}
		t.pairBlocks()
		return t, true
	})
	return t
}

func parseActions(doc *syntax.Document) ([]code, bool) {
	codes, room := make([]code, len(doc.Actions())), &slabs{}
	for i, action := range doc.Actions() {
		if action.Keyword == "/*" {
			continue
		}
		c, p := &codes[i], exprParser{text: doc.Text()[:action.Code.End], at: action.Code.Start, slabs: room}
		if word, found := p.keyword("if", "else", "end", "range", "with", "define", "block", "template", "break", "continue"); found {
			c.Keywords = cut(&p.fields, 1)
			c.Keywords[0] = word
		}
		if action.Keyword == "else" {
			if word, found := p.keyword("if", "with"); found {
				c.Keywords = append(c.Keywords, word)
			}
		}
		c.Targets, c.Declares = p.targets()
		c.Expr = p.pipeline(false)
	}
	return codes, true
}

// At returns the statement that has a cursor at the file's offset between its braces, or nil.
func (t *Template) At(offset int) *Statement {
	i := sort.Search(len(t.Statements), func(i int) bool {
		s := t.Statements[i]
		return s.Doc.Offset+s.Start+len("{{") > offset
	})
	if i == 0 {
		return nil
	}
	s := t.Statements[i-1]
	end := s.End
	if !s.Unclosed {
		end -= len("}}")
	}
	if offset > s.Doc.Offset+end {
		return nil
	}
	return s
}

// In returns the statements that overlap a span of the file.
func (t *Template) In(span syntax.Span) []*Statement {
	all := t.Statements
	all = all[sort.Search(len(all), func(i int) bool { return all[i].Doc.Offset+all[i].End > span.Start }):]
	return all[:sort.Search(len(all), func(i int) bool { return all[i].Doc.Offset+all[i].Start >= span.End })]
}

// A Mention is the name of a named template, where it is defined or used.
type Mention struct {
	Name    // without its quotes
	Defines bool
}

// Mentions lists the named templates that the statement defines or uses.
func (s *Statement) Mentions() []Mention {
	var mentions []Mention
	add := func(e *Expr, defines bool) {
		if e == nil || e.Kind != String {
			return
		}
		span := syntax.Span{Start: e.Head.Start + 1, End: e.Head.End}
		if _, closed := e.Literal(); closed {
			span.End--
		}
		mentions = append(mentions, Mention{Name{span, span.In(s.Doc.Text())}, defines})
	}
	if word := s.lastKeyword(); word == "define" || word == "block" || word == "template" {
		add(s.Expr, word != "template")
	}
	for e := range s.Expr.All() {
		if e.Calls() == "include" && len(e.Args) > 0 {
			add(e.Args[0], false)
		}
	}
	return mentions
}

func (s *Statement) lastKeyword() string {
	if len(s.Keywords) == 0 {
		return ""
	}
	return s.Keywords[len(s.Keywords)-1].Text
}

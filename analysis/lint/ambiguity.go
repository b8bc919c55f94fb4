package lint

import (
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// An Ambiguity is a scalar that ambiguous-scalar reports, with the ways to settle it.
type Ambiguity struct {
	Node    syntax.Node
	Reading scalar.Reading // what the file's reader gets now
	// Quote makes a string of the text, and Resolve writes what is read.
	// Preferred is the finding's preferred fix.
	Quote, Resolve, Preferred Settlement
}

// A Settlement replaces the content of an ambiguous scalar. Where there is
// nothing better, its Text is the scalar's own.
type Settlement struct {
	Text           string
	ChangesMeaning bool // for the file's reader
}

// Ambiguities lists the ambiguous scalars of one of f's documents in order,
// whatever the rule's severity, but for those that a comment says to ignore.
func Ambiguities(f *workspace.File, doc *syntax.Document) []Ambiguity {
	var found []Ambiguity
	collect := Rule{wants: typedPlain, node: func(p *pass, at nodeContext) {
		v, ambiguous := judge(p, at)
		if ambiguous && !isAmbiguityIgnored(f, doc, at.Content()) {
			found = append(found, v.ambiguity())
		}
	}}
	w := walker{pass: &pass{doc: doc, file: f, role: f.Role().In(doc), writer: f.Writer()}, rules: []*Rule{&collect}}
	if root := doc.Root(); root.Exists() && ambiguousScalarRule.applies(w.pass) {
		w.visit(nodeContext{Node: root}, atRoot)
	}
	return found
}

func (v verdict) ambiguity() Ambiguity {
	a := Ambiguity{Node: v.Node, Reading: v.reading, Quote: Settlement{scalar.Quote(v.text), !v.isReadAsWritten()}}
	a.Resolve, a.Preferred = Settlement{Text: v.text}, Settlement{Text: v.text}
	if v.isReadAsWritten() {
		a.Resolve = a.Quote
	} else if text := v.spell(v.reading); text != "" {
		a.Resolve.Text = text
	}
	switch v.preferred {
	case quoting:
		a.Preferred = a.Quote
	case resolving:
		a.Preferred = Settlement{v.resolved, v.resolved != a.Resolve.Text}
	}
	return a
}

func isAmbiguityIgnored(f *workspace.File, doc *syntax.Document, span syntax.Span) bool {
	finding := Finding{Span: span, Rule: ambiguousScalarRule.Name}
	return ignoresOf(doc).silences(finding) || fileIgnoresOf(f.File).silences(finding)
}

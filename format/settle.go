package format

import (
	"fmt"
	"strings"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// Ambiguous says how [Convert] settles scalars such as NO and 1.20.
type Ambiguous string

// The ways to settle an ambiguous scalar. The empty one is Infer.
const (
	Infer       Ambiguous = "infer"   // by each finding's preferred fix
	Quote       Ambiguous = "quote"   // as the string that was written
	Resolve     Ambiguous = "resolve" // as the value that the reader gets
	KeepSpelled Ambiguous = "keep"    // not at all
)

func (how Ambiguous) settlement(a lint.Ambiguity) lint.Settlement {
	switch how {
	case Quote:
		return a.Quote
	case Resolve:
		return a.Resolve
	case KeepSpelled:
		return lint.Settlement{Text: a.Node.Text()}
	}
	return a.Preferred
}

// settle returns the document with its ambiguous scalars respelled, and a notice
// for each.
func (c converter) settle(doc *syntax.Document) (_ *syntax.Document, o outcome) {
	var edits []syntax.Edit
	scope := c.scope(doc).Span()
	for _, a := range lint.Ambiguities(c.file, doc) {
		span, old := a.Node.Content(), a.Node.Text()
		if span.Start < scope.Start || span.End > scope.End {
			continue
		}
		switch s := c.Ambiguous.settlement(a); {
		case s.Text == old && c.reader.Changes(old):
			o.notices = append(o.notices, c.unsettled(a.Node, ""))
		case s.Text != old && s.ChangesMeaning:
			edits = append(edits, syntax.Edit{Span: span, Text: s.Text})
			o.reinterpreted = append(o.reinterpreted, edits[len(edits)-1])
			o.notices = append(o.notices, Notice{span, Reinterpreted, fmt.Sprintf("`%s` is now `%s`; %s read it as %s", old, s.Text, c.firstReader(), a.Reading)})
		case s.Text != old:
			edits = append(edits, syntax.Edit{Span: span, Text: s.Text})
			o.notices = append(o.notices, c.settled(a.Node, s.Text))
		}
	}
	for _, n := range c.jsonNumbers(doc) {
		text := c.reader.Value(n.Text()).Text
		edits = append(edits, syntax.Edit{Span: n.Span(), Text: text})
		o.notices = append(o.notices, c.settled(n, text))
	}
	if len(edits) == 0 {
		return doc, o
	}
	settled, refusal := reparse(syntax.Apply(doc.Text(), edits))
	if refusal == nil && settled.Root().Size() != doc.Root().Size() {
		refusal = mismatch(edits[0].Span, "change this document")
	}
	o.refusal = refusal
	return settled, o
}

func (c converter) settled(n syntax.Node, text string) Notice {
	if notice, differs := c.forOtherReader(n, text); differs && c.Ambiguous != Resolve {
		return notice
	}
	return Notice{n.Content(), Settled, fmt.Sprintf("`%s` is now `%s`, which is how %s read it", n.Text(), text, c.firstReader())}
}

// jsonNumbers returns the fractions, such as 1.20, that are plain to see in JSON
// and would be taken for mistyped strings in YAML.
func (c converter) jsonNumbers(doc *syntax.Document) (numbers []syntax.Node) {
	if c.Ambiguous == KeepSpelled || c.Ambiguous == Quote || c.reader != scalar.Kubernetes || c.namedKYAML || !doc.IsJSON() {
		return nil
	}
	for n := range doc.Nodes() {
		if text := n.Text(); n.IsPlain() && strings.ContainsAny(text, ".eE") && c.reader.Changes(text) && c.reader.TypeOf(text) == scalar.Float && !c.isCustomary(n) {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

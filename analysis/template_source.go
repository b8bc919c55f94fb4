package analysis

import (
	"context"
	"fmt"
	"strings"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
)

// templateSource knows template parameters and their placeholders.
var templateSource = source{
	complete: completePlaceholder,
	hover:    hoverParameter,
	name:     parameterName,
	tokens:   parameterTokens,
	hints:    defaultHints,
}

// A mention is a parameter's name in a placeholder or in its declaration.
type mention struct {
	template  *template.Template
	parameter *template.Parameter
	name      syntax.Span // within the cursor's document
	whole     syntax.Span // with the braces
	use       template.Use
}

func mentionAt(c cursor) (mention, bool) {
	t := template.For(c.file.File, c.doc)
	if t == nil {
		return mention{}, false
	}
	if use, found := t.UseAt(c.doc.Document, c.at); found {
		p := t.Lookup(use.Name)
		return mention{t, p, use.NameSpan(), use.Span, use}, p != nil
	}
	if c.doc.Document == t.Document.Document && t.List.Span().Holds(c.at) {
		for _, p := range t.Parameters {
			if n := p.NameNode(); n.Content().Holds(c.at) {
				return mention{template: t, parameter: p, name: declaredSpan(p), whole: n.Content()}, true
			}
		}
	}
	return mention{}, false
}

// declaredSpan covers the name in a parameter's entry, without quotes.
func declaredSpan(p *template.Parameter) syntax.Span {
	n := p.NameNode()
	if at := strings.Index(n.Text(), p.Name); at >= 0 {
		return syntax.Span{Start: at, End: at + len(p.Name)}.Shift(n.Content().Start)
	}
	return n.Content()
}

func hoverParameter(c cursor) (Tooltip, bool) {
	m, found := mentionAt(c)
	if !found {
		return Tooltip{}, false
	}
	return Tooltip{c.inFile(m.whole), describeParameter(m.parameter)}, true
}

func describeParameter(p *template.Parameter) string {
	title := markdownCode(p.Name)
	if p.DisplayName != "" {
		title = "**" + markdownText(abridge(p.DisplayName, excerptWidth)) + "** " + title
	}
	kind := string(p.Control())
	if bounds := p.Bounds(); bounds != "" {
		kind += ", " + bounds
	}
	if p.Required && p.Default == "" && p.From == "" {
		kind += ", required"
	}
	facts := []string{"- Type: " + kind}
	switch {
	case p.Default != "":
		facts = append(facts, "- Default: "+markdownCode(shownDefault(p, excerptWidth)))
	case p.From != "":
		facts = append(facts, "- Generated from "+markdownCode(p.From))
	}
	if len(p.Options) > 0 {
		options := make([]string, len(p.Options))
		for i, option := range p.Options {
			options[i] = markdownCode(option)
		}
		facts = append(facts, "- Options: "+strings.Join(options, ", "))
	}
	if p.PatternHint != "" {
		facts = append(facts, "- Must be "+markdownText(p.PatternHint))
	} else if p.Pattern != "" {
		facts = append(facts, "- Pattern: "+markdownCode(p.Pattern))
	}
	return paragraphs(title, markdownText(p.Description), strings.Join(facts, "\n"))
}

// shownDefault keeps a password from spreading over a screen that may be shared.
func shownDefault(p *template.Parameter, width int) string {
	if p.Control() == template.Password {
		return "********"
	}
	return abridge(p.Default, width)
}

func parameterName(_ context.Context, c cursor) (name, bool) {
	m, found := mentionAt(c)
	if !found || !m.template.Certain {
		return name{}, false
	}
	t, old := m.template, m.parameter.Name
	occurrences := func(bool) []Occurrence {
		var all []Occurrence
		for _, p := range t.Parameters {
			if p.Name == old {
				all = append(all, Occurrence{Location{c.file, declaredSpan(p).Shift(t.Document.Offset)}, true})
			}
		}
		for d, use := range t.AllUses() {
			if use.Name == old {
				all = append(all, Occurrence{Location{c.file, use.NameSpan().Shift(d.Offset)}, false})
			}
		}
		return all
	}
	rename := func(to string) ([]syntax.Edit, error) { return renameParameter(t, old, to) }
	return name{span: c.inFile(m.name), occurrences: occurrences, rename: rename}, true
}

func renameParameter(t *template.Template, old, to string) ([]syntax.Edit, error) {
	if !template.IsName(to) {
		return nil, fmt.Errorf("%q cannot name a parameter: use letters, digits and _", to)
	}
	if to != old && t.Lookup(to) != nil {
		return nil, fmt.Errorf("the template already has a parameter named %s", to)
	}
	var edits []syntax.Edit
	for d, use := range t.AllUses() {
		if use.Name == old {
			edits = append(edits, syntax.Edit{Span: use.NameSpan().Shift(d.Offset), Text: to})
		} else if use.Name == to && template.IsScript(use.Node) {
			return nil, fmt.Errorf("a script in the template has its own ${%s}, which the parameter would replace", to)
		}
	}
	for _, p := range t.Parameters {
		if p.Name != old {
			continue
		}
		change := syntax.Edit{Span: declaredSpan(p), Text: to}
		if n := p.NameNode(); change.Span == n.Content() && (!n.IsPlain() || !scalar.IsString(to)) {
			change.Text = edit.Scalar(n, edit.String(to))
		}
		edits = append(edits, syntax.Edit{Span: change.Shift(t.Document.Offset), Text: change.Text})
	}
	return edits, nil
}

func parameterTokens(part filePart) []Token {
	t := template.For(part.file.File, part.doc)
	if t == nil || !t.Certain {
		return nil
	}
	var tokens []Token
	for _, use := range t.Uses(part.doc.Document) {
		if use.Touches(part.span) && t.Lookup(use.Name) != nil {
			tokens = append(tokens, Token{Span: use.Shift(part.doc.Offset), Kind: TokenParameter})
		}
	}
	if part.doc.Document != t.Document.Document {
		return tokens
	}
	for _, p := range t.Parameters {
		// An alias puts the name in another entry, which has its own token.
		if span := declaredSpan(p); span.Touches(part.span) && p.Node.Get("name") == p.NameNode() {
			tokens = append(tokens, Token{span.Shift(part.doc.Offset), TokenParameter, true})
		}
	}
	return tokens
}

func defaultHints(part filePart, options HintOptions) []InlayHint {
	const width = 32
	t := template.For(part.file.File, part.doc)
	if !options.ParameterDefaults || t == nil {
		return nil
	}
	var hints []InlayHint
	for _, use := range t.Uses(part.doc.Document) {
		p := t.Lookup(use.Name)
		if p == nil || p.Default == "" || !use.Touches(part.span) {
			continue
		}
		end := use.End
		if use.IsWhole() {
			end = use.Node.Span().End // past the quote
		}
		hints = append(hints, InlayHint{part.doc.Offset + end, "= " + shownDefault(p, width), "The default of " + p.Label()})
	}
	return hints
}

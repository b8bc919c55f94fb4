// Package templatefeatures gives the editor features and refactorings of kyaml's templates.
package templatefeatures

import (
	"context"
	"fmt"
	"strings"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
)

// Source knows template parameters and their placeholders.
var Source = feature.Source{
	Complete: completePlaceholder,
	Hover:    hoverParameter,
	Name:     parameterName,
	Tokens:   parameterTokens,
	Hints:    defaultHints,
}

// A mention is a parameter's name in a placeholder or in its declaration.
type mention struct {
	template  *template.Template
	parameter *template.Parameter
	name      syntax.Span // within the cursor's document
	whole     syntax.Span // with the braces
	use       template.Use
}

func mentionAt(c feature.Cursor) (mention, bool) {
	t := template.For(c.File.File, c.Doc)
	if t == nil {
		return mention{}, false
	}
	if use, found := t.UseAt(c.Doc.Document, c.At); found {
		p := t.Lookup(use.Name)
		return mention{t, p, use.NameSpan(), use.Span, use}, p != nil
	}
	if c.Doc.Document == t.Document.Document && t.List.Span().Holds(c.At) {
		for _, p := range t.Parameters {
			if n := p.NameNode(); n.Content().Holds(c.At) {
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

func hoverParameter(c feature.Cursor) (feature.Tooltip, bool) {
	m, found := mentionAt(c)
	if !found {
		return feature.Tooltip{}, false
	}
	return feature.Tooltip{Span: c.InFile(m.whole), Markdown: describeParameter(m.template, m.parameter)}, true
}

func describeParameter(t *template.Template, p *template.Parameter) string {
	title := markdown.Code(p.Name)
	if p.DisplayName != "" {
		title = "**" + markdown.Text(markdown.Abridge(p.DisplayName, markdown.ExcerptWidth)) + "** " + title
	}
	kind := string(t.Control(p))
	if bounds := p.Bounds(); bounds != "" {
		kind += ", " + bounds
	}
	if p.Required && p.Default == "" && p.From == "" {
		kind += ", required"
	}
	facts := []string{"- Type: " + kind}
	switch {
	case p.Default != "":
		facts = append(facts, "- Default: "+markdown.Code(shownDefault(t, p, markdown.ExcerptWidth)))
	case p.From != "":
		facts = append(facts, "- Generated from "+markdown.Code(p.From))
	}
	if len(p.Options) > 0 {
		options := make([]string, len(p.Options))
		for i, option := range p.Options {
			options[i] = markdown.Code(option)
		}
		facts = append(facts, "- Options: "+strings.Join(options, ", "))
	}
	if p.PatternHint != "" {
		facts = append(facts, "- Must be "+markdown.Text(p.PatternHint))
	} else if p.Pattern != "" {
		facts = append(facts, "- Pattern: "+markdown.Code(p.Pattern))
	}
	return markdown.Paragraphs(title, markdown.Text(p.Description), strings.Join(facts, "\n"))
}

// shownDefault keeps a password from spreading over a screen that may be shared.
func shownDefault(t *template.Template, p *template.Parameter, width int) string {
	if t.Control(p) == template.Password {
		return "********"
	}
	return markdown.Abridge(p.Default, width)
}

func parameterName(_ context.Context, c feature.Cursor) (feature.Name, bool) {
	m, found := mentionAt(c)
	if !found || !m.template.Certain {
		return feature.Name{}, false
	}
	t, old := m.template, m.parameter.Name
	occurrences := func(bool) []feature.Occurrence {
		var all []feature.Occurrence
		for _, p := range t.Parameters {
			if p.Name == old {
				all = append(all, feature.Occurrence{Location: feature.Location{File: c.File, Span: declaredSpan(p).Shift(t.Document.Offset)}, Declaration: true})
			}
		}
		for d, use := range t.AllUses() {
			if use.Name == old {
				all = append(all, feature.Occurrence{Location: feature.Location{File: c.File, Span: use.NameSpan().Shift(d.Offset)}, Declaration: false})
			}
		}
		return all
	}
	rename := func(to string) ([]syntax.Edit, error) { return renameParameter(t, old, to) }
	return feature.Name{Span: c.InFile(m.name), Occurrences: occurrences, Rename: rename}, true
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

func parameterTokens(part feature.Part) []feature.Token {
	t := template.For(part.File.File, part.Doc)
	if t == nil || !t.Certain {
		return nil
	}
	var tokens []feature.Token
	for _, use := range t.Uses(part.Doc.Document) {
		if use.Touches(part.Span) && t.Lookup(use.Name) != nil {
			tokens = append(tokens, feature.Token{Span: use.Shift(part.Doc.Offset), Kind: feature.TokenParameter})
		}
	}
	if part.Doc.Document != t.Document.Document {
		return tokens
	}
	for _, p := range t.Parameters {
		// An alias puts the name in another entry, which has its own token.
		if span := declaredSpan(p); span.Touches(part.Span) && p.Node.Get("name") == p.NameNode() {
			tokens = append(tokens, feature.Token{Span: span.Shift(part.Doc.Offset), Kind: feature.TokenParameter, Declaration: true})
		}
	}
	return tokens
}

func defaultHints(part feature.Part, options feature.HintOptions) []feature.InlayHint {
	const width = 32
	t := template.For(part.File.File, part.Doc)
	if !options.ParameterDefaults || t == nil {
		return nil
	}
	var hints []feature.InlayHint
	for _, use := range t.Uses(part.Doc.Document) {
		p := t.Lookup(use.Name)
		if p == nil || p.Default == "" || !use.Touches(part.Span) {
			continue
		}
		end := use.End
		if use.IsWhole() {
			end = use.Node.Span().End // past the quote
		}
		hints = append(hints, feature.InlayHint{Offset: part.Doc.Offset + end, Label: "= " + shownDefault(t, p, width), Tooltip: "The default of " + p.Label()})
	}
	return hints
}

package lint

import (
	"iter"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/analysis/workspace"
)

func templateRules() []*Rule {
	return []*Rule{
		&invalidParameterRule, &duplicateParameterRule, &undeclaredParameterRule, &unusedParameterRule,
		&embeddedPlaceholderRule, &mistypedPlaceholderRule,
	}
}

// templatesIn leaves out a parameters list that may be another tool's.
func templatesIn(f *workspace.File) iter.Seq[*template.Template] {
	return func(yield func(*template.Template) bool) {
		for t := range template.All(f.File) {
			if t.Certain && !yield(t) {
				return
			}
		}
	}
}

// declaredUses yields the placeholders of the pass's document that name a parameter.
func declaredUses(p *pass) iter.Seq2[*template.Template, template.Use] {
	return func(yield func(*template.Template, template.Use) bool) {
		t := template.For(p.file.File, syntax.Placed{Document: p.doc})
		if t == nil || !t.Certain {
			return
		}
		for _, use := range t.Uses(p.doc) {
			if t.Lookup(use.Name) != nil && !yield(t, use) {
				return
			}
		}
	}
}

func parametersContext(f *workspace.File) string { return template.Fingerprint(f.File) }

func removeParameterFix(title string, parameter *template.Parameter) Fix {
	return newFix(title, func() []syntax.Edit { return []syntax.Edit{parameter.Removal()} })
}

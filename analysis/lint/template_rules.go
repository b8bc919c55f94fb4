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

// templatesIn leaves out a parameters list that may be another tool's, or is a chart's value.
func templatesIn(f *workspace.File) iter.Seq[*template.Template] {
	return func(yield func(*template.Template) bool) {
		for t := range template.All(f.File) {
			if t.Certain && f.Kind != workspace.HelmValues && !yield(t) {
				return
			}
		}
	}
}

// parametersContext tells the document rules that the last document's parameters
// are no field. It leaves out their names, so that typing one rechecks no other document.
func parametersContext(f *workspace.File) string {
	if t := template.Of(f.File); t != nil && t.Certain {
		return "template"
	}
	return ""
}

func removeParameterFix(title string, parameter *template.Parameter) Fix {
	return newFix(title, func() []syntax.Edit { return []syntax.Edit{parameter.Removal()} })
}

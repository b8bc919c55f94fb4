package lint

import (
	"iter"
	"slices"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/internal/helmbuild"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// withRenderings joins what reading a chart's template finds with what rendering it
// does. Reading names the cause and has the fix, and rendering knows the harm.
func withRenderings(f *workspace.File, read iter.Seq[Finding], rendered []Finding) iter.Seq[Finding] {
	own, template := slices.Collect(read), helm.Read(f.File)
	rendered = slices.DeleteFunc(rendered, func(built Finding) bool {
		i := len(own) - 1 // the last cause above it is the nearest
		for i >= 0 && !explains(template, own[i], built) {
			i--
		}
		if i < 0 {
			return false
		}
		if _, isSet := f.Settings.Rules[own[i].Rule]; !isSet {
			own[i].Severity = min(own[i].Severity, built.Severity)
		}
		own[i].needs &^= renderedFault
		return true
	})
	own = slices.DeleteFunc(own, func(cause Finding) bool { return cause.needs&renderedFault != 0 })
	return slices.Values(onePerMistake(append(own, rendered...)))
}

// explains reports whether a finding in a template's text is the cause of one in its rendering.
func explains(template *helm.Template, cause, built Finding) bool {
	breaksText := built.Rule == syntaxRule.Name || built.Rule == helmbuild.InvalidAction
	switch cause.Rule {
	case unbalancedActionRule.Name:
		return built.Rule == helmbuild.InvalidAction
	case syntaxRule.Name:
		return breaksText || cause.Touches(built.Span)
	case misindentedActionRule.Name, yamlInBracketsRule.Name:
		if built.Rule == syntaxRule.Name && (cause.Start <= built.End || cause.Rule == yamlInBracketsRule.Name) {
			return true
		}
	case swallowedFalseRule.Name:
		return false
	}
	action := template.At(cause.Start)
	inSameAction := action != nil && action == template.At(built.Start+len("{{")) && built.Rule != helmbuild.InvalidAction
	return (cause.Touches(built.Span) || inSameAction) && (cause.Severity <= Warning || cause.Rule == unknownValueRule.Name)
}

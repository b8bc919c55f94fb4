package lint

import (
	"iter"
	"slices"
	"sort"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/internal/helmbuild"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// withRenderings joins what reading a chart's template finds with what rendering it
// does. Reading names the cause and has the fix, and rendering knows the harm.
func withRenderings(f *workspace.File, read iter.Seq[Finding], rendered []Finding) iter.Seq[Finding] {
	own, template := slices.Collect(read), helm.Read(f.File)
	harms := make([]*Finding, len(own)) // the worst that each causes
	longest := 0
	for _, cause := range own {
		longest = max(longest, cause.Len())
	}
	rendered = slices.DeleteFunc(rendered, func(built Finding) bool {
		reach := reachOf(template, built)
		// The last cause above it is the nearest.
		for i := sort.Search(len(own), func(i int) bool { return own[i].Start > reach.End }) - 1; i >= 0 && own[i].Start+longest >= reach.Start; i-- {
			if explains(template, own[i], built) {
				if harms[i] == nil || built.Severity < harms[i].Severity {
					harms[i] = &built
				}
				return true
			}
		}
		return false
	})
	isRendered := buildsOf(f).builds > 0
	for i, harm := range harms {
		cause := &own[i]
		_, isSet := f.Settings.Rules[cause.Rule]
		switch {
		case harm == nil && cause.needs&renderedFault != 0:
			cause.Rule = ""
		case isSet:
		case harm != nil && harm.Severity == Error:
			cause.Severity = Error
		case isRendered && cause.Severity == Error && cause.Rule != unbalancedActionRule.Name && isInBranch(template, cause.Start):
			cause.Severity = Warning // the defaults do not lead there
		case harm != nil:
			cause.Severity = min(cause.Severity, harm.Severity)
		}
		if harm != nil {
			cause.Message += helmbuild.Condition(harm.Message)
		}
	}
	own = slices.DeleteFunc(own, func(cause Finding) bool { return cause.Rule == "" })
	return slices.Values(onePerMistake(append(own, rendered...)))
}

// isInBranch reports whether an if, a with or a range is open at an offset.
func isInBranch(template *helm.Template, offset int) bool {
	before := template.In(syntax.Span{End: offset})
	if len(before) == 0 {
		return false
	}
	last := before[len(before)-1]
	if last.Keyword == "end" && last.Block != nil {
		return last.Block.Block != nil
	}
	return last.Block != nil || last.Opens() || last.Keyword == "else"
}

func breaksText(built Finding) bool {
	return built.Rule == helmbuild.InvalidOutput || built.Rule == helmbuild.InvalidAction
}

// reachOf returns the span that the cause of a finding in a rendering touches.
func reachOf(template *helm.Template, built Finding) syntax.Span {
	if breaksText(built) {
		return syntax.Span{End: syntax.MaxFileSize}
	}
	if s := template.At(built.Start + len("{{")); s != nil {
		return syntax.Span{Start: min(built.Start, s.Doc.Offset+s.Start), End: max(built.End, s.Doc.Offset+s.End)}
	}
	return built.Span
}

// explains reports whether a finding in a template's text is the cause of one in its rendering.
func explains(template *helm.Template, cause, built Finding) bool {
	switch cause.Rule {
	case unbalancedActionRule.Name:
		return built.Rule == helmbuild.InvalidAction
	case syntaxRule.Name:
		return breaksText(built) || cause.Touches(built.Span)
	case misindentedActionRule.Name, yamlInBracketsRule.Name:
		if built.Rule == helmbuild.InvalidOutput && (cause.Start <= built.End || cause.Rule == yamlInBracketsRule.Name) {
			return true
		}
	case swallowedFalseRule.Name:
		return false
	}
	action := template.At(cause.Start)
	inSameAction := action != nil && action == template.At(built.Start+len("{{")) && built.Rule != helmbuild.InvalidAction
	return (cause.Touches(built.Span) || inSameAction) && (cause.Severity <= Warning || cause.Rule == unknownValueRule.Name)
}

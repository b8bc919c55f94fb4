package lint

import (
	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func helmRules() []*Rule {
	return append([]*Rule{
		&unbalancedActionRule, &unknownValueRule, &unquotedActionRule, &largeIntegerRule, &misindentedActionRule,
		&yamlInBracketsRule, &swallowedFalseRule,
	}, chartBuildRules()...)
}

// helmExample is where the examples of these rules stand.
const helmExample = "chart/templates/example.yaml"

// An actionPass checks the actions of a Helm template. It runs on the whole
// file, since blocks and their variables reach across documents.
type actionPass struct {
	*filePass
	chart    *helm.Chart
	template *helm.Template
}

// onEachStatement turns a check of one statement into a rule's file hook.
func onEachStatement(check func(actionPass, *helm.Statement)) func(*filePass) {
	return func(p *filePass) {
		if p.file.Dialect() != syntax.Helm {
			return
		}
		actions := actionPass{p, helm.ChartOf(p.file), helm.Read(p.file.File)}
		for _, s := range actions.template.Statements {
			if !s.Unclosed && p.ctx.Err() == nil {
				check(actions, s)
			}
		}
	}
}

// scalarAround returns the scalar whose text holds an action, if one does.
func scalarAround(s *helm.Statement) syntax.Node {
	if n := s.Doc.NodeBefore(s.Start); n.Kind() == syntax.Scalar && n.Span().End >= s.End {
		return n
	}
	return syntax.Node{}
}

// wholeValue returns the unquoted value that is nothing but the action, if there is one.
func wholeValue(s *helm.Statement) syntax.Node {
	n := scalarAround(s)
	if tag, _ := n.Tag(); tag != "" || !n.IsPlain() || n.Content() != s.Span || n.IsKey() {
		return syntax.Node{}
	}
	return n
}

// nameOf says where a default comes from.
func nameOf(d helm.Default) string {
	if d.Path == nil {
		return "The fallback"
	}
	return code(d.Path.String())
}

// Package helmfeatures gives completion, hover, navigation and tokens in the actions of Helm templates, and in a chart's values.
package helmfeatures

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// Source knows the actions of Helm templates.
var Source = feature.Source{Complete: completeAction, Hover: hoverAction, Name: actionName, Tokens: actionTokens}

// An actionWord is the word of an action that a cursor touches.
type actionWord struct {
	helm.Name
	statement *helm.Statement
	expr      *helm.Expr // nil for a keyword, or a variable that is being set
	field     int        // which of expr's fields the word is, or -1
}

func statementAt(c feature.Cursor) *helm.Statement {
	if c.File.Dialect() != syntax.Helm {
		return nil
	}
	return helm.Read(c.File.File).At(c.Offset())
}

// words lists the words of a statement, in no order.
func words(s *helm.Statement) []actionWord {
	var all []actionWord
	for _, name := range slices.Concat(s.Keywords, s.Targets) {
		all = append(all, actionWord{name, s, nil, -1})
	}
	for e := range s.Expr.All() {
		if e.Head.Len() > 0 {
			all = append(all, actionWord{e.Head, s, e, -1})
		}
		for i, field := range e.Fields {
			all = append(all, actionWord{field, s, e, i})
		}
	}
	return all
}

func wordAt(s *helm.Statement, at int) (actionWord, bool) {
	for _, word := range words(s) {
		if word.Holds(at) {
			return word, true
		}
	}
	return actionWord{}, false
}

func mentionOfTemplateAt(s *helm.Statement, at int) (helm.Mention, bool) {
	for _, m := range s.Mentions() {
		if m.Holds(at) {
			return m, true
		}
	}
	return helm.Mention{}, false
}

func (w actionWord) isVariable() bool { return strings.HasPrefix(w.Text, "$") }

// path returns the value that the word stands for.
func (w actionWord) path() helm.Path {
	if w.expr == nil || w.field < 0 && !w.isVariable() {
		return nil
	}
	return w.statement.PathTo(w.expr, w.field+1)
}

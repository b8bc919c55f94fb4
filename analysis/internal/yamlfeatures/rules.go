package yamlfeatures

import (
	"regexp"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/completion"
	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// Rules knows the names of rules, in ignore comments and in settings.
var Rules = feature.Source{Complete: completeIgnoredRule, Hover: hoverRule}

// openIgnore matches a line up to a name in the brackets of an ignore comment.
var openIgnore = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:(?:^|\s)#|/\*)\s*kyaml:\s*ignore\s*\[[\w\s,-]*$`)
})

// ignoredRuleAt returns the name, which may be empty, that an ignore comment has at the cursor.
func ignoredRuleAt(c feature.Cursor) (syntax.Span, bool) {
	const nameBytes = "abcdefghijklmnopqrstuvwxyz0123456789-"
	before, after := c.Doc.Text()[c.At-min(c.Doc.Column(c.At), completion.MaxWord):c.At], c.Doc.Text()[c.At:]
	if !strings.Contains(before, "kyaml:") || !openIgnore().MatchString(before) {
		return syntax.Span{}, false
	}
	if n := c.Doc.NodeAt(c.At); n.Kind() == syntax.Scalar && n.Style() != syntax.Plain && n.Content().Holds(c.At) {
		return syntax.Span{}, false
	}
	return syntax.Span{
		Start: c.At - len(before) + len(strings.TrimRight(before, nameBytes)),
		End:   c.At + len(after) - len(strings.TrimLeft(after, nameBytes)),
	}, true
}

func completeIgnoredRule(c feature.Cursor) ([]feature.Completion, bool) {
	span, found := ignoredRuleAt(c)
	if !found {
		return nil, false
	}
	var items []feature.Completion
	for _, rule := range lint.Rules() {
		items = append(items, feature.Completion{
			Label: rule.Name, Kind: feature.CompleteValue, Detail: rule.Severity.String(), Documentation: rule.Markdown,
			Span: c.InFile(span), Text: rule.Name,
		})
	}
	return items, true
}

func hoverRule(c feature.Cursor) (feature.Tooltip, bool) {
	span, found := ignoredRuleAt(c)
	if n := c.Doc.NodeAt(c.At); !found && n.IsKey() && completion.SetsRules(c.File, n.Parent()) {
		span = feature.UnquotedSpan(n)
	}
	rule, found := lint.RuleNamed(span.In(c.Doc.Text()))
	if !found {
		return feature.Tooltip{}, false
	}
	return feature.Tooltip{Span: c.InFile(span), Markdown: markdown.Paragraphs("**"+rule.Name+"**", rule.Summary+" Default severity: "+rule.Severity.String()+".")}, true
}

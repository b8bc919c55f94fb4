package analysis

import (
	"regexp"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/fragment"
	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// ruleSource knows the names of rules, in ignore comments and in settings.
var ruleSource = source{complete: completeIgnoredRule, hover: hoverRule}

// openIgnore matches a line up to a name in the brackets of an ignore comment.
var openIgnore = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:(?:^|\s)#|/\*)\s*kyaml:\s*ignore\s*\[[\w\s,-]*$`)
})

// ignoredRuleAt returns the name, which may be empty, that an ignore comment has at the cursor.
func ignoredRuleAt(c cursor) (syntax.Span, bool) {
	const nameBytes = "abcdefghijklmnopqrstuvwxyz0123456789-"
	before, after := c.doc.Text()[c.at-min(c.doc.Column(c.at), maxWord):c.at], c.doc.Text()[c.at:]
	if !strings.Contains(before, "kyaml:") || !openIgnore().MatchString(before) {
		return syntax.Span{}, false
	}
	if n := c.doc.NodeAt(c.at); n.Kind() == syntax.Scalar && n.Style() != syntax.Plain && n.Content().Holds(c.at) {
		return syntax.Span{}, false
	}
	return syntax.Span{
		Start: c.at - len(before) + len(strings.TrimRight(before, nameBytes)),
		End:   c.at + len(after) - len(strings.TrimLeft(after, nameBytes)),
	}, true
}

func completeIgnoredRule(c cursor) ([]Completion, bool) {
	span, found := ignoredRuleAt(c)
	if !found {
		return nil, false
	}
	var items []Completion
	for _, rule := range lint.Rules() {
		items = append(items, Completion{
			Label: rule.Name, Kind: CompleteValue, Detail: rule.Severity.String(), Documentation: rule.Markdown,
			Span: c.inFile(span), Text: rule.Name,
		})
	}
	return items, true
}

// setsRules reports whether n stands where settings give the rules' severities.
func setsRules(file *workspace.File, n syntax.Node) bool {
	return file.Kind == workspace.SettingsFile && n.Key().Value() == "rules"
}

// ruleKeys lists the rules, which the schema of settings does not name.
func ruleKeys(p probe, n syntax.Node) []keyChoice {
	if !setsRules(p.file, n) {
		return nil
	}
	var keys []keyChoice
	for _, rule := range lint.Rules() {
		keys = append(keys, givenKey(rule.Name, fragment.Node{Kind: fragment.StringHole}, rule.Summary))
	}
	return keys
}

func hoverRule(c cursor) (Tooltip, bool) {
	span, found := ignoredRuleAt(c)
	if n := c.doc.NodeAt(c.at); !found && n.IsKey() && setsRules(c.file, n.Parent()) {
		span = unquotedSpan(n)
	}
	rule, found := lint.RuleNamed(span.In(c.doc.Text()))
	if !found {
		return Tooltip{}, false
	}
	return Tooltip{c.inFile(span), paragraphs("**"+rule.Name+"**", rule.Summary+" Default severity: "+rule.Severity.String()+".")}, true
}

package lint

//go:generate go test -run TestRulesPageIsCurrent -update

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

// A Rule is one kind of mistake, with the code that finds it. Every hook is
// optional: a rule with none has its findings reported by another rule's hook.
type Rule struct {
	Name     string
	Severity Severity // a finding may have another, and settings override both
	Summary  string   // one sentence
	Doc      string   // Markdown paragraphs: the harm, and what the fixes do
	// Bad is a file with the mistake, and Good the same file without it. A test
	// checks both, under ExamplePath if the rule needs a certain kind of file.
	Bad, Good, ExamplePath string
	// ExampleFiles holds, by name, the other files that the examples need.
	ExampleFiles map[string]string

	// needs is what must be known for sure. Where it is not, a finding is dropped.
	needs facts

	// applies says whether to run the node, document, problem and object hooks on a document.
	applies func(*pass) bool
	// node runs on each node that has one of the traits in wants, parents first. It may look at
	// the map around the node and the keys above. For more, add to [pass.subtreeContext].
	node  func(*pass, nodeContext)
	wants traits
	// document runs once on each document.
	document func(*pass)
	// problems turn what validation finds into findings, by its fault.
	problems problemHooks
	// object runs after validation on each root, and each object in a List or a Template.
	object func(*inspection)
	// project runs on each document whose objects meet others, and again when the summary of any of those changes.
	project func(*projectPass)
	// file runs on every check, so it reads only summaries from a [syntax.Cache].
	file func(*filePass)
	// context returns all that the hooks on one document take from the file's
	// other documents. When it changes, every document is checked again.
	context func(*workspace.File) string
	// supersedes names the rules that would report the same mistake. Their
	// findings go if they start inside one of this rule's and are no more severe.
	supersedes []string
	// takesSeverity lets more severe ones go too, and raises the finding to their severity.
	takesSeverity bool
}

type problemHooks map[schema.Fault]func(*inspection, syntax.Node, schema.Problem)

// Facts are what the text may leave open, because a template, a patch or a build stands between it and the reader.
type facts uint8

const (
	knownParent   facts = 1 << iota // an entry ends up in the collection that it is written in
	knownValue                      // a value reaches the reader as it is written
	knownSchema                     // the field is meant for the cluster whose schema we have
	allFields                       // nothing else adds fields to the object
	renderedFault                   // the chart's rendering goes wrong there too
	allObjects                      // no unread part of the build adds objects
)

func coreRules() []*Rule {
	return []*Rule{
		&syntaxRule, &nonstandardSyntaxRule, &kubernetesSyntaxRule, &templateTextRule, &duplicateKeyRule,
		&undefinedAliasRule, &unusedAnchorRule, &ambiguousScalarRule, &accidentalTagRule, &decimalModeRule, &kyamlStyleRule,
		&unfinishedEntryRule, &invalidSettingRule, &unknownRuleRule,
	}
}

func schemaRules() []*Rule {
	return []*Rule{
		&unknownFieldRule, &misplacedFieldRule, &wrongTypeRule, &invalidValueRule, &missingFieldRule,
		&conflictingFieldRule, &duplicateItemRule, &failedCRDRule, &deprecatedFieldRule,
		&removedAPIRule, &deprecatedAPIRule, &unreleasedAPIRule, &unknownKindRule,
		&mismatchedSelectorRule, &undefinedVolumeRule, &unavailableSchemaRule,
	}
}

// intentRules find what a real tool accepts, but nobody meant.
func intentRules() []*Rule {
	return []*Rule{
		&tinyQuantityRule, &duplicateEnvRule, &emptyLabelRule, &secretLineBreakRule, &mistypedBlockHeaderRule,
		&quotedTemplateRule, &unescapedDollarRule, &embeddedSyntaxRule,
	}
}

// The registry is filled by init, since the rules refer to it in turn.
var registry []*Rule

// rulesWith lists the rules that have each hook.
var rulesWith struct{ node, document, problems, object, project, file, context []*Rule }

func init() {
	registry = slices.Concat(coreRules(), schemaRules(), intentRules(), projectRules(), templateRules(), helmRules(), kustomizeRules())
	for _, rule := range registry {
		add := func(list *[]*Rule, has bool) {
			if has {
				*list = append(*list, rule)
			}
		}
		add(&rulesWith.node, rule.node != nil)
		add(&rulesWith.document, rule.document != nil)
		add(&rulesWith.problems, rule.problems != nil)
		add(&rulesWith.object, rule.object != nil)
		add(&rulesWith.project, rule.project != nil)
		add(&rulesWith.file, rule.file != nil)
		add(&rulesWith.context, rule.context != nil)
	}
}

func ruleNamed(name string) *Rule {
	for _, rule := range registry {
		if rule.Name == name {
			return rule
		}
	}
	return nil
}

func ruleNames() []string {
	names := make([]string, len(registry))
	for i, rule := range registry {
		names[i] = rule.Name
	}
	return names
}

// Rules returns every rule.
func Rules() []Rule {
	rules := make([]Rule, len(registry))
	for i, rule := range registry {
		rules[i] = *rule
	}
	return rules
}

// RuleNamed returns the rule with the given name.
func RuleNamed(name string) (Rule, bool) {
	if rule := ruleNamed(name); rule != nil {
		return *rule, true
	}
	return Rule{}, false
}

// Markdown returns the rule's documentation, without a heading.
func (r Rule) Markdown() string {
	text := fmt.Sprintf("%s Default severity: %s.\n\n%s\n", r.Summary, r.Severity, strings.TrimSpace(r.Doc))
	where := ""
	if r.ExamplePath != "" {
		where = ", in `" + r.ExamplePath + "`"
	}
	for _, name := range slices.Sorted(maps.Keys(r.ExampleFiles)) {
		text += captioned("Given this `"+name+"`", r.ExampleFiles[name])
	}
	return text + captioned("Reported"+where, r.Bad) + captioned("Corrected", r.Good)
}

func captioned(caption, example string) string {
	if example == "" {
		return ""
	}
	return fmt.Sprintf("\n%s:\n\n```yaml\n%s\n```\n", caption, strings.Trim(example, "\n"))
}

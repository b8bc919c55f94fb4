package lint

import (
	"context"
	"slices"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/internal/fragment"
	"github.com/kyaml/kyaml/analysis/internal/role"
	"github.com/kyaml/kyaml/analysis/internal/subtree"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A reporter gathers the findings of the rules.
type reporter struct {
	levels   map[string]workspace.Level
	current  *Rule
	findings []Finding
}

// ruleOf returns the rule that a finding names, or else the one whose hook is running.
func (r *reporter) ruleOf(f Finding) *Rule {
	if f.Rule != "" {
		return ruleNamed(f.Rule)
	}
	return r.current
}

// report adds a finding. Its Severity defaults to that of its rule.
func (r *reporter) report(f Finding) {
	rule := r.ruleOf(f)
	f.Rule, f.needs = rule.Name, f.needs|rule.needs
	if f.Severity == 0 {
		f.Severity = rule.Severity
	}
	switch r.levels[rule.Name] {
	case workspace.LevelOff:
		return
	case workspace.LevelError:
		f.Severity = Error
	case workspace.LevelWarning:
		f.Severity = Warning
	case workspace.LevelInformation:
		f.Severity = Information
	case workspace.LevelHint:
		f.Severity = Hint
	}
	if len(r.findings) == cap(r.findings) {
		r.findings = slices.Grow(r.findings, len(r.findings)) // append grows a long list by only a quarter
	}
	r.findings = append(r.findings, f)
}

// A pass checks one document. Spans and edits count from the document's start.
type pass struct {
	reporter
	doc *syntax.Document
	// file is nil once the pass ends, lest a cached fix keep old snapshots alive.
	file *workspace.File
	role role.Role // of the document

	// guessed holds, by their starts, the stretches that a syntax error before them has put in the wrong place.
	guessed []syntax.Span

	writer edit.Writer // outlives the pass, for its fixes

	plan   *subtree.Plan
	faults []int // offsets of what validation found, for the plan

	kyaml      *bool // once known
	keys       keyTable
	mergeSteps int
}

// enter makes a rule the current one, and reports whether it applies to the document.
func (p *pass) enter(rule *Rule) bool {
	p.current = rule
	return (p.role.Name != role.Payload || judgesPayload(rule)) && (rule.applies == nil || rule.applies(p))
}

// isKYAML reports whether the document means to keep to KYAML.
func (p *pass) isKYAML() bool {
	if p.kyaml == nil {
		p.kyaml = new(p.writer.KYAML || p.writer.NotationOf(p.doc) == fragment.KYAML && !p.doc.IsJSON())
	}
	return *p.kyaml
}

// isJSON reports whether the document is strict JSON that is meant as such.
func (p *pass) isJSON() bool { return !p.writer.KYAML && p.doc.IsJSON() }

// A filePass checks a whole file. Spans and edits count from the file's start.
type filePass struct {
	reporter
	ctx  context.Context
	file *workspace.File
}

// reportIn adds a finding whose spans and edits count from a document's start.
func (p *filePass) reportIn(doc syntax.Placed, f Finding) { p.report(f.shift(doc.Offset)) }

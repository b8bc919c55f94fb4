package lint

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sort"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/helmbuild"
	"github.com/kyaml/kyaml/analysis/internal/role"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A cacheKey is all that a document's findings depend on besides its text.
type cacheKey struct {
	path     string
	settings *workspace.Settings
	reader   scalar.Reader
	kind     workspace.Kind
	role     role.Role
	revision uint64
	context  string
}

var findingsCache syntax.Cache[cacheKey, []Finding]

func keyOf(f *workspace.File) cacheKey {
	key := cacheKey{f.Path, f.Settings, f.Reader, f.Kind, f.Role(), f.Revision(), ""}
	for _, rule := range rulesWith.context {
		key.context += rule.context(f) + "\x00"
	}
	return key
}

// Check returns a file's findings in the order of the text. The only error is
// the context's.
func Check(ctx context.Context, f *workspace.File) ([]Finding, error) {
	findings, err := Findings(ctx, f)
	return slices.Collect(findings), err
}

// Findings is [Check] for a caller that may not want them all.
func Findings(ctx context.Context, f *workspace.File) (iter.Seq[Finding], error) {
	none := func(func(Finding) bool) {}
	if !f.Settings.Validate || f.Kind == workspace.HelmTemplate && helmbuild.IsIgnored(f.Reads(), f.ChartDir, f.Path) {
		return none, nil
	}
	key := keyOf(f)
	// Only the setting makes a whole file foreign.
	if key.role.Name == role.Foreign || key.role.Name == role.Encrypted && f.NumDocuments() > 0 && role.Cipher(f.Document(0).Document) != "" {
		return none, nil
	}
	documents, err := findingsCache.Collect(ctx, f.File, key, func(doc *syntax.Document) ([]Finding, bool) {
		findings := withoutBulkFixes(checkDocument(f, &key, doc), key.role)
		return findings, len(findings) > 0
	})
	if err != nil {
		return none, err
	}
	var whole []Finding
	if key.role.Name != role.Payload {
		whole = withoutBulkFixes(onePerMistake(append(checkFile(ctx, f), checkProject(ctx, f, key)...)), key.role)
	}
	if err := ctx.Err(); err != nil {
		return none, err
	}
	return fileIgnoresOf(f.File).filter(withBuilds(f, withoutUnsureInHelm(f, firstTemplateTextOnly(merged(documents, whole))))), nil
}

// A scratch is the memory for checking one document. It is used again if no finding may refer to it.
type scratch struct {
	pass      pass
	subjects  [1]typing.Subject
	first     inspection
	nodeRules [16]*Rule
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func checkDocument(f *workspace.File, key *cacheKey, doc *syntax.Document) []Finding {
	if isChartText(f) {
		return unclosedActions(f, doc)
	}
	s := scratches.Get().(*scratch)
	p := &s.pass
	*p = pass{reporter: reporter{levels: f.Settings.Rules}, doc: doc, file: f, role: key.role.In(doc), writer: f.Writer()}
	defer func() {
		if p.findings == nil {
			*s = scratch{}
			scratches.Put(s)
		} else {
			*p = pass{doc: doc, writer: p.writer}
		}
	}()
	if text, found := role.TemplateTextIn(doc); found {
		p.current = &templateTextRule
		reportTemplateText(p, text)
		return ignoresOf(doc).filter(p.findings)
	}
	for _, rule := range rulesWith.document {
		if p.enter(rule) {
			rule.document(p)
		}
	}
	var subjects []typing.Subject
	if isRechecked(f, doc) {
		subjects, p.plan = typing.ChangedSubjects(f, doc, p.subtreeContext(*key))
	} else {
		subjects = typing.SubjectsInto(s.subjects[:], f, doc)
	}
	inspectSubjects(p, subjects, &s.first)
	w := walker{pass: p, rules: s.nodeRules[:0]}
	for _, rule := range rulesWith.node {
		if p.enter(rule) {
			w.rules = append(w.rules, rule)
		}
	}
	for root := range doc.Roots() {
		w.visit(nodeContext{Node: root}, atRoot)
	}
	p.finishPlan()
	if len(p.findings) == 0 {
		return nil
	}
	forUnknownReader(p)
	findings := slices.DeleteFunc(p.findings, func(f Finding) bool { return followsFromProblem(doc, f) || p.isGuessed(f.Start) })
	return onePerMistake(ignoresOf(doc).filter(findings))
}

func checkFile(ctx context.Context, f *workspace.File) []Finding {
	p := &filePass{reporter: reporter{levels: f.Settings.Rules}, ctx: ctx, file: f}
	defer func() { *p = filePass{} }()
	for _, rule := range rulesWith.file {
		if p.current = rule; ctx.Err() == nil {
			rule.file(p)
		}
	}
	return slices.DeleteFunc(p.findings, func(finding Finding) bool {
		doc := f.DocumentAt(finding.Start)
		finding.Span = finding.Shift(-doc.Offset)
		_, isForeign := role.TemplateTextIn(doc.Document)
		return isForeign || followsFromProblem(doc.Document, finding) || ignoresOf(doc.Document).silences(finding)
	})
}

// followsFromProblem reports whether a finding starts in text that the parser
// has rejected, where the tree is only a guess.
func followsFromProblem(doc *syntax.Document, f Finding) bool {
	if f.Rule == syntaxRule.Name || f.Rule == nonstandardSyntaxRule.Name {
		return false
	}
	problems := doc.Problems()
	i := sort.Search(len(problems), func(i int) bool { return problems[i].Start > f.Start }) - 1
	return i >= 0 && problems[i].Class == syntax.Invalid && f.Start < problems[i].End
}

func (p *pass) isGuessed(offset int) bool {
	i := sort.Search(len(p.guessed), func(i int) bool { return p.guessed[i].Start > offset }) - 1
	return i >= 0 && offset < p.guessed[i].End
}

// onePerMistake sorts findings, and drops those that another supersedes.
func onePerMistake(findings []Finding) []Finding {
	byStart := func(a, b Finding) int { return cmp.Compare(a.Start, b.Start) }
	if !slices.IsSortedFunc(findings, byStart) {
		findings = sortedByStart(findings)
	}
	first := 0 // of the findings that start where the current one does
	for i := range findings {
		f := &findings[i]
		if f.Start != findings[first].Start {
			first = i
		}
		if f.Rule == "" || first == i && (i+1 == len(findings) || findings[i+1].Start > f.End) {
			continue
		}
		rule := ruleNamed(f.Rule)
		for j := first; len(rule.supersedes) > 0 && j < len(findings) && findings[j].Start < max(f.End, f.Start+1); j++ {
			if other := &findings[j]; (other.Severity >= f.Severity || rule.takesSeverity) && slices.Contains(rule.supersedes, other.Rule) {
				other.Rule, f.Severity = "", min(f.Severity, other.Severity)
			}
		}
	}
	return slices.DeleteFunc(findings, func(f Finding) bool { return f.Rule == "" })
}

// sortedByStart is a stable sort that moves each finding, which is large, once.
func sortedByStart(findings []Finding) []Finding {
	order := make([]int, len(findings))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(findings[a].Start-findings[b].Start, a-b) })
	sorted := make([]Finding, len(findings))
	for i, from := range order {
		sorted[i] = findings[from]
	}
	return sorted
}

// merged joins the findings of the documents with the sorted ones of the file.
func merged(documents iter.Seq2[syntax.Placed, []Finding], whole []Finding) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		rest := whole
		takeBefore := func(offset int) (taken []Finding) {
			count := sort.Search(len(rest), func(i int) bool { return rest[i].Start >= offset })
			taken, rest = rest[:count], rest[count:]
			return taken
		}
		yieldAll := func(findings []Finding, offset int) bool {
			for _, f := range findings {
				if !yield(f.shift(offset)) {
					return false
				}
			}
			return true
		}
		for doc, own := range documents {
			if !yieldAll(takeBefore(doc.Offset), 0) {
				return
			}
			if inside := takeBefore(doc.Span().End); len(inside) > 0 {
				own = slices.Clip(own)
				for _, f := range inside {
					own = append(own, f.shift(-doc.Offset))
				}
				own = onePerMistake(own)
			}
			if !yieldAll(own, doc.Offset) {
				return
			}
		}
		yieldAll(rest, 0)
	}
}

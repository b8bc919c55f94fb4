package lint

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/objects"
	"github.com/kyaml/kyaml/analysis/internal/subtree"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

func projectRules() []*Rule {
	return []*Rule{
		&misspeltReferenceRule, &misspeltPathRule, &undefinedKeyRule, &undefinedPortRule, &unmatchedSelectorRule, &duplicateObjectRule,
	}
}

// A projectPass checks one document against the objects that meet its own.
type projectPass struct {
	pass
	set        *objects.Set
	references []objects.Mention
	found      []projectFinding
}

// A projectFinding keeps the other object as an entry, whose place is looked up
// on each check, so that it stays cached while that object moves.
type projectFinding struct {
	Finding
	other objects.Entry
	note  string
	// amend may give the fixes that change the other object, in offsets of its document.
	amend func(objects.Object) []Fix
	// self, if set, is an object for which the finding is void should it turn out to be the other.
	self syntax.Node
}

// report adds a finding, unless it needs objects that the set may lack.
func (p *projectPass) report(f projectFinding) {
	if p.faults = append(p.faults, f.Start); p.set.Open && (f.needs|p.current.needs)&allObjects != 0 {
		return
	}
	p.findings = p.findings[:0]
	if p.pass.report(f.Finding); len(p.findings) > 0 && !ignoresOf(p.doc).silences(p.findings[0]) {
		f.Finding = p.findings[0]
		p.found = append(p.found, f)
	}
}

// onReferences turns a check of one reference into a rule's project hook.
func onReferences(check func(*projectPass, objects.Mention), parts ...objects.Part) func(*projectPass) {
	return func(p *projectPass) {
		for _, m := range p.references {
			if slices.Contains(parts, m.Part) && !m.IsVague() {
				check(p, m)
			}
		}
	}
}

// mostCandidates bounds the search for evidence against one reference.
const mostCandidates = 500

// few lists some entries, or none if they are too many to compare.
func few(entries iter.Seq[objects.Entry]) (all []objects.Entry) {
	for e := range entries {
		if all = append(all, e); len(all) > mostCandidates {
			return nil
		}
	}
	return all
}

// lacking returns the objects that a reference reaches, if each is sure to lack the name.
func (p *projectPass) lacking(m objects.Mention) []objects.Entry {
	for e := range p.set.Reached(m) {
		if e.Has(m.Name) || !e.IsSureOf(m.Part) {
			return nil
		}
	}
	return few(p.set.Reached(m))
}

func valuesOf(names []objects.Name) []string {
	values := make([]string, len(names))
	for i, name := range names {
		values[i] = name.Value
	}
	return values
}

func titleOf(id objects.ID) string { return id.Kind + " " + code(id.Name) }

type projectKey struct {
	cacheKey
	digest uint64
}

var projectCache syntax.Cache[projectKey, []projectFinding]

// checkProject returns the findings of the project hooks, in offsets of the file.
func checkProject(ctx context.Context, f *workspace.File, key cacheKey) (findings []Finding) {
	set := objects.SetOf(ctx, f)
	if set == nil {
		return nil
	}
	documents, _ := projectCache.Collect(ctx, f.File, projectKey{key, set.Digest}, func(doc *syntax.Document) ([]projectFinding, bool) {
		found := checkReferences(f, projectKey{key, set.Digest}, set, doc)
		return found, len(found) > 0
	})
	locate := objects.Locator(f)
	for doc, found := range documents {
		for _, each := range found {
			if finding, holds := each.placed(f, doc, locate); holds {
				findings = append(findings, finding)
			}
		}
	}
	return findings
}

var projectPasses = sync.Pool{New: func() any { return new(projectPass) }}

func checkReferences(f *workspace.File, key projectKey, set *objects.Set, doc *syntax.Document) []projectFinding {
	if !doc.Sound() || doc.IsTemplateText() {
		return nil
	}
	p := projectPasses.Get().(*projectPass)
	p.pass, p.set = pass{reporter: reporter{levels: f.Settings.Rules}, doc: doc, file: f}, set
	if all := objects.In(doc); len(all) > 1 && isRechecked(f, doc) {
		p.plan = &subtree.Plan{}
		context := subtree.Mix(p.subtreeContext(key.cacheKey), key.digest)
		for _, obj := range all {
			if obj.Node != doc.Root() {
				p.plan.Add(syntax.Node{}, obj.Node, context)
			}
		}
	}
	p.references = objects.AppendReferences(p.references, doc, p.plan)
	for _, rule := range rulesWith.project {
		if p.enter(rule) {
			rule.project(p)
		}
	}
	p.finishPlan()
	found := p.found
	if found == nil { // so no fix refers to the pass
		clear(p.references)
		*p = projectPass{references: p.references[:0]}
		projectPasses.Put(p)
	}
	return found
}

// placed adds the other object's place. The finding does not hold if that object has just changed.
func (pf projectFinding) placed(f *workspace.File, doc syntax.Placed, locate func(objects.Entry) *workspace.File) (_ Finding, holds bool) {
	finding := pf.shift(doc.Offset)
	if pf.other.Summary == nil {
		return finding, true
	}
	file := locate(pf.other)
	if file == nil {
		return finding, false
	}
	obj, otherDoc := pf.other.Object(file.File)
	if !obj.Exists() || obj.Node == pf.self {
		return finding, false
	}
	origin := otherDoc.Offset
	if file == f {
		file, origin = nil, origin-doc.Offset
	}
	finding.Related = []Related{{Span: head(obj.Label()).Shift(otherDoc.Offset), Message: pf.note, File: file}}
	if pf.amend != nil && otherDoc.Sound() {
		for _, fix := range pf.amend(obj) {
			edits := fix.edits
			fix.File, fix.edits = file, func() []syntax.Edit { return syntax.ShiftEdits(edits(), origin) }
			finding.Fixes = append(slices.Clip(finding.Fixes), fix)
		}
	}
	return finding, true
}

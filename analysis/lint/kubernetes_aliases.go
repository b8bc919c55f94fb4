package lint

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/internal/fragment"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// This file holds the part of kubernetes-syntax about anchors, aliases and merges.

func plainAnchorName(name string) string {
	if stem := strings.TrimRight(name, ":"); stem != "" { // as in `- &base:`, written like a key
		name = stem
	}
	return strings.Map(func(r rune) rune {
		if r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '-'
	}, name)
}

func checkAnchorName(p *pass, n syntax.Node) {
	name, span := n.Anchor()
	plain := plainAnchorName(name)
	if plain == name || hasActions(p.doc) {
		return
	}
	rename := func() []syntax.Edit {
		// Another anchor's name would draw that anchor's aliases here.
		plain := plain
		for hasNode(n.Document(), "&"+plain, func(other syntax.Node) bool { taken, _ := other.Anchor(); return taken == plain }) {
			plain += "-"
		}
		edits := []syntax.Edit{{Span: span, Text: "&" + plain}}
		for other := range n.Document().Nodes() {
			if other.Target() == n {
				edits = append(edits, syntax.Edit{Span: other.Content(), Text: "*" + plain})
			}
		}
		return edits
	}
	p.report(Finding{
		Span: span, Message: "Kubernetes allows only letters, digits, `-` and `_` in the name of an anchor",
		Fixes: []Fix{newFix("Rename to "+code(plain), rename)},
	})
}

// checkExpansion counts nodes as go-yaml does while it expands the aliases.
func checkExpansion(p *pass) {
	if !hasNode(p.doc, "*", func(n syntax.Node) bool { return n.Kind() == syntax.Alias }) {
		return
	}
	root := p.doc.Root()
	// before[id] counts the nodes that are decoded before the one with that ID.
	before := make([]int, root.Size()+1)
	aliased := 0
	for n := range root.Subtree() {
		if n.IsRecursive() {
			p.report(Finding{Span: n.Span(), Message: "Kubernetes refuses an alias inside the value that it stands for"})
		}
		copied := 0
		if target := n.Resolve(); target != n {
			copied = before[target.ID()+target.Size()] - before[target.ID()]
		}
		total := before[n.ID()] + 1 + copied
		before[n.ID()+1], aliased = total, aliased+copied
		if total > 1000 && float64(aliased) > allowedAliasShare(total)*float64(total) {
			p.report(Finding{Span: n.Span(), Message: "Kubernetes refuses a document whose aliases expand this much"})
			return
		}
	}
}

// allowedAliasShare falls from 99% of 400,000 nodes to 10% of four million.
func allowedAliasShare(nodes int) float64 {
	return 0.99 - 0.89*min(max(float64(nodes-400_000)/3_600_000, 0), 1)
}

func checkMerge(p *pass, key nodeContext) {
	value := key.parent.After(key.Node)
	if !isMergeable(value) {
		span := head(value)
		if value.IsEmpty() {
			span = key.Span()
		}
		p.report(Finding{Span: span, Message: "Kubernetes can merge only a map, or a list of maps that is written in place"})
		return
	}
	overridden := overriddenKey(p, key, value)
	if !overridden.Exists() {
		return
	}
	f := Finding{
		Span:    key.Span(),
		Message: "Kubernetes lets this merge override the earlier key " + code(overridden.Resolve().Value()) + ": move `<<` above it",
		Related: []Related{{Span: overridden.Span(), Message: "the key whose value is lost"}},
	}
	if edits, movable := moveFirst(key, value); movable {
		f.Fixes = []Fix{newFix("Move `<<` to the top of the map", edits).preferred()}
	}
	p.report(f)
}

func isMergeable(value syntax.Node) bool {
	mayBeMap := func(n syntax.Node) bool {
		n = n.Resolve()
		return n.Kind() != syntax.Scalar && n.Kind() != syntax.Seq || n.Templated()
	}
	if value.Kind() != syntax.Seq {
		return mayBeMap(value)
	}
	for item := range value.Items() {
		if !mayBeMap(item) {
			return false
		}
	}
	return true
}

// overriddenKey returns a key before the merge that gets another value from it.
func overriddenKey(p *pass, merge nodeContext, sources syntax.Node) syntax.Node {
	// Merges of merges make the search quadratic, so it ends where expanding would.
	const mostSteps = 1_000_000
	if merge.Node == merge.parent.First() || p.mergeSteps > mostSteps {
		return syntax.Node{}
	}
	earlier := map[scalar.Reading]syntax.Node{}
	for key := range merge.parent.Entries() {
		p.mergeSteps++
		reading, known := keyReading(key, scalar.Kubernetes)
		if key.ID() > merge.ID() {
			delete(earlier, reading)
		} else if known && !key.IsMergeKey() && key.SameBranch(merge.Node) {
			earlier[reading] = key
		}
	}
	for source := range sources.MergeSources() {
		if p.mergeSteps += source.Size(); p.mergeSteps > mostSteps {
			break
		}
		for key, value := range source.MergedEntries() {
			p.mergeSteps++
			reading, known := keyReading(key, scalar.Kubernetes)
			if own := earlier[reading]; known && own.Exists() {
				if merge.parent.After(own).Resolve().Text() != value.Resolve().Text() {
					return own
				}
				delete(earlier, reading) // of several sources, the first wins
			}
		}
	}
	return syntax.Node{}
}

// moveFirst moves an entry of one line before its siblings, unless that would
// take an alias above its anchor.
func moveFirst(key nodeContext, value syntax.Node) (edits func() []syntax.Edit, movable bool) {
	first := key.parent.First()
	for n := range value.Subtree() {
		if n.Target().ID() >= first.ID() {
			return nil, false
		}
	}
	if hasBreak(key.EntrySpan().In(key.Document().Text())) || key.Indicator() >= 0 || first.Indicator() >= 0 {
		return nil, false
	}
	return func() []syntax.Edit {
		return []syntax.Edit{edit.Writer{}.Before(first, fragment.Entries(key.EntrySpan(), key.parent)), edit.Remove(key.Node)}
	}, true
}

package lint

import (
	"maps"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/analysis/syntax"
)

var undefinedAliasRule = Rule{
	Name:     "undefined-alias",
	Severity: Error,
	Summary:  "An alias has no anchor before it in its document.",
	Doc: `An anchor serves only the rest of its own document. The fixes write the nearest anchor's name, or quote a value
such as ` + "`*.example.com`" + ` that was never meant as an alias.`,
	Bad:      "base: &limits {cpu: 1}\nweb: *limit\n",
	Good:     "base: &limits {cpu: 1}\nweb: *limits\n",
	document: checkAliases,
}

// anchorUse says how a document's anchors and aliases meet.
type anchorUse struct {
	anchored  []syntax.Node
	used      map[syntax.Node]bool // also those that an undefined alias seems to mean
	undefined []undefinedAlias
	// unsure says that some aliases were too many to search for, and may mean any anchor.
	unsure bool
}

type undefinedAlias struct{ alias, meant syntax.Node }

func anchorUseOf(doc *syntax.Document) anchorUse {
	// Each search for a near name reads every anchor.
	const mostComparisons = 1 << 20
	use := anchorUse{used: map[syntax.Node]bool{}}
	var names []string
	first := map[string]syntax.Node{}
	for n := range doc.Nodes() {
		if name, _ := n.Anchor(); name != "" {
			use.anchored = append(use.anchored, n)
			if !first[name].Exists() {
				names, first[name] = append(names, name), n
			}
		}
		if target := n.Target(); target.Exists() {
			use.used[target] = true
		} else if n.Kind() == syntax.Alias {
			use.undefined = append(use.undefined, undefinedAlias{alias: n})
		}
	}
	meanings, comparisons := maps.Clone(first), 0
	for i := range use.undefined {
		u := &use.undefined[i]
		name := u.alias.AliasName()
		if _, known := meanings[name]; !known && comparisons < mostComparisons {
			near, _ := spell.Nearest(name, names)
			meanings[name], comparisons = first[near], comparisons+len(names)
		} else if !known {
			use.unsure = true
		}
		u.meant = meanings[name]
		use.used[u.meant] = true
	}
	return use
}

func hasNode(doc *syntax.Document, mark string, matches func(syntax.Node) bool) bool {
	if doc.Contains(mark) {
		for n := range doc.Nodes() {
			if matches(n) {
				return true
			}
		}
	}
	return false
}

func checkAliases(p *pass) {
	isUndefined := func(n syntax.Node) bool { return n.Kind() == syntax.Alias && !n.Target().Exists() }
	if !hasNode(p.doc, "*", isUndefined) || hasActions(p.doc) {
		return
	}
	for _, u := range anchorUseOf(p.doc).undefined {
		name, span := u.alias.AliasName(), u.alias.Content()
		f := Finding{Span: span, Message: "No anchor " + code("&"+name) + " comes before this alias in its document"}
		quote := replaceFix("Quote "+code(u.alias.Text()), span, scalar.Quote(u.alias.Text()))
		switch meant, anchor := u.meant.Anchor(); {
		case meant == name && u.meant.Exists():
			f.Message = "The anchor " + code("&"+name) + " must come before its alias"
			f.Related = []Related{{Span: anchor, Message: "the anchor"}}
		case u.meant.Exists() && anchor.Start < span.Start:
			f.Message = "There is no anchor " + code("&"+name) + "; did you mean " + code("*"+meant) + "?"
			f.Fixes = []Fix{replaceFix("Change to "+code("*"+meant), span, "*"+meant).preferred()}
		case strings.ContainsAny(name, "./*"):
			f.Message = "A value that starts with `*` is an alias: quote " + code(u.alias.Text())
			f.Fixes = []Fix{quote.preferred()}
		case !u.alias.Key().IsMergeKey():
			f.Fixes = []Fix{quote}
		}
		p.report(f)
	}
}

package lint

import (
	"slices"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// Each key of a split item is looked up among the other parts.
const mostSplitNodes = 1000

// blameDash adds to a missing field's finding if a dash parts its item from the field.
func (in *inspection) blameDash(f *Finding, item syntax.Node, lacking string) {
	upper, lower, found := splitItem(item, lacking)
	if !found {
		return
	}
	in.explainBy(upper, lower)
	in.explainBy(lower, upper)
	dash := syntax.Span{Start: lower.Indicator(), End: lower.Indicator() + 1}
	f.Message += ", which a dash too many may have put in another item"
	f.Related = []Related{{Span: dash, Message: "this dash starts a new item"}}
	f.Fixes = slices.Insert(f.Fixes, 0, replaceFix("Join the two items", dash, " ").preferred())
}

// blameBraces does the same for [name: a, image: b], which has two items.
func (in *inspection) blameBraces(f *Finding, item syntax.Node, lacking string) {
	const mostPairs = 32
	list := item.Parent()
	if !item.IsBarePair() || list.Size() > mostSplitNodes || list.Len() > mostPairs || list.Unclosed() {
		return
	}
	var names []string
	for pair := range list.Items() {
		if !pair.IsBarePair() || slices.Contains(names, pair.First().Value()) {
			return
		}
		names = append(names, pair.First().Value())
	}
	if !slices.Contains(names, lacking) {
		return
	}
	for pair := range list.Items() {
		for other := range list.Items() {
			in.explainBy(pair, other)
		}
	}
	brackets := list.Content()
	f.Message += ": without braces, each entry of a list is an item of its own"
	f.Fixes = []Fix{newFix("Put the entries in braces", func() []syntax.Edit {
		return []syntax.Edit{syntax.Insert(brackets.Start+1, "{"), syntax.Insert(brackets.End-1, "}")}
	}).preferred()}
}

// explainBy notes that a part of an item does not lack the fields of another.
func (in *inspection) explainBy(part, other syntax.Node) {
	for key := range other.Entries() {
		in.explained = append(in.explained, fieldOf{part, key.Value()})
	}
}

// splitItem finds the neighbour that has the field an item lacks, and none of its own.
func splitItem(item syntax.Node, lacking string) (upper, lower syntax.Node, found bool) {
	list := item.Parent()
	if item.Style() != syntax.Block || item.HasProperties() || item.Size() > mostSplitNodes {
		return upper, lower, false
	}
	completes := func(other syntax.Node) bool {
		if other.Style() != syntax.Block || other.HasProperties() || other.Indent() != item.Indent() || !other.Get(lacking).Exists() {
			return false
		}
		for key := range other.Entries() {
			if item.Get(key.Value()).Exists() {
				return false
			}
		}
		return true
	}
	if completes(item.Previous()) {
		return item.Previous(), item, true
	}
	return item, list.After(item), completes(list.After(item))
}

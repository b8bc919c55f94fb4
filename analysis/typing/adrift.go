package typing

import (
	"math"
	"sort"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// A drift records where the tree of a Helm template may differ from the tree of
// what it prints, since the parser reads all branches as one text and skips the
// lines that actions print.
type drift struct {
	entries map[int]bool // the IDs of the keys and items whose parent is a guess
	any     bool         // some collection may get entries that the tree puts elsewhere
}

var documentDrifts syntax.Cache[struct{}, drift]

func driftOf(d *syntax.Document) drift {
	if len(d.Actions()) == 0 {
		return drift{}
	}
	found, _ := documentDrifts.Get(d, struct{}{}, func(d *syntax.Document) (drift, bool) { return findDrift(d), true })
	return found
}

// IsAdrift reports whether a key or an item of a Helm template may get another
// parent once printed: it may continue the lines that an action prints, or the
// line that it stands under is in a branch that may not be printed with it.
func IsAdrift(n syntax.Node) bool { return n.Exists() && driftOf(n.Document()).entries[n.ID()] }

func findDrift(d *syntax.Document) drift {
	found := drift{entries: map[int]bool{}}
	branches, actions := branchesOf(d), d.Actions()
	margin := math.MaxInt // of the printed lines that an entry may continue
	for n := range d.Nodes() {
		holder := n.Parent()
		if holder.Style() != syntax.Block || holder.Kind() == syntax.Map && !n.IsKey() {
			continue
		}
		start := n.EntrySpan().Start
		for ; len(actions) > 0 && actions[0].Start < start; actions = actions[1:] {
			a := actions[0]
			if a.Role == syntax.Splice {
				margin = min(margin, marginOf(d, a))
			}
			if before := d.NodeBefore(a.Start); a.Role != syntax.Inline && before.IsPlain() && a.End < before.Span().End {
				found.any = true // the lines after it were taken for more of this scalar
			}
		}
		if holder.Indent() <= margin {
			margin = math.MaxInt
		}
		if holder.Indent() > margin || holder.Parent().Exists() && branches.areApart(holder.EntrySpan().Start, start) {
			found.entries[n.ID()], found.any = true, true
		}
	}
	return found
}

// marginOf returns the column of the lines that an action prints, or for want of
// that the action's own.
func marginOf(d *syntax.Document, a syntax.Action) int {
	if a.Indent >= 0 {
		return a.Indent
	}
	return d.Column(a.Start)
}

// A stretch is the text from an if, else or end to the next, with the innermost branch that holds it.
type stretch struct {
	start  int
	branch *syntax.Span
}

type stretches []stretch

func branchesOf(d *syntax.Document) stretches {
	from := func(start int) *syntax.Span { return &syntax.Span{Start: start, End: math.MaxInt} }
	open := []*syntax.Span{from(0)}
	all := stretches{{0, open[0]}}
	for _, a := range d.Actions() {
		if a.Keyword == "else" || a.Keyword == "end" {
			open[len(open)-1].End = a.Start
			if open = open[:len(open)-1]; len(open) == 0 { // it was opened in an earlier document
				open = append(open, from(0))
			}
		}
		if a.Keyword == "else" || a.Opens() {
			open = append(open, from(a.End))
		}
		all = append(all, stretch{a.End, open[len(open)-1]})
	}
	return all
}

func (s stretches) branchAt(offset int) *syntax.Span {
	return s[sort.Search(len(s), func(i int) bool { return s[i].start > offset })-1].branch
}

// areApart reports whether each of two offsets may be printed without the other.
func (s stretches) areApart(first, second int) bool {
	return s.branchAt(first).End < second && s.branchAt(second).Start > first
}

// endsAtAlternative reports whether another branch follows a node, so that what
// comes after both may add to either.
func endsAtAlternative(n syntax.Node) bool {
	doc := n.Document()
	actions, next := doc.Actions(), n.ID()+n.Size()
	if len(actions) == 0 || next >= doc.Root().Size() {
		return false
	}
	ended := false
	for _, a := range actions[sort.Search(len(actions), func(i int) bool { return actions[i].Start >= n.Span().End }):] {
		if a.Start >= doc.Node(next).Span().Start {
			break
		}
		if a.Keyword == "else" || ended && a.Opens() {
			return true
		}
		ended = ended || a.Keyword == "end"
	}
	return false
}

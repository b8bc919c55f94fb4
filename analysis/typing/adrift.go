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

// A driftSearch goes through a document's entries and actions side by side.
type driftSearch struct {
	drift
	doc      *syntax.Document
	actions  []syntax.Action // those still to come
	branches []stretch       // from the current one on
	margin   int             // of the printed lines that an entry may continue
}

func findDrift(d *syntax.Document) drift {
	s := driftSearch{drift{entries: map[int]bool{}}, d, d.Actions(), branchesOf(d), math.MaxInt}
	for root := range d.Roots() {
		s.visit(root, stretch{})
	}
	return s.drift
}

// visit takes the start and the branch of the entry that holder is the value of. A root has none.
func (s *driftSearch) visit(holder syntax.Node, owner stretch) {
	isBlock, isMap := holder.Style() == syntax.Block, holder.Kind() == syntax.Map
	var entry stretch
	for n, isValue := holder.First(), false; n.Exists(); n, isValue = holder.After(n), isMap && !isValue {
		if !isValue {
			entry = s.entryAt(n)
		}
		if isBlock && !isValue {
			if s.passActions(entry.start); holder.Indent() <= s.margin {
				s.margin = math.MaxInt
			}
			if holder.Indent() > s.margin || owner.isApartFrom(entry) {
				s.entries[n.ID()], s.any = true, true
			}
		}
		if n.Size() > 1 && (s.margin < math.MaxInt || len(s.actions) > 0 && s.actions[0].Start <= n.Span().End) {
			s.visit(n, entry)
		}
	}
}

func (s *driftSearch) entryAt(n syntax.Node) stretch {
	start := n.Indicator()
	if start < 0 {
		start = n.Span().Start
	}
	for len(s.branches) > 1 && s.branches[1].start <= start {
		s.branches = s.branches[1:]
	}
	return stretch{start, s.branches[0].branch}
}

func (s *driftSearch) passActions(offset int) {
	for ; len(s.actions) > 0 && s.actions[0].Start < offset; s.actions = s.actions[1:] {
		a := s.actions[0]
		if a.Role == syntax.Splice {
			s.margin = min(s.margin, marginOf(s.doc, a))
		}
		if a.Role != syntax.Inline && !s.any {
			before := s.doc.NodeBefore(a.Start)
			s.any = before.IsPlain() && a.End < before.Span().End // the lines after it were taken for more of this scalar
		}
	}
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

func branchesOf(d *syntax.Document) []stretch {
	from := func(start int) *syntax.Span { return &syntax.Span{Start: start, End: math.MaxInt} }
	open := []*syntax.Span{from(0)}
	all := append(make([]stretch, 0, len(d.Actions())+1), stretch{0, open[0]})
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

// isApartFrom reports whether each of s and a later stretch may be printed without the other.
func (s stretch) isApartFrom(later stretch) bool {
	return s.branch != nil && s.branch.End < later.start && later.branch.Start > s.start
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

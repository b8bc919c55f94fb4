package subtree

import (
	"slices"
	"sort"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// clean holds the maps in which a check found nothing. One with a finding is
// always checked again, since the finding's fixes hold on to its document.
var clean Memo[struct{}]

// A Plan says which maps one check of a document skips. A nil Plan skips none.
type Plan struct {
	skipped, checked []part // in the order of the text
	isSkipped        []bool // by node ID
}

type part struct {
	id     int
	digest uint64
	span   syntax.Span // with the key or the dash
}

// Add takes the maps that can be checked on their own, parents first. The
// context stands for all that a map's findings depend on besides its text. It
// reports whether the map is to be checked, and is worth dividing further.
func (p *Plan) Add(key, n syntax.Node, context uint64) (divide bool) {
	const largestUndivided = 200
	if n.Kind() != syntax.Map || n.Size() < smallest {
		return false
	}
	next := part{n.ID(), Digest(n, context), spanOf(n)}
	if key.Exists() {
		next.span.Start = key.Span().Start
	} else if dash := n.Indicator(); dash >= 0 {
		next.span.Start = dash
	}
	if hasProblemIn(n.Document(), next.span) {
		return n.Size() > largestUndivided
	}
	if _, known := clean.Get(next.digest); known {
		if p.isSkipped == nil {
			p.isSkipped = make([]bool, n.Document().Root().Size())
		}
		p.skipped, p.isSkipped[n.ID()] = append(p.skipped, next), true
		return false
	}
	p.checked = append(p.checked, next)
	return n.Size() > largestUndivided
}

// hasProblemIn reports whether the tree in a span may be a guess.
func hasProblemIn(doc *syntax.Document, span syntax.Span) bool {
	const mostCompared = 16
	problems := doc.Problems()
	return len(problems) > mostCompared || slices.ContainsFunc(problems, func(problem syntax.Problem) bool { return span.Touches(problem.Span) })
}

// Skips reports whether a node is a map that is skipped.
func (p *Plan) Skips(n syntax.Node) bool {
	return p != nil && n.ID() < len(p.isSkipped) && p.isSkipped[n.ID()]
}

// DigestOf returns the digest of a map that is skipped.
func (p *Plan) DigestOf(n syntax.Node) uint64 {
	return p.skipped[sort.Search(len(p.skipped), func(i int) bool { return p.skipped[i].id >= n.ID() })].digest
}

// Abandon records that the check of a node did not get to its end.
func (p *Plan) Abandon(n syntax.Node) {
	p.checked = slices.DeleteFunc(p.checked, func(each part) bool { return each.span.Touches(n.Span()) })
}

// Finish takes the offsets of all that the check found, even if it was not reported.
func (p *Plan) Finish(faults []int) {
	if p == nil {
		return
	}
	slices.Sort(faults)
	for _, each := range p.checked {
		if at, _ := slices.BinarySearch(faults, each.span.Start); at == len(faults) || faults[at] > each.span.End {
			clean.Put(each.digest, struct{}{})
		}
	}
}

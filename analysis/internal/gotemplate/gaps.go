package gotemplate

import (
	"sort"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// Gaps holds the reasons for which other values would print more in a stretch of output.
type Gaps struct {
	StandsIn bool    // it depends on a stand-in
	Skips    bool    // a branch is not taken
	Blanks   []Value // the release's values that are printed there, and are empty
	Awaited  []Value // the empty ones that the conditions of skipped branches look at, where no else stands in
}

// Any reports whether there is a gap.
func (g Gaps) Any() bool { return g.StandsIn || g.Skips || len(g.Blanks) > 0 }

// GapsIn returns the gaps in and right beside a span of v's text.
func (v Value) GapsIn(span syntax.Span) Gaps {
	var g Gaps
	g.add(v, span, 0)
	return g
}

func (g *Gaps) add(v Value, span syntax.Span, depth int) {
	v = v.Source()
	if v.Call == nil || len(v.Call.pieces) == 0 || depth > maxSearch {
		g.addValue(v, span, depth)
		return
	}
	pieces := v.Call.pieces
	first := max(sort.Search(len(pieces), func(i int) bool { return pieces[i].start >= span.Start })-1, 0)
	for i := first; i < len(pieces) && pieces[i].start <= span.End; i++ {
		switch p := pieces[i]; {
		case p.kind == printed:
			g.add(p.value, syntax.Span{Start: max(span.Start-p.start, 0), End: span.End - p.start}, depth+1)
		case p.kind != literal && p.value.Unknown:
			g.StandsIn = true
		case p.kind == skipped:
			var tested Gaps
			if p.guard.Branch.ElseList == nil {
				tested.addBlanks(p.value, new(maxSearch))
			}
			g.Skips, g.Awaited = true, append(g.Awaited, tested.Blanks...)
		}
	}
}

func (g *Gaps) addValue(v Value, span syntax.Span, depth int) {
	if v.Call != nil && depth <= maxSearch && !isSerializer(v.Call.Name) {
		if arg, within, found := v.argumentAt(span); found {
			g.add(arg, within, depth+1)
			return
		}
	}
	g.StandsIn = g.StandsIn || v.Unknown
	budget := maxSearch
	g.addBlanks(v, &budget)
}

func (g *Gaps) addBlanks(v Value, budget *int) {
	*budget--
	switch v = v.Source(); {
	case v.Place != nil && !IsTrue(v.Data) && v.Data != false:
		g.Blanks = append(g.Blanks, v)
	case v.Call == nil || *budget < 0:
	case len(v.Call.pieces) > 0:
		for _, p := range v.Call.pieces {
			if p.kind == printed {
				g.addBlanks(p.value, budget)
			}
		}
	default:
		for _, arg := range v.Call.Args {
			g.addBlanks(arg, budget)
		}
	}
}

package rendering

import (
	"slices"
	"text/template/parse"

	"github.com/kyaml/kyaml/analysis/internal/chart"
	"github.com/kyaml/kyaml/analysis/internal/gotemplate"
)

// A Probe is one template's output under settings that turn on many branches at
// once. So what it shows counts only once a rendering with just the needed ones bears it out.
type Probe struct {
	*Output
	Base     *Rendering
	Settings []Setting // on top of those of Base
}

// Needs returns those of the probe's settings that some values or conditions are made from.
func (p Probe) Needs(values []gotemplate.Value) []Setting {
	needed := make([]bool, len(p.Settings))
	for _, v := range values {
		v.Inputs(func(input gotemplate.Value) {
			for i, s := range p.Settings {
				needed[i] = needed[i] || s.Place != nil && s.Place.Holds(input.Place) || s.Place == nil && input.Place == nil && input.Call.Args[0].Data == s.API
			}
		})
	}
	var settings []Setting
	for i, s := range p.Settings {
		if needed[i] {
			settings = append(settings, s)
		}
	}
	return settings
}

// These bound the search.
const (
	mostAttempts      = 4  // for one side of a branch
	mostProbesPerFile = 48 // beyond the first
	mostProbes        = 4000
)

// A side is one of the two ways through a branch.
type side struct {
	branch *parse.BranchNode
	taken  bool
}

type explorer struct {
	*Renderer
	attempts map[side]int // mostAttempts once the side has been seen
	probes   int
	visit    func(Probe)
}

// Explore renders the templates of the charts that include accepts, until each
// branch that values can turn on has been seen. It turns on subcharts that are off, too.
func (r *Renderer) Explore(base *Rendering, include func(*chart.Chart) bool, visit func(Probe)) {
	e := &explorer{Renderer: r, attempts: map[side]int{}, visit: visit}
	all, _ := r.Chart.Instances() // base has been merged, so they are within the limit
	done := map[*chart.Chart]bool{}
	for _, in := range all.All() {
		if done[in.Chart] || !include(in.Chart) || in.IsLibrary() || r.Machine.Stopped() {
			continue
		}
		done[in.Chart] = true
		from := base
		if !slices.ContainsFunc(base.Root.All(), func(on *chart.Instance) bool { return on.FullName() == in.FullName() }) {
			from = r.Render(base.Given, slices.Concat(base.Settings, r.switchesOf(in)))
		}
		for i := range from.Outputs {
			if o := &from.Outputs[i]; o.Chart == in.FullName() {
				if from != base {
					visit(Probe{o, from, nil})
				}
				e.explore(from, o.Template)
			}
		}
	}
}

func (r *Renderer) switchesOf(in *chart.Instance) []Setting {
	var settings []Setting
	for ; in != nil; in = in.Parent {
		if path := in.Switch(); path != nil {
			settings = append(settings, Setting{Place: r.Values.Below(path), Value: true})
		}
	}
	return settings
}

func (e *explorer) explore(base *Rendering, t Template) {
	queue := [][]Setting{nil}
	for i := 0; i < len(queue) && i <= mostProbesPerFile && e.probes < mostProbes && !e.Machine.Stopped(); i++ {
		output, guards := e.probe(base, t, queue[i])
		if e.probes++; i > 0 {
			e.visit(Probe{&output, base, queue[i]})
		}
		queue = append(queue, e.plan(queue[i], guards)...)
	}
}

func (e *explorer) probe(base *Rendering, t Template, settings []Setting) (Output, []*gotemplate.Guard) {
	var guards []*gotemplate.Guard
	met := map[side]bool{}
	e.Machine.OnBranch = func(g *gotemplate.Guard) {
		if way := (side{g.Branch, g.Taken}); !met[way] {
			met[way], e.attempts[way] = true, mostAttempts
			guards = append(guards, g)
		}
	}
	defer func() { e.Machine.OnBranch = nil }()
	defer e.start(base.layout)()
	return e.run(t, e.roots(base.Root, apply(base.Values, settings), slices.Concat(base.Settings, settings))), guards
}

// A batch is settings for one probe.
type batch struct {
	settings []Setting
	values   map[*gotemplate.Place]Setting
	// These hold each place above a setting, and the values that must stay as they are
	// for the batch's branches to be reached, with each place above those.
	aboveSet, held map[*gotemplate.Place]bool
}

// plan returns the settings of the next probes: as few as will reach each unseen side beside the guards.
func (e *explorer) plan(current []Setting, guards []*gotemplate.Guard) [][]Setting {
	var batches []*batch
	for _, g := range guards {
		other := side{g.Branch, !g.Taken}
		if e.attempts[other] >= mostAttempts || g.Taken && g.Branch.ElseList == nil {
			continue
		}
		s := solver{attempt: e.attempts[other]}
		settings, found := s.solve(g.Test, other.taken)
		if e.attempts[other]++; !found || len(settings) == 0 {
			continue
		}
		held := heldBy(g, settings)
		at := slices.IndexFunc(batches, func(b *batch) bool { return b.admits(settings, held) })
		if at < 0 {
			at, batches = len(batches), append(batches, &batch{values: map[*gotemplate.Place]Setting{}, aboveSet: map[*gotemplate.Place]bool{}, held: map[*gotemplate.Place]bool{}})
		}
		batches[at].add(settings, held)
	}
	plans := make([][]Setting, len(batches))
	for i, b := range batches {
		plans[i] = merged(current, b.settings)
	}
	return plans
}

// heldBy lists the values that decide a guard and those around it, apart from the ones about to be set.
func heldBy(g *gotemplate.Guard, settings []Setting) []*gotemplate.Place {
	var held []*gotemplate.Place
	for ; g != nil; g = g.Outer {
		g.Test.Inputs(func(input gotemplate.Value) {
			if input.Place != nil && !slices.ContainsFunc(settings, func(s Setting) bool { return s.Place == input.Place }) {
				held = append(held, input.Place)
			}
		})
	}
	return held
}

func (b *batch) admits(settings []Setting, held []*gotemplate.Place) bool {
	for _, s := range settings {
		if other, isSet := b.values[s.Place]; s.Place != nil && (isSet && other != s || b.aboveSet[s.Place] || b.held[s.Place] || b.changes(s.Place.Parent)) {
			return false
		}
	}
	return !slices.ContainsFunc(held, b.changes)
}

// changes reports whether the batch sets a place, or one above it.
func (b *batch) changes(at *gotemplate.Place) bool {
	for ; at != nil; at = at.Parent {
		if _, isSet := b.values[at]; isSet {
			return true
		}
	}
	return false
}

func (b *batch) add(settings []Setting, held []*gotemplate.Place) {
	mark := func(places map[*gotemplate.Place]bool, at *gotemplate.Place) {
		for ; at != nil; at = at.Parent {
			places[at] = true
		}
	}
	b.settings = append(b.settings, settings...)
	for _, s := range settings {
		if s.Place != nil {
			b.values[s.Place] = s
			mark(b.aboveSet, s.Place.Parent)
		}
	}
	for _, at := range held {
		mark(b.held, at)
	}
}

// merged returns settings with more on top.
func merged(settings, more []Setting) []Setting {
	all, seen := slices.Concat(settings, more), map[Setting]bool{}
	slices.Reverse(all)
	all = slices.DeleteFunc(all, func(s Setting) bool {
		target := Setting{Place: s.Place, API: s.API}
		defer func() { seen[target] = true }()
		return seen[target]
	})
	slices.Reverse(all)
	return all
}

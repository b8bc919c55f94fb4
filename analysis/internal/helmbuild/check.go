package helmbuild

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/chart"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/rendering"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

// A checker gathers the faults of one chart.
type checker struct {
	*rendering.Renderer
	reads *store.Reader
	judge build.Judge
	// open says that some templates or values are missing, and broken that some do not parse.
	open, broken bool

	faults    []build.Fault
	faultsIn  map[block][]int // indexes of faults
	causes    map[any]bool    // of the faults, so that each is reported once
	judged    map[string]bool // the texts of documents
	confirmed map[string]bool // the settings, with the template, that have had a rendering of their own
}

// A scope says when a rendering's faults come about.
type scope struct {
	values   string              // names the given values
	settings []rendering.Setting // turn on a branch
	// onlyIn, if set, holds the files in which faults count. Others may complete those values.
	onlyIn []string
}

func (s scope) isDefault() bool { return s.values == "" && s.settings == nil }

func newChecker(r *store.Reader, dir string, v view, judge build.Judge) *checker {
	c := &checker{Renderer: newRenderer(r, dir, v), reads: r, judge: judge, faultsIn: map[block][]int{}, causes: map[any]bool{}, judged: map[string]bool{}, confirmed: map[string]bool{}}
	c.open = slices.ContainsFunc(c.Chart.All(), func(each *chart.Chart) bool { return each.Unread || len(each.Absent()) > 0 })
	return c
}

// Check implements [build.Builder].
func (Builder) Check(r *store.Reader, t build.Target, judge build.Judge) []build.Fault {
	release, isRelease := releaseOf(r, t.Variant)
	if t.Variant != "" && !isRelease {
		return nil
	}
	c := newChecker(r, t.Path, asInstalled, judge)
	if isRelease {
		c.checkRelease(release)
	} else {
		c.checkChart()
	}
	slices.SortStableFunc(c.faults, func(a, b build.Fault) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Start-b.Start) })
	return c.faults
}

func (c *checker) checkChart() {
	if !c.checkFiles() {
		return
	}
	c.noteAbsent()
	base := c.Render(nil, nil)
	if !c.checkMerge(base, scope{}) {
		return
	}
	if c.Chart.IsLibrary() {
		c.checkIncludes()
		return
	}
	c.checkLacked(base)
	c.checkRendering(base, scope{})
	c.Explore(base, c.isOwn, c.checkProbe)
	all, _ := c.Chart.Instances() // base has been merged, so they are within the limit
	var layers []chart.Layer
	for _, in := range all.All() {
		if !c.isOwn(in.Chart) {
			continue
		}
		for _, path := range valuesFiles.Get(c.reads, in.Dir) {
			if layer, readable := c.readLayer(path); readable && !isObject(layer) && !c.Machine.Stopped() {
				name, _ := disk.Below(c.Chart.Dir, path)
				layers = append(layers, layer.Under(in.Path))
				c.checkGiven(layers[len(layers)-1:], scope{values: name})
			}
		}
	}
	c.checkIncludes()
	c.checkValues(layers, true)
}

// isObject reports whether a file among a chart's test values is a manifest instead.
func isObject(layer chart.Layer) bool {
	return layer.Values["apiVersion"] != nil && layer.Values["kind"] != nil && layer.Values["metadata"] != nil
}

// isOwn reports whether a chart is unpacked in the folder of the one that is checked.
func (c *checker) isOwn(each *chart.Chart) bool {
	_, inside := disk.Below(c.Chart.Dir, each.Dir)
	return each.Dir != "" && inside
}

func (c *checker) checkGiven(given []chart.Layer, s scope) {
	given = slices.Clone(given)
	for i, layer := range given {
		given[i].Values, _ = withUnknowns(layer.Values).(map[string]any)
	}
	if result := c.Render(given, nil); c.checkMerge(result, s) {
		c.checkRendering(result, s)
	}
}

// add records a fault, unless it has no place or its place has one already.
func (c *checker) add(f build.Fault) {
	overlaps := func(i int) bool {
		other := &c.faults[i]
		return (other.Span == f.Span || other.Start < f.End && f.Start < other.End) && other.Severity <= max(f.Severity, build.Warning)
	}
	var blocks []block
	for at := f.Start / blockSize; at <= f.End/blockSize; at++ {
		blocks = append(blocks, block{f.Path, at})
	}
	if f.Path == "" || slices.ContainsFunc(blocks, func(b block) bool { return slices.ContainsFunc(c.faultsIn[b], overlaps) }) {
		return
	}
	for _, b := range blocks {
		c.faultsIn[b] = append(c.faultsIn[b], len(c.faults))
	}
	c.faults = append(c.faults, f)
}

// A block is one of the stretches of equal size that make up a file.
type block struct {
	path  string
	index int
}

const blockSize = 256

// addIn is [checker.add] for a fault of a rendering. Of those with one cause, the first is kept.
func (c *checker) addIn(s scope, cause any, f build.Fault) {
	if f.Path == "" || s.onlyIn != nil && !slices.Contains(s.onlyIn, f.Path) || cause != nil && c.causes[cause] {
		return
	}
	c.causes[cause] = true
	if !s.isDefault() {
		// Nobody may install it so: more values can follow.
		f.Severity = max(f.Severity, build.Warning)
	}
	switch {
	case len(s.settings) > 0:
		f.Message += conditionStart + rendering.Describe(s.settings) + ")"
	case s.values != "" && s.onlyIn == nil && f.Path != disk.Child(c.Chart.Dir, s.values):
		f.Message += conditionStart + "`" + s.values + "`)"
	}
	c.add(f)
}

const conditionStart = " (with "

// Condition returns the end of a fault's message that says which values bring it about, or "".
func Condition(message string) string {
	if at := strings.LastIndex(message, conditionStart); at >= 0 && strings.HasSuffix(message, ")") {
		return message[at:]
	}
	return ""
}

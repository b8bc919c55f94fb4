package helmbuild

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/chart"
	"github.com/kyaml/kyaml/analysis/internal/gotemplate"
	"github.com/kyaml/kyaml/analysis/internal/rendering"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// Objects implements [build.Builder].
func (Builder) Objects(r *store.Reader, t build.Target) (build.Output, []build.Fault) {
	c := newChecker(r, t.Path, asPrinted, nil)
	given, readable := c.givenTo(t)
	if !c.checkFiles() || !readable {
		return build.Output{}, c.faults
	}
	result := c.Render(given, nil)
	if !c.checkMerge(result, scope{}) {
		return build.Output{}, c.faults
	}
	for _, o := range result.Outputs {
		for _, f := range o.Faults {
			if f.Kind < gotemplate.JoinedLines {
				c.templateFault(result, f, scope{})
			}
		}
	}
	c.noteStandIns(result)
	c.noteAbsent()
	joined := join(result.Objects())
	for doc := range syntax.Parse(joined.text, syntax.YAML).Documents() {
		if problems := doc.Problems(); !doc.Sound() {
			d, span := joined.documentAt(problems[0].Shift(doc.Offset))
			if places := c.placesOf(result, d.Text.Trace(span)); len(places) > 0 && !d.Text.GapsIn(d.Span).StandsIn {
				c.add(build.Fault{Place: places[0], Rule: InvalidOutput, Severity: build.Error, Message: "In the output: " + problems[0].Message})
			}
		}
	}
	if slices.ContainsFunc(c.faults, func(f build.Fault) bool { return f.Severity == build.Error }) {
		return build.Output{}, c.faults
	}
	return build.Output{Text: joined.text, Open: c.open, Origin: func(span syntax.Span) []build.Place {
		d, span := joined.documentAt(span)
		return c.placesOf(result, d.Text.Trace(span))
	}}, c.faults
}

// givenTo reads the values of a target, and reports whether all can be read.
func (c *checker) givenTo(t build.Target) ([]chart.Layer, bool) {
	if release, found := releaseOf(c.reads, t.Variant); found {
		return c.layersOf(release)
	}
	var given []chart.Layer
	readable := true
	for path := range strings.SplitSeq(t.Variant, fileSeparator) {
		if path != "" {
			layer, ok := c.readLayer(path)
			given, readable = append(given, layer), readable && ok
		}
	}
	return given, readable
}

func (c *checker) readLayer(path string) (chart.Layer, bool) {
	text, err := readText(c.reads, path)
	if err != nil {
		c.add(build.Fault{Place: build.Place{Path: path}, Rule: InvalidChart, Severity: build.Error, Message: fmt.Sprintf("These values cannot be read: %v", err)})
		return chart.Layer{}, false
	}
	layer, faults := chart.ReadLayer(chart.File{Path: path, Text: text})
	c.loadFaults(faults)
	return layer, len(faults) == 0
}

// noteStandIns says which values were made up, as the objects cannot be deployed with those.
func (c *checker) noteStandIns(result *rendering.Rendering) {
	for _, f := range result.Asked {
		c.add(build.Fault{Place: c.placeOf(result, f), Rule: IncompleteChart, Severity: build.Information,
			Message: "The chart asks for a value, so a stand-in is printed: " + firstLine(f.Message)})
	}
	if len(result.Asked) == 0 && len(result.Settings) > 0 {
		c.add(build.Fault{Place: build.Place{Path: c.Chart.Schema.Path}, Rule: IncompleteChart, Severity: build.Information,
			Message: "The chart's schema asks for values, so it is rendered with " + rendering.Describe(result.Settings) + " to a stand-in"})
	}
}

func (c *checker) noteAbsent() {
	for _, each := range c.Chart.All() {
		for _, d := range each.Absent() {
			at := slices.IndexFunc(each.Dependencies, func(other chart.Dependency) bool { return other.Key() == d.Key() })
			c.add(build.Fault{Place: build.Place{Path: each.Listing.Path, Span: each.Listing.Near("dependencies", at, "name")}, Rule: IncompleteChart, Severity: build.Information,
				Message: fmt.Sprintf("`%s` is not in `charts`, so the chart is rendered without it: run `helm dependency build`", d.Name)})
		}
	}
}

// A stream is documents as one text.
type stream struct {
	text      string
	documents []rendering.Document
	starts    []int
}

func join(documents []rendering.Document) stream {
	var text strings.Builder
	size := 0
	for _, d := range documents {
		size += d.Len() + len("---\n\n")
	}
	text.Grow(size)
	starts := make([]int, len(documents))
	for i, d := range documents {
		text.WriteString("---\n")
		starts[i] = text.Len()
		text.WriteString(d.String())
		text.WriteString("\n")
	}
	return stream{text.String(), documents, starts}
}

// documentAt returns the document that a span starts in, and the span in the text of its template's output.
func (s stream) documentAt(span syntax.Span) (rendering.Document, syntax.Span) {
	i := max(sort.SearchInts(s.starts, span.Start+len("---\n")+1)-1, 0)
	d := s.documents[i]
	span = span.Shift(d.Start - s.starts[i])
	within := func(offset int) int { return min(max(offset, d.Start), d.End) }
	return d, syntax.Span{Start: within(span.Start), End: within(span.End)}
}

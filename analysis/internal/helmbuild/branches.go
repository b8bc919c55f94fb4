package helmbuild

import (
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/gotemplate"
	"github.com/kyaml/kyaml/analysis/internal/rendering"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// mostConfirmations bounds the whole renderings that one chart's branches cost.
const mostConfirmations = 100

// checkProbe looks for faults under many settings at once, and has each confirmed under just those that it needs.
func (c *checker) checkProbe(p rendering.Probe) {
	s := scope{settings: append([]rendering.Setting{}, p.Settings...)}
	for _, f := range p.Faults {
		if f.Kind == gotemplate.PastLimit {
			c.templateFault(p.Base, f, s)
		} else if !c.causes[gotemplate.Site{File: f.File, Offset: f.Action().Start}] && !c.causes[f.Value.Source().Place] && (!p.IsNotes() || f.Kind < gotemplate.JoinedLines) && c.isToBlame(p.Base, f, s) {
			c.confirm(p, p.Needs(append(f.Guard.Tests(), f.Value)))
		}
	}
	documents := slices.DeleteFunc(p.Documents(), func(d rendering.Document) bool { return c.judged[d.String()] })
	for _, f := range c.judgeAll(documents, false) {
		needs := c.needsOf(p, f)
		// The stand-ins that other branches need are gone when this one is rendered alone.
		mayBeSure := !isLocal(f.Fault) && !f.Incomplete && !slices.ContainsFunc(needs, rendering.Setting.StandsIn) && !p.Text.GapsIn(f.line()).Any()
		if mayBeSure || c.isSure(p.Base, f, true) {
			c.confirm(p, needs)
		}
	}
}

// needsOf returns the settings that lead to a fault's text, to the text that it
// is compared with and, for a syntax error, to the line above it.
func (c *checker) needsOf(p rendering.Probe, f outputFault) []rendering.Setting {
	spans := []syntax.Span{f.span}
	for _, note := range f.Related {
		if d, span := f.stream.documentAt(note.Span); d == f.document {
			spans = append(spans, span)
		}
	}
	if above := f.line().Start - len("\n"); isSyntax(f.Fault) && above > f.document.Start {
		spans = append(spans, syntax.Span{Start: above - 1, End: above})
	}
	var values []gotemplate.Value
	for _, span := range spans {
		origin := p.Text.Trace(span)
		values = append(append(values, origin.Tests...), origin.Value)
	}
	return p.Needs(values)
}

// confirm renders the whole chart with some settings, and reports what is wrong in the probe's template then.
func (c *checker) confirm(p rendering.Probe, settings []rendering.Setting) {
	switches := slices.DeleteFunc(slices.Clone(p.Base.Settings), rendering.Setting.StandsIn)
	s := scope{settings: slices.Concat(switches, settings)}
	key := p.Name + " " + rendering.Describe(s.settings)
	if len(s.settings) == 0 || c.confirmed[key] || len(c.confirmed) == mostConfirmations {
		return
	}
	c.confirmed[key] = true
	result := c.Render(nil, slices.Concat(p.Base.Settings, settings))
	if result.Err != nil || len(result.Violations) > len(p.Base.Violations) || refusals(result) > refusals(p.Base) {
		return // the chart rules these settings out
	}
	for i := range result.Outputs {
		if o := &result.Outputs[i]; o.Name == p.Name && c.checkOutput(result, o, s) {
			for _, f := range c.judgeAll(o.Documents(), false) {
				c.outputFault(result, f, s)
			}
		}
	}
}

// refusals adds up what the chart says against its values.
func refusals(result *rendering.Rendering) (length int) {
	for _, o := range result.Outputs {
		for _, f := range o.Faults {
			if f.Kind == gotemplate.Refused {
				length += len(f.Message) + 1
			}
		}
	}
	return length
}

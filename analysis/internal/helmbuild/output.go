package helmbuild

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/gotemplate"
	"github.com/kyaml/kyaml/analysis/internal/rendering"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// An outputFault is a fault of a printed document.
type outputFault struct {
	build.Fault // in the stream
	stream      *stream
	document    rendering.Document
	tree        *syntax.Document // of document
	span        syntax.Span      // in the template's output, on one line
}

// checkRendering reports the faults of a rendering's templates and objects.
func (c *checker) checkRendering(result *rendering.Rendering, s scope) {
	var documents []rendering.Document
	whole := !c.open && !c.broken && len(result.Settings) == 0 && s.onlyIn == nil
	for i := range result.Outputs {
		if o := &result.Outputs[i]; c.checkOutput(result, o, s) {
			documents = append(documents, o.Documents()...)
		} else {
			whole = false
		}
	}
	isJudged := func(d rendering.Document) bool { return c.judged[d.String()] }
	if path.Base(path.Dir(s.values)) == "ci" {
		// Test values are many, and nobody deploys them, so the references between their objects are left out.
		documents, whole = slices.DeleteFunc(documents, isJudged), false
	}
	if slices.ContainsFunc(documents, func(d rendering.Document) bool { return !isJudged(d) }) {
		for _, f := range c.judgeAll(documents, whole) {
			c.outputFault(result, f, s)
		}
	}
}

// checkOutput reports the faults of one template, and whether its text is worth judging.
func (c *checker) checkOutput(result *rendering.Rendering, o *rendering.Output, s scope) bool {
	sound := len(o.File.Faults) == 0
	for _, f := range o.Faults {
		if !o.IsNotes() || f.Kind < gotemplate.JoinedLines {
			c.templateFault(result, f, s)
		}
		// The faults of the text would only follow from this one.
		sound = sound && f.Kind != gotemplate.PrintedCollection && (f.Kind == gotemplate.Refused || !c.isToBlame(result, f, s))
	}
	return sound && !c.Machine.Stopped()
}

// judgeAll runs the rules on documents, which may be all that a release has.
func (c *checker) judgeAll(documents []rendering.Document, whole bool) (faults []outputFault) {
	if len(documents) == 0 {
		return nil
	}
	joined := join(documents)
	broken, trees := map[rendering.Document]bool{}, map[rendering.Document]*syntax.Document{}
	for _, f := range c.judge(c.reads, c.Chart.Dir, build.Output{Text: joined.text, Open: !whole}) {
		d, span := joined.documentAt(f.Span)
		line, _, _ := strings.Cut(span.In(d.Text.Data.(string)), "\n")
		span.End = span.Start + len(line)
		if f.Severity > build.Warning || broken[d] {
			continue
		}
		if isSyntax(f) && f.Severity == build.Error {
			// The rest of what is found in such a document is only a guess.
			faults, broken[d] = slices.DeleteFunc(faults, func(other outputFault) bool { return other.document == d }), true
		}
		if trees[d] == nil {
			trees[d] = syntax.Parse(d.String(), syntax.YAML).Document(0).Document
		}
		faults = append(faults, outputFault{f, &joined, d, trees[d], span})
	}
	for _, d := range documents {
		c.judged[d.String()] = true
	}
	return faults
}

func isSyntax(f build.Fault) bool {
	return strings.HasSuffix(f.Rule, "syntax") || f.Rule == "template-text"
}

// isMisplaced reports whether a fault is about a key that is spelt right, for another place.
func isMisplaced(f build.Fault) bool {
	return f.Rule == "misplaced-field" || f.Rule == "unknown-field" && len(f.Fixes) == 0
}

// isLocal reports whether a fault rests on nothing but its own entry and the keys above it.
func isLocal(f build.Fault) bool {
	return !f.Incomplete && slices.Contains([]string{
		"unknown-field", "misplaced-field", "wrong-type", "invalid-value", "removed-api", "deprecated-api", "deprecated-field",
	}, f.Rule)
}

// isSure reports whether a fault would remain whatever the installer gave in
// place of the stand-ins, and in a branch, whatever else goes with its switch.
func (c *checker) isSure(result *rendering.Rendering, f outputFault, inBranch bool) bool {
	text := f.document.Text
	if text.Unknown || c.open || inBranch {
		if text.GapsIn(f.document.Span).StandsIn && (!isLocal(f.Fault) || text.GapsIn(f.entry(false)).StandsIn) {
			return false
		}
	}
	if isMisplaced(f.Fault) {
		// What is not known may print the key that the entry belongs to.
		return !text.GapsIn(syntax.Span{Start: f.entry(true).Start, End: f.span.Start}).StandsIn
	}
	if f.Rule == "unknown-field" {
		return true
	}
	if inBranch && !isSyntax(f.Fault) && f.Rule != "duplicate-key" && text.GapsIn(f.entry(f.Incomplete)).Any() {
		return false
	}
	// An empty default is the chart's way to ask for a value.
	isAsked := func(v gotemplate.Value) bool { return c.isDeclared(result, v.Place) }
	if f.Rule == "missing-field" && f.value().IsEmpty() && slices.ContainsFunc(text.GapsIn(f.entry(false)).Awaited, isAsked) {
		return false
	}
	return !slices.ContainsFunc(text.GapsIn(f.line()).Blanks, func(v gotemplate.Value) bool {
		return inBranch || (v.Data == nil || v.Data == "") && (f.Rule == "empty-label" || isAsked(v))
	})
}

// followsFrom reports whether a fault may be our own doing, by the choice of a setting.
func (f outputFault) followsFrom(s rendering.Setting) bool {
	switch {
	case s.API != "": // a cluster with another API may have other fields too
		return f.Rule == "unknown-field" && len(f.Fixes) == 0
	case s.Replaces, s.Part: // the value is none of those that the chart knows
		return !isSyntax(f.Fault) && (f.Rule != "unknown-field" || len(f.Fixes) == 0)
	}
	return strings.Trim(f.span.In(f.document.Text.Data.(string)), `"'`) == fmt.Sprint(s.Value)
}

// origin traces the fault's text, or a value that is all there is between a template's own quotes.
func (f outputFault) origin() gotemplate.Origin {
	text := f.document.Text
	d := f.document
	if n := f.tree.NodeAt(f.span.Start - d.Start); n.IsPlain() && !isSyntax(f.Fault) && strings.Contains(n.Text(), "\n") {
		return text.Trace(n.Span().Shift(d.Start)) // the lines below run on from a value that is sound by itself
	}
	if quoted := f.span.In(text.Data.(string)); len(quoted) > len(`""`) && strings.ContainsAny(quoted[:1], `"'`) {
		if inner := text.Trace(syntax.Span{Start: f.span.Start + 1, End: f.span.End - 1}); inner.Value.Place != nil {
			return inner
		}
	}
	return text.Trace(f.span)
}

func (f outputFault) line() syntax.Span {
	text := f.document.Text.Data.(string)
	rest, _, _ := strings.Cut(text[f.span.Start:], "\n")
	return syntax.Span{Start: strings.LastIndexByte(text[:f.span.Start], '\n') + 1, End: f.span.Start + len(rest)}
}

// value returns the node that a fault is on, or the value of that key.
func (f outputFault) value() syntax.Node {
	n := f.tree.NodeAt(f.span.Start - f.document.Start)
	if n.IsKey() {
		return n.Parent().After(n)
	}
	return n
}

// entry returns the span of the entry that a fault is on, or of the one around that, up to what follows it.
func (f outputFault) entry(around bool) syntax.Span {
	if f.Rule == "unknown-field" && !around {
		return syntax.Span{Start: f.span.Start + 1, End: f.span.End}
	}
	d, doc := f.document, f.tree
	n := doc.NodeAt(f.span.Start - d.Start)
	if around {
		n = n.Parent()
	}
	if !n.Parent().Exists() {
		return d.Span
	}
	if n.IsKey() {
		n = n.Parent().After(n)
	}
	span := syntax.Span{Start: n.EntrySpan().Start, End: d.Len()}
	if next := doc.Node(n.ID() + n.Size()); next.Exists() {
		span.End = doc.Line(next.Span().Start).Start
	}
	return span.Shift(d.Start)
}

// outputFault moves a fault of the output to its source.
func (c *checker) outputFault(result *rendering.Rendering, f outputFault, s scope) {
	if !c.isSure(result, f, s.settings != nil) {
		return
	}
	origin := f.origin()
	if slices.ContainsFunc(s.settings, f.followsFrom) {
		return
	}
	switch f.Rule {
	case "ambiguous-scalar", "unused-anchor", "decimal-mode":
		// Where it is written, the file's own rules see it better.
		if _, isText := origin.Value.Data.(string); f.Severity != build.Error && (!isText || origin.Serialized) {
			return
		}
	case "duplicate-key":
		// Helm keeps the last, which is how charts let a value override theirs.
		if f.Severity = build.Warning; origin.Serialized || origin.Literal.File == nil {
			return
		}
	}
	blamed := c.blame(result, origin, f.Fault)
	if len(blamed) == 0 {
		return
	}
	out := build.Output{Text: f.stream.text, Origin: func(span syntax.Span) []build.Place {
		if span == f.Span {
			return blamed[:1]
		}
		d, span := f.stream.documentAt(span)
		return c.placesOf(result, d.Text.Trace(span))
	}}
	fault, _ := out.Trace(c.reads, f.Fault)
	for _, other := range blamed[1:] {
		fault.Related = append(fault.Related, build.Note{Place: other, Message: "it also comes from here"})
	}
	if isSyntax(fault) {
		fault.Rule = InvalidOutput
		fault.Message = "In the output, at `" + firstLine(f.line().In(f.document.Text.Data.(string))) + "`: " + fault.Message
	}
	type cause struct {
		build.Place
		rule string
	}
	c.addIn(s, cause{c.placesOf(result, origin)[0], f.Rule}, fault)
}

package helmbuild

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/chart"
	"github.com/kyaml/kyaml/analysis/internal/gotemplate"
	"github.com/kyaml/kyaml/analysis/internal/rendering"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

// findValue returns the entry that gives a rendering the value at a path, and its file.
func (c *checker) findValue(result *rendering.Rendering, path []any) (key, value chart.Node, file chart.File) {
	for _, offer := range result.Root.Offers(result.Given, path) {
		if key, value, found := offer.Layer.Find(offer.Path); found {
			return key, value, offer.Layer.File
		}
	}
	return key, value, file
}

func (c *checker) isDeclared(result *rendering.Rendering, place *gotemplate.Place) bool {
	_, value, _ := c.findValue(result, place.Path())
	return value.Exists()
}

// valuePlace returns where a value or its key is written, and whether the chart
// that reads it was given it, by a values file or by its parent.
func (c *checker) valuePlace(result *rendering.Rendering, path []any, wantKey bool) (place build.Place, given bool) {
	key, value, file := c.findValue(result, path)
	isSet := func(s rendering.Setting) bool { return s.Place.Holds(c.Values.Below(path)) }
	if !value.Exists() || len(path) == 0 || slices.ContainsFunc(result.Settings, func(s rendering.Setting) bool { return s.Place != nil && isSet(s) }) {
		return place, false
	}
	place = build.Place{Path: file.Path, Span: chart.Mark(key, value)}
	if wantKey && key.Exists() {
		place.Span = key.Span().Shift(key.Offset)
	}
	return place, file.Path != result.Root.Owner(path).Defaults.File.Path
}

// placeOf returns the action at which a template failed. For one in a packaged
// subchart or in a string, that is what leads to it, if anything in a file does.
func (c *checker) placeOf(result *rendering.Rendering, f gotemplate.Fault) build.Place {
	if f.File.Path != "" {
		return build.Place{Path: f.File.Path, Span: spanOf(f)}
	}
	if f.Template.Data != nil {
		o := f.Template.Trace(spanOf(f))
		o.Actions = nil
		if places := c.placesOf(result, o); len(places) > 0 {
			return places[0]
		}
	}
	return lastAction(f.Callers)
}

func lastAction(sites []gotemplate.Site) build.Place {
	for _, site := range slices.Backward(sites) {
		if site.File.Path != "" {
			return build.Place{Path: site.File.Path, Span: site.Action()}
		}
	}
	return build.Place{}
}

// callerAtFault returns the innermost action that gives a failing template
// something other than its own dot. It has no path if there is none.
func callerAtFault(f gotemplate.Fault) build.Place {
	for _, site := range slices.Backward(f.Callers) {
		if at := site.Action(); site.File.Path != "" && !passesDotOn().MatchString(at.In(site.File.Text)) {
			return build.Place{Path: site.File.Path, Span: at}
		}
	}
	return build.Place{}
}

var passesDotOn = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(include|template) +"[^"]*" +(\.|\$|\.context)[ )|}]`)
})

// culpritOf returns the given value that makes a template fail. With anyValue, it looks harder for one.
func (c *checker) culpritOf(result *rendering.Rendering, f gotemplate.Fault, anyValue bool) (build.Place, bool) {
	suspects := []gotemplate.Value{f.Value.Source()}
	for g := f.Guard; g != nil && (f.Kind == gotemplate.Refused || anyValue); g = g.Outer {
		g.Test.Inputs(func(v gotemplate.Value) { suspects = append(suspects, v) })
	}
	for _, v := range suspects {
		if v.Place == nil || f.Kind == gotemplate.PastLimit {
			continue
		}
		if place, given := c.valuePlace(result, v.Place.Path(), false); given && place.Path != "" {
			return place, true
		}
	}
	return build.Place{}, false
}

// placesOf lists the sources of some output, the most particular first.
func (c *checker) placesOf(result *rendering.Rendering, o gotemplate.Origin) []build.Place {
	var value build.Place
	if o.Value.Place != nil {
		value, _ = c.valuePlace(result, o.Value.Place.Path(), o.IsKey)
	}
	places := []build.Place{value, literalPlace(o), lastAction(o.Actions)}
	return slices.DeleteFunc(places, func(p build.Place) bool { return p.Path == "" })
}

func literalPlace(o gotemplate.Origin) build.Place {
	if o.Literal.File == nil {
		return build.Place{}
	}
	text := o.Literal.File.Text
	start := min(o.Literal.Offset, len(text))
	copied := text[start:min(start+o.Copied, len(text))]
	if o.Copied == 0 {
		copied = text[start:]
	}
	line, _, _ := strings.Cut(copied, "\n")
	return build.Place{Path: o.Literal.File.Path, Span: syntax.Span{Start: start, End: start + len(strings.TrimRight(line, " \r"))}}
}

// blame picks the source that has to change to cure a fault of the output.
func (c *checker) blame(result *rendering.Rendering, o gotemplate.Origin, f build.Fault) []build.Place {
	places, action := c.placesOf(result, o), lastAction(o.Actions)
	if len(places) < 2 || action.Path == "" {
		return places
	}
	// Where the outermost keys of what an action prints belong is up to the action.
	isMisplaced := isMisplaced(f) || f.Rule == "duplicate-key"
	blamesAction := false
	if at := o.Literal; at.File != nil {
		blamesAction = isMisplaced && (at.Offset == 0 || at.File.Text[at.Offset-1] == '\n')
	} else {
		_, given := c.valuePlace(result, o.Value.Place.Path(), o.IsKey)
		switch {
		case !o.Serialized && o.Value.Data == nil, f.Rule == "syntax", f.Rule == "ambiguous-scalar":
			blamesAction = true
		case !given && o.Serialized:
			blamesAction = o.Depth == 0 && f.Rule == "wrong-type" || o.Depth == 1 && isMisplaced
		case !given:
			// Quotes, or their lack, decide the type of anything but plain text.
			text, isText := o.Value.Data.(string)
			blamesAction = f.Rule == "wrong-type" && (!isText || !scalar.IsString(text))
		}
	}
	if blamesAction {
		return []build.Place{action, places[0]}
	}
	return []build.Place{places[0], action}
}

// violation reports a value that a chart's schema refuses.
func (c *checker) violation(result *rendering.Rendering, v rendering.Violation, s scope) {
	name := c.Values.Below(v.Path).String()
	f := build.Fault{Rule: "invalid-value", Severity: build.Error, Message: fmt.Sprintf("`%s` %s", name, v.Detail)}
	f.Place, _ = c.valuePlace(result, v.Path, v.Fault == schema.UnknownField)
	switch v.Fault {
	case schema.MissingField:
		return // the schema asks the installer for it
	case schema.WrongType:
		f.Rule, f.Message = "wrong-type", fmt.Sprintf("`%s` must be %s, not %s", name, v.Schema.Types().Phrase(), gotemplate.TypeName(v.Value))
	case schema.NotListed:
		f.Message = fmt.Sprintf("`%s` must be %s", name, schema.ListValues(v.Schema.Values()))
	case schema.UnknownField:
		f.Rule, f.Message = "unknown-field", fmt.Sprintf("`%s` is not allowed", name)
		if near, found := spell.Nearest(v.Names[0], v.Schema.FieldNames()); found {
			f = withSpelling(f, near)
		}
	}
	f.Message += fmt.Sprintf(", says the schema of `%s`", v.Chart.Name)
	if f.Path == "" && s.isDefault() {
		f.Place, f.Fixes = c.manifestPlace("dependencies"), nil
	}
	c.addIn(s, nil, f)
}

// checkLacked reports a value that a subchart's schema requires, and that its parent does not give either.
// The rules for values.yaml itself report those of the outermost chart.
func (c *checker) checkLacked(result *rendering.Rendering) {
	for _, v := range result.Lacked {
		if v.Chart.Parent == nil {
			continue
		}
		place, _ := c.valuePlace(result, v.Path, true)
		if place.Path == "" {
			place = c.manifestPlace("dependencies")
		}
		c.add(build.Fault{Place: place, Rule: "missing-field", Severity: build.Warning,
			Message: fmt.Sprintf("The schema of `%s` requires `%s`, so the chart does not install with its defaults", v.Chart.Name, c.Values.Below(v.Path).Key(v.Names[0]))})
	}
}

package helmbuild

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/chart"
	"github.com/kyaml/kyaml/analysis/internal/gotemplate"
	"github.com/kyaml/kyaml/analysis/internal/rendering"
	"github.com/kyaml/kyaml/analysis/internal/typo"
	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func (c *checker) parseFaults(file *gotemplate.File) {
	for _, f := range file.Faults {
		fault := c.faultOf(f, build.Place{Path: file.Path, Span: spanOf(f)})
		if file.Path == "" {
			fault.Place, fault.Message = c.manifestPlace("dependencies"), "In a packaged subchart: "+fault.Message
		}
		c.add(fault)
	}
}

func spanOf(f gotemplate.Fault) syntax.Span {
	switch f.Kind {
	case gotemplate.JoinedLines, gotemplate.MissingSeparator, gotemplate.PrintedCollection:
		return f.Action()
	}
	return f.Operand()
}

// faultOf words a template's fault.
func (c *checker) faultOf(f gotemplate.Fault, at build.Place) build.Fault {
	fault := build.Fault{Place: at, Rule: FailedAction, Severity: build.Error, Message: f.Message}
	isInPlace := at.Path == f.File.Path && at.Span == spanOf(f)
	switch f.Kind {
	case gotemplate.Syntax:
		fault.Rule, fault.Message = InvalidAction, "Helm cannot parse this: "+f.Message
	case gotemplate.UnknownFunction:
		fault.Rule = InvalidAction
		if near, found := spell.Nearest(f.Name, gotemplate.FunctionNames()); found && isInPlace && f.Name != "env" {
			fault.Message += fmt.Sprintf("; did you mean `%s`?", near)
			fault = withSpelling(fault, near)
		}
	case gotemplate.UnknownTemplate:
		fault.Rule = UnknownTemplate
		if near, found := c.nearestTemplate(f.Name); found {
			fault.Message += fmt.Sprintf("; did you mean `%s`?", near)
			if isInPlace && at.In(f.File.Text) == strconv.Quote(f.Name) {
				fault.Fixes = []build.Fix{{Title: "Write `" + near + "`", Edits: []syntax.Edit{{Span: at.Span, Text: strconv.Quote(near)}}}}
			}
		}
	case gotemplate.Required, gotemplate.Refused:
		fault.Message = "The chart refuses its values: " + firstLine(f.Message)
	case gotemplate.PastLimit:
		fault.Rule = ChartLimit
	case gotemplate.JoinedLines:
		fault.Rule, fault.Severity = JoinedLines, build.Warning
	case gotemplate.MissingSeparator:
		fault.Rule, fault.Severity = MissingSeparator, build.Warning
		if isInPlace && !strings.HasSuffix(at.In(f.File.Text), "-}}") {
			lineBreak := syntax.Parse(f.File.Text, syntax.Helm).Document(0).LineBreak()
			fault.Fixes = []build.Fix{{Title: "Start each round with `---`", Edits: []syntax.Edit{syntax.Insert(at.End, lineBreak+"---")}}}
		}
	case gotemplate.PrintedCollection:
		fault.Rule, fault.Severity = "wrong-type", build.Warning
	}
	return fault
}

// withSpelling gives a fault the fix that writes a name in its place.
func withSpelling(f build.Fault, name string) build.Fault {
	f.Fixes = []build.Fix{{Title: "Write `" + name + "`", Edits: []syntax.Edit{{Span: f.Span, Text: name}}}}
	return f
}

// firstLine shortens a message of the chart's own.
func firstLine(message string) string {
	const longest = 200
	text := []rune(strings.Join(strings.Fields(message), " "))
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}

// namedTemplates lists those of all charts, whether they are on or off.
func (c *checker) namedTemplates() gotemplate.Set {
	all := gotemplate.Set{}
	for _, each := range c.Chart.All() {
		for _, file := range c.Templates(each) {
			if file != nil {
				all.Add("", file)
			}
		}
	}
	return all
}

func (c *checker) nearestTemplate(name string) (string, bool) {
	return typo.Nearest(name, slices.Sorted(maps.Keys(c.namedTemplates())))
}

// checkIncludes reports the misspelt names of templates that no rendering came to.
func (c *checker) checkIncludes() {
	defined := c.namedTemplates()
	for _, each := range c.Chart.All() {
		for _, file := range c.Templates(each) {
			if file == nil || c.broken || !c.isOwn(each) {
				continue
			}
			file.Includes(func(name string, at gotemplate.Site) {
				if _, known := defined[name]; known || c.causes[name] {
					return
				}
				if _, isNear := c.nearestTemplate(name); isNear && c.isOwnName(name) {
					f := gotemplate.Fault{Kind: gotemplate.UnknownTemplate, Site: at, Name: name, Message: fmt.Sprintf("No template is named `%s`", name)}
					fault := c.faultOf(f, build.Place{Path: file.Path, Span: at.Operand()})
					fault.Severity = build.Warning
					c.add(fault)
				}
			})
		}
	}
}

// isOwnName reports whether no absent subchart is likely to define a template, as they start their names with their own.
func (c *checker) isOwnName(name string) bool {
	return !slices.ContainsFunc(c.Chart.All(), func(each *chart.Chart) bool {
		return each.Unread || slices.ContainsFunc(each.Absent(), func(d chart.Dependency) bool { return strings.HasPrefix(name, d.Name) })
	})
}

// checkMerge reports why a rendering has no values, or values that a schema refuses. It returns whether there is output.
func (c *checker) checkMerge(result *rendering.Rendering, s scope) bool {
	if shape, is := errors.AsType[*chart.ShapeError](result.Err); is {
		place, _ := c.valuePlace(result, shape.Path, false)
		c.addIn(s, nil, build.Fault{Place: place, Rule: "wrong-type", Severity: build.Error, Message: shape.Error()})
	} else if result.Err != nil {
		c.add(build.Fault{Place: c.manifestPlace("dependencies"), Rule: ChartLimit, Severity: build.Error, Message: "Rendering stops at a limit: " + result.Err.Error()})
	}
	for _, v := range result.Violations {
		c.violation(result, v, s)
	}
	return result.Err == nil
}

// templateFault reports what went wrong in a template, if the chart or the given values are to blame.
func (c *checker) templateFault(result *rendering.Rendering, f gotemplate.Fault, s scope) {
	if !c.isToBlame(result, f, s) {
		return
	}
	at := c.placeOf(result, f)
	fault := c.faultOf(f, at)
	if f.Kind == gotemplate.JoinedLines && !parses(result, f) {
		fault.Severity = build.Error
	}
	place := f.Value.Source().Place
	if f.Kind == gotemplate.NoMap && place == nil {
		if caller := callerAtFault(f); caller.Path != "" {
			fault.Related = []build.Note{{Place: at, Message: "the template that fails"}}
			fault.Place, fault.Message = caller, "The template does not get what it needs. "+fault.Message
		}
	}
	// An action that fails once fails for each thing that rests on that, and so does each use of a wrong value.
	var cause any = gotemplate.Site{File: f.File, Offset: f.Action().Start}
	if c.causes[cause] && f.Kind != gotemplate.UnknownTemplate {
		return
	}
	switch {
	case place != nil && (f.Kind == gotemplate.NoMap || f.Kind == gotemplate.WrongType):
		cause = place
	case f.Kind == gotemplate.UnknownTemplate:
		c.causes[f.Name] = true
	case f.Kind == gotemplate.PastLimit:
		s = scope{}
	}
	if value, found := c.culpritOf(result, f, at.Path == "" || s.onlyIn != nil); found {
		fault.Place, fault.Fixes = value, nil
		if at.Path != "" {
			fault.Related = []build.Note{{Place: at, Message: "the template that fails"}}
		}
	} else if at.Path == "" && s.isDefault() {
		fault.Place, fault.Message = c.manifestPlace("dependencies"), "In a packaged subchart: "+fault.Message
	}
	c.addIn(s, cause, fault)
}

// parses reports whether the output that has a fault is YAML all the same.
func parses(result *rendering.Rendering, f gotemplate.Fault) bool {
	for i := range result.Outputs {
		o := &result.Outputs[i]
		if !o.Text.Unknown && slices.ContainsFunc(o.Faults, func(other gotemplate.Fault) bool { return other.Site == f.Site }) &&
			slices.ContainsFunc(o.Documents(), func(d rendering.Document) bool { return !syntax.Parse(d.String(), syntax.YAML).Document(0).Sound() }) {
			return false
		}
	}
	return true
}

var asksForValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)provide|requir|missing|must (be )?(set|specif|defin|suppl|config)|not (set|specified|defined)|empty`)
})

func (c *checker) isToBlame(result *rendering.Rendering, f gotemplate.Fault, s scope) bool {
	place := f.Value.Source().Place
	switch f.Kind {
	case gotemplate.Required:
		return false
	case gotemplate.Refused:
		return s.settings == nil && !isRequest(f, s)
	case gotemplate.UnknownTemplate:
		_, isNear := c.nearestTemplate(f.Name)
		_, isOff := c.namedTemplates()[f.Name]
		return !c.broken && (!c.open || isNear && c.isOwnName(f.Name)) && (!isOff || s.settings == nil)
	case gotemplate.NoMap, gotemplate.WrongType, gotemplate.Failed:
		if !gotemplate.IsTrue(f.Value.Data) && (c.open && c.mayComeFromAbsent(place) || c.broken && place == nil) {
			return false
		}
		if f.Kind == gotemplate.Failed && slices.ContainsFunc(s.settings, func(s rendering.Setting) bool { return s.Part }) {
			return false // a whole value, with the others that go with it, may well do
		}
		// In a branch, an empty value is one more that goes with the switch. So is the entry of an empty map.
		return s.settings == nil || !c.isForInstaller(result, f)
	case gotemplate.PrintedCollection:
		return !hasOtherForm(place, s)
	}
	return true
}

// hasOtherForm reports whether a value is an item of a list that the chart takes in two forms. The default
// has the one whose fields are read, and whoever gives the value that picks the other replaces the list too.
func hasOtherForm(place *gotemplate.Place, s scope) bool {
	if place == nil || len(place.Keys()) == 0 {
		return false
	}
	_, isItem := place.Step.(int)
	return isItem && slices.ContainsFunc(s.settings, rendering.Setting.StandsIn)
}

// isRequest reports whether a fail may only ask for a value, although no stand-in silenced it.
func isRequest(f gotemplate.Fault, s scope) bool {
	tests := f.Guard.Tests()
	switch {
	case len(tests) == 0:
		return false
	case slices.ContainsFunc(tests, func(test gotemplate.Value) bool { return test.Unknown }):
		return true
	case s.isDefault():
		blank := false
		tests[0].Inputs(func(v gotemplate.Value) { blank = blank || !gotemplate.IsTrue(v.Data) })
		return blank
	}
	// Where the condition does not tell, the wording has to. It does tell if a switch would cure it.
	return asksForValue().MatchString(f.Message) && len(rendering.Request(f, true)) == 0
}

// mayComeFromAbsent reports whether a subchart that is not there could give a value.
func (c *checker) mayComeFromAbsent(place *gotemplate.Place) bool {
	if place == nil {
		return true
	}
	for _, each := range c.Chart.All() {
		for _, d := range each.Absent() {
			if len(d.ImportValues) > 0 || slices.Contains(place.Path(), any(d.Key())) {
				return true
			}
		}
	}
	return slices.ContainsFunc(c.Chart.All(), func(each *chart.Chart) bool { return each.Unread })
}

// isForInstaller reports whether a fault is about a value that the chart leaves empty for its installer to fill.
func (c *checker) isForInstaller(result *rendering.Rendering, f gotemplate.Fault) bool {
	v := f.Value.Source()
	if gotemplate.IsTrue(v.Data) {
		return false
	}
	if v.Place == nil {
		return v.Call != nil || f.Kind == gotemplate.WrongType
	}
	if f.Kind != gotemplate.NoMap || c.isDeclared(result, v.Place) {
		return true
	}
	key, siblings, _ := c.findValue(result, v.Place.Parent.Path())
	if v.Place.Parent.Parent != nil && siblings.Resolve().Len() == 0 {
		return true
	}
	return siblings.Exists() && chart.CommentedKeys(key.Node, siblings.Node)[fmt.Sprint(v.Place.Step)]
}

package helmbuild

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/chart"
	"github.com/kyaml/kyaml/analysis/internal/gotemplate"
	"github.com/kyaml/kyaml/analysis/internal/typo"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

// withUnknowns returns values with a stand-in for each that is encrypted, or filled in before Helm gets it.
func withUnknowns(data any) any {
	switch data := data.(type) {
	case string:
		if isUnknown(data) {
			return gotemplate.AnyScalar
		}
	case map[string]any:
		copied := make(map[string]any, len(data))
		for key, value := range data {
			copied[key] = withUnknowns(value)
		}
		return copied
	case []any:
		copied := make([]any, len(data))
		for i, item := range data {
			copied[i] = withUnknowns(item)
		}
		return copied
	}
	return data
}

func isUnknown(text string) bool {
	return strings.HasPrefix(text, "ENC[") || strings.Contains(text, "${") && !strings.Contains(text, "\n")
}

// A valuesCheck compares the keys of a values file with what the renderings have read.
type valuesCheck struct {
	*checker
	file chart.File
	// named holds each key that a template spells out, by the key before it, or by "".
	named map[[2]string]bool
	// budget bounds the entries that are looked at, as aliases multiply them.
	budget int
}

// A slot is a place in the values, with what the chart says about it.
type slot struct {
	place    *gotemplate.Place
	chart    *chart.Instance
	fallback any // the default
	schema   *schema.Schema
	given    bool // the value is for another chart than the one whose defaults these are
}

// checkValues checks given values and, if asked, the defaults too. It comes after every rendering.
func (c *checker) checkValues(given []chart.Layer, defaultsToo bool) {
	root, err := c.Chart.Instances()
	if err != nil || c.broken || c.Machine.Stopped() {
		return
	}
	const mostEntries = 1_000_000
	v := valuesCheck{checker: c, named: map[[2]string]bool{}, budget: mostEntries}
	for _, each := range c.Chart.All() {
		for _, file := range c.Templates(each) {
			if file != nil {
				file.Keys(func(owner, key string) { v.named[[2]string{owner, key}] = true })
			}
		}
	}
	for _, in := range root.All() {
		for _, d := range in.Dependencies {
			for condition := range strings.SplitSeq(d.Condition, ",") {
				c.Values.Below(slices.Concat(in.Path, chart.Steps(strings.TrimSpace(condition)))).Use |= gotemplate.Tested
			}
		}
	}
	defaults := root.AllDefaults()
	for _, layer := range given {
		in := root
		for _, key := range layer.Prefix {
			in = in.Child(key)
		}
		fallback, _ := chart.At(defaults, layer.Prefix)
		v.layer(layer, slot{c.Values.Below(layer.Prefix), in, fallback, c.Schema(in.Chart), true})
	}
	for _, in := range root.All() {
		if defaultsToo && c.isOwn(in.Chart) {
			v.layer(in.Defaults, slot{place: c.Values.Below(in.Path), chart: in})
		}
	}
}

func (v *valuesCheck) layer(layer chart.Layer, top slot) {
	v.file = layer.File
	for _, root := range layer.Roots {
		v.value(chart.Node{}, root, top)
	}
}

func (v *valuesCheck) value(key, value chart.Node, at slot) {
	use := at.place.Use
	isRoot := len(at.place.Path()) == len(at.chart.Path)
	// What is printed whole is judged where it lands.
	if v.budget--; v.budget < 0 || use&gotemplate.Whole != 0 && !isRoot {
		return
	}
	n := value.Resolve()
	if at.given && !isRoot && use&gotemplate.TypeTested == 0 && (use != 0 || len(at.place.Keys()) > 0) {
		v.shape(key, value, at)
	}
	switch n.Kind() {
	case syntax.Scalar:
		if text := (decode.Decoder{}).Scalar(n); use == gotemplate.Tested && text.Type == scalar.String && slices.Contains([]string{"false", "no", "off"}, strings.ToLower(text.Text)) {
			f := build.Fault{Place: build.Place{Path: v.file.Path, Span: chart.Mark(key, value)}, Rule: QuotedSwitch, Severity: build.Warning,
				Message: fmt.Sprintf("%s is a string, so it does not turn `%s` off: write `false` without quotes", text, at.place)}
			v.add(withSpelling(f, "false"))
		}
	case syntax.Seq:
		for i, item := range slices.Collect(n.Items()) {
			fallback, _ := chart.At(at.fallback, []any{0})
			v.value(chart.Node{}, chart.Node{Node: item, Offset: value.Offset}, slot{at.place.Item(i), at.chart, fallback, at.schema.Item(i), at.given})
		}
	case syntax.Map:
		defaults, _ := at.fallback.(map[string]any)
		known := sync.OnceValue(func() *typo.Names {
			return typo.NewNames(slices.Concat(slices.Sorted(maps.Keys(defaults)), slices.Sorted(maps.Keys(at.place.Keys()))))
		})
		for _, entry := range (decode.Decoder{}).Entries(n) {
			v.entry(chart.Node{Node: entry.Key, Offset: value.Offset}, chart.Node{Node: entry.Value, Offset: value.Offset}, at, known, isRoot)
		}
	}
}

func (v *valuesCheck) entry(key, value chart.Node, owner slot, known func() *typo.Names, isRoot bool) {
	name := decode.Decoder{}.Key(key.Node).Text
	defaults, _ := owner.fallback.(map[string]any)
	fallback, isDeclared := defaults[name]
	place := owner.place.Keys()[name]
	if child := owner.chart.Child(name); isRoot && child != nil {
		if !owner.given {
			fallback = child.AllDefaults()
		}
		v.value(key, value, slot{owner.place.Key(name), child, fallback, v.Schema(child.Chart), true})
		return
	}
	// Globals are for the subcharts, and so are the values of one that is absent.
	if isRoot && (name == "global" && (len(owner.chart.Children) > 0 || v.open || owner.chart.Parent != nil) || slices.ContainsFunc(owner.chart.Dependencies, func(d chart.Dependency) bool { return d.Key() == name })) {
		return
	}
	if place != nil || isDeclared {
		if place == nil {
			place = &gotemplate.Place{Parent: owner.place, Step: name}
		}
		v.value(key, value, slot{place, owner.chart, fallback, owner.schema.Field(name), owner.given})
		return
	}
	ownerName, _ := owner.place.Step.(string)
	if isRoot {
		ownerName = "Values"
	}
	isNamed := v.named[[2]string{ownerName, name}] || v.named[[2]string{"", name}] || owner.schema.Names(name)
	if anchor, _ := value.Anchor(); !owner.given || isNamed || anchor != "" || owner.place.Use&gotemplate.Ranged != 0 {
		return
	}
	if near, found := known().Nearest(name); found {
		f := build.Fault{Place: build.Place{Path: v.file.Path, Span: key.Content().Shift(key.Offset)}, Rule: UnusedValue, Severity: build.Warning,
			Message: fmt.Sprintf("No template of `%s` reads `%s`; did you mean `%s`?", owner.chart.Name, name, near)}
		if key.IsPlain() && scalar.CanBeBareKey(near) && !(chart.Node{Node: key.Parent()}).Has(near) {
			f = withSpelling(f, near)
		}
		v.add(f)
	}
}

// shape reports a value that is a collection where the default is a scalar, or the like.
func (v *valuesCheck) shape(key, value chart.Node, at slot) {
	data, _ := decode.Decoder{}.Value(value.Node) // the layer has been read
	text, _ := data.(string)
	_, isSwitch := at.fallback.(bool)
	if !gotemplate.IsTrue(data) || !gotemplate.IsTrue(at.fallback) && !isSwitch || isUnknown(text) || shapeOf(data) == shapeOf(at.fallback) || at.schema.Types() != schema.Any {
		return
	}
	v.add(build.Fault{Place: build.Place{Path: v.file.Path, Span: chart.Mark(key, value)}, Rule: "wrong-type", Severity: build.Warning,
		Message: fmt.Sprintf("`%s` is %s in the chart's defaults, and %s here", at.place, gotemplate.TypeName(at.fallback), gotemplate.TypeName(data))})
}

func shapeOf(data any) schema.Types { return schema.TypeOf(data) & (schema.Object | schema.Array) }

// Package rendering renders a chart as Helm does: with its defaults, with given
// values, and so that each branch that is off is seen once.
package rendering

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/chart"
	"github.com/kyaml/kyaml/analysis/internal/gotemplate"
	"github.com/kyaml/kyaml/schema"
)

// Options say what a chart is rendered for.
type Options struct {
	Release    string
	Kubernetes schema.Release
	// Offline gives the API versions that helm template does, in place of those of a cluster.
	Offline bool
	// Whole, if set, gives the chart with every file, for given values that read one through tpl.
	Whole func() *chart.Chart
}

// A Renderer renders one chart any number of times, and parses it once. It is not safe for concurrent use.
type Renderer struct {
	Chart *chart.Chart
	// Values is the root of every place that a template has asked for, in any rendering.
	Values  *gotemplate.Place
	Machine *gotemplate.Machine

	options Options
	parsed  map[*chart.Chart][]*gotemplate.File
	files   map[*chart.Chart]gotemplate.Value
	schemas map[*chart.Chart]*schema.Schema
	layouts map[string]*layout
	tree    valueTree // for its room
}

// New returns a renderer. Each rendering stops at the time limit, or with ctx.
func New(ctx context.Context, c *chart.Chart, options Options) *Renderer {
	return &Renderer{
		Chart: c, Values: &gotemplate.Place{}, Machine: gotemplate.NewMachine(ctx), options: options,
		parsed: map[*chart.Chart][]*gotemplate.File{}, files: map[*chart.Chart]gotemplate.Value{},
		schemas: map[*chart.Chart]*schema.Schema{}, layouts: map[string]*layout{},
	}
}

// Templates returns the templates that Helm parses of one of the charts, in the order of their names.
// It has nil for the others.
func (r *Renderer) Templates(c *chart.Chart) []*gotemplate.File {
	files, known := r.parsed[c]
	if !known {
		files = make([]*gotemplate.File, len(c.Templates))
		for i, f := range c.Templates {
			if !c.IsLibrary() || f.IsPartial() {
				files[i] = gotemplate.Parse(f.Path, f.Text)
			}
		}
		r.parsed[c] = files
	}
	return files
}

// A Template is one that prints something.
type Template struct {
	*gotemplate.File
	Name  string // as Helm names it, such as shop/templates/service.yaml
	Chart string // the full name of its chart
}

// IsNotes reports whether the template prints the text that Helm shows after installing.
func (t Template) IsNotes() bool { return strings.HasSuffix(t.Name, "NOTES.txt") }

// A layout is the templates of the charts that are turned on.
type layout struct {
	set      gotemplate.Set
	printing []Template // in the order in which Helm runs them
	// first is the first rendering with these templates. Later ones run only those that read what differs.
	first *baseline
}

func (r *Renderer) layoutOf(instances []*chart.Instance) *layout {
	key := ""
	for _, in := range instances {
		key += in.FullName() + "\n"
	}
	if known := r.layouts[key]; known != nil {
		return known
	}
	var all []Template
	for _, in := range instances {
		for i, f := range r.Templates(in.Chart) {
			if f != nil {
				all = append(all, Template{f, in.FullName() + "/" + in.Templates[i].Name, in.FullName()})
			}
		}
	}
	// The deepest go first, so that a parent's named templates replace those of its subcharts.
	slices.SortFunc(all, func(a, b Template) int {
		return cmp.Or(strings.Count(b.Name, "/")-strings.Count(a.Name, "/"), strings.Compare(b.Name, a.Name))
	})
	l := &layout{set: gotemplate.Set{}}
	for _, t := range all {
		if l.set.Add(t.Name, t.File); !strings.HasPrefix(path.Base(t.Name), "_") {
			l.printing = append(l.printing, t)
		}
	}
	r.layouts[key] = l
	return l
}

// A Rendering is the result of one set of values.
type Rendering struct {
	Root     *chart.Instance
	Given    []chart.Layer
	Settings []Setting // on top of the given values; they include the stand-ins
	Values   map[string]any
	Outputs  []Output
	// Asked holds the faults that only ask for a value, which has been stood in.
	Asked []gotemplate.Fault
	// Lacked holds the values that a schema requires, and that have been stood in.
	Lacked []Violation
	// Violations holds what else the charts' schemas refuse.
	Violations []Violation
	// Err says why the values cannot be merged. There are no outputs then.
	Err error

	layout *layout
}

// An Output is what one template printed.
type Output struct {
	Template
	Text   gotemplate.Value
	Faults []gotemplate.Fault
}

// mostRounds bounds how often values are stood in, as each may bring up the next request.
const mostRounds = 8

// Render renders the chart with values on top of its defaults. Where the chart
// asks its installer for a value, it stands one in.
func (r *Renderer) Render(given []chart.Layer, settings []Setting) *Rendering {
	var asked []gotemplate.Fault
	var lacked []Violation
	if r.options.Whole != nil && slices.ContainsFunc(given, func(l chart.Layer) bool { return chart.MentionsFiles(l.Values) }) {
		r.useAllFiles()
	}
	for round := 1; ; round++ {
		result := r.renderOnce(given, settings)
		result.Asked, result.Lacked = asked, lacked
		more, requests := r.standIns(result)
		if len(more) == 0 || round == mostRounds || r.Machine.Stopped() {
			return result
		}
		settings, asked = slices.Concat(settings, more), append(asked, requests...)
		lacked = append(lacked, slices.DeleteFunc(result.Violations, func(v Violation) bool { return v.Fault != schema.MissingField })...)
	}
}

func (r *Renderer) renderOnce(given []chart.Layer, settings []Setting) *Rendering {
	result := &Rendering{Given: given, Settings: settings}
	var values map[string]any
	for _, layer := range given {
		values = chart.Override(values, layer.Values)
	}
	// Settings may turn subcharts on and be handed down to them, so they go through the merge.
	// Those in a list cannot, as they would replace it.
	inList := func(s Setting) bool { return s.Place != nil && slices.ContainsFunc(s.Place.Path(), isIndex) }
	values = apply(values, slices.DeleteFunc(slices.Clone(settings), inList))
	if result.Root, values, result.Err = r.Chart.Merge(values); result.Err != nil {
		return result
	}
	result.Values = apply(values, slices.DeleteFunc(slices.Clone(settings), func(s Setting) bool { return !inList(s) }))
	result.Violations = r.validate(result.Root, result.Values)
	result.layout = r.layoutOf(result.Root.All())

	defer r.start(result.layout)()
	roots := r.roots(result.Root, result.Values, settings)
	result.Outputs = r.runAll(result.layout, roots, result.Root.FullName())
	slices.SortFunc(result.Outputs, func(a, b Output) int { return strings.Compare(a.Name, b.Name) })
	return result
}

func isIndex(step any) bool {
	_, is := step.(int)
	return is
}

// start readies the machine for one rendering, and returns what ends that.
func (r *Renderer) start(l *layout) func() {
	r.Machine.Templates = l.set
	r.Machine.Start(build.MaxDuration)
	return r.Machine.Undo
}

func (r *Renderer) run(t Template, roots map[string]gotemplate.Value) Output {
	text, faults := r.Machine.Run(t.Name, t.enter(roots))
	return Output{t, text, faults}
}

// enter returns the object that the template starts with.
func (t Template) enter(roots map[string]gotemplate.Value) gotemplate.Value {
	root := roots[t.Chart]
	root.Data.(map[string]any)["Template"] = map[string]any{"Name": t.Name, "BasePath": t.Chart + "/templates"}
	return root
}

// roots returns the object that each chart's templates start with, by the chart's full name.
func (r *Renderer) roots(top *chart.Instance, values map[string]any, settings []Setting) map[string]gotemplate.Value {
	release := map[string]any{
		"Name": r.options.Release, "Namespace": "default", "IsInstall": true, "IsUpgrade": false, "Revision": 1, "Service": "Helm",
	}
	cluster := newCapabilities(r.options, settings)
	roots := map[string]gotemplate.Value{}
	plain := func(data any) gotemplate.Value { return gotemplate.Value{Data: data} }
	var add func(in *chart.Instance) gotemplate.Value
	add = func(in *chart.Instance) gotemplate.Value {
		var subcharts []gotemplate.Value
		for _, child := range in.Children {
			subcharts = append(subcharts, plain(child.Key), add(child))
		}
		found, _ := chart.At(values, in.Path)
		own, _ := found.(map[string]any)
		root := gotemplate.Dict(
			plain("Chart"), plain(in.Object()), plain("Release"), plain(release), plain("Capabilities"), plain(cluster),
			plain("Files"), r.filesOf(in.Chart), plain("Subcharts"), gotemplate.Dict(subcharts...),
			plain("Values"), gotemplate.Values(own, r.Values.Below(in.Path)))
		roots[in.FullName()] = root
		return root
	}
	add(top)
	return roots
}

func (r *Renderer) useAllFiles() {
	own, whole := r.Chart.All(), r.options.Whole().All()
	for i := range min(len(own), len(whole)) {
		r.files[own[i]] = r.filesOf(whole[i])
	}
	r.options.Whole = nil
}

func (r *Renderer) filesOf(c *chart.Chart) gotemplate.Value {
	files, known := r.files[c]
	if !known {
		contents := gotemplate.Files{}
		for _, f := range c.Files {
			contents[f.Name] = []byte(strings.TrimPrefix(f.Text, "\uFEFF"))
		}
		files = contents.In(c.Dir)
		r.files[c] = files
	}
	return files
}

// KubernetesFault says why the chart cannot be installed on the release of Kubernetes, or is "".
// Any patch release will do.
func (r *Renderer) KubernetesFault() string {
	wanted, release := r.Chart.KubeVersion, r.options.Kubernetes
	if wanted == "" || chart.Allows(wanted, release.String()+".0") || chart.Allows(wanted, release.String()+".99") {
		return ""
	}
	return fmt.Sprintf("The chart needs Kubernetes `%s`, which %s is not", wanted, release)
}

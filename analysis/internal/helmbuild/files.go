package helmbuild

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/chart"
	"github.com/kyaml/kyaml/analysis/internal/typo"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func (c *checker) loadFaults(faults []chart.Fault) {
	for _, f := range faults {
		fault := build.Fault{Place: build.Place{Path: f.File.Path, Span: f.Span}, Rule: InvalidChart, Severity: build.Error, Message: f.Message}
		if f.Kind == chart.PastLimit {
			fault.Rule = ChartLimit
		}
		if fault.Path == "" {
			fault.Place, fault.Message = c.manifestPlace("dependencies"), "In a packaged subchart: "+f.Message
		} else if f.End == 0 {
			fault.Span = f.File.Near()
		}
		c.add(fault)
	}
}

func (c *checker) manifestPlace(path ...any) build.Place {
	return build.Place{Path: c.Chart.Manifest.Path, Span: c.Chart.Manifest.Near(path...)}
}

// checkFiles reports what keeps Helm from reading the chart, and whether it is still worth rendering.
func (c *checker) checkFiles() bool {
	usable := true
	for _, each := range c.Chart.All() {
		c.loadFaults(each.Faults)
		usable = usable && !slices.ContainsFunc(each.Faults, func(f chart.Fault) bool { return f.Kind != chart.Invalid })
		for _, file := range c.Templates(each) {
			if file != nil {
				c.broken = c.broken || !file.IsSound()
				c.parseFaults(file)
			}
		}
		c.checkDependencies(each)
		c.checkManifestKeys(each.Manifest)
	}
	c.checkKubernetesVersion()
	return usable && c.Chart.Name != ""
}

// checkDependencies reports a dependency that is absent only by a slip, as Helm then refuses the chart.
func (c *checker) checkDependencies(each *chart.Chart) {
	for i, d := range each.Dependencies {
		place := func(key string) build.Place {
			return build.Place{Path: each.Listing.Path, Span: each.Listing.Near("dependencies", i, key)}
		}
		if _, err := semver.NewConstraint(d.Version); err != nil && d.Version != "" {
			c.add(build.Fault{Place: place("version"), Rule: InvalidChart, Severity: build.Warning, Message: fmt.Sprintf("`%s` is no version or range of versions", d.Version)})
		}
		if near, found := each.NearestUnlisted(d); found {
			f := build.Fault{Place: place("name"), Rule: InvalidChart, Severity: build.Error, Message: fmt.Sprintf("No chart in `charts` is named `%s`; did you mean `%s`?", d.Name, near)}
			c.add(withSpelling(f, near))
		}
	}
}

func (c *checker) checkKubernetesVersion() {
	f := build.Fault{Rule: InvalidChart, Severity: build.Error, Message: c.KubernetesFault()}
	if f.Message == "" {
		return
	}
	if _, err := semver.NewConstraint(c.Chart.KubeVersion); err != nil {
		f.Message = fmt.Sprintf("`%s` is no range of versions, such as `>=1.30.0-0`", c.Chart.KubeVersion)
	} else if _, isSet := kubernetesOf(c.reads, c.Chart.Dir); !isSet {
		f.Severity, f.Message = build.Information, f.Message+": set `kubernetesVersion` to that of your cluster"
	}
	f.Place = c.manifestPlace("kubeVersion")
	c.add(f)
}

// checkManifestKeys reports the misspelt keys of Chart.yaml. Helm passes over any that it does not know, and other tools add their own.
func (c *checker) checkManifestKeys(manifest chart.File) {
	check := func(m syntax.Node, offset int, fields reflect.Type) {
		var names []string
		for field := range fields.Fields() {
			names = append(names, field.Tag.Get("json"))
		}
		for key := range m.Entries() {
			isKnown := slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, key.Value()) })
			if near, found := typo.Nearest(key.Value(), names); found && !isKnown {
				c.add(withSpelling(build.Fault{Place: build.Place{Path: manifest.Path, Span: key.Content().Shift(offset)}, Rule: "unknown-field", Severity: build.Warning,
					Message: fmt.Sprintf("Helm ignores `%s`; did you mean `%s`?", key.Value(), near)}, near))
			}
		}
	}
	for doc := range syntax.Parse(manifest.Text, syntax.YAML).Documents() {
		check(doc.Root(), doc.Offset, reflect.TypeFor[chart.Metadata]())
		for dependency := range doc.Root().Get("dependencies").Items() {
			check(dependency, doc.Offset, reflect.TypeFor[chart.Dependency]())
		}
	}
}

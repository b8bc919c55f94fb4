// Package chart loads a Helm chart with its subcharts, and merges values as Helm does.
package chart

import (
	"io/fs"
	"path"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Source gives the files of a project by their absolute paths.
type Source interface {
	ReadFile(path string) (string, error)
	ReadDir(path string) ([]fs.DirEntry, error)
}

// A File is one file of a chart.
type File struct {
	Name string // from the chart's folder, with slashes
	Path string // "" inside an archive
	Text string
}

// A Chart is what Helm reads from a chart's folder or archive. It never changes.
type Chart struct {
	Metadata
	Dir       string // "" inside an archive
	Manifest  File   // Chart.yaml
	Listing   File   // where its dependencies are written
	Templates []File
	Defaults  Layer
	Schema    File // values.schema.json, or none
	Subcharts []*Chart
	// Files holds what templates get as .Files. It is empty unless one of them may ask.
	Files []File
	// Unread says that a file is left out, such as a link that leads out of the chart.
	Unread bool
	// Faults holds the reasons for which Helm refuses the chart's own files.
	Faults []Fault

	others []string // the names of Files, before they are read
	tree   tree
}

// A Fault is a reason for which a chart cannot be loaded.
type Fault struct {
	File File
	syntax.Span
	Message string
	Kind    FaultKind
}

// A FaultKind says what a [Fault] is about.
type FaultKind uint8

// The kinds of fault.
const (
	Invalid    FaultKind = iota
	Unreadable           // the file is no YAML of the right shape
	PastLimit
)

// IsLibrary reports whether the chart only lends named templates to others.
func (c *Chart) IsLibrary() bool { return c.Type == "library" }

// All lists the chart and every chart below it.
func (c *Chart) All() []*Chart {
	all := []*Chart{c}
	for _, sub := range c.Subcharts {
		all = append(all, sub.All()...)
	}
	return all
}

// IsPartial reports whether a template only holds named templates, and prints nothing itself.
func (f File) IsPartial() bool { return strings.HasPrefix(path.Base(f.Name), "_") }

// isSkipped reports whether Helm passes over an entry of the charts folder.
func isSkipped(name string) bool { return strings.IndexAny(name, "_.") == 0 }

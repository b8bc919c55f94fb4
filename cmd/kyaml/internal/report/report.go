// Package report writes what the commands have to say: findings for people and
// for machines, messages, diffs, progress and summaries.
package report

import (
	"bufio"
	"io"
	"iter"
	"path/filepath"
	"strings"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Format is a form of report.
type Format string

// The formats.
const (
	Text   Format = "text"
	JSON   Format = "json"
	GitHub Format = "github" // the annotations of GitHub Actions
	SARIF  Format = "sarif"
	JUnit  Format = "junit"
	GitLab Format = "gitlab" // Code Quality
)

// A layout is how a format writes a list of findings.
type layout struct {
	head, separator, tail string
	// finding may hold a finding back, and append nothing.
	finding func(out []byte, f located) []byte
	// rest, if set, gives what goes before the tail, once all findings are known.
	rest func() []byte
}

// A Report writes the findings of many files as they come.
type Report struct {
	// Tally counts what has been added.
	Tally Tally
	// NameOf gives the path of another file that a finding points at as the user knows it.
	NameOf func(path string) string

	out     *bufio.Writer
	layout  layout
	started bool
}

// New starts a report. The palette serves text, and the version SARIF.
func New(out io.Writer, format Format, colors Palette, version string) *Report {
	r := &Report{out: bufio.NewWriterSize(out, 64<<10)}
	switch format {
	case JSON:
		r.layout = layout{head: "[", separator: ",", tail: "\n]\n", finding: appendJSON}
	case GitHub:
		r.layout = layout{finding: appendAnnotation}
	case SARIF:
		r.layout = sarifLayout(version)
	case JUnit:
		r.layout = junitLayout()
	case GitLab:
		r.layout = gitlabLayout()
	default:
		r.layout = textLayout(colors)
	}
	_, _ = r.out.WriteString(r.layout.head) // the writer keeps a failure for Close
	return r
}

// A Section is the findings of one file.
type Section struct {
	name     string
	file     *syntax.File
	findings iter.Seq[lint.Finding]
	tally    Tally
}

// NewSection counts a file's findings. The name is its path as the user knows it.
func NewSection(name string, file *syntax.File, findings iter.Seq[lint.Finding]) Section {
	var tally Tally
	for finding := range findings {
		tally.count(finding)
	}
	if tally == (Tally{}) {
		return Section{} // which lets go of the file
	}
	return Section{name, file, findings, tally}
}

// Empty reports whether the section has no finding.
func (s Section) Empty() bool { return s.findings == nil }

// Add writes a section. A failure to write shows in [Report.Close].
func (r *Report) Add(s Section) {
	if s.Empty() {
		return
	}
	r.Tally.add(s.tally)
	var entry []byte
	for finding := range s.findings {
		if entry = entry[:0]; r.started {
			entry = append(entry, r.layout.separator...)
		}
		r.started = true
		entry = r.layout.finding(entry, located{finding, s.file, PlaceOf(s.name, s.file, finding.Start), r.NameOf})
		_, _ = r.out.Write(entry)
	}
	r.out.Flush()
}

// Close ends the report.
func (r *Report) Close() error {
	if r.layout.rest != nil {
		_, _ = r.out.Write(r.layout.rest()) // the writer keeps a failure
	}
	tail := r.layout.tail
	if !r.started {
		tail = strings.TrimPrefix(tail, "\n")
	}
	if _, err := r.out.WriteString(tail); err != nil {
		return err
	}
	return r.out.Flush()
}

// A Place is a file, or a line and column in it. They count from 1, and columns
// count code points.
type Place struct {
	Path         string
	Line, Column int
}

const byteOrderMark = "\ufeff"

// PlaceOf returns the place of an offset. A byte order mark takes no column.
func PlaceOf(path string, file *syntax.File, offset int) Place {
	at := file.Position(offset, syntax.UTF32)
	if at.Line == 0 && at.Column > 0 && strings.HasPrefix(file.Document(0).Text(), byteOrderMark) {
		at.Column--
	}
	return Place{path, at.Line + 1, at.Column + 1}
}

type located struct {
	lint.Finding
	file   *syntax.File
	start  Place
	nameOf func(path string) string
}

func (f located) place(offset int) Place { return PlaceOf(f.start.Path, f.file, offset) }

// at returns the finding as if it stood at one of its related places.
func (f located) at(related lint.Related) located {
	name := f.start.Path
	if related.File != nil {
		f.file, name = related.File.File, f.nameOf(related.File.Path)
	}
	f.Span, f.start = related.Span, PlaceOf(name, f.file, related.Start)
	return f
}

func (f located) slashPath() string { return filepath.ToSlash(f.start.Path) }

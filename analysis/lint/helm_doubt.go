package lint

import (
	"context"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A doubter picks out the findings about a template's shape that its actions
// may cure. It reads the chart's named templates, so it runs after the cache of
// a document's findings, and only where there is one.
type doubter struct {
	ctx      context.Context
	chart    *helm.Chart
	template *helm.Template
	imprints map[*helm.Statement]imprint
	strays   map[int]bool // by document: whether some imprint is stray
}

// An imprint is what a statement is known to print, as far as it shapes the tree.
type imprint struct {
	line, key int  // the least column of any entry, and of any key
	stray     bool // its entries are not where the action seems to put them
}

func withoutDoubtful(ctx context.Context, f *workspace.File, findings iter.Seq[Finding]) iter.Seq[Finding] {
	if f.Dialect() != syntax.Helm {
		return findings
	}
	return func(yield func(Finding) bool) {
		d := doubter{ctx, helm.ChartOf(f), helm.Read(f.File), map[*helm.Statement]imprint{}, map[int]bool{}}
		for finding := range findings {
			if !d.doubts(finding) && !yield(finding) {
				return
			}
		}
	}
}

var (
	rulesOfPlace   = []string{"unknown-field", "misplaced-field", "wrong-type", "invalid-value", "duplicate-key"}
	rulesOfAbsence = []string{"missing-field", "mismatched-selector", "undefined-volume"}
)

func (d doubter) doubts(f Finding) bool {
	absence := slices.Contains(rulesOfAbsence, f.Rule)
	if !absence && !slices.Contains(rulesOfPlace, f.Rule) {
		return false
	}
	doc := d.chart.File().DocumentAt(f.Start)
	n := doc.NodeAt(f.Start - doc.Offset)
	switch {
	case absence && d.hasStrayEntries(doc):
		return true
	case f.Rule == "unknown-field" && len(f.Fixes) == 0 && d.isForSomeClusters(doc, n):
		return true
	case f.Rule == "wrong-type" && d.mayGetOtherType(doc, n):
		return true
	}
	for steps := 0; n.Parent().Exists() && steps < farthestParent; n, steps = n.Parent(), steps+1 {
		if d.mayJoinPrintedLines(doc, n) {
			return true
		}
	}
	return false
}

// These bound the work for one finding.
const (
	farthestParent    = 32
	farthestStatement = 256
)

// between returns the statements in a span of a document, or the last of very many.
func (d doubter) between(doc syntax.Placed, from, to int) []*helm.Statement {
	all := d.template.In(syntax.Span{Start: from, End: max(from, to)}.Shift(doc.Offset))
	return all[max(len(all)-farthestStatement, 0):]
}

func (d doubter) hasStrayEntries(doc syntax.Placed) bool {
	found, known := d.strays[doc.Index]
	if !known {
		found = slices.ContainsFunc(d.template.In(doc.Span()), func(s *helm.Statement) bool { return d.imprintOf(s).stray })
		d.strays[doc.Index] = found
	}
	return found
}

// isForSomeClusters reports whether a key is printed only after a test of the
// cluster, which may then have other fields than the schema.
func (d doubter) isForSomeClusters(doc syntax.Placed, key syntax.Node) bool {
	holder := key.Parent()
	from := holder.Indicator()
	if from < 0 {
		from = holder.Span().Start // a test around the whole object says nothing of one field
	}
	var tests []bool // of the blocks that are open
	for _, s := range d.between(doc, from, key.Span().Start) {
		switch last := len(tests) - 1; {
		case s.Opens():
			tests = append(tests, testsCluster(s))
		case s.Keyword == "else" && last >= 0:
			tests[last] = tests[last] || testsCluster(s)
		case s.Keyword == "end" && last >= 0:
			tests = tests[:last]
		}
	}
	return slices.Contains(tests, true)
}

func testsCluster(s *helm.Statement) bool {
	for e := range s.Expr.All() {
		if path := s.PathTo(e, len(e.Fields)); e.Calls() == "semverCompare" || len(path) > 0 && path[0] == "Capabilities" {
			return true
		}
	}
	return false
}

// mayGetOtherType reports whether something else may be printed as the start of
// a value, which is given by itself or by its key.
func (d doubter) mayGetOtherType(doc syntax.Placed, value syntax.Node) bool {
	if value.IsKey() {
		value = value.Parent().After(value)
	}
	if from, guessed := doc.GuessedFrom(); guessed && value.Span().Start >= from {
		return true
	}
	// A printed key takes in the items below it, but no printed line takes in keys at its own column.
	return value.Kind() != syntax.Map && value.Indicator() >= 0 &&
		slices.ContainsFunc(d.between(doc, value.Indicator(), value.Span().Start), func(s *helm.Statement) bool {
			return s.Role == syntax.Splice && s.Expr.YAMLWriter() == nil
		})
}

// mayJoinPrintedLines reports whether an action above an entry is known to end
// the collection that the entry is written in.
func (d doubter) mayJoinPrintedLines(doc syntax.Placed, n syntax.Node) bool {
	holder := n.Parent()
	return holder.Style() == syntax.Block &&
		slices.ContainsFunc(d.between(doc, holder.Indicator()+1, n.EntrySpan().Start), func(s *helm.Statement) bool {
			printed := d.imprintOf(s)
			return printed.line < holder.Indent() || holder.Kind() == syntax.Seq && printed.key <= holder.Indent()
		})
}

func (d doubter) imprintOf(s *helm.Statement) imprint {
	printed, known := d.imprints[s]
	if !known {
		printed = imprint{line: math.MaxInt, key: math.MaxInt}
		if s.Role != syntax.Control {
			printed.add(s, d.chart.Lines(d.ctx, s))
		}
		d.imprints[s] = printed
	}
	return printed
}

func (printed *imprint) add(s *helm.Statement, lines []helm.Line) {
	for i, line := range lines {
		switch {
		case s.Role == syntax.Inline && !line.Fresh:
			continue
		case line.Text == "---" && line.Column == 0:
			printed.line = -1
		case strings.HasPrefix(line.Text, "- "):
			printed.line = min(printed.line, line.Column)
		case strings.Contains(line.Text+" ", ": "):
			printed.line, printed.key = min(printed.line, line.Column), min(printed.key, line.Column)
		default:
			continue
		}
		printed.stray = printed.stray || s.Role == syntax.Inline && !s.NewLine || i == 0 && s.Indent >= 0 && line.Column != s.Indent
	}
}

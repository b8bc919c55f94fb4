package lint

import (
	"iter"
	"slices"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A helmFilter drops the findings of a template's text that what its actions print
// may cure. Those that are true come back when the chart is rendered.
type helmFilter struct {
	file     *workspace.File
	template *helm.Template
}

func withoutUnsureInHelm(f *workspace.File, findings iter.Seq[Finding]) iter.Seq[Finding] {
	if f.Dialect() != syntax.Helm {
		return findings
	}
	return func(yield func(Finding) bool) {
		h := helmFilter{f, helm.Read(f.File)}
		for finding := range findings {
			if !h.isUnsure(finding) && !yield(finding) {
				return
			}
		}
	}
}

// isUnsure reports whether the actions may undo a fact that a finding needs.
func (h helmFilter) isUnsure(f Finding) bool {
	if f.needs&^renderedFault == 0 {
		return false
	}
	doc := h.file.DocumentAt(f.Start)
	n := doc.NodeAt(f.Start - doc.Offset)
	switch {
	case f.needs&allFields != 0 && h.mayPrintAnywhere(doc):
		return true
	case f.needs&knownSchema != 0 && len(f.Fixes) == 0 && h.isForSomeClusters(doc, n): // with a fix, it is a mistake in any cluster
		return true
	case f.needs&knownValue != 0 && h.isValueUnsure(doc, n):
		return true
	}
	isMisspelt := f.Rule == unknownFieldRule.Name && len(f.Fixes) > 0 // and so in its place
	return f.needs&knownParent != 0 && !isMisspelt && h.isParentUnsure(doc, n)
}

func (h helmFilter) isParentUnsure(doc syntax.Placed, n syntax.Node) bool {
	for steps := 0; n.Parent().Exists() && steps < farthestParent; n, steps = n.Parent(), steps+1 {
		if h.isCutOff(doc, n) {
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
func (h helmFilter) between(doc syntax.Placed, from, to int) []*helm.Statement {
	all := h.template.In(syntax.Span{Start: from, End: max(from, to)}.Shift(doc.Offset))
	return all[max(len(all)-farthestStatement, 0):]
}

// mayPrintAnywhere reports whether a document of a chart prints text whose lines may join any collection.
func (h helmFilter) mayPrintAnywhere(doc syntax.Placed) bool {
	return h.file.ChartDir != "" && slices.ContainsFunc(h.between(doc, 0, len(doc.Text())), printsText)
}

// printsText reports whether a statement prints a named template, or lines that are not toYaml's.
func printsText(s *helm.Statement) bool {
	content, _ := s.Expr.Unindented()
	return s.Role != syntax.Control && (s.Keyword == "template" || content.Calls() == "include" || s.Role == syntax.Splice && s.Expr.YAMLWriter() == nil)
}

// isForSomeClusters reports whether a key is printed only after a test of the
// cluster, which may then have other fields than the schema.
func (h helmFilter) isForSomeClusters(doc syntax.Placed, key syntax.Node) bool {
	holder := key.Parent()
	from := holder.Indicator()
	if from < 0 {
		from = holder.Span().Start // a test around the whole object says nothing of one field
	}
	var tests []bool // of the blocks that are open
	for _, s := range h.between(doc, from, key.Span().Start) {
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

// isValueUnsure reports whether the parser had to guess at a value, or an action
// prints lines between the value and its key. It takes the value or the key.
func (h helmFilter) isValueUnsure(doc syntax.Placed, value syntax.Node) bool {
	if value.IsKey() {
		value = value.Parent().After(value)
	}
	if from, guessed := doc.GuessedFrom(); guessed && value.Span().Start >= from {
		return true
	}
	// A written list or scalar may end up under a printed key. A written map stays a map.
	return value.Kind() != syntax.Map && value.Indicator() >= 0 &&
		slices.ContainsFunc(h.between(doc, value.Indicator(), value.Span().Start), func(s *helm.Statement) bool {
			return s.Role == syntax.Splice && s.Expr.YAMLWriter() == nil
		})
}

// isCutOff reports whether an action above an entry may print a line that ends the
// collection that the entry is written in.
func (h helmFilter) isCutOff(doc syntax.Placed, n syntax.Node) bool {
	holder := n.Parent()
	return holder.Style() == syntax.Block && h.file.ChartDir != "" &&
		slices.ContainsFunc(h.between(doc, holder.Indicator()+1, n.EntrySpan().Start), func(s *helm.Statement) bool {
			return printsText(s) && (s.Indent < holder.Indent() || holder.Kind() == syntax.Seq && s.Indent == holder.Indent())
		})
}

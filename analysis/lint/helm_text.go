package lint

import (
	"path/filepath"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// isChartText reports whether f is a template whose own text need not be YAML:
// the notes, or a file such as _start.sh.tpl, which Helm prints only where it is included.
func isChartText(f *workspace.File) bool {
	extension := filepath.Ext(f.Path)
	return f.Kind == workspace.HelmTemplate &&
		(extension == ".txt" || strings.HasPrefix(filepath.Base(f.Path), "_") && (f.ChartDir != "" || extension == ".tpl"))
}

// unclosedActions returns the only findings of a document whose text is not YAML.
func unclosedActions(f *workspace.File, doc *syntax.Document) []Finding {
	p := &pass{reporter: reporter{levels: f.Settings.Rules, current: ruleNamed(syntaxRule.Name)}, doc: doc, file: f}
	unclosed := map[syntax.Span]bool{}
	for _, a := range doc.Actions() {
		unclosed[a.Span] = a.Unclosed
	}
	for _, problem := range doc.Problems() {
		if unclosed[problem.Span] {
			p.report(Finding{Span: problem.Span, Message: problem.Message})
		}
	}
	return ignoresOf(doc).filter(p.findings)
}

package format

import (
	"fmt"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format/internal/printer"
)

// kustomized is what a job knows of a file that Kustomize reads before Kubernetes does.
type kustomized struct {
	is        bool
	spellings interface{ Has(syntax.Node) bool } // comparable, or nil
}

// forBuilds makes a job keep the spellings that the file's Kustomize builds depend on.
func (j job) forBuilds(f *workspace.File) job {
	if f.Dialect() == syntax.Helm {
		return j
	}
	first, last := f.Document(0), f.Document(f.NumDocuments()-1)
	// Evening out block YAML changes no spelling, so a save need not wait for the project.
	if j.style != Keep || first.Root().Style() == syntax.Flow || last.Root().Style() == syntax.Flow {
		if spellings := f.SpellingsForRewrite(); spellings.Any() {
			j.kustomized.spellings = spellings
		}
	}
	j.kustomized.is = f.FirstReader() == scalar.Kustomize
	// Unlike kubectl, Kustomize adds no line break to a block scalar that ends the file.
	if end := last.NodeBefore(len(last.Text())); j.kustomized.is && (end.Style() == syntax.Literal || end.Style() == syntax.Folded) && !strings.HasSuffix(last.Text(), "\n") {
		j.reader = scalar.Kustomize
	}
	return j
}

func (j job) firstReader() scalar.Reader {
	if j.kustomized.is {
		return scalar.Kustomize
	}
	return j.reader
}

// keeps returns the test for a scalar whose spelling must stay, or nil if none need.
func (j job) keeps() func(syntax.Node) bool {
	if !j.kustomized.is && j.kustomized.spellings == nil {
		return nil
	}
	return func(n syntax.Node) bool {
		return j.isKustomizedDate(n) || j.kustomized.spellings != nil && j.kustomized.spellings.Has(n)
	}
}

func (j job) isKustomizedDate(n syntax.Node) bool {
	return j.kustomized.is && n.IsPlain() && scalar.Kustomize.TypeOf(n.Text()) == scalar.Timestamp && scalar.Kustomize.Value(n.Text()).Text != n.Text()
}

// emptyValue leaves alone a document whose empty value KYAML would have to spell out.
func (j job) emptyValue(doc *syntax.Document) (outcome, bool) {
	if j.kustomized.spellings == nil || j.layout(doc) != printer.KYAML {
		return outcome{}, false
	}
	for n := range doc.Nodes() {
		if n.IsEmpty() && j.kustomized.spellings.Has(n) {
			return leftAlone(doc, Skipped, n.Key().Span(), "KYAML would write this empty value as `null`, which changes what Kustomize builds; give it a value, or delete it"), true
		}
	}
	return outcome{}, false
}

// keptNotices says why a string stays bare in KYAML.
func (j job) keptNotices(scope syntax.Node) (notices []Notice) {
	keeps := j.keeps()
	if keeps == nil {
		return nil
	}
	for n := range scope.Subtree() {
		if !n.IsPlain() || n.IsKey() || j.reader.TypeOf(n.Text()) != scalar.String || !keeps(n) || !printer.FitsBrackets(n) {
			continue
		}
		why := "a patch replaces it with a number or a boolean, to which Kustomize would pass the quotes on"
		if j.isKustomizedDate(n) {
			why = "Kustomize reads it as the timestamp " + scalar.Kustomize.Value(n.Text()).Text
		}
		notices = append(notices, Notice{n.Content(), Unsettled, fmt.Sprintf("`%s` stays without quotes: %s", n.Text(), why)})
	}
	return notices
}

package analysis

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/analysis/internal/fragment"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// TestRetypingEachEntry takes each entry out of a good manifest, leaves the line
// in each state that typing passes through, and accepts each item that is offered.
func TestRetypingEachEntry(t *testing.T) {
	samples := map[string]string{
		"block": blockSample, "wide": wideSample, "kyaml": kyamlSample, "json": jsonSample, "inline": inlineSample, "helm": helmSample,
		"crlf block": strings.ReplaceAll(blockSample, "\n", "\r\n"), "crlf kyaml": strings.ReplaceAll(kyamlSample, "\n", "\r\n"),
	}
	for name, text := range samples {
		t.Run(name, func(t *testing.T) { retypeFile(t, openSample(t, text, name == "helm")) })
	}
}

func retypeFile(t *testing.T, file *workspace.File) {
	for doc := range file.Documents() {
		for n := range doc.Nodes() {
			holder := n.Parent()
			if name := n.Value(); n.IsKey() && name != "apiVersion" && name != "kind" && typing.At(file, holder).Names(name) {
				r := retyping{t, file, doc, n, holder.After(n)}
				r.key()
				r.scalar()
			}
		}
	}
}

type retyping struct {
	t          *testing.T
	file       *workspace.File
	doc        syntax.Placed
	name, node syntax.Node // a key and its value
}

// replaced returns the file's text with a span of the document replaced.
func (r retyping) replaced(span syntax.Span, marked string) string {
	return syntax.Apply(r.file.Text(), []syntax.Edit{{Span: span.Shift(r.doc.Offset), Text: marked}})
}

// states returns the texts in which a span is half typed: alone, without its
// comma, or at the end of the file.
func (r retyping) states(span syntax.Span, marked string) []string {
	states := []string{r.replaced(span, marked)}
	if strings.HasPrefix(r.doc.Text()[span.End:], ",") && r.doc.Line(span.End).End == span.End+1 {
		states = append(states, r.replaced(syntax.Span{Start: span.Start, End: span.End + 1}, marked))
	}
	typed := r.doc.Root().Get("kind").Span().End < span.Start && r.doc.Root().Get("apiVersion").Span().End < span.Start
	if !r.name.InFlow() && r.file.Dialect() == syntax.YAML && typed {
		states = append(states, r.file.Text()[:r.doc.Offset+span.Start]+marked)
	}
	return states
}

func (r retyping) key() {
	entry, name := r.name.EntrySpan(), r.name.Value()
	half := name[:min(2, len(name))]
	words := []string{cursorMark, half + cursorMark}
	if r.name.IsQuoted() {
		words = []string{cursorMark, `"` + half + cursorMark + `"`, `"` + half + cursorMark}
	}
	states := []string{r.replaced(r.name.Span(), words[1])}
	if !r.node.Templated() || !r.node.IsCollection() {
		for _, word := range words {
			states = append(states, r.states(entry, word)...)
		}
	}
	parent := r.name.Parent().Path()
	for _, state := range states {
		r.acceptEach(state, name, func(item Completion, landed syntax.Node) bool {
			holder := landed.Parent()
			if item.Label != name && strings.HasPrefix(item.Text, " ") && typing.At(r.file, r.name.Parent()).Field(holder.Parent().Key().Value()).Item(0).Names(item.Label) {
				holder = holder.Parent().Parent() // it goes to the item above
			}
			return item.Kind != CompleteKey || strings.HasPrefix(item.Label, "- ") ||
				landed.IsKey() && landed.Value() == item.Label && holder.Path() == parent
		})
	}
}

func (r retyping) scalar() {
	value, place := r.node.Value(), typing.At(r.file, r.node)
	offered := place.TypeName() == "boolean" && (value == "true" || value == "false")
	for _, listed := range place.Values() {
		offered = offered || listed.Value == value
	}
	if !offered || len(value) < 2 {
		return
	}
	words := []string{cursorMark, " " + cursorMark, " " + value[:1] + cursorMark, ` "` + cursorMark + `"`, " '" + value[:1] + cursorMark + "'"}
	if r.doc.Line(r.node.Span().End).End <= r.node.Span().End+1 {
		words = append(words, ` "`+value[:1]+cursorMark)
	}
	for _, word := range words {
		for _, state := range r.states(syntax.Span{Start: r.node.Indicator() + 1, End: r.node.Span().End}, word) {
			r.acceptEach(state, value, func(item Completion, landed syntax.Node) bool {
				return item.Kind != CompleteValue || landed.Path() == r.node.Path() && !landed.IsKey()
			})
		}
	}
}

// acceptEach checks that label is offered, and that every item leaves a file
// that parses, with the node that it starts with in the right place.
func (r retyping) acceptEach(marked, label string, right func(Completion, syntax.Node) bool) {
	text, offset := unmark(marked)
	file := r.file.WithText(text)
	items := Complete(file, offset)
	around := marked[max(offset-300, 0):min(offset+200, len(marked))]
	if !slices.ContainsFunc(items, func(item Completion) bool { return item.Label == label }) {
		r.t.Errorf("%s is not among %d items in:\n%s", label, len(items), around)
	}
	for i, item := range items {
		result := file.WithText(withItem(file, item, item.Text))
		at := item.Span.Start + len(item.Text) - len(strings.TrimLeft(item.Text, " \r\n{"))
		for _, edit := range item.Also {
			if edit.End <= item.Span.Start {
				at += len(edit.Text) - edit.Len()
			}
		}
		doc := result.DocumentAt(at)
		fault := ""
		switch {
		case !doc.Sound():
			fault = doc.Problems()[0].Message
		case !right(item, doc.NodeAt(at-doc.Offset+1)):
			fault = "it lands at " + doc.NodeAt(at-doc.Offset+1).Path()
		case cmp.Or(fragment.SnippetText(expandSnippet(file, item)), item.Text) != item.Text:
			fault = "its snippet differs: " + item.Snippet
		case i < 3 && file.Dialect() == syntax.YAML:
			if _, err := yaml.YAMLToJSON([]byte(doc.Text())); err != nil {
				fault = err.Error()
			}
		}
		if fault != "" {
			r.t.Errorf("accepting %q as %q: %s, in:\n%s", item.Label, item.Text, fault, around)
			return
		}
	}
}

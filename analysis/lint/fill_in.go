package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

// isToFillIn reports whether a value that is at fault is left for a person or a script to replace.
func (in *inspection) isToFillIn(n syntax.Node) bool {
	if n.IsKey() && asksToFillIn(n) || in.isInScaffold(n) {
		return true
	}
	if n.Kind() != syntax.Scalar || n.IsKey() {
		return typing.BlankAt(n).Exists()
	}
	return (typing.BlankAt(n).Exists() || in.isMarker(n) || in.isSampleSecret(n)) && !in.isListedButForCase(n)
}

// isInScaffold recognises the spec that Kubebuilder writes into a new kind's sample.
func (in *inspection) isInScaffold(n syntax.Node) bool {
	key, spec := in.subject.Node.Entry("spec")
	if in.subject.Definition == nil || !spec.Exists() || !n.Exists() || n != key && !encloses(spec, n) {
		return false
	}
	// A build writes an empty value as null.
	isEmpty := in.subject.TypeOf(spec) == schema.Null
	return spec.Len() == 1 && spec.Get("foo").Value() == "bar" || isEmpty && filepath.Base(filepath.Dir(in.file.Path)) == "samples"
}

// isOfferedInComment reports whether a map has a field only as a comment, with a value to fill in.
func isOfferedInComment(holder syntax.Node, name string) bool {
	const reach = 4096
	span := holder.Span()
	for line := range strings.Lines(holder.Document().Text()[span.Start:min(span.End, span.Start+reach)]) {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "#")
		if isComment && strings.Contains(comment, name) && typing.BlankAt(syntax.Parse(comment, syntax.YAML).Document(0).Root().Get(name)).Exists() {
			return true
		}
	}
	return false
}

// isListedButForCase recognises a slip such as NODE_PORT for NodePort.
func (in *inspection) isListedButForCase(n syntax.Node) bool {
	return slices.ContainsFunc(typing.At(in.file, n).Values(), func(v schema.Value) bool {
		listed, _ := v.Value.(string)
		return strings.EqualFold(listed, strings.ReplaceAll(n.Value(), "_", ""))
	})
}

// asksToFillIn reports whether a key has a comment such as "# insert the ID here" in place of a value.
func asksToFillIn(key syntax.Node) bool {
	doc, value := key.Document(), key.Parent().After(key)
	if !value.IsEmpty() || value.Indicator() < 0 {
		return false
	}
	comment, found := strings.CutPrefix(strings.TrimLeft(doc.Text()[value.Indicator()+1:], " \t\r\n"), "#")
	comment, _, _ = strings.Cut(comment, "\n")
	return found && slices.ContainsFunc(scalar.Words(comment), func(word string) bool {
		return slices.Contains([]string{"todo", "insert", "paste", "fill", "your", "here"}, word)
	})
}

// isMarker recognises a word in capitals, such as QUOTA, where no such word could be right.
func (in *inspection) isMarker(n syntax.Node) bool {
	text := n.Value()
	if len(text) < 3 || text[0] < 'A' || text[0] > 'Z' || strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" ||
		n.IsPlain() && !scalar.IsString(text) || strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		return false
	}
	place := typing.At(in.file, n)
	if values := place.Values(); len(values) > 0 { // it may be a slip for one of them
		return strings.Contains(text, "_") && !slices.ContainsFunc(values, func(v schema.Value) bool {
			listed, _ := v.Value.(string)
			return strings.Contains(listed, "_")
		})
	}
	isNumber := place.Types()&schema.Number != 0 && !place.Types().Has(schema.String)
	return isNumber || place.Format() == "quantity" || n.Key().Value() == "caBundle" || n.Key().Value() == "namespace" && strings.Contains(text, "_")
}

// isSampleSecret recognises what stands for a secret in a sample, which cannot hold the real one.
func (in *inspection) isSampleSecret(n syntax.Node) bool {
	if in.current.Name != "invalid-value" || in.subject.Kind != secretKind || in.file.ChartDir != "" || n.Parent() != in.subject.Node.Get("data") {
		return false
	}
	if words := scalar.Words(n.Value()); len(words) > 1 && slices.Contains([]string{"some", "dummy", "fake", "example", "sample"}, words[0]) {
		return true
	}
	way, _ := disk.Below(disk.RootOf(in.file.Reads(), in.file.Path), in.file.Path)
	return slices.ContainsFunc(scalar.Words(way), func(word string) bool {
		return slices.Contains([]string{"example", "sample", "template", "dist", "demo", "doc"}, strings.TrimSuffix(word, "s"))
	})
}

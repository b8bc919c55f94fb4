package meaning

import (
	"bytes"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// KubernetesAgrees asks sigs.k8s.io/yaml, which shares no code with our parser,
// whether after means what doc does. It has no objection to any form of
// a document that it cannot read.
func KubernetesAgrees(doc, after *syntax.Document, reader scalar.Reader) bool {
	want, err := yaml.YAMLToJSON([]byte(forKubernetes(doc, reader)))
	if err != nil {
		return true
	}
	got, err := yaml.YAMLToJSON([]byte(forKubernetes(after, reader)))
	return err == nil && bytes.Equal(got, want)
}

// forKubernetes quotes what only the document's own reader takes for a string.
func forKubernetes(doc *syntax.Document, reader scalar.Reader) string {
	var edits []syntax.Edit
	for n := range doc.Nodes() {
		if reader == scalar.Kubernetes || !n.IsPlain() {
			continue
		}
		if value := n.Value(); reader.TypeOf(value) == scalar.String && scalar.Kubernetes.TypeOf(value) != scalar.String {
			edits = append(edits, syntax.Edit{Span: n.Content(), Text: scalar.Quote(value)})
		}
	}
	text := syntax.Apply(doc.Text(), edits)
	if (decode.Decoder{Reader: reader}).EndsLastLine() && !strings.HasSuffix(text, "\n") && !strings.HasSuffix(text, "\r") {
		text += "\n"
	}
	return text
}

// KubernetesMayDiffer reports whether Kubernetes may split the document into other
// tokens than YAML 1.2 does, so that comparing our trees proves too little.
func KubernetesMayDiffer(doc *syntax.Document) bool {
	text := doc.Text()
	if len(doc.Problems()) > 0 || HasUnicodeBreak(text) {
		return true
	}
	if isBlockScalar(doc.Root()) {
		return true // it ends such a root at the first line that is not indented
	}
	flowEnd := 0 // the first ID past the outermost brackets so far
	for n := range doc.Nodes() {
		if n.Style() == syntax.Flow {
			flowEnd = max(flowEnd, n.ID()+n.Size())
		}
		if n.HasProperties() && hasOddProperties(n) || n.Kind() == syntax.Alias && isOddName(n.AliasName()) {
			return true
		}
		if n.ID() < flowEnd && isGlued(n, text) {
			return true
		}
	}
	return false
}

// HasUnicodeBreak reports whether Kubernetes sees line breaks that YAML 1.2 does not.
func HasUnicodeBreak(text string) bool {
	return strings.Contains(text, "\u0085") || strings.Contains(text, "\u2028") || strings.Contains(text, "\u2029")
}

func hasOddProperties(n syntax.Node) bool {
	name, _ := n.Anchor()
	tag, _ := n.Tag()
	return isOddName(name) || tag != "" && n.IsEmpty()
}

func isOddName(name string) bool { return strings.ContainsAny(name, "?:%@`") }

// isGlued finds {a:}, [a:[b]] and [?a], where Kubernetes sees other indicators.
func isGlued(n syntax.Node, text string) bool {
	if at := n.Indicator(); at >= 0 && at+1 < len(text) && strings.IndexByte(",[]{}", text[at+1]) >= 0 {
		return text[at] == '?' || n.Document().Node(n.ID()-1).Style() != syntax.DoubleQuoted // JSON's "a":[ is fine
	}
	return n.IsPlain() && (strings.IndexByte(n.Text(), '?') >= 0 || strings.HasPrefix(n.Text(), ":"))
}

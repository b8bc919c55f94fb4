package feature

import (
	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/internal/objects"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// WithoutSigil leaves out the & of an anchor or the * of an alias.
func WithoutSigil(span syntax.Span) syntax.Span {
	return syntax.Span{Start: span.Start + 1, End: span.End}
}

// IsResolved reports whether a reader picks n's type from its spelling.
func IsResolved(n syntax.Node) bool {
	tag, _ := n.Tag()
	return n.IsPlain() && tag == "" && !n.Templated()
}

// TypeRead returns the type that a reader gets from a scalar.
func TypeRead(n syntax.Node, reader scalar.Reader) scalar.Type {
	if IsResolved(n) {
		return reader.TypeOf(n.Text())
	}
	if !n.HasProperties() {
		return scalar.String
	}
	return decode.Decoder{Reader: reader}.Scalar(n).Type
}

// TitleOf names an object as in Deployment/web.
func TitleOf(id objects.ID) string {
	if id.Name == "" {
		return markdown.Abridge(id.Kind, MaxLabel)
	}
	return markdown.Abridge(id.Kind, MaxLabel) + "/" + markdown.Abridge(id.Name, MaxLabel)
}

// UnquotedSpan covers n's content without its quotes.
func UnquotedSpan(n syntax.Node) syntax.Span {
	span := n.Content()
	if n.IsQuoted() {
		span.Start++
		if !n.Unclosed() {
			span.End--
		}
	}
	return span
}

// MaxLabel keeps a long scalar from flooding an outline or a list.
const MaxLabel = 80

// LabelOf returns a short text for n that is never blank.
func LabelOf(n syntax.Node) string {
	if label := markdown.Abridge(n.Value(), MaxLabel); label != "" {
		return label
	}
	if label := markdown.Abridge(n.Text(), MaxLabel); label != "" {
		return label
	}
	return "null"
}

// Package meaning works out what a reader gets from a document, and whether it
// gets the same from two.
package meaning

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Difference is a place in the first of two documents that the second lacks.
type Difference struct {
	syntax.Span
	What string // such as "this value"
}

// Compare returns the first difference between two documents, or nil. They must
// have the same nodes, anchors, tags, directives and comments, in the same order.
func Compare(before, after *syntax.Document, reader scalar.Reader) *Difference {
	for old := range before.Nodes() {
		if !sameNode(old, after.Node(old.ID()), reader) {
			return &Difference{old.Span(), "this value"}
		}
	}
	if after.Node(before.Root().Size()).Exists() {
		return &Difference{before.Root().Span(), "this document"}
	}
	if before.StartMarker() > 0 || after.StartMarker() > 0 { // directives stand above it
		if d := compareTexts(before, after, slices.Collect(before.Directives()), slices.Collect(after.Directives())); d != nil {
			return &Difference{*d, "this directive"}
		}
	}
	if d := compareTexts(before, after, commentsOf(before), commentsOf(after)); d != nil {
		return &Difference{*d, "this comment"}
	}
	return nil
}

// commentsOf spares a document without comments the allocations of slices.Collect.
func commentsOf(doc *syntax.Document) (comments []syntax.Span) {
	for span := range doc.Comments() {
		comments = append(comments, span)
	}
	return comments
}

func compareTexts(before, after *syntax.Document, old, now []syntax.Span) *syntax.Span {
	for i, span := range old {
		if i >= len(now) || trimmed(before, span) != trimmed(after, now[i]) {
			return &old[i]
		}
	}
	if len(now) > len(old) {
		return &syntax.Span{}
	}
	return nil
}

func trimmed(doc *syntax.Document, span syntax.Span) string {
	return strings.TrimRight(span.In(doc.Text()), " \t")
}

func sameNode(a, b syntax.Node, reader scalar.Reader) bool {
	if a.Kind() != b.Kind() || a.Size() != b.Size() {
		return false
	}
	if a.HasProperties() || b.HasProperties() {
		anchorA, _ := a.Anchor()
		anchorB, _ := b.Anchor()
		if anchorA != anchorB || a.ResolvedTag() != b.ResolvedTag() {
			return false
		}
	}
	switch a.Kind() {
	case syntax.Scalar:
		return sameScalar(a, b, reader)
	case syntax.Alias:
		return a.Text() == b.Text()
	}
	return true
}

func sameScalar(a, b syntax.Node, reader scalar.Reader) bool {
	if a.Style() == b.Style() && !isBlockScalar(a) && a.Text() == b.Text() {
		return true
	}
	decoder := decode.Decoder{Reader: reader}
	value := decoder.Text(a)
	if value != decoder.Text(b) {
		return isNull(a) && isNull(b)
	}
	if a.IsPlain() == b.IsPlain() || a.HasProperties() && a.ResolvedTag() == stringTag {
		return true
	}
	return reader.TypeOf(value) == scalar.String && (value != "<<" || !a.IsKey() || a.IsMergeKey() == b.IsMergeKey())
}

func isBlockScalar(n syntax.Node) bool {
	return n.Style() == syntax.Literal || n.Style() == syntax.Folded
}

func isNull(n syntax.Node) bool {
	return n.IsPlain() && (n.Text() == "" || n.Text() == "null") && n.ResolvedTag() == ""
}

const stringTag = "tag:yaml.org,2002:str"

// sameComments reports whether two documents have the same comments, in any order.
func sameComments(a, b *syntax.Document) bool {
	sorted := func(doc *syntax.Document) (comments []string) {
		for span := range doc.Comments() {
			comments = append(comments, trimmed(doc, span))
		}
		slices.Sort(comments)
		return comments
	}
	return slices.Equal(sorted(a), sorted(b))
}

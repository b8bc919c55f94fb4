package role

import (
	"regexp"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Text is the first place in a document that another engine has to fill before it is YAML.
type Text struct {
	syntax.Span
	What string // a noun phrase
	// Braces says that it is {{ … }} or {% … %}.
	Braces bool
}

var templateTexts syntax.Cache[struct{}, Text]

// TemplateTextIn finds what makes a document foreign.
func TemplateTextIn(doc *syntax.Document) (Text, bool) {
	if doc.Dialect() == syntax.Helm || len(doc.Problems()) == 0 && !doc.Contains("<%") && !mayHoldValidMarker(doc) {
		return Text{}, false
	}
	return templateTexts.Get(doc, struct{}{}, func(doc *syntax.Document) (Text, bool) {
		for _, problem := range doc.Problems() {
			if problem.Class == syntax.TemplateText {
				return Text{problem.Span, "template text", true}, true
			}
		}
		if span, found := erbIn(doc); found {
			return Text{Span: span, What: "ERB"}, true
		}
		if span, found := markerIn(doc); found {
			return Text{Span: span, What: "a marker for another tool"}, true
		}
		if root := doc.Root(); root.Exists() && isSection(root) {
			return Text{Span: root.Span(), What: "INI or TOML"}, true
		}
		span, found := placeholderLineIn(doc)
		return Text{Span: span, What: "a placeholder for whole lines"}, found
	})
}

// isSection recognises a [heading] with more text below it, which is no YAML.
func isSection(root syntax.Node) bool {
	doc, heading := root.Document(), root.Text()
	return root.Kind() == syntax.Seq && root.Style() == syntax.Flow && root.Len() == 1 && !strings.ContainsAny(heading, " {\r\n") &&
		strings.HasSuffix(heading, "]") && len(doc.Problems()) > 0 && doc.Problems()[0].Start > doc.Line(root.Span().End).End
}

// erbIn passes over a tag in quotes or a block that a change of style would not harm,
// and those in an object, which are for the program that gets the string.
func erbIn(doc *syntax.Document) (syntax.Span, bool) {
	text, isObject := doc.Text(), doc.Root().Get("apiVersion").Exists()
	line, inComment := syntax.Span{}, false
	for start := range doc.Occurrences("<%") {
		const reach = 4096
		length := strings.Index(text[start:min(start+reach, len(text))], "%>")
		if start >= line.End {
			line = doc.Line(start)
			inComment = strings.HasPrefix(strings.TrimLeft(line.In(text), " \t"), "#")
		}
		if length < 0 || inComment {
			continue
		}
		tag, n := syntax.Span{Start: start, End: start + length + len("%>")}, doc.NodeAt(start)
		switch inScalar := n.Kind() == syntax.Scalar && n.Span().Holds(start); {
		case inScalar && n.IsPlain(), !inScalar && !doc.Sound():
			return tag, true
		case inScalar && !isObject && strings.ContainsAny(tag.In(text), `"'\`):
			return tag, true
		}
	}
	return syntax.Span{}, false
}

// placeholderLine matches what envsubst, make and Terraform replace, and Terraform's directives.
var placeholderLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*(\$\{[^{\r\n].*\}|\$\(\w+\)|\$[A-Z_][A-Z0-9_]+|%\{.*\})[ \t]*(?:#.*)?\r?$`)
})

// placeholderLineIn finds a placeholder on a line of its own, in a document that is not YAML as it stands.
func placeholderLineIn(doc *syntax.Document) (syntax.Span, bool) {
	if doc.Sound() || !doc.Contains("$") && !doc.Contains("%{") {
		return syntax.Span{}, false
	}
	const most = 100
	for _, match := range placeholderLine().FindAllStringSubmatchIndex(doc.Text(), most) {
		span := syntax.Span{Start: match[2], End: match[3]}
		n := doc.NodeAt(span.Start)
		isText := n.Kind() == syntax.Scalar && !n.IsPlain() && n.Span().Holds(span.Start)
		isValue := n.IsPlain() && n.Span() == span && n.Key().Exists() && !n.IsKey() && !hasProblemNear(doc, span)
		if !isText && !isValue && !n.InFlow() {
			return span, true
		}
	}
	return syntax.Span{}, false
}

// hasProblemNear reports whether a problem starts on a span's line or the next.
func hasProblemNear(doc *syntax.Document, span syntax.Span) bool {
	lines := syntax.Span{Start: doc.Line(span.Start).Start, End: doc.Line(min(doc.Line(span.End).End+len("\r\n"), len(doc.Text()))).End}
	for _, problem := range doc.Problems() {
		if lines.Touches(problem.Span) {
			return true
		}
	}
	return false
}

package role

import (
	"regexp"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// The start of a line up to its value.
const beforeValue = `^[ \t]*(?:- +)*(?:[^#\s][^#]*?: +)?`

// anyMarker matches a line that is YAML only once Maven, sed, a template engine or a reader has been over it.
var anyMarker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(beforeValue + `(@[\w.-]+@|\[\[(?:-| *[.$]).*\]\]|\{#.*\}|#\{[\w.-]+\}#)` +
		`|^[ \t]*(\.\.\.|…|__[A-Z][A-Z\d_]*__|<[\w -]+>|%+[A-Z][A-Z\d_]*%+|</?#\w+.*>|<\?php.*|% *(?:if|for) .*:)[ \t]*$`)
})

// objectMarker matches the verbs of printf and its like. In other files, they are more often a program's own text that lacks its quotes.
var objectMarker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(beforeValue + `(%(?:\[\d\]|\(\w+\))?[sdvq]\b|%+[A-Z][A-Z\d_]*%|\{\w+\}[-./:\w])`)
})

// mayHoldValidMarker looks for those that YAML takes for a list or a comment.
func mayHoldValidMarker(doc *syntax.Document) bool {
	return doc.Contains("[[ .") || doc.Contains("#{")
}

// markerIn finds a marker on a line that the parser refuses, or one that it misreads.
func markerIn(doc *syntax.Document) (syntax.Span, bool) {
	const most = 100
	var starts []int
	for _, problem := range doc.Problems()[:min(len(doc.Problems()), most)] {
		if problem.Class == syntax.Invalid {
			starts = append(starts, problem.Start)
		}
	}
	for _, opener := range []string{"[[ .", "#{"} {
		for start := range doc.Occurrences(opener) {
			if len(starts) == 2*most {
				break
			}
			if !isInScalar(doc, start) {
				starts = append(starts, start)
			}
		}
	}
	for _, start := range starts {
		if span, found := markerOn(doc, doc.Line(start)); found {
			return span, true
		}
	}
	return syntax.Span{}, false
}

func markerOn(doc *syntax.Document, line syntax.Span) (syntax.Span, bool) {
	const longest = 1000
	text := line.In(doc.Text())
	// An end marker, or a comment, is YAML's own.
	if len(text) > longest || strings.HasPrefix(text, "...") || strings.HasPrefix(strings.TrimSpace(text), "#") {
		return syntax.Span{}, false
	}
	match := anyMarker().FindStringSubmatchIndex(text)
	if match == nil && doc.Root().Get("apiVersion").Exists() {
		match = objectMarker().FindStringSubmatchIndex(text)
	}
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return syntax.Span{Start: match[i], End: match[i+1]}.Shift(line.Start), true
		}
	}
	return syntax.Span{}, false
}

// isExcerpt reports whether a comment of three dots stands for lines that are left out.
func isExcerpt(doc *syntax.Document) bool {
	for start := range doc.Occurrences("# ...") {
		if strings.TrimSpace(doc.Line(start).In(doc.Text())) == "# ..." && !isInScalar(doc, start) {
			return true
		}
	}
	return false
}

func isInScalar(doc *syntax.Document, offset int) bool {
	n := doc.NodeAt(offset)
	return n.Kind() == syntax.Scalar && !n.IsEmpty() && n.Span().Holds(offset)
}

package lint

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

var unfinishedEntryRule = Rule{
	Name:     "unfinished-entry",
	Severity: Warning,
	Summary:  "An entry lacks its colon, comma, space or closing quote, and is valid YAML all the same.",
	Doc: "Unquoted text runs on into the next line, so a half-typed key or item becomes one with its neighbour. In brackets, a\n" +
		"key with no colon is a key whose value is null. `kyaml fmt` and `kyaml convert` leave such a document as it is,\n" +
		"because they would make the mistake look intended. Long lines of prose, commands with their options below them, and sets\n" +
		"such as `{a, b}` are not reported. Nor are lines of `host:port`.\n\n" +
		"It is a warning for every reader, though Kubernetes refuses a key that runs over two lines. It is an error where the\n" +
		"schema rejects the result.\n\n" +
		"The fix adds what is missing. If the text is meant as it stands, join its lines, or write `: null` after the key.",
	Bad:           "---\n{\n  region\n  country: \"NO\",\n}\n",
	Good:          "---\n{\n  region: \"north\",\n  country: \"NO\",\n}\n",
	document:      checkUnfinished,
	supersedes:    []string{"unknown-field", "misplaced-field", "wrong-type", "invalid-value", "ambiguous-scalar", "kyaml-style", "nonstandard-syntax", "kubernetes-syntax"},
	takesSeverity: true,
}

func checkUnfinished(p *pass) {
	for _, problem := range p.doc.Unfinished() {
		if key := p.doc.NodeBefore(problem.Start); key.IsKey() && hasGluedColon(key) {
			continue // kyaml-style says more
		}
		p.report(Finding{Span: problem.Span, Message: problem.Message, Fixes: problemFixes(problem)})
	}
}

// endsUnfinished reports whether an unfinished entry ends at an offset.
func endsUnfinished(doc *syntax.Document, offset int) bool {
	_, found := slices.BinarySearchFunc(doc.Unfinished(), offset, func(p syntax.Problem, offset int) int { return p.End - offset })
	return found
}

// swallowedKey returns the last line of a key that runs over several.
func swallowedKey(key syntax.Node) string {
	return strings.Trim(key.Text()[strings.LastIndexAny(key.Text(), "\r\n")+1:], " \t\"'")
}

package format

import (
	"regexp"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// yttCode matches the comments that ytt runs: #@ if x:, and #@data/values.
var yttCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^#@(\s|[a-z]+/[a-z])`) })

// foreign leaves alone a document that parses as YAML, but is meant for a
// program that would no longer understand it in another style.
func (j job) foreign(doc *syntax.Document) (outcome, bool) {
	root := doc.Root()
	if j.style == Keep {
		return outcome{}, false
	}
	if root.IsPlain() && !root.HasProperties() && doc.StartMarker() < 0 && strings.ContainsAny(root.Text(), "\r\n") {
		return leftAlone(doc, Skipped, root.Span(), "it is lines of plain text, as in an Ansible vault, which quotes would join"), true
	}
	if j.style != KYAML || root.Style() != syntax.Block {
		return outcome{}, false
	}
	if strings.Contains(doc.Text(), "#@") {
		for comment := range doc.Comments() {
			if yttCode().MatchString(comment.In(doc.Text())) {
				return leftAlone(doc, Skipped, comment, "it holds ytt code, which depends on the lines around it"), true
			}
		}
	}
	return outcome{}, false
}

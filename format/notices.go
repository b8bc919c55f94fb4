package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// kyamlNotices tells what a user may not expect of a document printed as KYAML.
func (j job) kyamlNotices(doc *syntax.Document, misread []int) []Notice {
	notices := append(j.placeholderNotices(doc.Root()), j.keptNotices(doc.Root())...)
	for _, id := range misread {
		if n := doc.Node(id); !j.isCustomary(n) {
			notices = append(notices, j.unsettled(n, "; `kyaml convert` can settle it"))
		}
	}
	sortNotices(notices)
	return notices
}

func (j job) unsettled(n syntax.Node, advice string) Notice {
	decoder := decode.Decoder{Reader: j.firstReader()}
	reading := decoder.Scalar(n)
	if n.IsKey() {
		reading = decoder.Key(n)
	}
	return Notice{n.Content(), Unsettled, fmt.Sprintf("`%s` stays as it is spelled, and %s reads it as %s%s", n.Text(), decoder.Reader, reading, advice)}
}

func sortNotices(notices []Notice) {
	slices.SortStableFunc(notices, func(a, b Notice) int { return cmp.Compare(a.Start, b.Start) })
}

// isCustomary reports whether n is an octal file mode, a decimal that is meant as one, or Ansible's yes or no.
func (j job) isCustomary(n syntax.Node) bool {
	text, key := n.Text(), n.Key().Value()
	if j.reader == scalar.YAML11 && key != "" && (text == "yes" || text == "no") {
		return true
	}
	if !n.IsKey() && scalar.MeantAsNumber(text, cmp.Or(key, n.Parent().Key().Value())) {
		return true
	}
	return strings.HasPrefix(text, "0") && (key == "mode" || strings.HasSuffix(key, "Mode") || strings.HasSuffix(key, "_mode"))
}

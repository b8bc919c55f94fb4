package lint

import (
	"fmt"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
)

var tinyQuantityRule = Rule{
	Name:     "tiny-quantity",
	Severity: Warning,
	Summary:  "An amount of memory or storage ends in `m`, which stands for thousandths of a byte.",
	Doc: "`512m` is half a byte. The API server accepts it, and the container cannot start. Docker and Java mean mebibytes\n" +
		"by it, so the fix writes `Mi`.",
	Bad:      "apiVersion: v1\nkind: ResourceQuota\nmetadata:\n  name: shop\nspec:\n  hard:\n    limits.memory: 512m\n",
	Good:     "apiVersion: v1\nkind: ResourceQuota\nmetadata:\n  name: shop\nspec:\n  hard:\n    limits.memory: 512Mi\n",
	needs:    knownValue,
	document: checkTinyQuantities,
}

func checkTinyQuantities(p *pass) {
	for _, ending := range [...]string{"memory", "storage", "sizeLimit"} {
		for at := range p.doc.Occurrences(ending) {
			// The text rules out nearly all, without a search for the node.
			rest := strings.TrimLeft(p.doc.Text()[at+len(ending):], "\"': ")
			digits := len(rest) - len(strings.TrimLeft(rest, "0123456789"))
			// Kubernetes itself writes 1.2Gi as 1288490188800m.
			if digits == 0 || digits > 6 || !strings.HasPrefix(rest[digits:], "m") {
				continue
			}
			key := p.doc.NodeAt(at)
			if n := key.Parent().After(key); key.IsKey() && n.Value() == rest[:digits+1] && rest[0] != '0' && isQuantity(p.file, n) {
				p.report(Finding{
					Span:    n.Content(),
					Message: fmt.Sprintf("`%[1]sm` is %[1]s thousandths of a byte: write `%[1]sMi` for mebibytes", rest[:digits]),
					Fixes:   []Fix{respellFix(n, rest[:digits]+"Mi").preferred()},
				})
			}
		}
	}
}

// isQuantity takes a chart's limits and requests to end up in a container.
func isQuantity(f *workspace.File, n syntax.Node) bool {
	holder := n.Parent().Key().Value()
	return typing.At(f, n).Format() == "quantity" || f.Kind == workspace.HelmValues && (holder == "limits" || holder == "requests")
}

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
	Bad:   "apiVersion: v1\nkind: ResourceQuota\nmetadata:\n  name: shop\nspec:\n  hard:\n    limits.memory: 512m\n",
	Good:  "apiVersion: v1\nkind: ResourceQuota\nmetadata:\n  name: shop\nspec:\n  hard:\n    limits.memory: 512Mi\n",
	needs: knownValue,
	node:  checkTinyQuantity,
	wants: endsInMilli | notPlain,
}

func checkTinyQuantity(p *pass, at nodeContext) {
	// Kubernetes itself writes 1.2Gi as 1288490188800m.
	if at.Span().Len() > len(`"999999m"`) || !isMilli(at.Value()) || !isAmountOfBytes(at.key.Value()) {
		return
	}
	if number := strings.TrimSuffix(at.Value(), "m"); strings.Trim(number, "0123456789") == "" && isQuantity(p.file, at.Node) {
		p.report(Finding{
			Span:    at.Content(),
			Message: fmt.Sprintf("`%[1]sm` is %[1]s thousandths of a byte: write `%[1]sMi` for mebibytes", number),
			Fixes:   []Fix{respellFix(at.Node, number+"Mi").preferred()},
		})
	}
}

func isAmountOfBytes(key string) bool {
	return strings.HasSuffix(key, "memory") || strings.HasSuffix(key, "storage") || key == "sizeLimit"
}

// isQuantity takes a chart's limits and requests to end up in a container.
func isQuantity(f *workspace.File, n syntax.Node) bool {
	holder := n.Parent().Key().Value()
	return typing.At(f, n).Format() == "quantity" || f.Kind == workspace.HelmValues && (holder == "limits" || holder == "requests")
}

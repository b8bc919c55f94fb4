package typing

import (
	"regexp"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// blank matches what a sample leaves for its reader, or for sed, to replace.
var blank = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<[\pL\d$/][^<>]*>|__[A-Za-z][\w.-]*__|%[A-Z_]{2,}%|%%?[a-z_]{3,}%|@[A-Z_]{2,}@|\[[A-Z][A-Z\d_ -]+\]|^\{[A-Za-z_][\w.-]*\}|\{[A-Z_]+\}|^(\.\.\.|…)$|^%[sdv]$|^\(\([\w./-]+\)\)$` +
		`|(?i:(^|[^a-z])(your[-_ ]|(replace|change|fill|insert|paste|update|set)[-_ ]?(me|this|here|with|in)($|[^a-z])|placeholder|redacted|todo$|tbd$|x{3,}($|[^a-z])|base64[-_ ]encoded|[a-z]*base64[a-z]*=*$|(over(ride|written|ridden)|patch(ed)?)[-_ ]?(me|by|in)($|[^a-z])))` +
		`|(^|[^A-Za-z\d_])([A-Z\d]+_)+(NAME|NAMESPACE|ID|IP|ADDRESS|DOMAIN|HOST|HOSTNAME|VERSION|TOKEN|KEY|SECRET|PASSWORD|CERT|BUNDLE|NUMBER|COUNT|SIZE|PORT|CAPACITY|REPLICAS|TAG|PATH|TYPE|CIDR|HERE|VALUE|EMAIL|REGION|ZONE|BASE64|B64)($|[^A-Za-z\d_])` +
		`|^(PORT|REPLICAS|NAME|NAMESPACE|VERSION|HOSTNAME|DOMAIN|REPLACE\w*|EXAMPLE|DUMMY)$`)
})

// BlankAt returns the value that a person has yet to fill in, given it or its key:
// <your token>, __PORT__, CHANGE_ME, PROJECT_ID, or [NAME], which YAML takes for a list.
func BlankAt(n syntax.Node) syntax.Node {
	if n.IsKey() && !strings.HasPrefix(n.Value(), "<") { // keys such as PORT are common
		if n = n.Parent().After(n); n.Style() != syntax.Flow {
			return syntax.Node{}
		}
	}
	if isBlank(n) {
		return n
	}
	return syntax.Node{}
}

func isBlank(n syntax.Node) bool {
	const longest = 200
	if n.Span().Len() > longest {
		return false
	}
	if n.Style() == syntax.Flow {
		only := n.First()
		return n.Len() == 1 && only.IsPlain() && (n.Kind() == syntax.Seq || n.After(only).IsEmpty()) && blank().FindString(n.Text()) == n.Text()
	}
	return n.Kind() == syntax.Scalar && blank().MatchString(n.Value())
}

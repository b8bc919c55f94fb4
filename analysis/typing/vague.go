package typing

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

// isSubstituted reports whether text starts with what another tool replaces:
// ${NAME}, $(NAME), $NAME or {{ … }}, perhaps after digits, or a reference to a secret.
func isSubstituted(text string) bool {
	// SOPS, the Argo CD Vault plugin, vals and Bank-Vaults
	if strings.HasPrefix(text, "ENC[") || strings.HasPrefix(text, "<path:") || strings.HasPrefix(text, "ref+") ||
		strings.HasPrefix(text, "vault:") && strings.Contains(text, "#") {
		return true
	}
	for len(text) > 2 && '0' <= text[0] && text[0] <= '9' {
		text = text[1:]
	}
	if len(text) < 2 {
		return false
	}
	next := text[1]
	return text[0] == '$' && (next == '{' || next == '(' || 'A' <= next && next <= 'Z') || text[0] == '{' && next == '{'
}

// hasPlaceholder reports whether a part of a string is for another tool to replace.
func hasPlaceholder(text string) bool {
	if strings.Contains(text, "{{") {
		return true
	}
	for at := strings.IndexByte(text, '$'); at >= 0; at = strings.IndexByte(text, '$') {
		if isSubstituted(text[at:]) {
			return true
		}
		text = text[at+1:]
	}
	return false
}

// IsVague reports whether a scalar's text, or the set of a collection's children,
// is not final: a placeholder, a Helm action, a patch directive or a syntax error
// stands in the way.
func IsVague(n syntax.Node) bool {
	if n.Templated() || n.Kind() == syntax.Alias || n.Kind() == syntax.Bad {
		return true
	}
	if tag, _ := n.Tag(); tag != "" && !strings.HasPrefix(tag, "!!") {
		return true
	}
	if !n.IsCollection() {
		text := n.Text()
		if n.IsPlain() { // later lines most often run on by mistake, whatever they hold
			text, _, _ = strings.Cut(text, "\n")
		}
		return hasPlaceholder(text) || n.IsEmpty() && (mayBeFilled(n) || isFilledByYtt(n))
	}
	for key, value := range n.Entries() {
		if _, known := nameOf(key); !known || key.IsMergeKey() && value.Resolve().Kind() == syntax.Alias {
			return true
		}
	}
	return !n.Document().Sound() || mayBeFilled(n)
}

// isFilledByYtt reports whether an empty value has an expression of ytt for a comment.
func isFilledByYtt(n syntax.Node) bool {
	return strings.HasPrefix(strings.TrimLeft(n.Document().Text()[n.Span().End:], " \t"), "#@ ")
}

func mayBeFilled(n syntax.Node) bool { return endsAtAlternative(n) || driftOf(n.Document()).any }

func isPatchDirective(name string) bool {
	directive, _, _ := strings.Cut(name, "/")
	return directive == "$patch" || directive == "$retainKeys" || directive == "$setElementOrder" || directive == "$deleteFromPrimitiveList"
}

// OtherThanString names the types that a node's schema takes, if the digits or
// words of another type would not do there as a string. Else it returns "".
func OtherThanString(f *workspace.File, n syntax.Node) string {
	place := At(f, n)
	types := place.Types()
	isPort := types&^schema.Null == schema.Integer|schema.String && place.Format() != "quantity" && f.Kind == workspace.Generic
	if types != 0 && (!types.Has(schema.String) || isPort) {
		return (types &^ (schema.String | schema.Null)).Phrase()
	}
	return ""
}

package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/role"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

// name returns the word that says what the scalar is: its key, its list's, the
// name beside a `value`, or the key of the map around it if that is `versions` or `tags`.
func (v verdict) name() string {
	key := v.key
	if !key.Exists() {
		key = v.parent.Key()
	}
	holder := key.Parent()
	outer := holder.Key().Value()
	const mostKeys = 20
	switch isGeneric := (key.Value() == "value" || key.Value() == "default") && holder.Len() <= mostKeys; {
	case outer == "versions" || outer == "tags":
		return outer
	case isGeneric && holder.Get("type").Value() == "string":
		return "version" // it is as surely text
	case isGeneric:
		return cmp.Or(holder.Get("name").Value(), outer)
	}
	return key.Value()
}

// losesIntent reports whether the author probably meant the text, in a file whose reader is unknown.
func (v verdict) losesIntent() bool {
	if !v.changed {
		return false
	}
	switch v.reading.Type {
	case scalar.Int, scalar.Float:
		padded := len(v.text) > 1 && v.text[0] == '0' && strings.Trim(v.text, "0123456789") == ""
		isHash := len(v.text) >= len("123e45") && !strings.ContainsAny(v.text, ".-+_") && strings.ContainsAny(v.text, "eE") && v.reading.Type == scalar.Float
		losesDigit := v.reading.Type == scalar.Float && !strings.HasSuffix(v.text, ".0") && !strings.ContainsAny(v.text, "eE") &&
			strings.HasSuffix(v.text, "0") && !scalar.MeantAsNumber(v.text, v.name()) && scalar.MeantAsNumber(v.text, "")
		return padded || isHash || losesDigit
	case scalar.Bool:
		if !v.key.Exists() {
			return len(v.text) > 1 && isAmongStrings(v.parent)
		}
		if v.text == "NO" && v.name() != strings.ToUpper(v.name()) { // Xcode's switches are all in capitals
			return true
		}
		return strings.EqualFold(v.text, "no") && slices.ContainsFunc(scalar.Words(v.name()), func(word string) bool {
			return slices.Contains([]string{"country", "lang", "language", "locale", "region", "market", "code"}, word)
		})
	default:
		return v.isKey() && v.text == "NO" // Kubernetes makes a string of any key
	}
}

// isMeantSwitch reports whether the author surely meant the boolean. Many programs' settings take the words on and off.
func (v verdict) isMeantSwitch() bool {
	if !v.isSwitch() || v.isKey() || v.losesIntent() || v.key.Value() == "value" {
		return false
	}
	return v.text == "yes" || v.text == "no" || !v.allowed.Has(schema.String) || strings.HasPrefix(v.key.Value(), "enable")
}

// isForTool reports whether Kubernetes' library reads a document, but for another program than the API server.
func isForTool(p *pass) bool {
	root := p.doc.Root()
	version := root.Get("apiVersion").Value()
	group, _, _ := strings.Cut(version, "/")
	return p.role.Name == role.Values || strings.Contains(version, "/") && (isToolGroup(group) || !root.Get("metadata").Exists() && !strings.HasSuffix(root.Get("kind").Value(), "List"))
}

// isAmongStrings reports whether one of a list's first items is a string for every reader.
func isAmongStrings(list syntax.Node) bool {
	const most = 8
	item := list.First()
	for i := 0; i < most && item.Exists(); i, item = i+1, list.After(item) {
		if item.Kind() == syntax.Scalar && (!item.IsPlain() || scalar.IsString(item.Text())) {
			return true
		}
	}
	return false
}

package lint

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// name returns the key that says what the scalar is: its own, its list's, or
// that of the map around it if that is `versions` or `tags`.
func (v verdict) name() string {
	key := v.key
	if !key.Exists() {
		key = v.parent.Key()
	}
	if outer := key.Parent().Key().Value(); outer == "versions" || outer == "tags" {
		return outer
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
		return strings.EqualFold(v.text, "no") && slices.ContainsFunc(scalar.Words(v.name()), func(word string) bool {
			return slices.Contains([]string{"country", "lang", "language", "locale", "region", "market", "code"}, word)
		})
	default:
		return v.isKey() && v.text == "NO"
	}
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

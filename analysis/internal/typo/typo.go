// Package typo tells a misspelt name, such as that of a chart's value, from another name.
package typo

import (
	"strings"
	"unicode"

	"github.com/kyaml/kyaml/analysis/spell"
)

// Nearest returns the known name that a name misspells.
func Nearest(name string, known []string) (string, bool) {
	near, found := spell.Nearest(name, known)
	return near, found && Is(name, near)
}

// Is reports whether a name may be a misspelling of a known one. Charts
// leave many values undeclared, and name them alike, so it takes more than being
// near: minReplicas is no typo of maxReplicas, nor podLabels of labels.
func Is(name, known string) bool {
	words, knownWords := wordsOf(name), wordsOf(known)
	if len(words) != len(knownWords) {
		return isOneEdit(strings.Join(words, ""), strings.Join(knownWords, ""))
	}
	for i, word := range words {
		if word == knownWords[i] || isOneEdit(word, knownWords[i]) || isLongWordTypo(word, knownWords[i]) {
			continue
		}
		// The typo may have moved a capital.
		written, meant := differingParts(strings.Join(words, ""), strings.Join(knownWords, ""))
		return written == meant || areSwapped(written, meant)
	}
	return true
}

// isOneEdit reports whether two words differ by one letter or one swap, unless
// that more likely makes another word, as in ipv6, https, gid or node.
func isOneEdit(word, known string) bool {
	const longestAbbreviation, longestShortWord = 3, 4
	written, meant := differingParts(word, known)
	switch {
	case strings.ContainsFunc(written+meant, unicode.IsDigit), min(word, known) == "http" && max(word, known) == "https":
		return false
	case len(written) == 1 && len(meant) == 1:
		return len(word) > longestShortWord || len(word) > longestAbbreviation && word[0] == known[0]
	}
	return len(written)+len(meant) <= 1 || areSwapped(written, meant)
}

func areSwapped(a, b string) bool { return len(a) == 2 && b == a[1:]+a[:1] }

// isLongWordTypo allows more typos in a long word that starts right, which internal and external do not.
func isLongWordTypo(word, known string) bool {
	const shortest = 6
	_, near := spell.Nearest(word, []string{known})
	return near && min(len(word), len(known)) >= shortest && word[:2] == known[:2] && !strings.ContainsFunc(word+known, unicode.IsDigit)
}

// differingParts returns two texts without the start and the end that they share.
func differingParts(a, b string) (string, string) {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

// wordsOf splits a name at its underscores and capitals, into small letters.
func wordsOf(name string) []string {
	var spaced strings.Builder
	last := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && !unicode.IsUpper(last) {
			spaced.WriteByte('_')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return r == '_' })
}

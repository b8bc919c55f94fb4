package scalar

import (
	"slices"
	"strings"
	"unicode"
)

// Words splits a name such as imageTag or go-version into its lower-case words.
func Words(name string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, r := range name {
		if afterLower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		afterLower = unicode.IsLower(r)
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// versionWords end the keys whose values are labels, though they look like numbers.
var versionWords = strings.Fields(`version ver minor tag release revision rev ref branch image chart sdk runtime edition
	python go golang ruby rvm node nodejs php perl java jdk scala kotlin rust elixir erlang otp dotnet swift xcode
	rails django ansible kubernetes k8s postgres postgresql mysql mariadb redis ubuntu alpine`)

// MeantAsNumber reports whether a decimal such as 1.0 or 0.50 loses only zeros,
// under a key that does not say version, tag or the like.
func MeantAsNumber(plain, key string) bool {
	trimmed := strings.TrimSuffix(strings.TrimRight(plain, "0"), ".")
	if !strings.Contains(plain, ".") || Kubernetes.TypeOf(plain) != Float || strings.ContainsAny(plain, "eE") || trimmed != "-0" && Ambiguous(trimmed) {
		return false
	}
	words := Words(key)
	if len(words) == 0 {
		return true
	}
	last := words[len(words)-1]
	return !strings.Contains(strings.ToLower(key), "version") &&
		!slices.Contains(versionWords, last) && !slices.Contains(versionWords, strings.TrimSuffix(last, "s"))
}

package lint

import (
	"encoding/base64"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

var secretLineBreakRule = Rule{
	Name:     "secret-line-break",
	Severity: Warning,
	Summary:  "A Secret's value was encoded with a line break at its end.",
	Doc: "`echo word | base64` adds one, and the password then matches nothing. Only a single word is reported, under a key\n" +
		"that does not name a file. The fix encodes the word alone.",
	Bad:    "apiVersion: v1\nkind: Secret\nmetadata:\n  name: shop\ndata:\n  user: c2hvcAo=\n",
	Good:   "apiVersion: v1\nkind: Secret\nmetadata:\n  name: shop\ndata:\n  user: c2hvcA==\n",
	needs:  knownValue,
	object: (*inspection).checkSecretEndings,
}

var (
	secretKind    = schema.Kind{APIVersion: "v1", Name: "Secret"}
	configMapKind = schema.Kind{APIVersion: "v1", Name: "ConfigMap"}
)

func (in *inspection) checkSecretEndings() {
	if in.subject.Kind != secretKind {
		return
	}
	for key, value := range in.subject.Node.Get("data").Entries() {
		decoded, err := base64.StdEncoding.DecodeString(value.Value())
		word, ends := strings.CutSuffix(string(decoded), "\n")
		word = strings.TrimSuffix(word, "\r")
		if err != nil || !ends || value.Kind() != syntax.Scalar || value.Templated() || isBlockScalar(value) || isFileContent(key.Value(), word) {
			continue
		}
		// The fix's title must not show the secret.
		fix := respellFix(value, base64.StdEncoding.EncodeToString([]byte(word))).preferred()
		fix.Title = "Encode it without the line break"
		in.report(Finding{Span: head(value), Message: code(key.Value()) + " ends in a line break, as `echo` adds one: encode it with `echo -n`", Fixes: []Fix{fix}})
	}
}

// isFileContent reports whether a line of text is likely to be read as a file, such as one of htpasswd.
func isFileContent(key, line string) bool {
	const longestWord = 512
	isOdd := func(r rune) bool { return r <= ' ' || r > '~' }
	return line == "" || len(line) > longestWord || strings.ContainsFunc(line, isOdd) || line[0] == '{' ||
		strings.Contains(key, ".") || strings.Contains(line, ":$") || strings.Contains(line, ":{")
}

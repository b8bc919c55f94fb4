package review

import (
	"regexp"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

const masked = "(masked)"

const secretWords = `(?:pass(?:words?|wd|phrase)?|token|secret|credentials?|(?:api|private|secret|access|encryption|signing).?key(?:.?base)?)`

var (
	secretName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + secretWords + `$`) })
	// secretSetting finds password: VALUE and PASSWORD=VALUE in text.
	secretSetting = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(` + secretWords + `["']?(?:: +|[ ]*= *))\S.*`) })
	// secretObject finds a Secret, or a JSON patch for one, in text.
	secretObject = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`kind["']?: *["']?Secret\b|path["']?: *["']?/(?:stringData|data)\b`)
	})
)

// below returns the spot of a map's entry, which is secret if the object or a name says so.
func (e entry) below(at spot, holder syntax.Node, name string) spot {
	return spot{at.path + keyStep(name), name, at.secret || e.isSecret(at, holder, name)}
}

func (e entry) isSecret(at spot, holder syntax.Node, name string) bool {
	switch value := holder.Lookup(name); {
	case name == "data" || name == "stringData":
		return e.id.kind == "Secret" || holder.Lookup("kind").Value() == "Secret"
	case name == "kubectl.kubernetes.io/last-applied-configuration":
		return e.id.kind == "Secret"
	case name == "literals":
		return at.key == "secretGenerator"
	case name == "value": // of a variable, a parameter or a JSON patch
		return secretName().MatchString(holder.Lookup("name").Value()) || holder.Lookup("type").Value() == "password" ||
			secretObject().MatchString("path: "+holder.Lookup("path").Value())
	case value.IsCollection():
		return strings.EqualFold(name, "passwords") || strings.EqualFold(name, "credentials")
	case e.decoder.Scalar(value).Type == scalar.Bool:
		return false
	}
	return secretName().MatchString(name) && !strings.HasPrefix(name, "existing")
}

// maskText hides what a text says of secrets.
func maskText(text string) string {
	if secretObject().MatchString(text) {
		return masked
	}
	return secretSetting().ReplaceAllString(text, "${1}"+masked)
}

// setLineDiff gives a change the lines that differ, without any secret unless show is set.
func (c *Change) setLineDiff(old, now string, show bool) {
	if c.Masked = c.Masked || !show && secretObject().MatchString(old+"\n"+now); c.Masked {
		c.Old, c.New = nil, nil
		return
	}
	if !strings.HasSuffix(old, "\n") && !strings.HasSuffix(now, "\n") {
		old, now = old+"\n", now+"\n" // The missing line break is no news.
	}
	if _, c.Diff, _ = strings.Cut(string(diff.Diff("a", []byte(old), "b", []byte(now))), "+++ b\n"); !show {
		c.Diff = maskText(c.Diff)
	}
}

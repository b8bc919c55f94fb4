package lint

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

var decimalModeRule = Rule{
	Name:     "decimal-mode",
	Severity: Warning,
	Summary:  "A file mode looks octal, but has no leading zero and is read as decimal.",
	Doc: "`defaultMode: 444` gives the mode 0674. The decimal numbers that stand for usual modes, such as 420 for 0644, are\n" +
		"not reported. The fix adds the zero, or in JSON writes the decimal number.",
	Bad:        "secret:\n  defaultMode: 444\n",
	Good:       "secret:\n  defaultMode: 0444\n",
	node:       checkDecimalMode,
	wants:      typedPlain,
	supersedes: []string{"invalid-value"},
}

// isModeKey reports whether a key's name says that its value is a file's permissions.
func isModeKey(key syntax.Node) bool {
	name := strings.TrimSuffix(strings.ToLower(key.Value()), "s")
	for _, ending := range [...]string{"mode", "umask", "permission", "perm", "chmod"} {
		if strings.HasSuffix(name, ending) {
			return true
		}
	}
	return false
}

// isOctalMode reports whether text is a mode such as 0644, and is read as one.
func isOctalMode(text string, reader scalar.Reader) bool {
	mode, err := strconv.ParseUint(strings.TrimPrefix(text, "0o"), 8, 12)
	return err == nil && text[0] == '0' && reader.Value(text).Text == strconv.FormatUint(mode, 10)
}

// looksOctal reports whether three digits make a usual mode if taken as octal:
// the owner can read, and has every right that the group has, and so on.
func looksOctal(text string) bool {
	if len(text) != 3 || text[0] < '4' || text[0] > '7' || text == "511" { // 511 is 0777
		return false
	}
	for i := 1; i < len(text); i++ {
		if strings.IndexByte("014567", text[i]) < 0 || text[i]&^text[i-1] != 0 {
			return false
		}
	}
	return true
}

func checkDecimalMode(p *pass, at nodeContext) {
	if at.Span().Len() != len("644") || !at.IsPlain() || at.isKey() || !looksOctal(at.Text()) || !takesNumericMode(p, at) {
		return
	}
	text, reader := at.Text(), p.file.Reader
	read, _ := strconv.Atoi(text)
	meant, _ := strconv.ParseInt(text, 8, 0)
	written := "0" + text
	switch {
	case p.isJSON():
		written = strconv.FormatInt(meant, 10)
	case reader == scalar.YAML12:
		written = "0o" + text
	}
	f := Finding{
		Span:    at.Span(),
		Message: fmt.Sprintf("%s reads `%s` as decimal, which is the mode %#o: write `%s`", reader, text, read, written),
		Fixes:   []Fix{replaceFix("Write "+code(written), at.Span(), written).preferred()},
	}
	if read > 0o777 && at.key.Value() == "defaultMode" {
		f.Severity = Error // the API server refuses it
	}
	p.report(f)
}

func takesNumericMode(p *pass, at nodeContext) bool {
	name := at.key.Value()
	if name != "mode" && name != "defaultMode" && name != "directory_mode" {
		return false
	}
	if types := typing.At(p.file, at.Node).Types(); !types.Has(schema.Integer) || !types.Has(schema.String) {
		return types.Has(schema.Integer)
	}
	return name == "defaultMode" || p.file.Kind == workspace.Ansible || p.file.Kind == workspace.Compose ||
		at.parent.Get("path").Exists() && at.parent.Get("key").Exists()
}

package lint

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/objects"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

var unescapedDollarRule = Rule{
	Name:     "unescaped-dollar",
	Severity: Warning,
	Summary:  "Compose takes a `$` for the start of a variable, where the character itself was meant.",
	Doc: "`pa$word` becomes `pa`, and `${` with no variable after it is an error. A name with lower-case letters is reported\n" +
		"inside a word or in a command, unless the `.env` beside the file sets it. The fix writes `$$`.",
	Bad:         "services:\n  shop:\n    environment:\n      PASSWORD: pa$word\n",
	Good:        "services:\n  shop:\n    environment:\n      PASSWORD: pa$$word\n",
	ExamplePath: "compose.yaml",
	applies:     func(p *pass) bool { return p.file.Kind == workspace.Compose && p.doc.Contains("$") },
	document:    checkDollars,
}

// Each match is $$, a name, a whole or nested ${…} with a name in it, or a ${ that is neither.
var composeVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$(?:\$|[A-Za-z_]\w*|\{\{|\{[A-Za-z_]\w*(?:\}|:?[-+?][^}]*\})|\{)`)
})

func checkDollars(p *pass) {
	for n := range p.doc.Nodes() {
		if n.Kind() != syntax.Scalar || !strings.Contains(n.Text(), "$") || n.IsKey() || isMountContent(n) {
			continue
		}
		f, text := Finding{}, n.Text()
		var dollars []syntax.Edit
		for _, match := range composeVariable().FindAllStringIndex(text, -1) {
			written, span := text[match[0]:match[1]], syntax.Span{Start: match[0], End: match[1]}.Shift(n.Content().Start)
			switch {
			case written == "${" && !holdsBadVariable(n.Value()): // an escape or a line break stands in it
				continue
			case written == "${":
				f = Finding{Span: span, Severity: Error, Message: "Compose refuses a `${` that holds no variable: write `$${` for the characters themselves"}
			case !isUnmeantVariable(p.file, n, text[:match[0]], written[1:]):
				continue
			case f.Message == "":
				f = Finding{Span: span, Message: "Compose replaces this with a variable, or with nothing: write `$$` for a dollar sign"}
			}
			dollars = append(dollars, syntax.Insert(span.Start, "$"))
		}
		if dollars != nil {
			f.Fixes = []Fix{newFix("Write `$$`", func() []syntax.Edit { return slices.Clone(dollars) }).preferred()}
			p.report(f)
		}
	}
}

// isMountContent recognises the text of a mounted file, which a platform takes out before Compose runs.
func isMountContent(n syntax.Node) bool {
	return n.Key().Value() == "content" && n.Parent().Parent().Key().Value() == "volumes"
}

func holdsBadVariable(value string) bool {
	return slices.Contains(composeVariable().FindAllString(value, -1), "${")
}

func isUnmeantVariable(f *workspace.File, n syntax.Node, before, name string) bool {
	if name[0] == '$' || name[0] == '{' || name == strings.ToUpper(name) || strings.HasSuffix(name, "_proxy") {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	inWord := unicode.IsLetter(last) || unicode.IsDigit(last)
	// A hash of htpasswd starts so.
	inHash := strings.HasSuffix(before, ":") && name == "apr1"
	if !inWord && !inHash && !slices.Contains([]string{"command", "entrypoint", "test", "content"}, objects.FieldOf(n)) {
		return false
	}
	defined, _ := disk.Text(f.Reads(), filepath.Join(filepath.Dir(f.Path), ".env"))
	return !strings.Contains("\n"+defined, "\n"+name+"=")
}

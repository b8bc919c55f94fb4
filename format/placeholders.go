package format

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format/internal/printer"
)

var (
	variable = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$\{[A-Za-z_]\w*([:=-][^}]*)?\}`)
	})
	variableLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*` + variable().String() + `\s*$`)
	})
)

// placeholderNotices lists the values that KYAML's double quotes may spoil for a tool such as envsubst.
func (j job) placeholderNotices(scope syntax.Node) []Notice {
	if !strings.Contains(scope.Text(), "$") {
		return nil
	}
	var notices []Notice
	for n := range scope.Subtree() {
		if n.Kind() != syntax.Scalar || !strings.Contains(n.Text(), "$") {
			continue
		}
		var message string
		switch text, style := n.Text(), n.Style(); {
		case n.IsPlain() && j.typeDependsOnPlaceholders(text) && !n.IsKey():
			message = fmt.Sprintf("`%s` is now quoted, so a tool such as envsubst will make it a string, even from a number", text)
		case style == syntax.SingleQuoted && (variable().MatchString(text) || printer.IsVariable(n.Value())),
			(style == syntax.Literal || style == syntax.Folded) && variableLine().MatchString(text):
			name := variable().FindString(text)
			if name == "" {
				name = n.Value()
			}
			message = fmt.Sprintf("`%s` is now in double quotes, which break if a tool such as envsubst puts a `\"` or a `\\` there", name)
		default:
			continue
		}
		notices = append(notices, Notice{n.Content(), QuotedPlaceholder, message})
	}
	return notices
}

// typeDependsOnPlaceholders reports whether plain text could become a number once
// its placeholders are filled in.
func (j job) typeDependsOnPlaceholders(plain string) bool {
	if !strings.Contains(plain, "${") {
		return printer.IsVariable(plain)
	}
	var filled strings.Builder
	done := 0
	for placeholder := range template.Placeholders(plain) {
		filled.WriteString(plain[done:placeholder.Start] + "1")
		done = placeholder.End
	}
	if done == 0 { // the shell's ${NAME:-3}
		return strings.HasPrefix(plain, "${") && strings.IndexByte(plain, '}') == len(plain)-1 && !strings.HasPrefix(plain, "${{")
	}
	return j.reader.TypeOf(filled.String()+plain[done:]) != scalar.String
}

// sparingPlaceholders undoes an outcome that quotes a ${VAR} or a $VAR where the schema wants no string.
func sparingPlaceholders(f *workspace.File, d syntax.Placed, o outcome) outcome {
	for _, notice := range o.notices {
		if notice.Kind != QuotedPlaceholder || template.For(f.File, d) != nil {
			continue
		}
		if n := d.NodeAt(notice.Start); n.IsPlain() {
			if wanted := typing.OtherThanString(f, n); wanted != "" {
				return leftAlone(d.Document, Skipped, notice.Span, fmt.Sprintf(
					"in quotes, a tool such as envsubst would make a string of `%s`, and the field takes %s", n.Text(), wanted))
			}
		}
	}
	return o
}

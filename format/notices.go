package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/format/internal/printer"
)

// kyamlNotices tells what a user may not expect of a document printed as KYAML.
func (j job) kyamlNotices(doc *syntax.Document, misread []int) []Notice {
	notices := append(j.placeholderNotices(doc.Root()), j.keptNotices(doc.Root())...)
	for _, id := range misread {
		if n := doc.Node(id); !j.isCustomary(n) {
			notices = append(notices, j.unsettled(n, "; `kyaml convert` can settle it"))
		}
	}
	sortNotices(notices)
	return notices
}

func (j job) unsettled(n syntax.Node, advice string) Notice {
	decoder := decode.Decoder{Reader: j.firstReader()}
	reading := decoder.Scalar(n)
	if n.IsKey() {
		reading = decoder.Key(n)
	}
	return Notice{n.Content(), Unsettled, fmt.Sprintf("`%s` stays as it is spelled, and %s reads it as %s%s", n.Text(), decoder.Reader, reading, advice)}
}

func (j job) placeholderNotices(scope syntax.Node) []Notice {
	if !strings.Contains(scope.Text(), "$") {
		return nil
	}
	var notices []Notice
	for n := range scope.Subtree() {
		if n.IsPlain() && j.typeDependsOnPlaceholders(n.Text()) && !n.IsKey() {
			notices = append(notices, Notice{n.Content(), QuotedPlaceholder, fmt.Sprintf(
				"`%s` is now quoted, so a tool such as envsubst will make it a string, even from a number", n.Text())})
		}
	}
	return notices
}

func sortNotices(notices []Notice) {
	slices.SortStableFunc(notices, func(a, b Notice) int { return cmp.Compare(a.Start, b.Start) })
}

// isCustomary reports whether n is an octal file mode, or Ansible's yes or no.
func (j job) isCustomary(n syntax.Node) bool {
	text, key := n.Text(), n.Key().Value()
	if j.reader == scalar.YAML11 && key != "" && (text == "yes" || text == "no") {
		return true
	}
	return strings.HasPrefix(text, "0") && (key == "mode" || strings.HasSuffix(key, "Mode") || strings.HasSuffix(key, "_mode"))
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

package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
)

// kyamlNotices tells what a user may not expect of a document printed as KYAML.
func (j job) kyamlNotices(doc *syntax.Document, misread []int) []Notice {
	var notices []Notice
	for _, id := range misread {
		n := doc.Node(id)
		if isFileMode(n) {
			continue
		}
		notices = append(notices, Notice{n.Content(), Unsettled, fmt.Sprintf(
			"`%s` stays as it is spelled, and %s reads it as %s; `kyaml convert` can settle it", n.Text(), j.reader, j.read(n, n.Value()))})
	}
	if !strings.Contains(doc.Text(), "${") {
		return notices
	}
	for n := range doc.Nodes() {
		if n.IsPlain() && j.typeDependsOnPlaceholders(n.Text()) && !n.IsKey() {
			notices = append(notices, Notice{n.Content(), QuotedPlaceholder, fmt.Sprintf(
				"`%s` is now quoted, so a tool such as envsubst will make it a string, even from a number", n.Text())})
		}
	}
	sortNotices(notices)
	return notices
}

func sortNotices(notices []Notice) {
	slices.SortStableFunc(notices, func(a, b Notice) int { return cmp.Compare(a.Start, b.Start) })
}

// read returns what the reader gets from plain text in n's place.
func (j job) read(n syntax.Node, plain string) scalar.Reading {
	if n.IsKey() {
		return j.reader.Key(plain)
	}
	return j.reader.Value(plain)
}

// isFileMode reports whether n is an octal number where that is the custom.
func isFileMode(n syntax.Node) bool {
	key := n.Key().Value()
	return strings.HasPrefix(n.Text(), "0") && (key == "mode" || strings.HasSuffix(key, "Mode") || strings.HasSuffix(key, "_mode"))
}

// typeDependsOnPlaceholders reports whether plain text could become a number once
// its placeholders are filled in.
func (j job) typeDependsOnPlaceholders(plain string) bool {
	if !strings.Contains(plain, "${") {
		return false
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

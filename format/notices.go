package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// kyamlNotices tells what a user may not expect of a document printed as KYAML.
func (j job) kyamlNotices(doc *syntax.Document, misread []int) []Notice {
	notices := slices.Concat(j.placeholderNotices(doc.Root()), j.keptNotices(doc.Root()), j.quotedDateNotices(doc))
	for _, id := range misread {
		if n := doc.Node(id); !j.isCustomary(n) {
			notices = append(notices, j.unsettled(n, "; `kyaml convert` can settle it"))
		}
	}
	sortNotices(notices)
	return notices
}

// quotedDateNotices lists the dates and times that KYAML's quotes make strings, should the unknown reader be Python's or Ruby's.
func (j job) quotedDateNotices(doc *syntax.Document) (notices []Notice) {
	if !j.guessesReader {
		return nil
	}
	for n := range doc.Nodes() {
		if text := n.Text(); n.IsPlain() && text != "" && text[0] <= '9' && !n.HasProperties() && scalar.Ambiguous(text) && j.reader.TypeOf(text) == scalar.String {
			if notice, differs := j.forOtherReader(n, scalar.Quote(text)); differs {
				notices = append(notices, notice)
			}
		}
	}
	return notices
}

// forOtherReader says what a new spelling changes if the file's reader is unknown, and is not the one assumed.
func (j job) forOtherReader(n syntax.Node, text string) (_ Notice, differs bool) {
	old := n.Text()
	for _, other := range []scalar.Reader{scalar.YAML11, scalar.YAML12} {
		before, after := other.Value(old), other.Value(text)
		if strings.HasPrefix(text, `"`) {
			after = scalar.Reading{Text: old}
		}
		if j.guessesReader && before.Type != after.Type && before.Type != scalar.Invalid && !n.Document().IsJSON() {
			return Notice{n.Content(), Reinterpreted, fmt.Sprintf(
				"`%s` is now `%s`; the file's reader is unknown, and %s gave it the type %s: set `reader` if that is the one", old, text, other, before.Type)}, true
		}
	}
	return Notice{}, false
}

func (j job) unsettled(n syntax.Node, advice string) Notice {
	decoder := decode.Decoder{Reader: j.firstReader()}
	reading := decoder.Scalar(n)
	if n.IsKey() {
		reading = decoder.Key(n)
	}
	return Notice{n.Content(), Unsettled, fmt.Sprintf("`%s` stays as it is spelled, and %s reads it as %s%s", n.Text(), decoder.Reader, reading, advice)}
}

func sortNotices(notices []Notice) {
	slices.SortStableFunc(notices, func(a, b Notice) int { return cmp.Compare(a.Start, b.Start) })
}

// isCustomary reports whether n is an octal file mode, a decimal that is meant as one, or Ansible's yes or no.
func (j job) isCustomary(n syntax.Node) bool {
	text, key := n.Text(), n.Key().Value()
	if j.reader == scalar.YAML11 && key != "" && (text == "yes" || text == "no") {
		return true
	}
	if !n.IsKey() && scalar.MeantAsNumber(text, cmp.Or(key, n.Parent().Key().Value())) {
		return true
	}
	return strings.HasPrefix(text, "0") && (key == "mode" || strings.HasSuffix(key, "Mode") || strings.HasSuffix(key, "_mode"))
}

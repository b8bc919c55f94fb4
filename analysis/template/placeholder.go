package template

import (
	"iter"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Placeholder is ${NAME} or ${{NAME}}.
type Placeholder struct {
	syntax.Span // from the $ to the last brace
	Name        string
	// Double marks ${{NAME}}, which must be a whole scalar and reads its value as JSON.
	Double bool
}

// NameSpan covers the name without the braces.
func (p Placeholder) NameSpan() syntax.Span {
	braces := (p.Len() - len(p.Name) - 1) / 2
	return syntax.Span{Start: p.Start + 1 + braces, End: p.End - braces}
}

// IsNameByte reports whether c may stand in a placeholder's name.
func IsNameByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// IsName reports whether a placeholder can refer to name.
func IsName(name string) bool { return name != "" && nameEnd(name, 0) == len(name) }

func nameEnd(text string, at int) int {
	for at < len(text) && IsNameByte(text[at]) {
		at++
	}
	return at
}

// Placeholders yields the placeholders in text, declared or not. A shell's
// ${NAME:-x} and a workflow's ${{ a.b }} are none.
func Placeholders(text string) iter.Seq[Placeholder] {
	return func(yield func(Placeholder) bool) {
		for at := 0; ; {
			next := strings.Index(text[at:], "${")
			if next < 0 {
				return
			}
			p, found := placeholderAt(text, at+next)
			if at += next + len("${"); found && !yield(p) {
				return
			}
		}
	}
}

// placeholderAt reads what follows the ${ at start.
func placeholderAt(text string, start int) (Placeholder, bool) {
	name, closing := start+len("${"), "}"
	if strings.HasPrefix(text[name:], "{") {
		name, closing = name+1, "}}"
	}
	end := nameEnd(text, name)
	if end == name || !strings.HasPrefix(text[end:], closing) {
		return Placeholder{}, false
	}
	return Placeholder{syntax.Span{Start: start, End: end + len(closing)}, text[name:end], closing == "}}"}, true
}

// Whole returns the placeholder that text consists of.
func Whole(text string) (Placeholder, bool) {
	if !strings.HasPrefix(text, "${") {
		return Placeholder{}, false
	}
	p, found := placeholderAt(text, 0)
	return p, found && p.End == len(text)
}

// HasPlaceholder reports whether text holds a placeholder.
func HasPlaceholder(text string) bool {
	for range Placeholders(text) {
		return true
	}
	return false
}

// Expand replaces each ${NAME} in text for which value has an answer. It makes
// one pass, so a placeholder that a value brings stays as it is.
func (t *Template) Expand(text string, value func(name string) (string, bool)) string {
	var out strings.Builder
	done := 0
	for p := range Placeholders(text) {
		if p.Double || t.Stack && isEscaped(text, p) {
			continue
		}
		if replacement, found := value(p.Name); found {
			out.WriteString(text[done:p.Start])
			out.WriteString(replacement)
			done = p.End
		}
	}
	if done == 0 {
		return text
	}
	out.WriteString(text[done:])
	return out.String()
}

// isEscaped reports whether p's dollar sign is the second of Docker's $$.
func isEscaped(text string, p Placeholder) bool {
	return (p.Start-len(strings.TrimRight(text[:p.Start], "$")))%2 == 1
}

// A Use is a placeholder in a key or value that rendering fills.
type Use struct {
	Placeholder // in the document
	Node        syntax.Node
}

// IsWhole reports whether the placeholder is all of its scalar.
func (u Use) IsWhole() bool {
	// The bound spares decoding a long script once for each of its placeholders.
	const mostPadding = 128
	if u.Node.Content().Len() > u.Len()+mostPadding {
		return false
	}
	_, whole := Whole(u.Node.Value())
	return whole
}

type usesKey struct {
	shape Shape
	stack bool
	list  syntax.Node // only for the document that holds it
}

var (
	documentUses syntax.Cache[usesKey, []Use]
	allUses      Digest[struct{}, Use]
)

// Uses returns the placeholders of a document that t serves, declared or not,
// in order. The caller must not change them.
func (t *Template) Uses(d *syntax.Document) []Use {
	key := usesKey{shape: t.Shape, stack: t.Stack}
	if d == t.Document.Document {
		key.list = t.List
	}
	uses, _ := documentUses.Get(d, key, func(d *syntax.Document) ([]Use, bool) { return key.find(d), true })
	return uses
}

// AllUses yields the placeholders of every document that t serves, in order.
func (t *Template) AllUses() iter.Seq2[syntax.Placed, Use] {
	return allUses.Of(t, struct{}{}, t.Uses)
}

// UseAt returns the placeholder under a cursor at an offset of the document.
func (t *Template) UseAt(d *syntax.Document, offset int) (found Use, ok bool) {
	for _, use := range t.Uses(d) {
		if use.Start > offset {
			break
		}
		found = use
	}
	return found, found.Name != "" && offset <= found.End
}

func (k usesKey) find(d *syntax.Document) []Use {
	text := d.Text()
	most := strings.Count(text, "$")
	if most == 0 {
		return nil
	}
	uses, filled := make([]Use, 0, min(most, len(text)/len("${A}"))), k.filledSpans(d)
	n := d.Root()
	for p := range Placeholders(text) {
		for len(filled) > 0 && filled[0].End <= p.Start {
			filled = filled[1:]
		}
		if len(filled) == 0 || p.Start < filled[0].Start || k.stack && isEscaped(text, p) {
			continue
		}
		if n = nodeBefore(d, n, p.Start); holdsText(n, p.Start) {
			uses = append(uses, Use{p, n})
		}
	}
	return uses
}

// nodeBefore is [syntax.Document.NodeBefore], and quicker where that is soon after a known node.
func nodeBefore(d *syntax.Document, n syntax.Node, offset int) syntax.Node {
	const mostSteps = 24
	for range mostSteps {
		next := d.Node(n.ID() + 1)
		if !next.Exists() || next.Span().Start > offset {
			return n
		}
		n = next
	}
	return d.NodeBefore(offset)
}

// filledSpans returns, in order, the stretches where placeholders count.
func (k usesKey) filledSpans(d *syntax.Document) []syntax.Span {
	if k.shape == Trailing || !d.Sound() {
		list := k.list.Span()
		return []syntax.Span{{End: list.Start}, {Start: list.End, End: len(d.Text())}}
	}
	var spans []syntax.Span
	for key, value := range d.Root().Entries() {
		switch key.Value() {
		case "apiVersion", "kind", "metadata", "parameters":
		default: // objects, labels, message, and whatever their aliases lead to
			spans = append(spans, value.Span())
		}
	}
	return spans
}

// holdsText reports whether offset is in n's text, rather than in a comment.
func holdsText(n syntax.Node, offset int) bool {
	content := n.Content()
	if n.IsCollection() || offset < content.Start || offset >= content.End {
		return false
	}
	if n.Style() == syntax.Literal || n.Style() == syntax.Folded {
		return strings.ContainsAny(n.Text()[:offset-content.Start], "\r\n") // past the header
	}
	return true
}

package format

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/format/internal/meaning"
	"github.com/kyaml/kyaml/format/internal/printer"
)

// inlineAlias returns the alias's document with a copy of its target in its place.
func (j job) inlineAlias(alias syntax.Node) outcome {
	doc := alias.Document()
	if err := new(decode.Expansion).Add(doc); err != nil {
		return refused(err.Span, err.Message)
	}
	form, bare := formOf(doc, j.lineBreak)
	j.lineBreak = "\n"
	e := expander{Decoder: decode.Decoder{Reader: j.reader}}
	text, refusal := j.inlined(e, bare.Node(alias.ID()))
	if refusal != nil {
		return refused(alias.Span(), refusal.Message)
	}
	after, refusal := reparse(text)
	if refusal != nil || !meaning.Equivalent(bare, after, j.reader, true) {
		return refused(alias.Span(), "a copy of the anchor's value would not mean the same in this place")
	}
	return outcome{text: form.restore(text)}
}

func (j job) inlined(e expander, alias syntax.Node) (string, *Refusal) {
	doc, target := alias.Document(), alias.Target()
	edit := syntax.Edit{Span: alias.Span(), Text: e.nodeText(alias)}
	entries, flattens := e.merged(alias.Parent())
	merges := decode.Merges(alias.Key(), alias) && flattens && len(entries) > 0 && hasOneMerge(alias.Parent())
	if merges {
		edit = e.replaceMerge(alias, entries)
	}
	var refusal *Refusal
	switch {
	case alias.IsKey():
	case j.layout(doc) == printer.KYAML:
		edit.Text, refusal = j.asKYAML(edit.Text, merges, doc.Margin(edit.Start))
	case alias.InFlow():
	case merges:
		edit, refusal = j.asBlockEntries(edit, alias.Parent())
	case isOneLineScalar(target) && !target.InFlow():
		edit.Text = target.Text()
	default:
		return j.withBlockValue(edit, alias)
	}
	return syntax.Apply(doc.Text(), []syntax.Edit{edit}), refusal
}

// asKYAML lays out a node, or a map's entries, for a line that starts with margin.
func (j job) asKYAML(oneLine string, isEntries bool, margin string) (string, *Refusal) {
	if isEntries {
		oneLine = "{" + oneLine + "}"
	}
	text, refusal := j.printCopy(oneLine, printer.Options{Layout: printer.KYAML, Reader: j.reader})
	text = strings.TrimPrefix(text, "---\n")
	if isEntries {
		text = strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(text, "{\n  "), ",\n}"), "\n  ", "\n")
	}
	return syntax.Reindent(text, 0, margin), refusal
}

// asBlockEntries turns an edit that puts entries in the place of a merge into one
// that writes them as those of the block map n.
func (j job) asBlockEntries(change syntax.Edit, n syntax.Node) (syntax.Edit, *Refusal) {
	doc := n.Document()
	j.style = Block
	options := j.options(doc)
	options.Indentation = edit.IndentationOf(doc).Or(options.Indentation)
	text, refusal := j.printCopy("{"+change.Text+"}", options)
	// The merge's comment stays on the first line, where no block scalar can swallow it.
	first, _, _ := strings.Cut(text, "\n")
	rest := syntax.Span{Start: change.End, End: doc.Line(change.End).End}
	change.End = rest.End
	change.Text = first + rest.In(doc.Text()) + syntax.Reindent(text[len(first):], 0, strings.Repeat(" ", n.Indent()))
	return change, refusal
}

// withBlockValue makes the edit, then prints the value that it put in as block YAML.
func (j job) withBlockValue(edit syntax.Edit, alias syntax.Node) (string, *Refusal) {
	spliced, refusal := reparse(syntax.Apply(alias.Document().Text(), []syntax.Edit{edit}))
	if refusal != nil {
		return "", refusal
	}
	j.style = Block
	o := j.printNode(spliced.Node(alias.ID()), j.options(spliced))
	return o.text, o.refusal
}

// printCopy prints a text on its own, without the last line break.
func (j job) printCopy(oneLine string, options printer.Options) (string, *Refusal) {
	copied, refusal := reparse(oneLine)
	if refusal != nil {
		return "", refusal
	}
	options.FinalNewline = true
	o := j.print(copied, options)
	return strings.TrimSuffix(o.text, "\n"), o.refusal
}

func hasOneMerge(n syntax.Node) bool {
	merges := 0
	for key := range n.Entries() {
		if key.IsMergeKey() {
			merges++
		}
	}
	return merges == 1
}

func isOneLineScalar(n syntax.Node) bool {
	tag, _ := n.Tag()
	return n.Kind() == syntax.Scalar && n.Style() <= syntax.DoubleQuoted && tag == "" && !n.IsEmpty() && !strings.Contains(n.Text(), "\n")
}

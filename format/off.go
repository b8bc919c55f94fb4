package format

import (
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/format/internal/printer"
)

// A toggle is a comment "# kyaml: fmt off" or "# kyaml: fmt on".
type toggle struct {
	offset int
	off    bool
}

func togglesOf(doc *syntax.Document) []toggle {
	if !strings.Contains(doc.Text(), "kyaml:") {
		return nil
	}
	var toggles []toggle
	for span := range doc.Comments() {
		rest, found := strings.CutPrefix(strings.TrimLeft(span.In(doc.Text()), "# \t"), "kyaml:")
		if words := strings.Fields(rest); found && len(words) >= 2 && words[0] == "fmt" && (words[1] == "off" || words[1] == "on") {
			toggles = append(toggles, toggle{span.Start, words[1] == "off"})
		}
	}
	return toggles
}

// offStretches returns the parts of a document that must stay byte for byte.
func offStretches(doc *syntax.Document, startsOff bool) []syntax.Span {
	return withIgnoredEntries(doc, stretchesBetween(togglesOf(doc), startsOff, len(doc.Text())))
}

const prettierIgnore = "prettier-ignore"

// withIgnoredEntries adds to stretches each "# prettier-ignore", with the entry below it.
func withIgnoredEntries(doc *syntax.Document, stretches []syntax.Span) []syntax.Span {
	if !doc.Contains("#") || !strings.Contains(doc.Text(), prettierIgnore) {
		return stretches
	}
	for comment := range doc.Comments() {
		if strings.Trim(comment.In(doc.Text()), "# \t") == prettierIgnore {
			if end, found := ignoredEntryEnd(doc, comment); found {
				stretches = append(stretches, syntax.Span{Start: comment.Start, End: end})
			}
		}
	}
	slices.SortFunc(stretches, func(a, b syntax.Span) int { return a.Start - b.Start })
	var joined []syntax.Span
	for _, s := range stretches {
		if last := len(joined) - 1; last >= 0 && s.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, s.End)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// ignoredEntryEnd finds no entry for a comment that follows a value on its line.
func ignoredEntryEnd(doc *syntax.Document, comment syntax.Span) (end int, found bool) {
	before, n := doc.NodeBefore(comment.Start), doc.Root()
	if before.Exists() {
		n = doc.Node(before.ID() + 1)
	}
	if !n.Exists() || before.Exists() && !before.IsKey() && before.Size() == 1 && before.Span().End > doc.Line(comment.Start).Start {
		return 0, false
	}
	if n.Style() == syntax.Block && n.Indicator() < comment.Start && doc.StartMarker() < comment.Start {
		n = n.First()
	}
	if end = n.EntrySpan().End; !n.InFlow() {
		end = doc.Line(end).End
	}
	return end, true
}

func stretchesBetween(toggles []toggle, off bool, end int) []syntax.Span {
	var stretches []syntax.Span
	start := 0
	for _, t := range toggles {
		if t.off && !off {
			start = t.offset
		} else if !t.off && off {
			stretches = append(stretches, syntax.Span{Start: start, End: t.offset})
		}
		off = t.off
	}
	if off {
		stretches = append(stretches, syntax.Span{Start: start, End: end})
	}
	return stretches
}

func endsOff(toggles []toggle, startsOff bool) bool {
	if len(toggles) == 0 {
		return startsOff
	}
	return toggles[len(toggles)-1].off
}

// offDocuments lists the documents with toggles, and whether each ends off.
type offDocuments []offDocument

type offDocument struct {
	index   int
	endsOff bool
}

var lastToggles syntax.Cache[struct{}, bool]

func documentsStartingOff(ctx context.Context, f *syntax.File) (offDocuments, error) {
	found, err := lastToggles.Collect(ctx, f, struct{}{}, func(doc *syntax.Document) (off, has bool) {
		toggles := togglesOf(doc)
		return endsOff(toggles, false), len(toggles) > 0
	})
	var docs offDocuments
	for d, off := range found {
		docs = append(docs, offDocument{d.Index, off})
	}
	return docs, err
}

// has reports whether a stretch runs on into the document with the given index.
func (docs offDocuments) has(index int) bool {
	before := sort.Search(len(docs), func(i int) bool { return docs[i].index >= index })
	return before > 0 && docs[before-1].endsOff
}

func leftForStretch(doc *syntax.Document, stretch syntax.Span) outcome {
	comment := "# kyaml: fmt off"
	if strings.HasPrefix(strings.TrimLeft(stretch.In(doc.Text()), "# \t"), prettierIgnore) {
		comment = "# " + prettierIgnore
	}
	return leftAlone(doc, Skipped, syntax.Span{Start: stretch.Start, End: stretch.Start},
		"it cannot be rewritten around the lines after `"+comment+"`")
}

// formatAround formats a document, then puts its stretches back. Printing keeps
// the order of comments, so the same toggles bound them in the new text.
func (j job) formatAround(doc *syntax.Document, stretches []syntax.Span, startsOff bool) outcome {
	j.asIndented = true
	options := j.options(doc)
	if isFlow := doc.Root().Style() == syntax.Flow; options.Layout == printer.KYAML && !isFlow || options.Layout == printer.Block && isFlow {
		return leftForStretch(doc, stretches[0])
	}
	o := j.print(doc, options)
	if o.refusal != nil {
		return o
	}
	printed := offStretches(syntax.Parse(o.text, syntax.YAML).Document(0).Document, startsOff)
	if len(printed) != len(stretches) {
		return leftForStretch(doc, stretches[0])
	}
	var edits []syntax.Edit
	for i, span := range printed {
		edits = append(edits, syntax.Edit{Span: span, Text: stretches[i].In(doc.Text())})
	}
	o.text = syntax.Apply(o.text, edits)
	if stretches[len(stretches)-1].End == len(doc.Text()) {
		o.blankTail = 0
	}
	if o.text != doc.Text() && j.verify(doc, o.text) != nil {
		return leftForStretch(doc, stretches[0])
	}
	o.notices = slices.DeleteFunc(o.notices, func(n Notice) bool {
		i := sort.Search(len(stretches), func(i int) bool { return stretches[i].End > n.Start })
		return n.Kind != Unsupported && i < len(stretches) && stretches[i].Start <= n.Start
	})
	return o
}

package format

import (
	"context"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A pastedBlock is lines of block YAML inside brackets, as pasting or uncommenting
// leaves them, with the edit that writes them as KYAML.
type pastedBlock struct {
	syntax.Edit
	guessed bool // their indentation or their place had to be guessed
}

// mostPastedBlocks bounds the work, as each block costs two parses of its document.
const mostPastedBlocks = 32

// pastedBlocks finds the blocks that explain the syntax errors of a document in brackets.
func (j job) pastedBlocks(doc *syntax.Document) (blocks []pastedBlock) {
	if doc.Sound() || doc.Root().Style() != syntax.Flow || doc.Dialect() != syntax.YAML || j.writer().IsJSON(doc) {
		return nil
	}
	done, tries := 0, 0
	for _, problem := range doc.Problems() {
		if problem.Class > syntax.Dropped || problem.Start < done {
			continue
		}
		if tries++; tries > mostPastedBlocks {
			break
		}
		if block, found := j.pastedBlockAt(doc, problem.Start); found && block.Start >= done {
			blocks, done = append(blocks, block), block.End
		}
	}
	return blocks
}

// pastedFixes offers to rewrite the block at span.
func pastedFixes(f *workspace.File, span syntax.Span, findings []lint.Finding) []Action {
	d := f.DocumentAt(span.Start)
	if d.Sound() {
		return nil
	}
	for _, block := range newJob(f, Keep).pastedBlocks(d.Document) {
		edit := syntax.Edit{Span: block.Shift(d.Offset), Text: block.Text}
		isCured := func(f lint.Finding) bool { return strings.HasSuffix(f.Rule, "syntax") && edit.Touches(f.Span) }
		// A block may have several findings, and an editor lists the fix under the one that it names.
		i := slices.IndexFunc(findings, func(f lint.Finding) bool { return isCured(f) && f.Touches(span) })
		if i < 0 {
			i = slices.IndexFunc(findings, isCured)
		}
		if i >= 0 && edit.Touches(span) {
			return []Action{{Title: "Write these lines as KYAML", Kind: QuickFix, Preferred: true, Finding: &findings[i], Edits: func(context.Context) ([]syntax.Edit, error) {
				return []syntax.Edit{edit}, nil
			}}}
		}
	}
	return nil
}

// convertPasted converts a document whose only errors are blocks that need no guess.
func (c converter) convertPasted(doc *syntax.Document) (o outcome, converted bool) {
	var edits []syntax.Edit
	for _, block := range c.pastedBlocks(doc) {
		if !block.guessed {
			edits = append(edits, block.Edit)
		}
	}
	if len(edits) == 0 || c.only.Exists() {
		return o, false
	}
	mended, refusal := reparse(syntax.Apply(doc.Text(), edits))
	if refusal != nil {
		return o, false
	}
	o = c.convert(mended, false)
	for i := range o.notices {
		o.notices[i].Span = spanBefore(edits, o.notices[i].Span)
	}
	return o, o.refusal == nil
}

// spanBefore returns where a span stood before the edits: at the start of one that wrote it.
func spanBefore(edits []syntax.Edit, span syntax.Span) syntax.Span {
	for _, edit := range edits {
		switch {
		case span.Start >= edit.Start+len(edit.Text):
			span = span.Shift(edit.Len() - len(edit.Text))
		case span.End > edit.Start:
			return syntax.Span{Start: edit.Start, End: edit.Start}
		}
	}
	return span
}

func (j job) pastedBlockAt(doc *syntax.Document, offset int) (pastedBlock, bool) {
	first := firstPastedLine(doc, offset)
	lines, guessed := pastedLines(doc, first)
	snippet := blockPrefix(lines)
	if snippet == nil || snippet.Root().Size() <= 3 && snippet.Root().Kind() == syntax.Map && !strings.Contains(snippet.Root().Text(), "\n") {
		return pastedBlock{}, false // one entry on one line lacks only its comma
	}
	// The comments below the last entry stay where they are.
	span, text := first, snippet.Text()[:snippet.Line(snippet.Root().Span().End).End]
	for range strings.Count(text, "\n") {
		span.End = lineBelow(doc, span.End).End
	}
	printed, refusal := j.toKYAML(syntax.Parse(text+"\n", syntax.YAML).Document(0).Document)
	if refusal != nil || printed.Root().Style() != syntax.Flow || strings.Contains(printed.Text()[printed.Root().Span().End:], "#") {
		return pastedBlock{}, false
	}
	block, fits := placePasted(doc, span, printed.Root())
	block.guessed = block.guessed || guessed
	return block, fits && span.Holds(offset) && leavesNoError(doc, block.Edit)
}

// lineBelow returns the line after the one that ends at an offset, or that one if it is the last.
func lineBelow(doc *syntax.Document, end int) syntax.Span { return doc.Line(doc.NextLine(end)) }

// code returns a line without its indentation and its comment.
func code(line string) string {
	line, _, _ = strings.Cut(" "+line, " #")
	return strings.TrimSpace(line)
}

// firstPastedLine goes up from an offset, to the line after the last that has KYAML's punctuation.
func firstPastedLine(doc *syntax.Document, offset int) syntax.Span {
	first := doc.Line(offset)
	for line := first; line.Start > 0; {
		line = doc.Line(line.Start - lastBreakLen(doc.Text()[:line.Start]))
		if text := code(line.In(doc.Text())); isPunctuated(text) || text == "---" {
			break
		} else if text != "" {
			first = line
		}
	}
	return first
}

// pastedLines returns the lines from first on that are not left of it. An editor
// indents only the first line of a paste, so one that stands alone is moved back.
func pastedLines(doc *syntax.Document, first syntax.Span) (lines []string, guessed bool) {
	lines, column := []string{first.In(doc.Text())}, len(doc.Margin(first.Start))
	for line, next := first, lineBelow(doc, first.End); next != line; line, next = next, lineBelow(doc, next.End) {
		text, indent := next.In(doc.Text()), len(doc.Margin(next.Start))
		if content := code(text); content != "" && indent < column {
			if len(lines) > 1 || strings.IndexAny(content, "}]") == 0 || strings.HasSuffix(content, ",") {
				break
			}
			lines[0], column, guessed = strings.TrimSpace(lines[0]), 0, true
		}
		lines = append(lines, text)
	}
	return lines, guessed
}

// blockPrefix parses as many of the lines as are one block collection, or returns nil.
func blockPrefix(lines []string) *syntax.Document {
	const mostCuts = 8
	text := strings.Join(lines, "\n") + "\n"
	for range mostCuts {
		doc := syntax.Parse(text, syntax.YAML).Document(0).Document
		if doc.Root().Style() != syntax.Block {
			return nil
		}
		cut := len(text)
		if problems := doc.Problems(); len(problems) > 0 {
			cut = firstKYAMLLine(doc, problems[0].Start)
		}
		for n := range doc.Nodes() {
			if n.IsPlain() && strings.HasSuffix(n.Text(), ",") { // the comma is KYAML's
				cut = min(cut, n.Span().End)
				break
			}
		}
		if cut == len(text) {
			return doc
		}
		text = text[:doc.Line(cut).Start]
	}
	return nil
}

// firstKYAMLLine returns the first line from an offset on that has KYAML's punctuation, or else the offset.
func firstKYAMLLine(doc *syntax.Document, offset int) int {
	for line := doc.Line(offset); line.Start < len(doc.Text()); line = lineBelow(doc, line.End) {
		if isPunctuated(code(line.In(doc.Text()))) {
			return line.Start
		}
	}
	return offset
}

func isPunctuated(code string) bool {
	return strings.TrimRight(code, ",{[") != code || strings.IndexAny(code, "}]") == 0
}

// placePasted fits root, which is the KYAML of the lines in span, into the collection around them.
func placePasted(doc *syntax.Document, span syntax.Span, root syntax.Node) (block pastedBlock, fits bool) {
	rest := syntax.Parse(syntax.Apply(doc.Text(), []syntax.Edit{{Span: span}}), syntax.YAML).Document(0).Document
	last := rest.NodeBefore(span.Start - 1)
	around := last
	for around.Exists() && (around.Style() != syntax.Flow || around.Span().End <= span.Start && !around.Unclosed()) {
		around = around.Parent()
	}
	margin, text := rest.Margin(around.Content().Start), root.Text()
	indent := func(text, margin string) string {
		return strings.ReplaceAll(syntax.Reindent(text, 0, margin), "\n", doc.LineBreak())
	}
	// A line that is left over, deeper than the entries around it, was a part of the block.
	if next := lineBelow(doc, span.End); code(next.In(doc.Text())) != "" && len(doc.Margin(next.Start)) > max(len(margin+"  "), len(doc.Margin(span.Start))) {
		return block, false
	}
	isNull := last.Parent() == around && last.Key().Exists() && last.Word() == "null" && code(rest.Text()[last.Span().End:span.Start]) == ","
	switch {
	case isNull && (root.Kind() == syntax.Seq || len(doc.Margin(span.Start)) > len(doc.Margin(last.Span().Start))):
		// An example below a null is that key's value.
		gap := doc.Text()[last.Span().End:span.Start]
		span.Start = last.Span().Start
		return pastedBlock{syntax.Edit{Span: span, Text: indent(text, margin+"  ") + ","}, true}, !strings.Contains(gap, "#")
	case around.Kind() == syntax.Map && root.Kind() == syntax.Seq:
		return block, false
	case around.Kind() != root.Kind():
		text = "  " + indent(text, margin+"  ") + ","
	case strings.HasPrefix(text, "[{"), strings.HasPrefix(text, "[["):
		text = "  " + indent(text[1:len(text)-1], margin+"  ") + ","
	default:
		text = indent(strings.Trim(text[1:len(text)-1], "\n"), margin)
	}
	return pastedBlock{Edit: syntax.Edit{Span: span, Text: margin + text}}, around.Exists()
}

// leavesNoError reports whether an edit leaves no problem in its lines or the next, and adds none elsewhere.
func leavesNoError(doc *syntax.Document, edit syntax.Edit) bool {
	after := syntax.Parse(syntax.Apply(doc.Text(), []syntax.Edit{edit}), syntax.YAML).Document(0)
	written := syntax.Span{Start: edit.Start, End: lineBelow(after.Document, after.Line(edit.Start+len(edit.Text)).End).End}
	return len(after.Problems()) < len(doc.Problems()) && !slices.ContainsFunc(after.Problems(), func(p syntax.Problem) bool { return p.Touches(written) })
}

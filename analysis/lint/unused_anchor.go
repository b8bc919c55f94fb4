package lint

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

var unusedAnchorRule = Rule{
	Name:     "unused-anchor",
	Severity: Hint,
	Summary:  "No alias refers to an anchor.",
	Doc: `The anchor has no effect, unless it hides the start of a value that was meant to begin with ` + "`&`" + `. The fix
removes it. An anchor is often written before its aliases, so only ` + "`--unsafe-fixes`" + ` does that in bulk.`,
	Bad:      "limits: &limits {cpu: 1}\n",
	Good:     "limits: {cpu: 1}\n",
	document: checkAnchors,
}

func checkAnchors(p *pass) {
	if !hasNode(p.doc, "&", syntax.Node.HasProperties) || !p.doc.Sound() || hasActions(p.doc) {
		return
	}
	use := anchorUseOf(p.doc)
	if use.unsure {
		return
	}
	for _, n := range use.anchored {
		if name, span := n.Anchor(); !use.used[n] {
			p.report(Finding{
				Span: span, Message: "No alias uses the anchor " + code("&"+name), Unnecessary: true,
				Fixes: []Fix{newFix("Remove the anchor", func() []syntax.Edit { return []syntax.Edit{removeAnchor(n)} }).preferred()},
			})
		}
	}
}

func removeAnchor(n syntax.Node) syntax.Edit {
	doc := n.Document()
	text := doc.Text()
	_, span := n.Anchor()
	if tag, _ := n.Tag(); n.IsEmpty() && tag == "" {
		return syntax.Edit{Span: span, Text: "null"}
	}
	after := skipBlanks(text, span.End)
	first := n.Content().Start
	switch rest := text[after:]; {
	case n.Kind() == syntax.Map && n.Style() == syntax.Block && n.Parent().Kind() == syntax.Seq &&
		strings.TrimSpace(text[span.End:first]) == "" && doc.Column(first) == doc.Column(span.Start) && text[span.Start-1] == ' ':
		span.End = first // the first key moves up to the dash
	case rest == "" || hasBreak(rest[:1]):
		span = syntax.Span{Start: blanksBefore(text, span.Start), End: after}
	case doc.Column(span.Start) == 0 && (strings.HasPrefix(rest, "---") || strings.HasPrefix(rest, "...")) && n.IsPlain():
		return syntax.Edit{Span: span, Text: "!!str"} // or the text would become a document marker
	default:
		span.End = after
	}
	return syntax.Edit{Span: span}
}

package lint

import "github.com/kyaml/kyaml/analysis/syntax"

var mistypedBlockHeaderRule = Rule{
	Name:     "mistyped-block-header",
	Severity: Warning,
	Summary:  "A text of several lines starts with `->` or `-|`, where `>-` or `|-` was meant.",
	Doc:      "The two characters then become part of the value, and its lines are joined. The fix swaps them.",
	Bad:      "note: ->\n  Closed on\n  Sundays\n",
	Good:     "note: >-\n  Closed on\n  Sundays\n",
	document: checkBlockHeaders,
}

func checkBlockHeaders(p *pass) {
	text := p.doc.Text()
	for _, style := range [...]string{">", "|"} {
		if !p.doc.Contains(style) { // one rare byte is quicker to find
			continue
		}
		for at := range p.doc.Occurrences("-" + style) {
			if at++; skipBlanks(text, at+1) != p.doc.Line(at).End {
				continue
			}
			if n := p.doc.NodeAt(at); n.IsPlain() && !n.InFlow() && n.Content().Start == at-1 && hasBreak(n.Text()) {
				span := syntax.Span{Start: at - 1, End: at + 1}
				f := Finding{Span: span, Message: code("-"+style) + " is part of the value here: write " + code(style+"-") + " to start a block of text"}
				// No line of a block may stand left of its first.
				if syntax.Parse("- "+style+"-"+p.doc.Text()[span.End:n.Span().End], syntax.YAML).Document(0).Sound() {
					f.Fixes = []Fix{replaceFix("Write "+code(style+"-"), span, style+"-").preferred()}
				}
				p.report(f)
			}
		}
	}
}

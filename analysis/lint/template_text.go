package lint

import (
	"iter"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/role"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

var templateTextRule = Rule{
	Name:     "template-text",
	Severity: Information,
	Summary:  "A document outside a Helm chart holds `{{ … }}`, `{% … %}`, ERB, a marker such as `@version@`, or a placeholder that stands for whole lines.",
	Doc: `The document is not YAML until a template engine has run, so it is neither checked nor formatted. A file gets
this finding once.

To have Go templates checked outside a chart's ` + "`templates`" + ` folder, set ` + "`helm: true`" + ` for them in
` + "`.kyaml.yaml`" + `. For another engine, ` + "`role: foreign`" + ` silences the finding. If the braces are meant as text, the fix
quotes the value. Ansible needs those quotes, so there the finding is an error, in each document.`,
	Bad:  "summary: {{ $labels.instance }} is down\n",
	Good: "summary: \"{{ $labels.instance }} is down\"\n",
}

func reportTemplateText(p *pass, text role.Text) {
	f := Finding{Span: text.Span, Message: "This is " + text.What + ", so its document is not checked"}
	if !text.Braces || p.role.Name == role.Payload {
		p.report(f)
		return
	}
	f.Message += ": set `helm: true` in .kyaml.yaml if the file is a Go template, `role: foreign` if it is another kind, or quote the value"
	fix, quotable := quoteRestOfLine(p.doc, text.Start)
	if p.file.Kind == workspace.Ansible && quotable {
		f.Severity, f.Message, fix = Error, "Ansible takes a value that starts with `{{` for a map: quote it", fix.preferred()
	}
	if quotable {
		f.Fixes = []Fix{fix}
	}
	p.report(f)
}

// quoteRestOfLine quotes the value of a block entry that starts at an offset.
func quoteRestOfLine(doc *syntax.Document, start int) (Fix, bool) {
	text, line := doc.Text(), doc.Line(start)
	before := strings.TrimRight(text[line.Start:start], " \t")
	if !strings.HasSuffix(before, ":") && !strings.HasSuffix(before, "-") || strings.ContainsAny(before, "[{") ||
		doc.Root().Style() != syntax.Block {
		return Fix{}, false
	}
	value := text[start:line.End]
	last := strings.LastIndex(value, "}}")
	if last < 0 {
		return Fix{}, false
	}
	if comment := strings.Index(value[last:], " #"); comment >= 0 {
		value = value[:last+comment]
	}
	value = strings.TrimRight(value, " \t")
	return replaceFix("Quote the value", syntax.Span{Start: start, End: start + len(value)}, scalar.Quote(value)), true
}

// firstTemplateTextOnly says once for a file how to mark it as a template.
func firstTemplateTextOnly(findings iter.Seq[Finding]) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		said := false
		for f := range findings {
			if f.Rule == templateTextRule.Name && f.Severity != Error {
				if said {
					continue
				}
				said = true
			}
			if !yield(f) {
				return
			}
		}
	}
}

package lint

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
)

var kyamlStyleRule = Rule{
	Name:     "kyaml-style",
	Severity: Warning,
	Summary:  "A KYAML document strays from KYAML.",
	Doc: "A document is KYAML if it stands in a `.kyaml` file, or if its root is in brackets, is not strict JSON, and either\n" +
		"follows `---` or is laid out as KYAML. The rule reports unquoted and single-quoted strings, block style, a missing `---`\n" +
		"and a missing trailing comma. Their fixes change no value, and are safe; `kyaml fmt` cures block style. A string may stay\nbare where quotes would change what Kustomize builds.\n\n" +
		"It also reports `{replicas:3}`, in any document: without the space, that is a key named `replicas:3` with no value.\n" +
		"It is an error where the schema has the field that was meant.",
	Bad:        "---\n{\n  name: web,\n  replicas:3\n}\n",
	Good:       "---\n{\n  name: \"web\",\n  replicas: 3,\n}\n",
	document:   checkKYAMLDocument,
	node:       checkKYAMLNode,
	wants:      inBrackets | atRoot,
	supersedes: []string{"unknown-field", "wrong-type"},
}

func checkKYAMLDocument(p *pass) {
	doc, root := p.doc, p.doc.Root()
	if !root.Exists() || root.IsEmpty() || !p.isKYAML() {
		return
	}
	switch {
	case root.Style() == syntax.Block || isBlockScalar(root):
		if doc.Sound() {
			p.report(Finding{Span: head(root), Message: "KYAML has no block style: maps go in `{}`, lists in `[]` and strings in double quotes"})
		}
	case doc.StartMarker() < 0 && !hasActions(doc):
		start := lineStart(doc, root.Span().Start)
		p.report(Finding{
			Span: head(root), Message: "A KYAML document starts with `---`, which keeps kubectl from taking it for JSON",
			Fixes: []Fix{replaceFix("Add `---`", syntax.Span{Start: start, End: start}, "---"+doc.LineBreak()).safe()},
		})
	}
}

func checkKYAMLNode(p *pass, at nodeContext) {
	switch style := at.Style(); {
	case at.isKey() && style == syntax.Plain:
		if at.inFlow() {
			checkGluedColon(p, at)
		}
	case style > syntax.SingleQuoted && style != syntax.Flow:
	case !p.isKYAML() || p.doc.Root().Style() == syntax.Block || at.Templated():
	case style == syntax.Flow:
		checkTrailingComma(p, at.Node)
	case style == syntax.SingleQuoted && !at.Unclosed():
		fix := quoteFix(at.Node).safe()
		fix.Title = "Use double quotes"
		p.report(Finding{Span: at.Content(), Message: "KYAML puts strings in double quotes", Fixes: []Fix{fix}})
	case at.IsPlain() && p.file.Reader.TypeOf(at.Text()) == scalar.String:
		if p.role.Kustomized && (scalar.Kustomize.TypeOf(at.Text()) == scalar.Timestamp || p.file.Spellings().Has(at.Node)) {
			return // quotes would change a build
		}
		checkUnquotedString(p, at.Node)
	}
}

func checkUnquotedString(p *pass, n syntax.Node) {
	if tag, _ := n.Tag(); tag != "" {
		return
	}
	// Two lines may be two items that lack a comma, and envsubst may paste in a number.
	fix := quoteFix(n).preferred()
	fix.Safe = !hasBreak(n.Text()) && !strings.Contains(n.Text(), "$")
	p.report(Finding{Span: n.Content(), Message: "KYAML puts strings in double quotes: quote " + code(n.Text()), Fixes: []Fix{fix}})
}

func checkTrailingComma(p *pass, n syntax.Node) {
	if n.Size() == 1 || n.IsBarePair() || n.Unclosed() {
		return
	}
	text, closing := p.doc.Text(), n.Span().End-1
	if !p.doc.OpensLine(closing) {
		return
	}
	var last syntax.Node
	for last = range n.Children() {
		continue
	}
	end := last.Span().End
	if p.doc.SkipGap(end) != closing || !hasBreak(text[end:closing]) || last.Kind() == syntax.Bad || last.Unclosed() || endsUnfinished(p.doc, end) {
		return
	}
	comma := ","
	if before := p.doc.NodeBefore(end); before.IsEmpty() && (before.Indicator() >= 0 || before.HasProperties()) || text[end-1] == '?' {
		comma = " ," // Kubernetes would take the comma for a part of the key or the tag
	}
	p.report(Finding{
		Span: syntax.Span{Start: end, End: end}, Message: "KYAML ends the last item with a comma too",
		Fixes: []Fix{replaceFix("Add a comma", syntax.Span{Start: end, End: end}, comma).safe()},
	})
}

// hasGluedColon recognises the key of {replicas:3}.
func hasGluedColon(key syntax.Node) bool {
	name, value, _ := strings.Cut(key.Text(), ":")
	return name != "" && value != "" && !strings.HasPrefix(value, "//") && key.IsPlain() && !hasBreak(key.Text()) &&
		key.Parent().After(key).Indicator() < 0 && key.Indicator() < 0 && !key.Templated()
}

func checkGluedColon(p *pass, key nodeContext) {
	if !hasGluedColon(key.Node) {
		return
	}
	name, value, _ := strings.Cut(key.Text(), ":")
	f := Finding{
		Span:    key.Content(),
		Message: "Without a space after the colon, " + code(key.Text()) + " is a key with no value: write " + code(name+": "+value),
	}
	if typing.At(p.file, key.parent).Names(name) {
		f.Severity = Error // the field is lost, and this is the one finding about it
	}
	if len(syntax.Parse("{"+name+": "+value+" }", syntax.YAML).Document(0).Problems()) == 0 {
		after := f.Start + len(name) + 1
		f.Fixes = []Fix{replaceFix("Add a space after the colon", syntax.Span{Start: after, End: after}, " ").preferred()}
	}
	p.report(f)
}

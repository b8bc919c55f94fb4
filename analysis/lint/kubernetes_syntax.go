package lint

import (
	"encoding/base64"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

var kubernetesSyntaxRule = Rule{
	Name:     "kubernetes-syntax",
	Severity: Error,
	Summary:  "The text is valid YAML that Kubernetes refuses, or silently reads in another way.",
	Doc: `The rule runs only where Kubernetes is the file's reader. Where the reader is unknown, it gives information.

| Text | Kubernetes |
| --- | --- |
` + "| `[http://x?q=1]`, `[::1]`, `{a:[1]}` | refuses it |\n" +
		"| `[?a]`, `{a:}` | reads a map, and the key `a:` |\n" +
		"| A `<<` after a key that it also brings in | lets the merge win; other readers keep the key's own value |\n" +
		"| A `<<` whose value is not a map or a list of maps | refuses it |\n" +
		"| A key that is empty, a map or a list | refuses it |\n" +
		"| In brackets, a key over 1,024 characters, or with its colon on another line | refuses it |\n" +
		"| The escape `\\/`, and surrogate pairs | refuses them, except in a JSON file |\n" +
		"| A tab after `-`, before a comment, on an empty line, or first in a block scalar | refuses it |\n" +
		"| An anchor with more than letters, digits, `-` and `_` | refuses it, or cuts the name short |\n" +
		"| An alias inside its own anchor, or aliases that expand a hundredfold | refuses them |\n" +
		"| An opening directive such as `%YAML 1.2`, or text after `---` on its line | refuses it |\n" +
		"| A document after `...` with no `---` | drops it |\n" +
		"| U+0085, U+2028 and U+2029 | reads a line break |\n" +
		"| A line that ends in CR CR LF, in a value of several lines | reads one line break instead of two |\n" +
		"| `!!int` or the like on another type, or `!!binary` that is not base64 | refuses it |\n" +
		"| `!Ref 12` in an object | ignores the tag and reads the string `\"12\"`; this is only information |\n" + `
A fix is safe where Kubernetes refused the text, since it then keeps the only meaning that there was.`,
	Bad:        "urls: [http://example.com/?page=1]\n",
	Good:       "urls: [\"http://example.com/?page=1\"]\n",
	applies:    isReadAsYAMLByKubernetes,
	document:   checkKubernetesText,
	node:       checkKubernetesNode,
	wants:      inBrackets | withProperties | notPlain | typedPlain | unusualKey,
	supersedes: []string{"kyaml-style", "unknown-field", "wrong-type"},
}

// kubectl hands a file that starts with { to a JSON decoder first.
func isReadAsYAMLByKubernetes(p *pass) bool {
	return p.file.Reader == scalar.Kubernetes && (!opensWithBrace(p.doc) || !p.doc.IsJSON())
}

func opensWithBrace(doc *syntax.Document) bool {
	return doc.IsFirst() && doc.Root().Style() == syntax.Flow && strings.HasPrefix(strings.TrimLeft(doc.Text(), " \t\r\n"), "{")
}

func checkKubernetesNode(p *pass, at nodeContext) {
	if at.HasProperties() {
		checkAnchorName(p, at.Node)
		checkTag(p, at)
	}
	if at.isKey() {
		checkKey(p, at)
	}
	switch at.Style() {
	case syntax.Plain:
		if at.inFlow() && at.IsPlain() {
			checkPlainInFlow(p, at)
		}
	case syntax.DoubleQuoted:
		checkEscapes(p, at.Node)
	case syntax.Literal, syntax.Folded:
		checkBlockScalarStart(p, at)
	}
}

func checkPlainInFlow(p *pass, at nodeContext) {
	text := at.Text()
	if text == "" || text[0] != ':' && strings.IndexByte(text, '?') < 0 || at.Templated() {
		return
	}
	f := Finding{Span: at.Content(), Fixes: []Fix{quoteFix(at.Node).safe()}}
	switch text[0] {
	case '?':
		f.Message, f.Fixes[0].Safe = "Inside brackets, Kubernetes takes a leading `?` for the mark of a key", false
	case ':':
		f.Message = "Inside brackets, Kubernetes refuses an unquoted value that starts with `:`"
	default:
		f.Message = "Inside brackets, Kubernetes refuses a `?` in an unquoted value"
	}
	f.Message += ": quote " + code(text)
	p.report(f)
}

func checkKey(p *pass, key nodeContext) {
	if key.IsPlain() && !key.inFlow() && key.Span().Len() > len("<<") && !key.HasProperties() {
		return // nearly every key
	}
	switch target := key.Resolve(); {
	case key.IsMergeKey():
		checkMerge(p, key)
	case !p.doc.Sound() || target.Templated():
		return
	case target.IsCollection():
		p.report(Finding{Span: head(key.Node), Message: "Kubernetes refuses a map or a list as a key"})
		return
	case isRefusedAsKey(key.Node):
		span := key.Span()
		if span.Len() == 0 && span.End < len(p.doc.Text()) && !hasBreak(p.doc.Text()[span.End:span.End+1]) {
			span.End++
		}
		p.report(Finding{Span: span, Message: "Kubernetes refuses a key that is empty or null"})
		return
	}
	if key.inFlow() {
		checkFlowColon(p, key)
	}
}

// isRefusedAsKey leaves a key that is spelled out, such as null, to ambiguous-scalar.
func isRefusedAsKey(key syntax.Node) bool {
	target := key.Resolve()
	tag, _ := target.Tag()
	return tag == "!!null" || target.IsPlain() && !hasStringTag(target) && (target.IsEmpty() || key != target) &&
		scalar.Kubernetes.Key(target.Value()).Type == scalar.Invalid
}

func checkFlowColon(p *pass, key nodeContext) {
	const longestKey = 1024
	text, span, colon := p.doc.Text(), key.Span(), key.parent.After(key.Node).Indicator()
	if colon < 0 {
		return
	}
	if after := colon + 1; key.IsPlain() && after < len(text) && !isSpace(text[after]) && !key.Templated() {
		f := Finding{
			Span:    syntax.Span{Start: span.Start, End: after},
			Message: "Kubernetes needs a space after this colon, or it reads the colon as a part of the key",
			Fixes:   []Fix{replaceFix("Add a space after the colon", syntax.Span{Start: after, End: after}, " ").preferred()},
		}
		f.Fixes[0].Safe = text[after] == '[' || text[after] == '{'
		p.report(f)
	}
	written := text[span.Start:colon]
	if key.Indicator() >= 0 || colon == span.End && len(written) <= longestKey && !hasBreak(written) {
		return
	}
	f := Finding{Span: head(key.Node), Fixes: []Fix{replaceFix("Mark the key with `?`", syntax.Span{Start: span.Start, End: span.Start}, "? ").safe()}}
	switch {
	case hasBreak(key.Text()) && endsUnfinished(p.doc, span.End):
		return // unfinished-entry warns of it, whatever the reader
	case hasBreak(key.Text()):
		f.Message = code(f.In(text)) + " runs on into the next line's key, which Kubernetes refuses: a colon or a comma may be missing"
		f.Fixes[0].Preferred, f.Fixes[0].Safe = false, false
	case hasBreak(written):
		f.Message = "Kubernetes needs a key and its colon on one line"
		if gap := (syntax.Span{Start: span.End, End: colon}); !hasBreak(span.In(text)) && strings.TrimSpace(gap.In(text)) == "" &&
			key.Kind() == syntax.Scalar && !key.IsEmpty() {
			f.Fixes = []Fix{replaceFix("Join the lines", gap, "").safe()}
		}
	case utf8.RuneCountInString(written) > longestKey:
		f.Message = "Kubernetes refuses a key of over 1,024 characters unless `?` marks it"
	default:
		return
	}
	p.report(f)
}

func checkEscapes(p *pass, n syntax.Node) {
	text, start := n.Text(), n.Content().Start
	if strings.IndexByte(text, '\\') < 0 || n.Templated() {
		return
	}
	var edits []syntax.Edit
	for at := 0; at+1 < len(text); at++ {
		if text[at] != '\\' {
			continue
		}
		if r, found := surrogatePair(text[at:]); found {
			edits = append(edits, syntax.Edit{Span: syntax.Span{Start: at, End: at + pairLength}.Shift(start), Text: string(scalar.AppendEscaped(nil, string(r)))})
			at += pairLength - 2
		} else if text[at+1] == '/' {
			edits = append(edits, syntax.Edit{Span: syntax.Span{Start: at, End: at + 2}.Shift(start), Text: "/"})
		}
		at++
	}
	if len(edits) > 0 {
		first := edits[0]
		p.report(Finding{
			Span:    first.Span,
			Message: "Kubernetes refuses the escape " + code(first.In(p.doc.Text())) + ": write " + code(first.Text),
			Fixes:   []Fix{newFix("Write the character itself", func() []syntax.Edit { return edits }).safe()},
		})
	}
}

const pairLength = len(`\ud83c\udf50`)

func surrogatePair(text string) (rune, bool) {
	if len(text) < pairLength || text[:2] != `\u` || text[6:8] != `\u` {
		return 0, false
	}
	high, _ := strconv.ParseUint(text[2:6], 16, 16) // 0, no surrogate, if it is not a number
	low, _ := strconv.ParseUint(text[8:12], 16, 16)
	r := utf16.DecodeRune(rune(high), rune(low))
	return r, r != utf8.RuneError
}

func checkTag(p *pass, at nodeContext) {
	written, span := at.Tag()
	if written == "" || at.Templated() {
		return
	}
	if text := p.doc.Text(); span.End < len(text) && !isSpace(text[span.End]) {
		p.report(Finding{
			Span: span, Message: "Kubernetes needs a space after a tag",
			Fixes: []Fix{replaceFix("Add a space", syntax.Span{Start: span.End, End: span.End}, " ").safe()},
		})
		return
	}
	if strings.Contains(written, "#") {
		p.report(Finding{Span: span, Message: "Kubernetes refuses a `#` in a tag"})
		return
	}
	if at.Kind() != syntax.Scalar {
		return
	}
	value := at.Value()
	name, standard := strings.CutPrefix(at.ResolvedTag(), "tag:yaml.org,2002:")
	switch root := p.doc.Root(); {
	case standard && !fitsTag(value, name, at.isKey()):
		p.report(Finding{Span: at.Span(), Message: "Kubernetes cannot read " + code(value) + " as " + code(written)})
	case !standard && at.IsPlain() && value != "" && scalar.Kubernetes.TypeOf(value) != scalar.String && root.First().Value() == "apiVersion":
		p.report(Finding{
			Span: span, Severity: Information,
			Message: "Kubernetes ignores the tag " + code(written) + ", and reads the string " + scalar.Quote(value),
		})
	}
}

func fitsTag(value, tag string, asKey bool) bool {
	t := scalar.Kubernetes.TypeOf(value)
	switch tag {
	case "null":
		return t == scalar.Null
	case "bool":
		return t == scalar.Bool
	case "int":
		return t == scalar.Int
	case "float":
		return t == scalar.Float || t == scalar.Int || t == scalar.Invalid && asKey
	case "timestamp":
		return scalar.GoYAML3.TypeOf(value) == scalar.Timestamp
	case "binary":
		_, err := base64.StdEncoding.DecodeString(value)
		return err == nil
	}
	return true
}

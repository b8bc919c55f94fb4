package lint

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/syntax"
)

var embeddedSyntaxRule = Rule{
	Name:     "embedded-syntax",
	Severity: Warning,
	Summary:  "A file inside a ConfigMap or a Secret is not the YAML or JSON that its key's ending says.",
	Doc: "The API server stores any text, so the mistake shows only when the program starts. Text that is a template for\n" +
		"another tool is not reported, nor JSON with comments.",
	Bad:    "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\ndata:\n  shop.json: |\n    {\"open\": true,}\n",
	Good:   "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\ndata:\n  shop.json: |\n    {\"open\": true}\n",
	object: (*inspection).checkEmbeddedFiles,
}

func (in *inspection) checkEmbeddedFiles() {
	if kind := in.subject.Kind; kind != configMapKind && kind != secretKind || !in.doc.Sound() {
		return
	}
	for _, field := range [...]string{"data", "stringData"} {
		for key, value := range in.subject.Node.Get(field).Entries() {
			if value.Kind() == syntax.Scalar && !value.Templated() && !value.HasProperties() {
				in.checkEmbeddedFile(key.Value(), value, field == "data" && in.subject.Kind == secretKind)
			}
		}
	}
}

func (in *inspection) checkEmbeddedFile(name string, n syntax.Node, encoded bool) {
	format, firstMistake := "YAML", firstYAMLMistake
	if strings.HasSuffix(name, ".json") {
		format, firstMistake = "JSON", firstJSONMistake
	} else if !filekind.HasYAMLName(name) {
		return
	}
	text := n.Value()
	if encoded {
		decoded, err := base64.StdEncoding.DecodeString(text)
		if text = string(decoded); err != nil || !utf8.ValidString(text) {
			return
		}
	}
	at, cause := firstMistake(text)
	if cause == "" || isTemplateAround(text, at) {
		return
	}
	line := strings.Count(text[:at], "\n")
	f := Finding{Span: head(n), Message: fmt.Sprintf("%s is not valid %s: %s", code(name), format, cause)}
	if span, found := innerLine(n, line); found && !encoded {
		f.Span = span
	} else if encoded { // The cause may quote the secret.
		f.Message = fmt.Sprintf("%s is not valid %s: its line %d has a mistake", code(name), format, line+1)
	}
	in.report(f)
}

func firstYAMLMistake(text string) (at int, cause string) {
	for doc := range syntax.Parse(text, syntax.YAML).Documents() {
		for _, problem := range doc.Problems() {
			if problem.Class == syntax.Invalid && !doc.IsTemplateText() {
				return doc.Offset + problem.Start, strings.ToLower(problem.Message[:1]) + problem.Message[1:]
			}
		}
	}
	return 0, ""
}

// firstJSONMistake allows several values, as in JSON Lines.
func firstJSONMistake(text string) (at int, cause string) {
	text = strings.Replace(text, disk.ByteOrderMark, "   ", 1)
	if start := strings.TrimSpace(text); start == "" || start[0] != '{' && start[0] != '[' {
		return 0, "" // a reference to a secret store, or a fragment
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	var err error
	for err == nil {
		err = decoder.Decode(new(json.RawMessage))
	}
	mistake, isSyntax := errors.AsType[*json.SyntaxError](err)
	if !isSyntax && !errors.Is(err, io.EOF) {
		return len(strings.TrimRight(text, " \t\r\n")), "it ends before its last bracket or quote is closed"
	}
	if !isSyntax {
		return 0, ""
	}
	at = min(max(int(mistake.Offset)-1, 0), len(text))
	if strings.HasPrefix(text[at:], "/") || strings.HasPrefix(text[at:], "#") {
		return 0, "" // Its reader takes comments, and may take more.
	}
	return at, mistake.Error()
}

// templateMark finds what other tools fill in: {{ a }}, {% a %}, <% a %>, ${A}, $(A), $A, %A%, @a@, __A__ and <a>.
var templateMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{|\{%|<%|\$[{(A-Za-z]|%[{A-Za-z(]|__[A-Z]|@[\w.-]+@|<[A-Za-z][\w -]*>|^ENC\[|^\s*\.\.\.\s*$`)
})

// isTemplateAround reports whether a mistake may be cured by filling the text in:
// a mark stands on its line or the one before, or starts any line.
func isTemplateAround(text string, at int) bool {
	start := 0
	previous := ""
	for line := range strings.Lines(text) {
		holdsMistake := start <= at && at <= start+len(line)
		if mark := templateMark().FindStringIndex(line); mark != nil && (holdsMistake || strings.TrimSpace(line[:mark[0]]) == "") {
			return true
		}
		if holdsMistake && templateMark().MatchString(previous) {
			return true
		}
		start, previous = start+len(line), line
	}
	return false
}

// lineLead matches the blanks that start a line, in double quotes with their escapes.
var lineLead = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:"\\\s)?(?:\\?\s)*`) })

// innerLine returns where a line of a scalar's value is written, if its style shows that.
func innerLine(n syntax.Node, line int) (syntax.Span, bool) {
	text, separator := n.Text(), `\n`
	if n.Style() == syntax.Literal {
		line, separator = line+1, "\n" // after the header
	} else if n.Style() != syntax.DoubleQuoted {
		return syntax.Span{}, false
	}
	start := 0
	for i := 0; line > 0 && i < len(text); i++ {
		if strings.HasPrefix(text[i:], separator) {
			line, start = line-1, i+len(separator)
		}
		if text[i] == '\\' && separator != "\n" {
			i++
		}
	}
	written, _, _ := strings.Cut(text[start:], separator)
	trimmed := written[len(lineLead().FindString(written)):]
	start += len(written) - len(trimmed)
	span := syntax.Span{Start: start, End: start + len(strings.TrimRight(trimmed, " \r"))}
	return span.Shift(n.Content().Start), line == 0 && span.Len() > 0
}

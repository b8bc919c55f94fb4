package fragment

import "strings"

// SnippetLiteral returns text in LSP's snippet syntax.
func SnippetLiteral(text string) string {
	if !strings.ContainsAny(text, `\$`) {
		return text
	}
	return strings.NewReplacer(`\`, `\\`, `$`, `\$`).Replace(text)
}

// snippetQuoted returns a snippet whose text is that of the given one in double quotes.
func snippetQuoted(snippet string) string {
	if strings.ContainsAny(snippet, "\\\"\n\r") {
		snippet = strings.NewReplacer(`\$`, `\$`, `\}`, `\}`, `\\`, `\\\\`, `\`, `\\\\`, `"`, `\\"`, "\n", `\\n`, "\r", `\\r`).Replace(snippet)
	}
	return `"` + snippet + `"`
}

// SnippetText returns what a snippet inserts if the user changes nothing.
func SnippetText(snippet string) string {
	if !strings.ContainsAny(snippet, `\$`) {
		return snippet
	}
	var out strings.Builder
	open := 0
	for rest := snippet; rest != ""; {
		switch body, braced := strings.CutPrefix(rest[1:], "{"); {
		case rest[0] == '\\' && strings.IndexAny(rest[1:min(2, len(rest))], `\$}`) == 0:
			out.WriteByte(rest[1])
			rest = rest[2:]
		case rest[0] == '$' && digitsIn(body) > 0:
			rest = body[digitsIn(body):]
			if choices, after, found := strings.Cut(rest, "|}"); braced && found && strings.HasPrefix(choices, "|") {
				first, _, _ := strings.Cut(choices[1:], ",")
				out.WriteString(first)
				rest = after
			} else if braced {
				rest = strings.TrimPrefix(rest, ":")
				open++
			}
		case rest[0] == '}' && open > 0:
			open--
			rest = rest[1:]
		default:
			out.WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	return out.String()
}

// digitsIn counts the digits that text opens with.
func digitsIn(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789")) }

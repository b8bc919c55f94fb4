package render

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/template"
)

// readDotenv reads NAME=value lines. Nothing is expanded, and a # starts a
// comment only after a space, so that a password arrives whole.
func (r *valueReader) readDotenv(text string) error {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	for line := 1; text != ""; {
		rest := strings.TrimLeft(text, " \t")
		if rest != "" && rest[0] != '#' && rest[0] != '\n' {
			name, separator, after := cutAssignment(rest)
			if separator == 0 {
				return r.errorAt(line, "expected NAME=value, with only letters, digits and _ in the name")
			}
			value, after, fault := cutValue(after)
			if fault != "" {
				return r.errorAt(line, "the value of %s %s", name, fault)
			}
			if err := r.set(line, name, value); err != nil {
				return err
			}
			rest = after
		}
		_, rest, _ = strings.Cut(rest, "\n")
		line += strings.Count(text[:len(text)-len(rest)], "\n")
		text = rest
	}
	return nil
}

// cutAssignment splits "export NAME=rest" or "NAME: rest". The separator is 0
// for any other text.
func cutAssignment(text string) (name string, separator byte, rest string) {
	if after, found := strings.CutPrefix(text, "export"); found {
		if trimmed := strings.TrimLeft(after, " \t"); trimmed != after && trimmed != "" && template.IsNameByte(trimmed[0]) {
			text = trimmed
		}
	}
	end := 0
	for end < len(text) && template.IsNameByte(text[end]) {
		end++
	}
	rest = strings.TrimLeft(text[end:], " \t")
	if end == 0 || rest == "" || rest[0] != '=' && rest[0] != ':' {
		return "", 0, ""
	}
	return text[:end], rest[0], rest[1:]
}

// cutValue reads a value. What is left of its last line is at most a comment.
func cutValue(text string) (value, rest, fault string) {
	trimmed := strings.TrimLeft(text, " \t")
	if trimmed == "" || trimmed[0] != '"' && trimmed[0] != '\'' {
		value, _, _ = strings.Cut(text, "\n")
		rest = text[len(value):]
		value, _, _ = strings.Cut(value, " #")
		value, _, _ = strings.Cut(value, "\t#")
		return strings.Trim(value, " \t"), rest, ""
	}
	value, rest, closed := cutQuoted(trimmed)
	if !closed {
		return "", "", "has no closing quote"
	}
	if rest = strings.TrimLeft(rest, " \t"); rest != "" && rest[0] != '\n' && rest[0] != '#' {
		return "", "", "goes on after its closing quote"
	}
	return value, rest, ""
}

// cutQuoted reads a value in quotes, which may span lines. Double quotes allow
// \n, \r, \t, \", \$ and \\; any other backslash is itself.
func cutQuoted(text string) (value, rest string, closed bool) {
	const escapes, meanings = `nrt"$\`, "\n\r\t\"$\\"
	var out strings.Builder
	for at := 1; at < len(text); at++ {
		c := text[at]
		if c == text[0] {
			return out.String(), text[at+1:], true
		}
		if c == '\\' && text[0] == '"' && at+1 < len(text) {
			if escape := strings.IndexByte(escapes, text[at+1]); escape >= 0 {
				c = meanings[escape]
				at++
			}
		}
		out.WriteByte(c)
	}
	return "", "", false
}

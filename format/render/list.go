package render

import (
	"encoding/json"
	"iter"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// listOf writes objects, each in compact JSON, as an indented v1 List.
func listOf(objects []json.RawMessage) (string, error) {
	parts := [][]byte{[]byte(`{"apiVersion":"v1","kind":"List","items":[`)}
	for i, object := range objects {
		if i > 0 {
			parts = append(parts, []byte(","))
		}
		parts = append(parts, object)
	}
	parts = append(parts, []byte("]}\n"))
	size := 0
	for range indented(parts) {
		if size++; size > syntax.MaxFileSize {
			return "", errTooLarge
		}
	}
	var out strings.Builder
	out.Grow(size)
	for c := range indented(parts) {
		out.WriteByte(c)
	}
	return out.String(), nil
}

// indented yields what [json.Indent] makes of compact JSON. That function knows
// no limit, and reserves twice the input besides.
func indented(parts [][]byte) iter.Seq[byte] {
	return func(yield func(byte) bool) {
		depth, last, quoted, escaped, goesOn := 0, byte(0), false, false, true
		put := func(c byte) { goesOn = goesOn && yield(c) }
		newLine := func() {
			put('\n')
			for range 2 * depth {
				put(' ')
			}
		}
		for _, part := range parts {
			for i := 0; i < len(part) && goesOn; i++ {
				c := part[i]
				opened, closes := last == '{' || last == '[', c == '}' || c == ']'
				switch {
				case quoted:
					quoted, escaped = escaped || c != '"', !escaped && c == '\\'
					put(c)
					continue
				case opened && !closes:
					depth++
					newLine()
				case closes && !opened:
					depth--
					newLine()
				case last == ',':
					newLine()
				case last == ':':
					put(' ')
				}
				put(c)
				last, quoted = c, c == '"'
			}
		}
	}
}

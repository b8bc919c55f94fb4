package report

import (
	"encoding/json"
	"strconv"
)

// appendJSON is written out because reflection would cost more than the check
// on a file with many findings.
func appendJSON(out []byte, f located) []byte {
	end := f.place(f.End)
	out = appendString(append(out, "\n  {\"path\": "...), f.slashPath())
	out = appendInt(append(out, `, "line": `...), f.start.Line)
	out = appendInt(append(out, `, "column": `...), f.start.Column)
	out = appendInt(append(out, `, "endLine": `...), end.Line)
	out = appendInt(append(out, `, "endColumn": `...), end.Column)
	out = appendString(append(out, `, "rule": `...), f.Rule)
	out = appendString(append(out, `, "severity": `...), f.Severity.String())
	out = appendString(append(out, `, "message": `...), f.Message)
	out = append(out, `, "fixes": [`...)
	for i, fix := range f.Fixes {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = appendString(append(out, `{"title": `...), fix.Title)
		out = append(strconv.AppendBool(append(out, `, "safe": `...), fix.Safe), '}')
	}
	return append(out, "]}"...)
}

func appendInt(out []byte, n int) []byte { return strconv.AppendInt(out, int64(n), 10) }

func appendString(out []byte, text string) []byte {
	if !isPrintableASCII(text) {
		return appendValue(out, text)
	}
	out = append(out, '"')
	for _, c := range []byte(text) {
		if c == '"' || c == '\\' {
			out = append(out, '\\')
		}
		out = append(out, c)
	}
	return append(out, '"')
}

// appendValue takes only values that always encode.
func appendValue(out []byte, value any) []byte {
	encoded, _ := json.Marshal(value)
	return append(out, encoded...)
}

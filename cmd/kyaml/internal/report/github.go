package report

import (
	"fmt"
	"strings"

	"github.com/kyaml/kyaml/analysis/lint"
)

func appendAnnotation(out []byte, f located) []byte {
	level := "notice"
	if f.Severity <= lint.Warning {
		level = f.Severity.String()
	}
	end := f.place(f.End)
	out = appendEscaped(fmt.Appendf(out, "::%s file=", level), f.slashPath(), ":,")
	out = fmt.Appendf(out, ",line=%d,endLine=%d", f.start.Line, end.Line)
	if end.Line == f.start.Line { // GitHub takes columns only within one line
		out = fmt.Appendf(out, ",col=%d,endColumn=%d", f.start.Column, end.Column)
	}
	out = fmt.Appendf(out, ",title=kyaml (%s)::", f.Rule)
	// The log shows only the message, so the place is repeated there.
	message := fmt.Sprintf("%s:%d:%d: %s", f.slashPath(), f.start.Line, f.start.Column, f.Message)
	if fix, found := f.Preferred(); found {
		message += "\nFix: " + fix.Title
	}
	return append(appendEscaped(out, message, ""), '\n')
}

// appendEscaped keeps a file's text from ending the command or starting another.
func appendEscaped(out []byte, text, also string) []byte {
	for _, c := range []byte(text) {
		if c == '%' || c == '\r' || c == '\n' || also != "" && strings.IndexByte(also, c) >= 0 {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	return out
}

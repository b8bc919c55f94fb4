package report

import (
	"encoding/json"
	"strings"
)

// Change returns the lines for a field that goes from one JSON value to another,
// either of which may be absent. A changed text of several lines gets a patch.
func (p Palette) Change(path string, before, after json.RawMessage) string {
	var out []byte
	var old, fresh string
	path = Printable(path)
	switch {
	case before == nil:
		out = p.append(out, added, "+ "+path+": "+Printable(string(after)))
	case after == nil:
		out = p.append(out, removed, "- "+path+": "+Printable(string(before)))
	case json.Unmarshal(before, &old) == nil && json.Unmarshal(after, &fresh) == nil && strings.Contains(old, "\n") && old != fresh:
		out = append(out, "~ "+path+":"...)
		_, hunks, _ := strings.Cut(Palette{}.Diff("", old, fresh), "@@")
		for line := range strings.Lines("@@" + hunks) {
			tone := faint
			switch line[0] {
			case '+':
				tone = added
			case '-':
				tone = removed
			}
			out = p.append(append(out, "\n    "...), tone, Printable(strings.TrimSuffix(line, "\n")))
		}
	default:
		out = p.append(append(out, "~ "+path+": "...), removed, Printable(string(before)))
		out = p.append(append(out, " -> "...), added, Printable(string(after)))
	}
	return string(out) + "\n"
}

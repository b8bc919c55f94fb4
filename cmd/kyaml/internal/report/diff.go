package report

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Diff returns a patch that git apply and patch -p1 take, if it has no colour.
func (p Palette) Diff(path, before, after string) string {
	label := func(side string) string {
		name := side + strings.TrimPrefix(filepath.ToSlash(filepath.Clean(path)), "/")
		if Printable(name) != name {
			return strconv.Quote(name)
		}
		if strings.Contains(name, " ") {
			return name + "\t" // how a patch says that the spaces belong to the name
		}
		return name
	}
	// This diff takes n log n time however much has changed.
	_, patch, _ := strings.Cut(string(diff.Diff(label("a/"), []byte(before), label("b/"), []byte(after))), "\n")
	if p.tones == nil {
		return patch
	}
	var out []byte
	inHunks := false
	for line := range strings.Lines(patch) {
		if inHunks = inHunks || strings.HasPrefix(line, "@@"); inHunks {
			out = p.appendHunkLine(out, line)
		} else {
			out = p.append(out, strong, Printable(strings.TrimRight(line, "\r\n")))
		}
		out = append(out, '\n')
	}
	return string(out)
}

func (p Palette) appendHunkLine(out []byte, line string) []byte {
	switch line = Printable(strings.TrimRight(line, "\r\n")); {
	case strings.HasPrefix(line, "@@"):
		return p.append(out, Note, line)
	case strings.HasPrefix(line, "+"):
		return p.append(out, added, line)
	case strings.HasPrefix(line, "-"):
		return p.append(out, removed, line)
	}
	return append(out, line...)
}

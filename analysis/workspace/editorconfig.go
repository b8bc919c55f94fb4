package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/editorconfig"
)

func (w *Workspace) applyEditorConfig(s *Settings, path string, recheck bool) {
	var section editorconfig.Section
	for dir := range upward(filepath.Dir(path)) {
		config := w.editorConfigs.get(w, dir, recheck)
		if config == nil {
			continue
		}
		relative, _ := below(dir, path)
		// The first value of a property stays, and later sections are the stronger.
		for _, candidate := range slices.Backward(config.Sections) {
			if editorConfigMatches(candidate.Name, relative) {
				section.Add(candidate.Properties...)
			}
		}
		if config.Root {
			break
		}
	}
	if size := section.IndentSize(); leastIndent <= size && size <= mostIndent && section.Get("indent_style") != "tab" {
		s.Indent = size
	}
	if section.Get("end_of_line") == "crlf" {
		s.LineBreak = "\r\n"
	}
	s.FinalNewline = section.InsertFinalNewline()
}

// parseEditorConfig passes over a file that cannot be read: it is not ours to judge.
func parseEditorConfig(_ string, c content) *editorconfig.File {
	config, _ := editorconfig.Parse(strings.NewReader(strings.TrimPrefix(c.text, byteOrderMark)))
	return config
}

// editorConfigMatches stands in for the library's matcher, which panics on a bad pattern.
func editorConfigMatches(section, relative string) bool {
	g, valid := parseGlob(strings.ReplaceAll(section, "**.", "**/*."))
	if valid && !strings.Contains(section, "/") && strings.Contains(section, "**") {
		g.pattern = "**/" + g.pattern
	}
	return valid && !g.negated && g.matches(relative, false)
}

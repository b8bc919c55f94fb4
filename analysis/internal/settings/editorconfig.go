package settings

import (
	"slices"
	"strings"

	"mvdan.cc/editorconfig"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/glob"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

// An editorConfig is one folder's .editorconfig.
type editorConfig struct {
	*editorconfig.File
	dir string
}

// A file that cannot be read is passed over: it is not ours to judge.
var editorConfigs = store.Query[string, *editorConfig]{Compute: func(r *store.Reader, dir string) *editorConfig {
	path := disk.Child(dir, editorconfig.DefaultName)
	if disk.Stat(r, path) != disk.File {
		return nil
	}
	text, _ := disk.SavedText(r, path)
	parsed, err := editorconfig.Parse(strings.NewReader(strings.TrimPrefix(text, disk.ByteOrderMark)))
	if err != nil {
		return nil
	}
	return &editorConfig{parsed, dir}
}}

func editorConfigsAbove(r *store.Reader, from string) (found []*editorConfig) {
	for dir := range disk.Upward(from) {
		if config := editorConfigs.Get(r, dir); config != nil {
			if found = append(found, config); config.Root {
				break
			}
		}
	}
	return found
}

func applyEditorConfigs(s *Settings, path string, configs []*editorConfig) {
	var section editorconfig.Section
	for _, config := range configs {
		relative, _ := disk.Below(config.dir, path)
		// The first value of a property stays, and later sections are the stronger.
		for _, candidate := range slices.Backward(config.Sections) {
			if editorConfigMatches(candidate.Name, relative) {
				section.Add(candidate.Properties...)
			}
		}
	}
	size := section.IndentSize()
	if section.Get("indent_size") == "tab" {
		size = section.TabWidth()
	}
	if leastIndent <= size && size <= mostIndent && section.Get("indent_style") != "tab" {
		s.Indent = size
	}
	if section.Get("end_of_line") == "crlf" {
		s.LineBreak = "\r\n"
	}
	s.FinalNewline = section.InsertFinalNewline()
}

// editorConfigMatches stands in for the library's matcher, which panics on a bad pattern.
func editorConfigMatches(section, relative string) bool {
	pattern := strings.ReplaceAll(section, "**.", "**/*.")
	if !strings.Contains(section, "/") && strings.Contains(section, "**") {
		pattern = "**/" + pattern
	}
	g, valid := glob.Parse(pattern)
	return valid && !g.Negated && g.Matches(relative, false)
}

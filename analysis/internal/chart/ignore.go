package chart

import (
	"errors"
	"fmt"
	"path"
	"strings"
)

// ignoreRules are the lines of a .helmignore. They only look like git's: a
// negated line leaves out everything that it does not match.
type ignoreRules []ignoreRule

type ignoreRule struct {
	pattern                   string
	negated, folder, anchored bool
}

func parseIgnore(text string) (ignoreRules, error) {
	rules := ignoreRules{{pattern: "templates/.?*", anchored: true}}
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if strings.Contains(line, "**") {
			return rules, errors.New("it has no `**` patterns")
		}
		if _, err := path.Match(line, ""); err != nil {
			return rules, fmt.Errorf("`%s` is no valid pattern", line)
		}
		var r ignoreRule
		line, r.negated = strings.CutPrefix(line, "!")
		line, r.folder = strings.CutSuffix(line, "/")
		r.pattern, r.anchored = strings.TrimPrefix(line, "/"), strings.Contains(line, "/")
		rules = append(rules, r)
	}
	return rules, nil
}

func (rules ignoreRules) match(name string, isFolder bool) bool {
	for _, r := range rules {
		subject := name
		if !r.anchored {
			subject = path.Base(name)
		}
		matches, _ := path.Match(r.pattern, subject) // the pattern has been checked
		if (matches && (isFolder || !r.folder)) != r.negated {
			return true
		}
	}
	return false
}

// Ignores returns the test of whether Helm passes over a file, given the text of the
// chart's .helmignore. Files are named from the folder of the chart.
func Ignores(helmignore string) func(name string) bool {
	rules, _ := parseIgnore(helmignore) // the lines above a bad one still count
	return func(name string) bool {
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if rules.match(folder, true) || path.Base(path.Dir(folder)) == "charts" && isSkipped(path.Base(folder)) {
				return true
			}
		}
		return rules.match(name, false)
	}
}

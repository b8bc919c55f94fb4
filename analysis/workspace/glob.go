package workspace

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A glob is one line in the manner of .gitignore: without a slash before its
// end it matches a name at any depth, with a slash at its end only folders, and
// with a leading ! it takes back what earlier lines matched.
type glob struct {
	pattern                    string
	negated, folders, anchored bool
}

func parseGlob(text string) (glob, bool) {
	var g glob
	text, g.negated = strings.CutPrefix(text, "!")
	text, g.folders = strings.CutSuffix(text, "/")
	g.anchored = strings.Contains(text, "/")
	g.pattern = strings.TrimPrefix(strings.TrimPrefix(text, "./"), "/")
	if strings.HasSuffix(g.pattern, "/**") {
		g.pattern += "/*" // what is inside the folder, not the folder
	}
	return g, g.pattern != "" && doublestar.ValidatePattern(g.pattern)
}

// parseSuffixGlob reads a glob as yaml-language-server does: it matches the end of a path.
func parseSuffixGlob(text string) (glob, bool) {
	text, negated := strings.CutPrefix(text, "!")
	g, valid := parseGlob("**/" + strings.TrimPrefix(strings.TrimPrefix(filepath.ToSlash(text), "./"), "/"))
	g.negated = negated
	return g, valid
}

func (g glob) matches(relative string, isFolder bool) bool {
	if !g.anchored {
		relative = path.Base(relative)
	}
	return (isFolder || !g.folders) && doublestar.MatchUnvalidated(g.pattern, relative)
}

type globs []glob

// decide gives the verdict of the last glob that matches the path itself.
func (gs globs) decide(relative string, isFolder bool) (matched, decided bool) {
	for i := len(gs) - 1; i >= 0; i-- {
		if gs[i].matches(relative, isFolder) {
			return !gs[i].negated, true
		}
	}
	return false, false
}

// cover gives the verdict of the last glob that matches the path or a folder above it.
func (gs globs) cover(relative string, isFolder bool) bool {
	for i := len(gs) - 1; i >= 0; i-- {
		for part, folder := relative, isFolder; part != "." && part != "/" && part != ""; part, folder = path.Dir(part), true {
			if gs[i].matches(part, folder) {
				return !gs[i].negated
			}
		}
	}
	return false
}

func (gs globs) coverTarget(t target) bool {
	relative, inside := below(t.base, t.path)
	return inside && gs.cover(relative, t.folder)
}

// matchSuffix is for globs from [parseSuffixGlob].
func (gs globs) matchSuffix(t target) bool {
	matched, _ := gs.decide(strings.TrimPrefix(filepath.ToSlash(t.path), "/"), false)
	return matched
}

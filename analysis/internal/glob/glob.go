// Package glob matches paths against patterns in the manner of .gitignore.
package glob

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kyaml/kyaml/analysis/internal/disk"
)

// A Glob is one pattern. Without a slash before its
// end it matches a name at any depth, with a slash at its end only folders, and
// with a leading ! it takes back what earlier lines matched.
type Glob struct {
	pattern                    string
	Negated, folders, anchored bool
	extended                   bool // has groups such as @(a|b)
}

// Parse also reports whether the pattern is valid.
func Parse(text string) (Glob, bool) {
	var g Glob
	text, g.Negated = strings.CutPrefix(text, "!")
	text, g.folders = strings.CutSuffix(text, "/")
	g.anchored = strings.Contains(text, "/")
	g.pattern = strings.TrimPrefix(strings.TrimPrefix(text, "./"), "/")
	if strings.HasSuffix(g.pattern, "/**") {
		g.pattern += "/*" // what is inside the folder, not the folder
	}
	return g, g.pattern != "" && doublestar.ValidatePattern(g.pattern)
}

// ParseSuffix reads a glob as yaml-language-server does: it matches the end
// of a path, and may have the groups of a shell's extended globs.
func ParseSuffix(text string) (Glob, bool) {
	negated := strings.HasPrefix(text, "!") && !strings.HasPrefix(text, "!(")
	if negated {
		text = text[1:]
	}
	g, valid := Parse("**/" + strings.TrimPrefix(strings.TrimPrefix(filepath.ToSlash(text), "./"), "/"))
	g.Negated, g.extended = negated, strings.Contains(text, "(")
	return g, valid
}

// Matches takes a path with forward slashes, and disregards Negated.
func (g Glob) Matches(relative string, isFolder bool) bool {
	if !g.anchored {
		relative = path.Base(relative)
	}
	if g.extended {
		return matchExtended(g.pattern, relative)
	}
	return (isFolder || !g.folders) && doublestar.MatchUnvalidated(g.pattern, relative)
}

// A List holds globs of which later ones outrank earlier ones.
type List []Glob

// Decide gives the verdict of the last glob that matches the path itself.
func (gs List) Decide(relative string, isFolder bool) (matched, decided bool) {
	for i := len(gs) - 1; i >= 0; i-- {
		if gs[i].Matches(relative, isFolder) {
			return !gs[i].Negated, true
		}
	}
	return false, false
}

// cover gives the verdict of the last glob that matches the path or a folder above it.
func (gs List) cover(relative string, isFolder bool) bool {
	for i := len(gs) - 1; i >= 0; i-- {
		for part, folder := relative, isFolder; part != "." && part != "/" && part != ""; part, folder = path.Dir(part), true {
			if gs[i].Matches(part, folder) {
				return !gs[i].Negated
			}
		}
	}
	return false
}

// Cover is for globs that count from the folder base.
func (gs List) Cover(base, path string, isFolder bool) bool {
	relative, inside := disk.Below(base, path)
	return inside && gs.cover(relative, isFolder)
}

// MatchSuffix is for globs from [ParseSuffix].
func (gs List) MatchSuffix(path string) bool {
	matched, _ := gs.Decide(strings.TrimPrefix(filepath.ToSlash(path), "/"), false)
	return matched
}

package workspace

import (
	"path/filepath"
	"slices"
	"strings"
)

const (
	gitFolder     = ".git"
	gitignoreName = ".gitignore"
)

// A gitignore is the patterns of one file, and a link to those that it outranks.
type gitignore struct {
	dir   string
	globs globs
	outer *gitignore
}

func repositoryIgnores(top string) *gitignore {
	return (*gitignore)(nil).with(top, filepath.Join(gitFolder, "info", "exclude"))
}

// ignoresAbove gathers the patterns between the top of the repository and dir.
func ignoresAbove(dir string) *gitignore {
	top := nearestWith(dir, gitFolder)
	if top == "" || top == dir {
		return nil
	}
	folders := slices.Collect(upward(filepath.Dir(dir)))
	ignores := repositoryIgnores(top)
	for _, folder := range slices.Backward(folders[:slices.Index(folders, top)+1]) {
		ignores = ignores.with(folder, gitignoreName)
	}
	return ignores
}

// with adds the patterns of a file in dir, if it can be read.
func (g *gitignore) with(dir, name string) *gitignore {
	path := filepath.Join(dir, name)
	if !stampOf(path).exists {
		return g
	}
	inner := &gitignore{dir: dir, outer: g}
	literalBraces := strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)
	for line := range strings.Lines(strings.TrimPrefix(contentOf(path).text, byteOrderMark)) {
		line = strings.TrimRight(line, "\r\n")
		for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
			line = line[:len(line)-1]
		}
		if pattern, valid := parseGlob(literalBraces.Replace(line)); valid && line[0] != '#' {
			inner.globs = append(inner.globs, pattern)
		}
	}
	return inner
}

func (g *gitignore) ignore(path string, isFolder bool) bool {
	for ; g != nil; g = g.outer {
		relative, _ := below(g.dir, path)
		if ignored, decided := g.globs.decide(relative, isFolder); decided {
			return ignored
		}
	}
	return false
}

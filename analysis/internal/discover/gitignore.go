package discover

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/glob"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

const (
	gitFolder     = ".git"
	gitignoreName = ".gitignore"
)

// A gitignore is the patterns of one file, and a link to those that it outranks.
type gitignore struct {
	dir   string
	globs glob.List
	outer *gitignore
}

func repositoryIgnores(r *store.Reader, top string) *gitignore {
	var ignores *gitignore
	for _, path := range excludeFiles.Get(r, top) {
		ignores = ignores.with(r, top, path)
	}
	return ignores
}

// ignoresAbove gathers the patterns between the top of the repository and dir.
func ignoresAbove(r *store.Reader, dir string) *gitignore {
	top := nearestWith(dir, gitFolder)
	if top == "" || top == dir {
		return nil
	}
	folders := slices.Collect(disk.Upward(filepath.Dir(dir)))
	ignores := repositoryIgnores(r, top)
	for _, folder := range slices.Backward(folders[:slices.Index(folders, top)+1]) {
		ignores = ignores.with(r, folder, disk.Child(folder, gitignoreName))
	}
	return ignores
}

// with adds the patterns of a file, if it can be read. They count from dir.
func (g *gitignore) with(r *store.Reader, dir, path string) *gitignore {
	text, err := disk.SavedText(r, path)
	if err != nil {
		return g
	}
	inner := &gitignore{dir: dir, outer: g}
	literalBraces := strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)
	for line := range strings.Lines(strings.TrimPrefix(text, disk.ByteOrderMark)) {
		line = strings.TrimRight(line, "\r\n")
		for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
			line = line[:len(line)-1]
		}
		if pattern, valid := glob.Parse(literalBraces.Replace(line)); valid && line[0] != '#' {
			inner.globs = append(inner.globs, pattern)
		}
	}
	return inner
}

func (g *gitignore) ignore(path string, isFolder bool) bool {
	for ; g != nil; g = g.outer {
		relative, _ := disk.Below(g.dir, path)
		if ignored, decided := g.globs.Decide(relative, isFolder); decided {
			return ignored
		}
	}
	return false
}

// IsIgnored reports whether git would ignore a file at path, or a folder that holds it. They need not exist.
func IsIgnored(r *store.Reader, path string) bool {
	top := nearestWith(path, gitFolder)
	for above := range disk.Upward(path) {
		if top == "" || above == top {
			break
		}
		if ignoresAbove(r, above).ignore(above, above != path) {
			return true
		}
	}
	return false
}

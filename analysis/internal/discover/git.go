package discover

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

// git returns what the user's git prints in a repository, or "" if it fails or is not installed.
func git(r *store.Reader, top string, arguments ...string) string {
	// A file system monitor is a program that the repository's own settings could name.
	cmd := exec.CommandContext(r.Context(), "git", append([]string{"-c", "core.fsmonitor=false"}, arguments...)...)
	cmd.Dir, cmd.Env = top, append(os.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(top))
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimRight(string(out), "\r\n")
}

// gitFile returns the path of one of git's own files, which for a linked work tree lie elsewhere.
func gitFile(r *store.Reader, top, name string) string {
	if disk.Stat(r, disk.Child(top, gitFolder)) == disk.File {
		if path := git(r, top, "rev-parse", "--path-format=absolute", "--git-path", name); path != "" {
			return filepath.Clean(path)
		}
	}
	return filepath.Join(top, gitFolder, name)
}

// excludeFiles holds the user's global ignore file and the repository's own.
var excludeFiles = store.Query[string, [2]string]{Equal: store.Same[[2]string], Compute: func(r *store.Reader, top string) [2]string {
	global := git(r, top, "config", "--path", "core.excludesFile")
	if global == "" {
		home, _ := os.UserHomeDir()
		global = filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
	}
	if !filepath.IsAbs(global) {
		global = filepath.Join(top, global)
	}
	return [2]string{global, gitFile(r, top, "info/exclude")}
}}

// tracked holds the files in a repository's index, and the folders above them.
var tracked = store.Query[string, map[string]bool]{Equal: maps.Equal[map[string]bool, map[string]bool], Compute: func(r *store.Reader, top string) map[string]bool {
	index := gitFile(r, top, "index")
	file, err := disk.FS(r, filepath.Dir(index)).Open(filepath.Base(index)) // so that a change to it is noticed
	if err != nil {
		return nil
	}
	file.Close()
	paths := map[string]bool{}
	for name := range strings.SplitSeq(git(r, top, "ls-files", "-z"), "\x00") {
		if filekind.HasYAMLName(name) || strings.Contains(name, "templates/") {
			for path := filepath.Join(top, name); len(path) > len(top) && !paths[path]; path = filepath.Dir(path) {
				paths[path] = true
			}
		}
	}
	return paths
}}

// isTracked also holds for every file of an exported revision, which has an empty .git folder.
func isTracked(r *store.Reader, top, path string) bool {
	if top == "" {
		return false
	}
	entries, err := disk.List(r, disk.Child(top, gitFolder))
	return err == nil && len(entries) == 0 || tracked.Get(r, top)[path]
}

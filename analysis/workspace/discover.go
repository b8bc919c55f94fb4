package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Files lists the YAML files of all roots as [Workspace.Discover] does, passing
// over the folders that cannot be read. The only error is the context's.
func (w *Workspace) Files(ctx context.Context) ([]string, error) {
	var all []string
	for _, root := range w.Roots() {
		if stampOf(root).exists {
			all = append(all, root) // a file that stands alone
			continue
		}
		paths, _ := w.Discover(ctx, root)
		all = append(all, paths...)
	}
	slices.Sort(all)
	return slices.Compact(all), ctx.Err()
}

// Discover lists the .yaml, .yml and .kyaml files below a folder, and each chart's
// helpers and notes, as absolute paths in a fixed order, without .git and what
// .gitignore or settings exclude. It follows links to files but not to folders.
// Each folder that cannot be read gives an [os.PathError]. It stops early when ctx ends.
func (w *Workspace) Discover(ctx context.Context, dir string) (paths []string, failures []error) {
	dir = absolute(dir)
	walk := walker{workspace: w}
	walk.folder(ctx, dir, ignoresAbove(dir))
	return walk.paths, walk.failures
}

type walker struct {
	workspace *Workspace
	paths     []string
	failures  []error
}

func (k *walker) folder(ctx context.Context, dir string, ignores *gitignore) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		k.failures = append(k.failures, err)
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == name })
	}
	if has(gitFolder) {
		ignores = repositoryIgnores(dir)
	}
	if has(gitignoreName) {
		ignores = ignores.with(dir, gitignoreName)
	}
	if has(settingsName) && k.workspace.options.Live {
		k.workspace.nearestSettings(dir, true)
	}
	for _, entry := range entries {
		if ctx.Err() != nil {
			return
		}
		name := entry.Name()
		if name == gitFolder || !entry.IsDir() && !hasYAMLName(name) && !k.workspace.isChartText(dir, name) {
			continue
		}
		switch path := childPath(dir, name); {
		case ignores.ignore(path, entry.IsDir()), entry.IsDir() && k.workspace.excludesAll(path):
		case entry.IsDir():
			k.folder(ctx, path, ignores)
		case isFile(path, entry) && !k.workspace.settingsOf(path, false).Excluded:
			k.paths = append(k.paths, path)
		}
	}
}

func hasYAMLName(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".yaml" || extension == ".yml" || extension == ".kyaml"
}

// isChartText reports whether Helm reads a file whose name is not YAML's.
func (w *Workspace) isChartText(dir, name string) bool {
	return (filepath.Ext(name) == helperExtension || name == notesName) && w.chartOfTemplates(dir, false) != ""
}

// isFile keeps a broken link, so that whoever reads it says what is wrong.
func isFile(path string, entry os.DirEntry) bool {
	if entry.Type()&os.ModeSymlink == 0 {
		return entry.Type().IsRegular()
	}
	info, err := os.Stat(path)
	return err != nil || info.Mode().IsRegular()
}

// ProjectRoot returns the top of the git repository that holds dir, or failing
// that the nearest folder with settings. It returns "" if there is neither.
func ProjectRoot(dir string) string {
	dir = absolute(dir)
	if top := nearestWith(dir, gitFolder); top != "" {
		return top
	}
	return nearestWith(dir, settingsName)
}

func nearestWith(from, name string) string {
	for dir := range upward(from) {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return dir
		}
	}
	return ""
}

package chart

import (
	"io/fs"
	"os"
	"path/filepath"
)

// follow returns the type of what a symbolic link in a chart leads to, and
// whether that may be read: it lies in the chart, and is no folder around the link.
func follow(dir, name string) (fs.FileMode, bool) {
	link := filepath.Join(dir, filepath.FromSlash(name))
	info, err := os.Stat(link)
	if err != nil {
		return 0, false
	}
	return info.Mode().Type(), holds(dir, link) && !holds(link, filepath.Dir(link))
}

// holds reports whether a path is in a folder once links are resolved.
func holds(folder, path string) bool {
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return false
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return false
	}
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

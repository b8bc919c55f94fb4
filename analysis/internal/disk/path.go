package disk

import (
	"iter"
	"path/filepath"
	"strings"
)

// The paths here are absolute and clean, so these functions skip the cleaning
// that would otherwise lead the profile of a run over many small files.

const pathSeparator = string(filepath.Separator)

// Absolute returns a path from the top of the file system.
func Absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return filepath.Clean(path)
}

// AbsoluteAll is [Absolute] for each path.
func AbsoluteAll(paths []string) []string {
	full := make([]string, len(paths))
	for i, path := range paths {
		full[i] = Absolute(path)
	}
	return full
}

// Below returns the way from dir down to path, with forward slashes.
func Below(dir, path string) (string, bool) {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(dir, pathSeparator))
	if !found || rest != "" && !strings.HasPrefix(rest, pathSeparator) {
		return "", false
	}
	return filepath.ToSlash(strings.TrimPrefix(rest, pathSeparator)), true
}

// Child returns the path of a name in a folder.
func Child(dir, name string) string {
	return strings.TrimSuffix(dir, pathSeparator) + pathSeparator + name
}

// Upward yields dir and each folder above it.
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		top := len(filepath.VolumeName(dir)) + len(pathSeparator)
		for yield(dir) && len(dir) > top {
			dir = dir[:max(strings.LastIndex(dir, pathSeparator), top)]
		}
	}
}

package workspace

import (
	"iter"
	"path/filepath"
	"strings"
)

// The paths here are absolute and clean, so these functions skip the cleaning
// that would otherwise lead the profile of a run over many small files.

const pathSeparator = string(filepath.Separator)

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return filepath.Clean(path)
}

func absoluteAll(paths []string) []string {
	full := make([]string, len(paths))
	for i, path := range paths {
		full[i] = absolute(path)
	}
	return full
}

// below returns the way from dir down to path, with forward slashes.
func below(dir, path string) (string, bool) {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(dir, pathSeparator))
	if !found || rest != "" && !strings.HasPrefix(rest, pathSeparator) {
		return "", false
	}
	return filepath.ToSlash(strings.TrimPrefix(rest, pathSeparator)), true
}

func childPath(dir, name string) string {
	return strings.TrimSuffix(dir, pathSeparator) + pathSeparator + name
}

// upward yields dir and each folder above it.
func upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		top := len(filepath.VolumeName(dir)) + len(pathSeparator)
		for yield(dir) && len(dir) > top {
			dir = dir[:max(strings.LastIndex(dir, pathSeparator), top)]
		}
	}
}

// Package testenv finds what some tests need beyond Go: outside test data and
// real programs. A test that lacks one skips with the reason, and fails
// instead when CI=true.
package testenv

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// Missing ends a test that cannot run on this machine.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test does not run inside the module")
	return ""
}

// DataDir returns the folder of the outside test data: KYAML_TEST_DATA, or one in the user's cache.
func DataDir() string {
	cache, _ := os.UserCacheDir()
	return filepath.Clean(cmp.Or(os.Getenv("KYAML_TEST_DATA"), filepath.Join(cache, "kyaml-test-data")))
}

const noData = "outside test data is absent (go run ./.ci/getdata): %v"

// Data returns a path in the outside test data.
func Data(t testing.TB, parts ...string) string {
	t.Helper()
	path := filepath.Join(append([]string{DataDir()}, parts...)...)
	if _, err := os.Stat(path); err != nil {
		Missing(t, noData, err)
	}
	return path
}

// YAMLFiles lists the YAML files below a folder of the outside test data.
func YAMLFiles(t testing.TB, parts ...string) []string {
	t.Helper()
	var paths []string
	err := filepath.WalkDir(Data(t, parts...), func(path string, _ fs.DirEntry, err error) error {
		if slices.Contains([]string{".yaml", ".yml", ".kyaml"}, filepath.Ext(path)) {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(paths) == 0 {
		Missing(t, noData, "no YAML file is in "+Data(t, parts...))
	}
	return paths
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "%s is not on PATH", name)
	}
	return path
}

// Binary builds the kyaml command for one test and returns its path.
func Binary(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kyaml")
	build := exec.CommandContext(t.Context(), "go", "build", "-pgo=off", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "./cmd/kyaml")
	build.Dir = Root(t)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building kyaml: %v\n%s", err, out)
	}
	return path
}

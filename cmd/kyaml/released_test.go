package main

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var record = flag.String("record", "", "record this commit in testdata/released, as the release of this `name`")

// Each folder here holds what one release promised. Nothing in it is ever edited.
var releasedDir = filepath.Join("testdata", "released")

// eachRelease runs check on each release's file of that name. With -record, it
// first writes today's text as that of a new release.
func eachRelease(t *testing.T, name, today string, check func(t *testing.T, released string)) {
	if *record != "" {
		path := filepath.Join(releasedDir, *record, name)
		if _, err := os.Stat(path); err == nil {
			t.Fatalf("%s is recorded already", path)
		}
		writeFile(t, path, today)
	}
	paths, _ := filepath.Glob(filepath.Join(releasedDir, "*", name))
	if len(paths) == 0 {
		t.Fatalf("no release has a %s", name)
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) { check(t, string(must(os.ReadFile(path)))) })
	}
}

func TestReleasedGoNames(t *testing.T) {
	today, imports := goAPI(t, "../..")
	eachRelease(t, "api.txt", today, func(t *testing.T, released string) {
		for _, change := range breakingChanges(t, released, today, imports) {
			t.Error(change)
		}
	})
}

func TestReleasedSurface(t *testing.T) {
	today := surface(t)
	eachRelease(t, "surface.txt", strings.Join(today, "\n")+"\n", func(t *testing.T, released string) {
		for line := range strings.SplitSeq(strings.TrimSpace(released), "\n") {
			if !slices.Contains(today, line) {
				t.Errorf("gone or changed: %s", line)
			}
		}
	})
}

// The scripts hold files as a release wrote them, and what it made of them.
func TestReleasedFiles(t *testing.T) {
	for _, release := range must(os.ReadDir(releasedDir)) {
		t.Run(release.Name(), func(t *testing.T) { runScripts(t, filepath.Join(releasedDir, release.Name(), "script"), false) })
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

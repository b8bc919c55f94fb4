package role

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/scalar"
)

// programNames are the files at the top of a program's source.
var programNames = []string{"go.mod", "pom.xml", "build.gradle", "build.gradle.kts", "Cargo.toml", "package.json", "pyproject.toml", "setup.py", "Gemfile"}

// loadedIn holds the role of the objects in a folder that a program or its tests load, if it is one.
var loadedIn = store.Query[string, Role]{Equal: store.Same[Role], Compute: func(r *store.Reader, dir string) Role {
	root := disk.RootOf(r, dir)
	holdsAny := func(dir string, names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return disk.Stat(r, disk.Child(dir, name)) == disk.File })
	}
	var (
		folder   string   // the innermost that code may load
		evidence []string // a file above it that would settle that
		expected bool
	)
	for above := range disk.Upward(dir) {
		if folder != "" && holdsAny(above, evidence) {
			return unapplied("it lies in a program's `" + folder + "` folder, so code loads it")
		}
		if above == root {
			break
		}
		name, parent := filepath.Base(above), filepath.Dir(above)
		// Further down, a folder called test is as often an environment.
		isTests := isTestFolder(name) || name == "test" && (expected || filepath.Base(parent) == "src" || holdsAny(parent, programNames))
		switch {
		case name == ".kyverno-test", name == ".chainsaw-test", isTests && expected:
			return unapplied("it lies among the files of a test, in `" + name + "`")
		case name == "crds" && holdsAny(parent, []string{"crossplane.yaml"}):
			return unapplied("Crossplane completes the CRDs of a package")
		case isTests:
			folder, evidence = name, programNames
		case folder == "" && (name == "assets" || name == "bindata" || name == "vendor"):
			folder, evidence = name, []string{"go.mod"} // as operators embed what they complete and create
		}
		expected = expected || slices.Contains([]string{"compare", "expect", "expected", "golden"}, name)
	}
	return Role{}
}}

func isTestFolder(name string) bool {
	words := scalar.Words(name)
	return strings.Join(words, "") == "testdata" || len(words) > 1 && slices.Contains([]string{"integration", "unit", "system"}, words[0]) && words[1] == "test" ||
		slices.ContainsFunc(words, func(word string) bool {
			return slices.Contains([]string{"tests", "e2e", "fixtures", "testcases", "testfiles", "systemtest"}, word)
		})
}

// unapplied returns the role of objects that code decodes or edits, and that may never reach a cluster as they are.
func unapplied(reason string) Role {
	role := given(Partial, reason)
	role.Unapplied = true
	return role
}

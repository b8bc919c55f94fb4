package schemas

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/scalar"
)

// copyWords name the folders that hold a copy of someone else's CRD, made for one use at one time.
var copyWords = []string{
	"example", "examples", "sample", "samples", "demo", "demos", "lesson", "lessons", "tutorial", "tutorials",
	"test", "tests", "testdata", "e2e", "fixtures", "hack", "vendor", "third", "external", "archive", "archived", "old", "legacy",
}

// DoubtfulCRD returns the way to the file that defines d, if that may be another release of the
// CRD than the one that the file at path is written for. That takes a CRD from another part of the project, which
// is a copy or has a rival there.
func DoubtfulCRD(r *store.Reader, path string, d *Definition) string {
	found := lookups.Get(r, d.Kind)
	if found.definition != d || found.path == path {
		return ""
	}
	way, err := filepath.Rel(filepath.Dir(path), found.path)
	if err != nil {
		return ""
	}
	way = filepath.ToSlash(way)
	// An operator's own CRDs are made from its code.
	isOwn := strings.Contains(filepath.ToSlash(found.path), ownCRDFolder)
	if isNear := !strings.HasPrefix(way, "../../") && strings.Count(way, "/") <= 2; isNear || isOwn {
		return ""
	}
	folders, _ := disk.Below(disk.RootOf(r, found.path), filepath.Dir(found.path))
	if found.disputed || slices.ContainsFunc(scalar.Words(folders), func(word string) bool { return slices.Contains(copyWords, word) }) {
		return way
	}
	return ""
}

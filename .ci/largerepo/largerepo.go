// Package largerepo generates a repository of Kubernetes files in which kyaml has nothing to mend.
//
// Each team has 200 files: a chart, a CRD, two bases with five overlays each, the Flux
// Kustomizations that deploy those, and folders of plain objects. All overlays use one component.
package largerepo

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"
)

// The teams in the whole repository, and in a tenth of it.
const (
	Whole = 50
	Tenth = 5
)

// Some files of the first team, and the patch that every overlay reads.
const (
	Plain     = "namespaces/team-0-service-0/05-backup.yaml"
	Base      = "teams/team-0/api/base/deployment.yaml"
	Patch     = "teams/team-0/api/prod/size.yaml"
	Template  = "charts/team-0/templates/deployment.yaml"
	Component = "components/monitoring/scrape.yaml"
)

//go:embed parts.txtar
var parts []byte

// Files returns the texts of a repository, by path. They are the same on every call.
func Files(teams int) map[string]string {
	files, random, archive := map[string]string{}, rand.New(rand.NewPCG(1, 2)), txtar.Parse(parts)
	add := func(part, team, app, stage string) {
		fill := strings.NewReplacer("TEAM", team, "APP", app, "STAGE", stage, "NUMBER", strconv.Itoa(1+random.IntN(59)))
		for _, file := range archive.Files {
			if name, belongs := strings.CutPrefix(file.Name, part+"/"); belongs {
				files[fill.Replace(name)] = fill.Replace(string(file.Data))
			}
		}
	}
	add("top", "", "", "")
	for i := range teams {
		team := fmt.Sprint("team-", i)
		add("team", team, "", "")
		for _, app := range []string{"api", "web"} {
			add("base", team, app, "")
			for _, stage := range []string{"dev", "test", "staging", "canary", "prod"} {
				add("overlay", team, app, stage)
			}
		}
		for n := range 19 {
			add("namespace", team, fmt.Sprint("service-", n), "")
		}
	}
	return files
}

// Write puts [Files] in a new temporary folder, which it returns.
func Write(t testing.TB, teams int) string {
	t.Helper()
	root, files := t.TempDir(), Files(teams)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(files[name]), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	// A server looks twice at what was written a moment ago.
	earlier := time.Now().Add(-time.Hour)
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Chtimes(path, earlier, earlier))
	})
	if err != nil {
		t.Fatal(err)
	}
	return root
}

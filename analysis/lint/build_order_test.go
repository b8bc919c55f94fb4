package lint

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kyaml/kyaml/.ci/largerepo"
	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/workspace"
)

func TestAnEditToABaseRebuildsOnlyItsOverlaysOpenOnesFirst(t *testing.T) {
	t.Setenv("KYAML_OFFLINE", "1")
	root, files := largerepo.Write(t, 1), largerepo.Files(1)
	var mu sync.Mutex
	var built []string
	compute := checkedBuilds.Compute
	t.Cleanup(func() { checkedBuilds.Compute = compute })
	checkedBuilds.Compute = func(r *store.Reader, target build.Target) map[string][]build.Fault {
		if name, inside := strings.CutPrefix(target.Path, root); inside {
			mu.Lock()
			built = append(built, filepath.ToSlash(name))
			mu.Unlock()
		}
		return compute(r, target)
	}
	synctest.Test(t, func(t *testing.T) {
		ws := workspace.New(workspace.Options{Roots: []string{root}, Live: true})
		var open []*workspace.File
		// All ten overlays read the component.
		for _, name := range []string{largerepo.Base, largerepo.Patch, largerepo.Component, largerepo.Template} {
			f := ws.Open(filepath.Join(root, name), "", files[name])
			ws.SetBuffer(f)
			open = append(open, f)
		}
		settle := func() []string {
			for _, f := range open {
				check(t, f)
			}
			for range Elsewhere(t.Context(), ws, nil) { //nolint:revive // asking is what starts the builds
			}
			time.Sleep(time.Minute)
			synctest.Wait()
			mu.Lock()
			defer mu.Unlock()
			done := built
			built = nil
			return done
		}
		if first := settle(); len(first) <= 10 {
			t.Fatalf("at first only %q are built", first)
		}
		settle()
		open[0] = replaced(ws, open[0], "replicas: 1", "replicas: 2")
		again := settle()
		const api = "/teams/team-0/api/"
		if want := []string{api + "canary", api + "dev", api + "prod", api + "staging", api + "test"}; !slices.Equal(slices.Sorted(slices.Values(again)), want) {
			t.Fatalf("after the edit %q are built, want %q", again, want)
		}
		if again[0] != api+"prod" {
			t.Errorf("the open overlay is not built first: %q", again)
		}
	})
}

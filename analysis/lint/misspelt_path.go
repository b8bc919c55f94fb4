package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/objects"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/internal/typo"
)

var misspeltPathRule = Rule{
	Name:     "misspelt-path",
	Severity: Warning,
	Summary:  "The `path` of a Flux Kustomization or an Argo CD Application leads nowhere, and nearly that path is a folder here.",
	Doc: "The path counts from the top of the repository. It may be meant for another repository, so one that is only absent\n" +
		"is not reported.",
	Bad:          "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: shop\nspec:\n  source:\n    path: apps/sohp\n",
	Good:         "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: shop\nspec:\n  source:\n    path: apps/shop\n",
	ExampleFiles: map[string]string{"apps/shop/namespace.yaml": "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n"},
	applies: func(p *pass) bool {
		return slices.ContainsFunc(objects.In(p.doc), func(o objects.Object) bool {
			return o.Group == "argoproj.io" || o.Group == "kustomize.toolkit.fluxcd.io"
		})
	},
	document: checkPaths,
}

func checkPaths(p *pass) {
	for _, m := range objects.References(p.doc) {
		if m.Part != objects.Folder || m.IsVague() || !filepath.IsLocal(strings.TrimPrefix(m.Value, "/")) {
			continue
		}
		r := p.file.Reads()
		if top := objects.Repository(r, p.file.Path); top != "" {
			if meant := meantFolder(r, top, strings.Split(m.Value, "/")); meant != "" {
				p.report(Finding{Span: head(m.Node), Message: "The repository has no folder " + code(m.Value) + ": did you mean " + code(meant) + "?", Fixes: respellFixes(m, meant)})
			}
		}
	}
}

// meantFolder returns the path of a folder that differs from an absent one by a typo in one step, or "".
func meantFolder(r *store.Reader, dir string, steps []string) string {
	for i, step := range steps {
		if next := filepath.Join(dir, step); disk.Stat(r, next) != disk.Absent {
			dir = next
			continue
		}
		entries, _ := disk.List(r, dir)
		for _, entry := range entries {
			if typo.IsInName(step, entry.Name()) && disk.Stat(r, filepath.Join(dir, entry.Name(), filepath.Join(steps[i+1:]...))) == disk.Folder {
				steps[i] = entry.Name()
				return strings.Join(steps, "/")
			}
		}
		break
	}
	return ""
}

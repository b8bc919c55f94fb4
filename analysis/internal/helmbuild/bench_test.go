package helmbuild_test

import (
	"path/filepath"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// BenchmarkCheckRealCharts loads, renders and judges each chart with all its values files and branches.
func BenchmarkCheckRealCharts(b *testing.B) {
	b.Setenv("KYAML_OFFLINE", "1")
	root := testenv.Data(b, "corpus", "charts")
	manifests, _ := filepath.Glob(filepath.Join(root, "*", "Chart.yaml"))
	b.ReportAllocs()
	for b.Loop() {
		ws := workspace.New(workspace.Options{Roots: []string{root}})
		for _, path := range manifests {
			if _, err := lint.Check(b.Context(), ws.Load(path)); err != nil {
				b.Fatal(err)
			}
		}
	}
}

//go:build linux

package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
)

// Each job checks the answers that it times, so running it is the test.
func TestEachJobRunsOnKYAML(t *testing.T) {
	ours := tool{name: "kyaml", path: testenv.Binary(t), server: []string{"lsp"}}
	for _, j := range jobs() {
		if len(j.input) > 2*megabyte {
			continue
		}
		if figure, err := j.measure(ours, j.input); err != nil || figure < 0 {
			t.Errorf("%s gives %v: %v", j.name, figure, err)
		}
	}
}

func TestThePeerGetsEachChartButNoSubchart(t *testing.T) {
	root := testenv.Data(t, "corpus", "charts")
	folders, err := foldersWith(root, "Chart.yaml")
	if charts, _ := filepath.Glob(filepath.Join(root, "*")); err != nil || len(charts) == 0 || !slices.Equal(folders, charts) {
		t.Errorf("got %v, want %v: %v", folders, charts, err)
	}
}

func TestAWrongAnswerIsNotTimed(t *testing.T) {
	ours := tool{name: "kyaml", path: testenv.Binary(t), server: []string{"lsp"}, files: map[string]string{".kyaml.yaml": "rules: {duplicate-key: \"off\"}\n"}}
	if _, err := keystroke(ours, manifests(kilobyte)); err == nil || !strings.Contains(err.Error(), "stale or wrong") {
		t.Errorf("got %v", err)
	}
}

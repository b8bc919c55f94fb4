package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// CheckTyped compares the files that an editor saved in dir with those of
// editors/testdata/typing, and has the cluster accept what they render.
func CheckTyped(t *testing.T, cluster *Cluster, kyaml, dir string) {
	t.Helper()
	for _, name := range []string{"block.yaml", "kyaml.yaml"} {
		saved := filepath.Join(dir, name)
		if got, want := readText(t, saved), readText(t, filepath.Join(Root(t), "editors", "testdata", "typing", name)); got != want {
			t.Errorf("saved:\n%s\nwant:\n%s", got, want)
		}
		render := exec.CommandContext(t.Context(), kyaml, "render", saved)
		render.Env = append(render.Environ(), "KYAML_OFFLINE=1")
		manifest, err := render.Output()
		if err != nil {
			t.Fatalf("rendering %s: %v", name, err)
		}
		out, err := cluster.Kubectl(string(manifest), "apply", "--server-side", "--dry-run=server", "--output=json", "-f", "-")
		if err != nil {
			t.Fatalf("applying %s: %v\n%s", name, err, out)
		}
		for _, part := range []string{`"image": "nginx:stable"`, `"value": "NO"`, `"targetPort": 8080`} {
			if !strings.Contains(out, part) {
				t.Errorf("the API server's answer for %s lacks %s:\n%s", name, part, out)
			}
		}
	}
}

// readText leaves out the last line break, which Neovim adds and VS Code does not.
func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSuffix(string(text), "\n")
}

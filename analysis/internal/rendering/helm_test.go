package rendering_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/.ci/testenv"
	"github.com/kyaml/kyaml/analysis/internal/chart"
	"github.com/kyaml/kyaml/analysis/internal/gotemplate"
	"github.com/kyaml/kyaml/analysis/internal/rendering"
)

type disk struct{}

func (disk) ReadFile(path string) (string, error) {
	text, err := os.ReadFile(path)
	return string(text), err
}

func (disk) ReadDir(path string) ([]os.DirEntry, error) { return os.ReadDir(path) }

var likeHelmTemplate = rendering.Options{Release: "demo", Kubernetes: 34, Offline: true}

// TestRealChartsRenderAsInHelm takes the charts of the test data, or those in the folder that KYAML_TEST_CHARTS names.
func TestRealChartsRenderAsInHelm(t *testing.T) {
	folder := os.Getenv("KYAML_TEST_CHARTS")
	if folder == "" {
		folder = testenv.Data(t, "corpus", "charts")
	}
	manifests, _ := filepath.Glob(filepath.Join(folder, "*", "Chart.yaml"))
	if len(manifests) == 0 {
		t.Fatalf("no charts in %s", folder)
	}
	for _, manifest := range manifests {
		dir := filepath.Dir(manifest)
		c := chart.Load(disk{}, dir)
		if c.IsLibrary() || len(c.Absent()) > 0 {
			continue
		}
		r := rendering.New(t.Context(), c, likeHelmTemplate)
		files, _ := filepath.Glob(filepath.Join(dir, "ci", "*.yaml"))
		for _, values := range append(files, "") {
			t.Run(filepath.Base(dir)+"/"+filepath.Base(values), func(t *testing.T) { compareWithHelm(t, r, values) })
		}
	}
}

func compareWithHelm(t *testing.T, r *rendering.Renderer, valuesFile string) {
	t.Helper()
	args := []string{"template", "demo", r.Chart.Dir, "--kube-version", "1.34.0"}
	var given []chart.Layer
	if valuesFile != "" {
		text, _ := disk{}.ReadFile(valuesFile)
		layer, faults := chart.ReadLayer(chart.File{Path: valuesFile, Text: text})
		if len(faults) > 0 {
			t.Fatal(faults[0].Message)
		}
		given, args = []chart.Layer{layer}, append(args, "-f", valuesFile)
	}
	result := r.Render(given, nil)
	want, refusal := helmObjects(t, args)
	if ours := refusalOf(r, result); (ours == "") != (refusal == "") {
		t.Fatalf("Helm says %q, and we say %q", refusal, ours)
	} else if ours != "" {
		t.Logf("both refuse: %s", ours)
		return
	}
	var texts []string
	for _, d := range result.Objects() {
		texts = append(texts, d.String()+"\n")
	}
	got := decodeAll(t, texts)
	if reflect.DeepEqual(got, want) {
		return
	}
	again, _ := helmObjects(t, args)
	if diff := cmp.Diff(want, withRandomOf(got, want, again)); diff != "" {
		t.Errorf("-helm +ours:\n%s", diff)
	}
}

func refusalOf(r *rendering.Renderer, result *rendering.Rendering) string {
	switch {
	case len(r.Chart.Faults) > 0:
		return r.Chart.Faults[0].Message
	case r.KubernetesFault() != "":
		return r.KubernetesFault()
	case result.Err != nil:
		return result.Err.Error()
	case len(result.Violations) > 0 || len(result.Settings) > 0:
		return "a value is refused or missing"
	}
	for _, c := range r.Chart.All() {
		for _, f := range r.Templates(c) {
			if f != nil && len(f.Faults) > 0 {
				return f.Faults[0].Message
			}
		}
	}
	for _, o := range result.Outputs {
		for _, f := range o.Faults {
			if f.Kind < gotemplate.JoinedLines {
				return f.File.Path + ": " + f.Message
			}
		}
		for _, d := range o.Documents() {
			if err := yaml.Unmarshal([]byte(d.String()), new(map[string]any)); err != nil {
				return err.Error()
			}
		}
	}
	return ""
}

var sourceLine = regexp.MustCompile(`(?m)^---\n# Source: .*\n`)

func helmObjects(t *testing.T, args []string) (objects any, refusal string) {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, "helm"), args...)
	var stderr strings.Builder
	cmd.Stderr, cmd.Env = &stderr, []string{"HOME=" + t.TempDir(), "KUBECONFIG=" + os.DevNull}
	out, err := cmd.Output()
	if err != nil {
		return nil, stderr.String()
	}
	return decodeAll(t, sourceLine.Split(string(out), -1)), ""
}

func decodeAll(t *testing.T, texts []string) any {
	t.Helper()
	objects := []any{}
	for _, text := range texts {
		var object any
		if err := yaml.Unmarshal([]byte(text), &object); err != nil {
			t.Fatalf("%v in:\n%s", err, text)
		}
		if object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

// withRandomOf returns got with Helm's own values wherever two runs of Helm differ.
func withRandomOf(got, first, second any) any {
	switch got := got.(type) {
	case map[string]any:
		a, _ := first.(map[string]any)
		b, _ := second.(map[string]any)
		for key, value := range got {
			got[key] = withRandomOf(value, a[key], b[key])
		}
		return got
	case []any:
		a, _ := first.([]any)
		b, _ := second.([]any)
		for i := range min(len(got), len(a), len(b)) {
			got[i] = withRandomOf(got[i], a[i], b[i])
		}
		return got
	}
	if reflect.DeepEqual(first, second) {
		return got
	}
	return first
}

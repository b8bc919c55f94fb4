package helmbuild_test

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/syntax"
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

// numbered repeats a text, with each number in place of each #.
func numbered(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "#", strconv.Itoa(i)))
	}
	return all.String()
}

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n"

// writeChart writes a chart with one template, and returns the path of that.
func writeChart(b *testing.B, files map[string]string, template string) string {
	b.Helper()
	b.Setenv("KYAML_OFFLINE", "1")
	dir := b.TempDir()
	files["Chart.yaml"], files["templates/all.yaml"] = "apiVersion: v2\nname: shop\nversion: 1.0.0\n", template
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			b.Fatal(err)
		}
	}
	return filepath.Join(dir, "templates", "all.yaml")
}

func checkCold(b *testing.B, path string) {
	b.Helper()
	b.ReportAllocs()
	for b.Loop() {
		if _, err := lint.Check(b.Context(), workspace.New(workspace.Options{}).Load(path)); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkManyValues should take ten times as long for ten times the values.
func BenchmarkManyValues(b *testing.B) {
	for _, c := range []struct{ name, line, given string }{
		{"used", "  key#: {{ .Values.setting# }}\n", ""},
		{"unknown", "  key#: {{ .Values.missing# }}\n", ""},
		{"misspelt", "  key#: {{ .Values.seting# }}\n", ""},
		{"tested", "  {{- if not .Values.setting# }}\n  key#: a\n  {{- end }}\n", ""},
		{"numbers", "  key#: {{ .Values.setting# }}\n", "setting#: #\n"},
		{"given", "  key#: {{ .Values.setting# }}\n", "seting#: b\n"},
	} {
		for _, n := range []int{400, 4000} {
			b.Run(c.name+"/"+strconv.Itoa(n), func(b *testing.B) {
				files := map[string]string{"values.yaml": numbered(n, "setting#: a\n"), "values-prod.yaml": numbered(n, c.given)}
				checkCold(b, writeChart(b, files, configMap+numbered(n, c.line)))
			})
		}
	}
}

// BenchmarkLargeTemplate compares a keystroke in one document of 1 MB with its first check.
func BenchmarkLargeTemplate(b *testing.B) {
	const container = `    - name: app-#
      image: "{{ .Values.image.repository }}:{{ .Values.image.tag }}"
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      args: [serve, --shard=#]
      env:
        - name: SHARD
          value: "#"
        {{- if .Values.debug }}
        - name: LOG_LEVEL
          value: debug
        {{- end }}
      resources:
        {{- toYaml .Values.resources | nindent 8 }}
`
	const values = "image: {repository: shop, tag: v1, pullPolicy: Always}\ndebug: false\nresources:\n  limits: {memory: 64Mi}\n"
	text := "apiVersion: v1\nkind: Pod\nmetadata:\n  name: shop\nspec:\n  containers:\n" + numbered(1<<20/len(container), container)
	path := writeChart(b, map[string]string{"values.yaml": values}, text)
	b.Run("cold", func(b *testing.B) { checkCold(b, path) })
	b.Run("keystroke", func(b *testing.B) {
		b.ReportAllocs()
		f, at := workspace.New(workspace.Options{}).Load(path), strings.Index(text, "--shard=1000")
		edits := []syntax.Edit{syntax.Insert(at, "x"), {Span: syntax.Span{Start: at, End: at + 1}}}
		// The rendering runs once here, as it waits for a pause in an editor.
		if _, err := lint.Check(b.Context(), f); err != nil {
			b.Fatal(err)
		}
		for i := 0; b.Loop(); i++ {
			f = f.Edit(edits[i%2])
			if _, err := lint.Check(b.Context(), f); err != nil {
				b.Fatal(err)
			}
		}
	})
}

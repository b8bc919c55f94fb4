package analysis

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// FuzzHelmFeatures asks for each feature at each offset of a template.
func FuzzHelmFeatures(f *testing.F) {
	f.Add("{{- range $i, $h := .Values.hosts }}\n- {{ (index $h \"a\").b | default .5 }}\n{{ else with $.Chart }}{{ .\n---\n{{ end }}")
	f.Add("{{/* a */}}{{ define \"x\" }}{{ include `x` $.Values. }}{{ template \"x")
	f.Add("{{.. a|. d......$.")
	dir := f.TempDir()
	writeFile(f, filepath.Join(dir, "Chart.yaml"), "name: test\n")
	writeFile(f, filepath.Join(dir, "values.yaml"), "# Hosts.\nhosts: &h [{a: {b: 1}}] # Two.\nx-y: *h\n")
	empty := workspace.New(workspace.Options{Roots: []string{dir}}).Open(filepath.Join(dir, "templates", "a.yaml"), "", "")
	f.Fuzz(func(t *testing.T, text string) {
		const longest = 200
		file := empty.WithText(text[:min(len(text), longest)])
		end := 0
		for token := range Tokens(file, syntax.Span{End: file.Len()}) {
			if token.Span.Start < end || token.Span.End > file.Len() {
				t.Fatalf("the token %v is out of place", token)
			}
			end = token.Span.End
		}
		for at := range file.Len() + 1 {
			if helm.Read(file.File).At(at) == nil {
				continue
			}
			for _, item := range Complete(file, at) {
				if !item.Span.Holds(at) || strings.ContainsAny(file.Slice(item.Span), "\r\n") {
					t.Fatalf("at %d, %q replaces %v", at, item.Label, item.Span)
				}
			}
			if tooltip, found := Hover(file, at); found && tooltip.Span.End > file.Len() {
				t.Fatalf("at %d, the tooltip covers %v", at, tooltip.Span)
			}
			Highlights(t.Context(), file, at)
		}
	})
}

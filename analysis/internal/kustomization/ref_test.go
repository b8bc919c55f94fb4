package kustomization

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kyaml/kyaml/analysis/syntax"
)

func TestRefs(t *testing.T) {
	file := syntax.Parse(`Resources: [a.yaml, &base ../base]
bases: [*base]
components: [../tls]
patchesStrategicMerge:
- merge.yaml
- |
  kind: Service
  metadata: {name: web}
patches:
- {path: targeted.yaml, target: {kind: Service}}
- patch: "[]"
- bare.yaml
patchesJson6902: [{path: ops.yaml}]
configMapGenerator: [{files: [app.conf, key=other.conf], envs: [a.env], env: b.env}]
replacements: [{path: copy.yaml}, {source: {}}]
openapi: {path: schema.json}
transformers:
- plugin.yaml
- |
  apiVersion: builtin
  kind: PatchTransformer
  path: inner.yaml
helmCharts: [{valuesFile: values.yaml}]
`, syntax.YAML)
	type row struct {
		Use      Use
		Path     string
		Line     int
		Targeted bool
	}
	var got []row
	for _, ref := range Refs(Root(file)) {
		got = append(got, row{ref.Use, ref.Path, file.Position(ref.Node.Span().Start, syntax.UTF8).Line + 1, ref.Target.Exists()})
	}
	want := []row{
		{Resource, "a.yaml", 1, false}, {Resource, "../base", 1, false}, {Resource, "../base", 1, false},
		{Component, "../tls", 3, false}, {Patch, "merge.yaml", 5, false}, {Patch, "targeted.yaml", 10, true},
		{Patch, "bare.yaml", 12, false}, {JSONPatch, "ops.yaml", 13, false},
		{GeneratorInput, "app.conf", 14, false}, {GeneratorInput, "other.conf", 14, false},
		{GeneratorInput, "a.env", 14, false}, {GeneratorInput, "b.env", 14, false},
		{Replacement, "copy.yaml", 15, false}, {Configuration, "schema.json", 16, false},
		{Plugin, "plugin.yaml", 18, false}, {Patch, "inner.yaml", 19, false}, {ChartValues, "values.yaml", 23, false},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestIsRemote(t *testing.T) {
	for path, want := range map[string]bool{
		"https://example.invalid/a.yaml": true, "HTTP://example.invalid/a": true, "github.com/org/repo/base?ref=v1": true,
		"git@example.invalid:org/repo": true, "ssh://git@example.invalid/org/repo": true, "git::example.invalid/a": true,
		"file:///srv/repo": true, "../base": false, "getty@tty1.yaml": false, "http-route.yaml": false, "./github.com/a": false,
	} {
		if got := (Ref{Path: path}).IsRemote(); got != want {
			t.Errorf("%s: remote = %v", path, got)
		}
	}
}

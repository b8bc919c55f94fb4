package workspace

import (
	"path/filepath"
	"testing"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func TestKinds(t *testing.T) {
	dir := folderWith(t, map[string]string{
		"shop/Chart.yaml":           "",
		"shop/charts/db/Chart.yaml": "",
		settings.FileName:           "overrides:\n- {files: marked/, helm: true}\n- {files: literal.yaml, helm: false}\n",
	})
	w := New(Options{})
	for _, c := range []struct {
		path, language, text string
		kind                 Kind
		chart                string
	}{
		{path: "a.yaml", text: "a: {{ .Values.a }}\n"},
		{path: "templates/a.yaml"},
		{path: "shop/templates/sub/a.yaml", kind: HelmTemplate, chart: "shop"},
		{path: "shop/templates/values.yaml", kind: HelmTemplate, chart: "shop"},
		{path: "shop/charts/db/templates/a.yaml", kind: HelmTemplate, chart: "shop/charts/db"},
		{path: "shop/templates/literal.yaml", language: "helm"},
		{path: "shop/values.yaml", language: "helm", text: "services: {a: 1}\n", kind: HelmValues, chart: "shop"},
		{path: "shop/ci/small.yaml", kind: HelmValues, chart: "shop"},
		{path: "shop/Chart.yaml", kind: HelmChart, chart: "shop"},
		{path: "shop/crds/a.yaml"},
		{path: "marked/a.yaml", kind: HelmTemplate},
		{path: "a.yaml", language: "helm", kind: HelmTemplate},
		{path: "deploy/templates/a.yaml", language: "helm"},
		{path: "deploy/templates/a.yaml.gotmpl", language: "helm", kind: HelmTemplate},
		{path: "shop/templates/_helpers.tpl", language: "smarty", kind: HelmTemplate, chart: "shop"},
		{path: "deploy/templates/_helpers.tpl", kind: HelmTemplate},
		{path: "compose.prod.yaml", kind: Compose},
		{path: "docker-compose-dev.yml", kind: Compose},
		{path: "a.yaml", language: "yaml.docker-compose", kind: Compose},
		{path: "a.yaml", text: "# stack\n---\n---\nservices:\n  web: {}\n", kind: Compose},
		{path: "a.yaml", text: "services:\n  web: {}\napiVersion: v1\n"},
		{path: "a.yaml", text: "services:\n- postgres\n"},
		{path: ".github/workflows/ci.yml", kind: Workflow},
		{path: "action.yml", kind: Workflow},
		{path: "action.yml", text: "apiVersion: v1\n"},
		{path: "a.yaml", text: "on: push\njobs:\n  a: {}\n", kind: Workflow},
		{path: "roles/db/tasks/main.yml", kind: Ansible},
		{path: "inventory/group_vars/all.yml", kind: Ansible},
		{path: "roles/admin.yaml"},
		{path: "own-role/defaults/main.yml", kind: Ansible},
		{path: "tasks/build.yaml"},
		{path: "tasks/setup.yml", text: "- name: a\n  apt: {name: git}\n- name: b\n  command: id\n  become: yes\n", kind: Ansible},
		{path: "steps.yml", text: "- name: a\n  when: always\n"},
		{path: "steps.yml", text: "- block:\n  - command: id\n", kind: Ansible},
		{path: "steps.yml", text: "- block: Release?\n"},
		{path: "collection/meta/runtime.yml", kind: Ansible},
		{path: "molecule/default/molecule.yml", kind: Ansible},
		{path: "site.yml", text: "- name: all\n  hosts: web\n", kind: Ansible},
		{path: "tls.yaml", text: "- hosts: [example.com]\n"},
		{path: "kustomization.yaml", kind: Kustomization},
		{path: settings.FileName, kind: SettingsFile},
	} {
		f := w.Open(filepath.Join(dir, c.path), c.language, c.text)
		chart, _ := disk.Below(dir, f.ChartDir)
		expectEqual(t, c.path+" "+c.language+" "+c.text, []any{f.Kind, chart, f.Dialect() == syntax.Helm}, []any{c.kind, c.chart, c.kind == HelmTemplate})
	}
}

func TestAnEditChoosesTheReaderAgain(t *testing.T) {
	f := New(Options{}).Open("", "", "services:\n  web: {}\n")
	edited := f.Edit(syntax.Insert(0, "apiVersion: v1\n"))
	expectEqual(t, "readers", []scalar.Reader{f.Reader, edited.Reader}, []scalar.Reader{scalar.GoYAML3, scalar.Kubernetes})
}

func TestKustomizePatches(t *testing.T) {
	dir := folderWith(t, map[string]string{
		"kustomization.yaml": "resources: [app.yaml]\npatches:\n- path: ./patches/size.yaml\n- patch: x\npatchesStrategicMerge: [old.yaml]\n",
	})
	w := New(Options{})
	for name, want := range map[string]bool{"app.yaml": false, "patches/size.yaml": true, "old.yaml": true, "patches/old.yaml": false} {
		expectEqual(t, name, w.Open(filepath.Join(dir, name), "", "").IsKustomizePatch(), want)
	}
}

func TestARewriteWaitsForFarEvidence(t *testing.T) {
	dir := folderWith(t, map[string]string{
		"prod/kustomization.yaml": "configMapGenerator:\n- name: app\n  files: [../shared/app.yaml]\n",
		"shared/app.yaml":         "a:   1\n",
	})
	f := New(Options{Roots: []string{dir}, Live: true}).Open(filepath.Join(dir, "shared", "app.yaml"), "", "a:   1\n")
	expectEqual(t, "frozen", []bool{f.NearRole().IsFrozen(), f.RoleForRewrite().IsFrozen()}, []bool{false, true})
}

package lsp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type built struct {
	Build                              string
	Builds, Values, ValuesUsed, Faults []string
	Text                               *string
}

// startInBuilds serves the kustomizations and the chart that the editors' tests use, and some more files.
func startInBuilds(t *testing.T, more map[string]string) *editor {
	t.Helper()
	e := newEditor(t)
	if err := os.CopyFS(e.root, os.DirFS("../editors/testdata/builds")); err != nil {
		t.Fatal(err)
	}
	for name, text := range more {
		e.write(name, text)
	}
	return e.initialize(nil, pull)
}

func (e *editor) openSaved(name string) string {
	e.t.Helper()
	text, err := os.ReadFile(filepath.Join(e.root, name))
	if err != nil {
		e.t.Fatal(err)
	}
	return e.open(name, string(text))
}

// build checks that the build gives a text with all the parts, or with no parts that it fails.
func (e *editor) build(argument object, parts ...string) built {
	e.t.Helper()
	result := call[built](e, "workspace/executeCommand", commandOf("kyaml.build", argument))
	if (result.Text == nil) != (len(parts) == 0) {
		e.t.Fatalf("%v gave %s", argument, jsonOf(result))
	} else if result.Text != nil {
		wantText(e.t, result.Build, *result.Text, parts...)
	}
	return result
}

func TestBuildOfKustomizations(t *testing.T) {
	e := startInBuilds(t, map[string]string{
		"alone.yaml":                      "a: b\n",
		"parts/kustomization.yaml":        "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nnamePrefix: dev-\n",
		"overlays/dev/kustomization.yaml": "resources: [../../base]\ncomponents: [../../parts]\nconfigMapGenerator: [{name: env, envs: [app.env]}]\n",
		"overlays/dev/app.env":            "MODE=slow\n",
	})
	base := e.openSaved("base/deployment.yaml")
	want(t, "builds", e.build(object{"uri": base}, "name: dev-web", "MODE: slow").Builds, []string{"overlays/dev", "overlays/prod"})
	want(t, "a base's own", e.build(object{"uri": e.uri("base/kustomization.yaml")}, "name: web").Build, "base")
	want(t, "a component's", e.build(object{"uri": e.uri("parts/kustomization.yaml")}, "name: dev-web").Builds, []string{"overlays/dev"})

	e.write("overlays/dev/app.env", "MODE=faster\n")
	e.build(object{"uri": base}, "MODE: faster")

	prod := object{"uri": base, "build": "overlays/prod"}
	e.replace(e.openSaved("overlays/prod/replicas.yaml"), "3", "5")
	e.build(prod, "replicas: 5")
	e.replace(base, "name: web", "name: store")
	wantText(t, "faults", strings.Join(e.build(prod).Faults, "\n"), "overlays/prod/replicas.yaml:4: ")

	const failed = -32803
	e.wantError("workspace/executeCommand", commandOf("kyaml.build", object{"uri": base, "build": "test"}), failed, "choose from overlays/dev, overlays/prod")
	for _, doc := range []string{e.uri("alone.yaml"), e.openURI("untitled:1", "a: b\n")} {
		e.wantError("workspace/executeCommand", commandOf("kyaml.build", object{"uri": doc}), failed, "no kustomization or chart")
	}
}

func TestBuildOfAChart(t *testing.T) {
	release := func(name string) string {
		return "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: " + name + "}\n" +
			"spec:\n  chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: here}}}\n  values: {greeting: " + name + "}\n"
	}
	e := startInBuilds(t, map[string]string{
		"chart/templates/off.yaml": "{{- if .Values.off }}\nkind: Secret\n{{- end }}\n",
		"releases.yaml":            release("east") + release("west"),
	})
	template, values := e.openSaved("chart/templates/settings.yaml"), e.openSaved("chart/values-prod.yaml")
	result := e.build(object{"uri": template}, "greeting: hello")
	want(t, "values", result.Values, []string{"values-prod.yaml"})
	want(t, "another template's object", strings.Contains(*result.Text, "ServiceAccount"), false)
	want(t, "a template that is off", *e.build(object{"uri": e.uri("chart/templates/off.yaml")}, "").Text, "")

	e.replace(values, "welcome", "cheers")
	e.build(object{"uri": template, "values": result.Values}, "greeting: cheers")
	result = e.build(object{"uri": values}, "greeting: cheers", "ServiceAccount")
	want(t, "a values file's choices", [][]string{result.Builds, result.ValuesUsed}, [][]string{{"chart"}, {"values-prod.yaml"}})
	e.build(object{"uri": values, "values": []string{}}, "greeting: hello")
	wantText(t, "faults", strings.Join(e.build(object{"uri": template, "values": []string{"absent.yaml"}}).Faults, "\n"), "chart/absent.yaml: ")

	result = e.build(object{"uri": e.uri("releases.yaml")}, "greeting: east")
	want(t, "releases", result.Builds, []string{"chart", "chart (2)"})
	e.build(object{"uri": e.uri("releases.yaml"), "build": "chart (2)"}, "greeting: west")
}

func TestFindingsOfFilesThatAreNotOpen(t *testing.T) {
	const name = "overlays/prod/replicas.yaml"
	e := startInBuilds(t, nil)
	next := func(count int) []diagnostic {
		t.Helper()
		items := hear(e, "textDocument/publishDiagnostics", func(p published) bool { return p.URI == e.uri(name) }).Diagnostics
		if len(items) != count {
			t.Fatalf("got %+v, want %d findings", items, count)
		}
		return items
	}
	base := e.openSaved("base/deployment.yaml")
	e.replace(base, "name: web", "name: store")
	want(t, "line", next(1)[0].Range.Start.Line, 3)

	// An editor may hold a buffer that it never asks about.
	patch := e.openSaved(name)
	e.replace(base, "name: store", "name: web")
	next(0)
	e.replace(base, "name: web", "name: store")
	next(1)

	// Once it asks, the buffer's own findings take over.
	e.eventually(func() bool { return len(e.diagnostics(patch)) == 1 })
	next(0)
	e.close(patch)
	next(1)

	e.close(base)
	next(0)
}

// The replacement hides from all but a build that the patch meets the Service, and would take its quotes.
func TestAConversionThatChangesABuildIsRefused(t *testing.T) {
	e := start(t, "workspace.applyEdit")
	e.write("base/kustomization.yaml", "resources: [service.yaml]\nreplacements: [{sourceValue: stove, targets: [{select: {kind: Service}}]}]\n")
	e.write("live/kustomization.yaml", `resources: [../base]
patches:
- patch: "{apiVersion: v1, kind: Service, metadata: {name: stove}, spec: {ports: [{port: 80, targetPort: 8080}]}}"
`)
	e.write("base/service.yaml", "apiVersion: v1\nkind: Service\nmetadata:\n  name: oven\nspec:\n  ports:\n    - port: 80\n      targetPort: http\n")
	const why = "service.yaml is left as it is, because the build of live would change: `spec.ports[0].targetPort`"
	reply := e.request(execute, commandOf("kyaml.convert", object{"uri": e.openSaved("base/service.yaml")}))
	wantText(t, "the refusal", jsonOf(reply), why)
	plan := call[folderConversion](e, execute, commandOf("kyaml.convertFolder", object{"uri": e.uri("base"), "dryRun": true}))
	wantText(t, "what is left", strings.Join(plan.Left, "\n"), why)
	want(t, "the files that are converted", len(plan.Files), 1)
}

package kustomize_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/kustomize"
)

func project(t testing.TB, archive string) string { return unpack(t, txtar.Parse([]byte(archive))) }

func objects(root, dir string) (build.Output, []build.Fault) {
	r := readerOf(root)
	target, _ := kustomize.Builder{}.At(r, filepath.Join(root, dir), nil)
	return kustomize.Builder{}.Objects(r, target)
}

const pod = `-- pod.yaml --
apiVersion: v1
kind: Pod
metadata: {name: oven}
spec:
  containers: [{name: main, image: oven}, {name: fan, image: fan}]
`

func TestNoConnectionAndNoProcess(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	var connections atomic.Int32
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			connections.Add(1)
			connection.Close()
		}
	}()
	programs := t.TempDir()
	started := filepath.Join(programs, "started")
	for _, name := range []string{"git", "helm", "docker", "polish"} {
		if err := os.WriteFile(filepath.Join(programs, name), []byte("#!/bin/sh\necho >"+started+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", programs)

	const plugin = `{apiVersion: builtin, metadata: {name: p}, kind: `
	for _, entry := range []string{
		"bases: [URL/fleet.git//base]", "BASES: [URL/fleet/base]", "bases: [git::URL/fleet/base]", "components: [URL/fleet//part]",
		"bases: ['git@127.0.0.1:fleet/base']", "patches: [{path: URL/p.yaml}]", "patchesStrategicMerge: [URL/p.yaml]",
		"patchesJson6902: [{path: URL/p.yaml, target: {name: oven}}]", "replacements: [{path: URL/r.yaml}]",
		"configMapGenerator: [{name: a, files: [key=URL/a]}]", "secretGenerator: [{name: a, envs: [URL/a]}]",
		"configurations: [URL/c.yaml]", "crds: [URL/c.yaml]", "openapi: {path: URL/schema.json}", "transformers: [URL/t.yaml]",
		"helmCharts: [{name: a, repo: URL}]", "generators: ['" + plugin + "HelmChartInflationGenerator, name: a, repo: URL}']",
		"transformers: ['" + plugin + "PatchTransformer, Path: URL/p.yaml}']", "transformers: [patched]",
		"transformers: ['{apiVersion: a/v1, kind: B, metadata: {name: c, annotations: {config.kubernetes.io/function: \"exec: {path: polish}\"}}}']",
	} {
		archive := pod + "-- kustomization.yaml --\nresources: [pod.yaml]\n" + entry + `
-- patched/kustomization.yaml --
resources: [t.yaml]
patches: [{target: {name: p}, patch: "- {op: replace, path: /path, value: URL/p.yaml}"}]
-- patched/t.yaml --
` + plugin + "PatchTransformer, path: pod.yaml}\n"
		out, faults := objects(project(t, strings.ReplaceAll(archive, "URL", "http://"+listener.Addr().String())), ".")
		if isPatched := entry == "transformers: [patched]"; len(faults) != 1 || !isPatched && (!out.Open || !strings.Contains(out.Text, `"oven"`)) {
			t.Errorf("%s: want an open build with one finding, got %v and %q", entry, faults, out.Text)
		}
	}
	if _, err := os.Stat(started); err == nil || connections.Load() > 0 {
		t.Errorf("%d connections; a program was started: %v", connections.Load(), err == nil)
	}
}

func TestLimitsGiveOneFinding(t *testing.T) {
	var aliases, layers, copies strings.Builder
	for i := range 30 {
		fmt.Fprintf(&aliases, "a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
		fmt.Fprintf(&layers, "-- %d/kustomization.yaml --\nresources: [../%d, ../%[2]d/.]\n", i, i+1)
		copies.WriteString("- {source: {kind: Pod, fieldPath: spec}, targets: [{select: {kind: Pod}, fieldPaths: [spec.containers.*]}]}\n")
	}
	const listed = "-- kustomization.yaml --\nresources: [pod.yaml]\n"
	for archive, want := range map[string]string{
		listed + pod + "a0: &a0 x\n" + aliases.String():    "limit",
		listed + pod + "loop: &loop [*loop]\n":             "loop",
		listed + "replacements:\n" + copies.String() + pod: "limit of 256 MiB",
		"-- kustomization.yaml --\nresources: ['0']\n" + layers.String() + "-- 30/kustomization.yaml --\nresources: []\n": "limit of 10000",
	} {
		if _, faults := objects(project(t, archive), "."); len(faults) != 1 || !strings.Contains(faults[0].Message, want) {
			t.Errorf("want one fault with %q, got %v", want, faults)
		}
	}
	dir := project(t, listed+pod)
	restore := kustomize.SetTimeLimit(-time.Second)
	_, faults := objects(dir, ".")
	restore()
	if out, _ := objects(dir, "."); len(faults) != 1 || !strings.Contains(faults[0].Message, "limit") || out.Text == "" {
		t.Errorf("want one fault and then a build, got %v and %q", faults, out.Text)
	}
}

func TestALinkDoesNotLeadOutOfTheProject(t *testing.T) {
	dir, other := project(t, "-- kustomization.yaml --\nresources: [link.yaml]\n"), project(t, pod)
	if err := os.Symlink(filepath.Join(other, "pod.yaml"), filepath.Join(dir, "link.yaml")); err != nil {
		t.Skip(err)
	}
	if out, faults := objects(dir, "."); out.Text != "" || len(faults) != 1 || !strings.Contains(faults[0].Message, "outside the project") {
		t.Errorf("got %v and %q", faults, out.Text)
	}
}

// Without Kubernetes' schema, a patch replaces the list of containers that it would merge.
func TestOwnSchemaStaysInItsBuild(t *testing.T) {
	const patched = "resources: [../pod.yaml]\npatches: [{patch: '{apiVersion: v1, kind: Pod, metadata: {name: oven}, spec: {containers: [{name: main}]}}'}]\n"
	dir := project(t, pod+"-- usual/kustomization.yaml --\n"+patched+"-- own/kustomization.yaml --\n"+patched+"openapi: {path: schema.json}\n-- own/schema.json --\n{}\n")
	var builds sync.WaitGroup
	for _, name := range []string{"usual", "own", "usual", "own", "usual", "usual"} {
		builds.Go(func() {
			if out, faults := objects(dir, name); strings.Contains(out.Text, "fan") != (name == "usual") || len(faults) > 0 {
				t.Errorf("%s: %v %s", name, faults, out.Text)
			}
		})
	}
	builds.Wait()
}

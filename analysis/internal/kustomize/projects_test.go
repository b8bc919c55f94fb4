package kustomize_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/.ci/testenv"
	"github.com/kyaml/kyaml/analysis/internal/discover"
	"github.com/kyaml/kyaml/analysis/internal/kustomize"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

var update = flag.Bool("update", false, "rewrite the want section of each archive")

// unpack writes a project, and returns its folder.
func unpack(t testing.TB, archive *txtar.Archive) string {
	t.Setenv("KYAML_OFFLINE", "1")
	dir := t.TempDir()
	files, err := txtar.FS(archive)
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, ".kyaml.yaml"), nil, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func readerOf(dir string) *store.Reader {
	return workspace.New(workspace.Options{Roots: []string{dir}}).Open(filepath.Join(dir, "unsaved.yaml"), "", "").Reads()
}

// findings lists all but hints, each with the text that it marks and what its fix writes.
func findings(t testing.TB, dir string) string {
	var list strings.Builder
	r := readerOf(dir)
	for _, path := range discover.Files(r) {
		f := workspace.Load(r, path)
		found, err := lint.Check(t.Context(), f)
		if err != nil {
			t.Fatal(err)
		}
		for _, finding := range found {
			if finding.Severity == lint.Hint || finding.Rule == "kyaml-style" {
				continue
			}
			name, _ := filepath.Rel(dir, path)
			fmt.Fprintf(&list, "%s:%d «%s» %s %s: %s", filepath.ToSlash(name), f.Position(finding.Start, syntax.UTF8).Line+1,
				f.Slice(finding.Span), finding.Severity, finding.Rule, finding.Message)
			if fix, found := finding.Preferred(); found {
				fmt.Fprintf(&list, " → %q", finding.Edits(fix)[0].Text)
			}
			list.WriteString("\n")
		}
	}
	return list.String()
}

func eachArchive(t *testing.T, test func(t *testing.T, path string, archive *txtar.Archive)) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			test(t, path, archive)
		})
	}
}

func TestFindings(t *testing.T) {
	eachArchive(t, func(t *testing.T, path string, archive *txtar.Archive) {
		got, want := findings(t, unpack(t, archive)), &archive.Files[len(archive.Files)-1]
		if *update {
			want.Data = []byte(got)
			if err := os.WriteFile(path, txtar.Format(archive), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(string(want.Data), got); diff != "" {
			t.Error(diff)
		}
	})
}

func values(t *testing.T, text string) (objects []any) {
	for d := range syntax.Parse(text, syntax.YAML).Documents() {
		var object any
		if err := yaml.Unmarshal([]byte(d.Text()), &object); err != nil {
			t.Fatal(err)
		}
		if object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

// compareWithKubectl returns how many closed builds there are below root.
func compareWithKubectl(t *testing.T, root string) (closed int) {
	kubectl, r := testenv.Program(t, "kubectl"), readerOf(root)
	for _, path := range discover.Files(r) {
		if filepath.Base(path) != "kustomization.yaml" {
			continue
		}
		target, _ := kustomize.Builder{}.At(r, filepath.Dir(path), nil)
		out, faults := kustomize.Builder{}.Objects(r, target)
		if out.Open {
			continue // kubectl would go to the network.
		}
		closed++
		var stderr bytes.Buffer
		command := exec.Command(kubectl, "kustomize", "--load-restrictor", "LoadRestrictionsNone", target.Path)
		command.Env, command.Stderr = []string{"KUBECONFIG=" + filepath.Join(t.TempDir(), "none")}, &stderr
		want, err := command.Output()
		if refused := out.Origin == nil; !refused && strings.HasPrefix(stderr.String(), "panic: ") {
			t.Logf("%s: this kubectl crashes, as 1.32 does after a patch that deletes an object", path)
		} else if refused != (err != nil) {
			t.Errorf("%s: kyaml has the faults %v, and kubectl says: %s", path, faults, &stderr)
		} else if diff := cmp.Diff(values(t, string(want)), values(t, out.Text)); diff != "" {
			t.Errorf("%s: %s", path, diff)
		}
	}
	return closed
}

func TestKubectlAgreesOnTheCases(t *testing.T) {
	eachArchive(t, func(t *testing.T, _ string, archive *txtar.Archive) {
		if compareWithKubectl(t, unpack(t, archive)) == 0 {
			t.Error("nothing was compared")
		}
	})
}

func TestKubectlAgreesOnRealOverlays(t *testing.T) {
	closed := compareWithKubectl(t, testenv.Data(t, "overlays"))
	if t.Logf("%d closed builds", closed); closed == 0 {
		t.Error("nothing was compared")
	}
}

func TestBatchesChangeNoBuild(t *testing.T) {
	defer kustomize.SetTimeLimit(time.Hour)()
	compare := func(t *testing.T, root string) {
		for _, path := range discover.Files(readerOf(root)) {
			if filepath.Base(path) != "kustomization.yaml" {
				continue
			}
			dir, _ := filepath.Rel(root, filepath.Dir(path))
			restore := kustomize.SetBatchSize(1 << 20)
			whole, _ := objects(root, dir)
			kustomize.SetBatchSize(1)
			batched, _ := objects(root, dir)
			if restore(); whole.Text != batched.Text {
				t.Errorf("%s: %s", dir, cmp.Diff(whole.Text, batched.Text))
			}
		}
	}
	eachArchive(t, func(t *testing.T, _ string, archive *txtar.Archive) { compare(t, unpack(t, archive)) })
	t.Run("real", func(t *testing.T) { compare(t, testenv.Data(t, "overlays")) })
}

func BenchmarkCheckOverlays(b *testing.B) {
	root := testenv.Data(b, "overlays")
	defer kustomize.SetTimeLimit(time.Hour)()
	for b.Loop() {
		findings(b, root)
	}
}

// manyPatches has n patches of one form, spread over some objects.
func manyPatches(form string, objects, n int) string {
	const object = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: map-%d\ndata:\n  key: v%d\n"
	var list, files strings.Builder
	files.WriteString("-- maps.yaml --\n")
	for i := range objects {
		fmt.Fprintf(&files, "---\n"+object, i, 0)
	}
	for i := range n {
		fmt.Fprintf(&list, "- path: %d.yaml\n", i)
		if form != "merge" {
			fmt.Fprintf(&list, "  target: {kind: ConfigMap, name: map-%d}\n", i%objects)
		}
		if fmt.Fprintf(&files, "-- %d.yaml --\n", i); form == "json" {
			fmt.Fprintf(&files, "- {op: replace, path: /data/key, value: v%d}\n", i)
		} else {
			fmt.Fprintf(&files, object, i%objects, i)
		}
	}
	return "-- kustomization.yaml --\nnamespace: shop\nresources: [maps.yaml]\npatches:\n" + list.String() + files.String()
}

var patchForms = []string{"merge", "target", "json"}

func TestKubectlAgreesOnManyPatches(t *testing.T) {
	defer kustomize.SetBatchSize(2)()
	for _, form := range patchForms {
		compareWithKubectl(t, project(t, manyPatches(form, 1, 12)))
		compareWithKubectl(t, project(t, manyPatches(form, 12, 18)))
	}
}

// BenchmarkPatches has n patch files, for one object and for an object each.
func BenchmarkPatches(b *testing.B) {
	defer kustomize.SetTimeLimit(time.Hour)()
	for _, form := range patchForms {
		for _, size := range []struct{ objects, patches int }{{1, 300}, {1, 3000}, {300, 300}, {3000, 3000}} {
			b.Run(fmt.Sprintf("%s/%d objects/%d patches", form, size.objects, size.patches), func(b *testing.B) {
				root := project(b, manyPatches(form, size.objects, size.patches))
				for b.Loop() {
					if found := findings(b, root); found != "" {
						b.Fatal(found)
					}
				}
			})
		}
	}
}

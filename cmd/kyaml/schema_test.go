package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
)

const gadgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}, lit: {type: boolean}}}}
`

// gadgetProject makes a project with one file, and returns a way to run commands in it.
func gadgetProject(t *testing.T, settings, gadget string) func(want string, args ...string) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{".kyaml.yaml": settings, "gadget.yaml": "apiVersion: example.com/v1\nkind: Gadget\nmetadata:\n  name: a\n" + gadget} {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return func(want string, args ...string) {
		t.Helper()
		var out bytes.Buffer
		root := rootCommand()
		root.SetArgs(args)
		root.SetOut(&out)
		root.SetErr(&out)
		if err := root.Execute(); !strings.Contains(fmt.Sprint(&out, err), want) {
			t.Errorf("kyaml %s: want %q, got %s%v", strings.Join(args, " "), want, &out, err)
		}
	}
}

func TestSchemaPull(t *testing.T) {
	cluster := testenv.StartCluster(t)
	t.Setenv("KYAML_OFFLINE", "1")
	for _, variable := range cluster.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	expect := gadgetProject(t, "", "size: large\n")
	expect("has no CRDs", "schema", "pull")
	expect("[unknown-kind]", "check")
	if _, err := cluster.Kubectl(gadgetCRD, "apply", "--filename=-"); err != nil {
		t.Fatal(err)
	}
	expect(`Saved 1 CRD of the context "private"`, "schema", "pull")
	expect("`size` must be an integer", "check")
	expect("absent is not a folder", "schema", "pull", "absent")
	expect("other", "schema", "pull", "--context", "other")
	saved, err := os.ReadFile(filepath.Join(".kyaml", "crds", "gadgets.example.com.json"))
	if err != nil || bytes.Contains(saved, []byte("resourceVersion")) || bytes.Contains(saved, []byte("last-applied")) {
		t.Errorf("the saved CRD is absent or holds the cluster's own notes: %v\n%s", err, saved)
	}
}

// The CRDs of the settings are read just before the workspace's, so a request for
// them shows that a command has turned to the index.
func TestFmtDoesNotLookForCRDs(t *testing.T) {
	var asked atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Store(true)
		fmt.Fprint(w, gadgetCRD)
	}))
	defer server.Close()
	t.Setenv("KYAML_OFFLINE", "")
	t.Setenv("KYAML_CACHE_DIR", t.TempDir())
	expect := gadgetProject(t, "crds: "+server.URL+"\n", "lit:   NO\n")
	expect("+lit: NO", "fmt", "--diff", "gadget.yaml")
	expect("+  lit: NO,", "fmt", "--diff", "--style", "kyaml", "gadget.yaml")
	if asked.Load() {
		t.Error("fmt looked for the CRD")
	}
	expect("lit: false,", "convert", "--to", "kyaml", "gadget.yaml")
}

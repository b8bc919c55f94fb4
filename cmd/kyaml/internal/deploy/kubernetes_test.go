package deploy_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
	"github.com/kyaml/kyaml/format/render"
)

// backwards lists each object before the ones that it needs.
const backwards = `apiVersion: example.com/v1
kind: Kettle
metadata: {name: big, namespace: "${TEAM}"}
spec: {litres: 3}
---
apiVersion: v1
kind: Service
metadata: {name: tea, namespace: "${TEAM}"}
spec:
  clusterIP: None
  ports: [{port: "${PORT}"}] # kyaml: ignore[invalid-value]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: kettles.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Kettle, plural: kettles}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: v1
kind: Namespace
metadata: {name: "${TEAM}"}
parameters:
  - {name: TEAM, value: kitchen}
  - {name: PORT, value: 80, type: integer}
`

const withPassword = `apiVersion: v1
kind: Secret
metadata: {name: "${NAME}"}
stringData: {password: "${PASSWORD}"}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: "${NAME}"
  labels: {owner: "${OWNER}"} # kyaml: ignore[invalid-value]
parameters:
  - {name: NAME, required: true}
  - {name: OWNER, type: password, value: nobody}
  - {name: PASSWORD, displayName: Database password, type: password, generate: expression, from: "[a-z]{20}"}
`

// A testCluster is a real API server, with the command that deploys to it.
type testCluster struct {
	*testenv.Cluster
	kyaml command
}

func (c testCluster) kubectl(t *testing.T, stdin, line string, more ...string) string {
	t.Helper()
	out, err := c.Kubectl(stdin, append(flags(line), more...)...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func (c testCluster) password(t *testing.T, name string) string {
	t.Helper()
	decoded, _ := base64.StdEncoding.DecodeString(c.kubectl(t, "", "get secret "+name+" -o jsonpath={.data.password}"))
	return string(decoded)
}

func TestKubernetes(t *testing.T) {
	t.Parallel()
	cluster := testenv.StartCluster(t)
	c := testCluster{cluster, command{binary: testenv.Binary(t), env: append(cluster.Env(), "XDG_STATE_HOME="+t.TempDir())}}
	for name, test := range map[string]func(*testing.T){
		"apply": c.testApply, "record": c.testRecord, "names": c.testNames, "diff": c.testDiff, "removal": c.testRemoval, "wait": c.testWait,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

func (c testCluster) testApply(t *testing.T) {
	cluster, kyaml, kubectl, password := c.Cluster, c.kyaml, c.kubectl, c.password

	t.Run("every base template is accepted", func(t *testing.T) {
		for _, base := range render.Bases() {
			if base.Name == "stack" {
				continue
			}
			kubectl(t, "", "create namespace base-"+base.Name)
			o := kyaml.apply(t, base.Name, "--namespace=base-"+base.Name)
			o.has(t, 0, `\ncreated .*Applied \d objects?\.\n$`)
			if strings.Contains(strings.ToLower(o.stderr+o.stdout), "warning") {
				t.Errorf("%s is warned about:\n%+v", base.Name, o)
			}
		}
		matches(t, kubectl(t, "", "get deployment,service,ingress,secret -n base-webapp -o name"), `^(\S+/(kyaml\.)?web\n){5}$`)
	})

	t.Run("Namespaces and CRDs go first", func(t *testing.T) {
		const crd, namespace = "CustomResourceDefinition/kettles.example.com", "Namespace/kitchen"
		kyaml.expect(t, backwards, flags("--dry-run"), "created "+crd, "created "+namespace, "unchecked Kettle/big", "created Service/tea")
		kyaml.trusting().expect(t, backwards, flags("--dry-run -p PORT=70000"), "created "+crd, "created "+namespace, "unchecked Kettle/big", "failed Service/tea")
		matches(t, kubectl(t, "", "get --ignore-not-found namespace/kitchen crd/kettles.example.com"), `^$`)

		kyaml.expect(t, backwards, nil, "created "+crd, "created "+namespace, "created Kettle/big", "created Service/tea")
		kyaml.expect(t, backwards, flags("--dry-run -p PORT=81"), "unchanged "+crd, "unchanged "+namespace, "unchanged Kettle/big", "updated Service/tea")
		matches(t, kubectl(t, "", "get kettle/big service/tea -n kitchen -o jsonpath={..litres},{..port}"), `^3,80$`)
	})

	t.Run("a version that the CRD lacks fails, and so does a CRD whose names are taken", func(t *testing.T) {
		const namespace = "unchanged Namespace/kitchen"
		kyaml.expect(t, strings.Replace(backwards, "example.com/v1", "example.com/v2", 1), nil,
			"unchanged CustomResourceDefinition/kettles.example.com", namespace, "failed Kettle/big", "unchanged Service/tea")
		report := kyaml.expect(t, strings.ReplaceAll(backwards, "kettles", "boilers"), nil,
			"failed CustomResourceDefinition/boilers.example.com", namespace, "skipped Kettle/big", "unchanged Service/tea",
			"kept CustomResourceDefinition/kettles.example.com")
		matches(t, report.Results[0].Message, "not established: .*already in use")
	})

	t.Run("what needs a refused Namespace is not sent", func(t *testing.T) {
		const template = "apiVersion: v1\nkind: List\nitems:\n" +
			"  - {apiVersion: v1, kind: ConfigMap, metadata: {name: inside, namespace: '${N}'}} # kyaml: ignore[invalid-value]\n" +
			"  - {apiVersion: v1, kind: ConfigMap, metadata: {name: outside}}\n" +
			"  - {apiVersion: v1, kind: Namespace, metadata: {name: '${N}'}} # kyaml: ignore[invalid-value]\n" +
			"parameters: [{name: 'N', value: a.b}]\n"
		report := kyaml.trusting().expect(t, template, nil, "failed Namespace/a.b", "skipped ConfigMap/inside", "created ConfigMap/outside")
		matches(t, report.Summary, "Applied 1 of 3 objects.\nApplied: ConfigMap/outside.\nNot applied: Namespace/a.b, ConfigMap/inside.")
	})

	t.Run("a partial failure hides passwords, and saved values make it safe to repeat", func(t *testing.T) {
		saved := filepath.Join(t.TempDir(), "values.yaml")
		o := kyaml.trusting().apply(t, withPassword, "-p", "NAME=partial", "-p", `OWNER=s3cret "word"`, "--save-values", saved)
		o.has(t, 1, `context "private" \(https://127.0.0.1:\d+\), default namespace "default".*created +Secret/partial.*failed +ConfigMap/partial.*Invalid value.*Not applied: ConfigMap/partial`)
		if strings.Contains(o.stdout+o.stderr, "s3cret") {
			t.Errorf("a password shows:\n%+v", o)
		}
		kyaml.expect(t, withPassword, flags("-p OWNER=someone --param-file "+saved), "unchanged Secret/partial", "created ConfigMap/partial")
	})

	t.Run("it says when a generated value that has no record would change", func(t *testing.T) {
		kyaml.apply(t, withPassword, "-p", "NAME=mislaid").has(t, 0, `Applied`)
		kubectl(t, "", "delete secret kyaml.mislaid")
		first := password(t, "mislaid")
		kyaml.apply(t, withPassword, "-p", "NAME=mislaid", "--dry-run").has(t, 0, `Secret/mislaid is deployed already, and its generated value for "Database password" would change`)
		if len(first) != 20 || password(t, "mislaid") != first {
			t.Errorf("the password was %q, and is %q after a dry run", first, password(t, "mislaid"))
		}
	})

	t.Run("a terminal asks before a generated value is replaced", func(t *testing.T) {
		kyaml.apply(t, "secret", "-p", "NAME=asked").has(t, 0, "Applied")
		kubectl(t, "", "delete secret kyaml.asked")
		first, again := password(t, "asked"), flags("apply secret -p NAME=asked")
		kyaml.converse(t, again, "Replace it?", "\r").has(t, 2, "nothing was deployed")
		kyaml.converse(t, again, "Replace it?", "\x03").has(t, 2, "nothing was deployed")
		if password(t, "asked") != first {
			t.Error("the password changed without consent")
		}
		kyaml.converse(t, again, "Replace it?", "y\r").has(t, 0, `updated +Secret/asked`)
		if password(t, "asked") == first {
			t.Error("the password stayed")
		}
	})

	t.Run("a terminal offers to save the values after a failure", func(t *testing.T) {
		saved := filepath.Join(t.TempDir(), "values.yaml")
		kyaml.converse(t, flags("apply webapp -n overdue"), "Save the values", saved+"/within\r", "Save the values", saved+"\r").
			has(t, 1, `kubectl create namespace overdue.*record cannot be kept.*Applied 0 of 4.*cannot be written.*Saved`)
		kubectl(t, "", "create namespace overdue")
		for _, status := range []string{"created", "unchanged"} {
			kyaml.apply(t, "webapp", "-n", "overdue", "--param-file", saved).has(t, 0, status+` +Secret/web`)
		}
	})

	t.Run("an unchangeable field is named without a dump of it", func(t *testing.T) {
		kyaml.expect(t, "job", nil, "created Job/task")
		report := kyaml.expect(t, "job", flags("-p COMMAND=ls --dry-run=server"), "failed Job/task")
		matches(t, report.Results[0].Message, `^The Job "task" is invalid: spec.template: field is immutable$`)
		matches(t, strings.Join(report.Notes, "\n"), "Use another name")
	})

	t.Run("no shell sees a value", func(t *testing.T) {
		const value = "$(echo a) `b` $HOME 'c' \"d\" \\ ;\n---\né"
		kyaml.apply(t, withPassword, "-p", "NAME=shell", "-p", "PASSWORD="+value).has(t, 0, "Applied 2 objects")
		if got := password(t, "shell"); got != value {
			t.Errorf("stored %q, want %q", got, value)
		}
	})

	t.Run("another manager's fields are taken only on request", func(t *testing.T) {
		kubectl(t, `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"shared","labels":{"owner":"them"}}}`, "apply --server-side --field-manager=them -f -")
		report := kyaml.expect(t, withPassword, flags("-p NAME=shared -p PASSWORD=p"), "created Secret/shared", "failed ConfigMap/shared")
		matches(t, report.Results[1].Message, `conflict with "them".*--force-conflicts`)
		kyaml.expect(t, withPassword, flags("-p NAME=shared -p PASSWORD=p --force-conflicts"), "unchanged Secret/shared", "updated ConfigMap/shared")
	})

	t.Run("an OpenShift Template deploys, but for kinds that the cluster lacks", func(t *testing.T) {
		const template = "apiVersion: template.openshift.io/v1\nkind: Template\nmessage: Hello, ${N}.\nobjects:\n" +
			"  - {apiVersion: v1, kind: Route, metadata: {name: '${N}'}}\n" +
			"  - {apiVersion: v1, kind: ConfigMap, metadata: {name: '${N}'}}\n" +
			"parameters: [{name: 'N', value: shift}]\n"
		report := kyaml.expect(t, template, nil, "failed Route/shift", "created ConfigMap/shift")
		matches(t, report.Results[0].Message, "no kind Route in route.openshift.io/v1")
	})

	t.Run("unknown fields are dropped on request, also where only the cluster knows the kind", func(t *testing.T) {
		crd := backwards[strings.Index(backwards, "apiVersion: apiext"):strings.LastIndex(backwards, "---")]
		kubectl(t, strings.NewReplacer("kettle", "pan", "Kettle", "Pan", "x-kubernetes-preserve-unknown-fields: true",
			"properties: {lids: {type: array, items: {type: object, properties: {size: {type: integer}}}}}").Replace(crd), "create -f -")
		kubectl(t, "", "wait --for=jsonpath={.status.acceptedNames.kind}=Pan crd/pans.example.com")
		const template = "{apiVersion: v1, kind: ConfigMap, metadata: {name: '${N}'}, stray: 1}\n---\n" +
			"{apiVersion: example.com/v1, kind: Pan, metadata: {name: '${N}'}, shade: dark, lids: [{size: 9007199254740993, colour: red}, {colour: blue}]}\n---\n" +
			"parameters: [{name: 'N', value: pan}]\n"
		kyaml.apply(t, template).has(t, 1, "unknown-field.*--drop-unknown-fields")
		kyaml.apply(t, template, "--drop-unknown-fields").has(t, 0, `field ConfigMap/pan stray.*field Pan/pan lids\[0\].colour.*Applied 2 objects`)
		matches(t, kubectl(t, "", "get pan/pan -o jsonpath={.lids}"), `^\[\{"size":9007199254740993\},\{\}\]$`)
	})

	t.Run("flags choose the cluster", func(t *testing.T) {
		config, err := os.ReadFile(cluster.Kubeconfig)
		if err != nil {
			t.Fatal(err)
		}
		write := func(old, replacement string) string {
			path := filepath.Join(t.TempDir(), "kubeconfig")
			if err := os.WriteFile(path, []byte(strings.Replace(string(config), old, replacement, 1)), 0o600); err != nil {
				t.Fatal(err)
			}
			return "--kubeconfig=" + path
		}
		noCurrent := write(`current-context: "private",`, "")
		kyaml.apply(t, "configmap", noCurrent).has(t, 2, "no current context")
		kyaml.apply(t, "configmap", noCurrent, "--context=other").has(t, 2, "other")
		kyaml.apply(t, "configmap", noCurrent, "--context=private", "--dry-run").has(t, 0, "1 object passed")
		closed := "https://" + testenv.FreeAddresses(t, 1)[0]
		kyaml.apply(t, "configmap", write(cluster.URL, closed)).has(t, 2, `kyaml: cannot reach the cluster of context "private" at `+closed+`: [^\n]*refused[^\n]*\n$`)
	})
}

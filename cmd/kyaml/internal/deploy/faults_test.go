//go:build unix

package deploy_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
)

// mockKubectl stands for a cluster with faults that a real one shows only by chance.
// It echoes what is applied, unless the object's name says otherwise.
const mockKubectl = `#!/bin/sh
here=$(dirname "$0")
once() { [ ! -e "$here/$1" ] && : >"$here/$1"; }
refuse() { echo "error: $1" >&2; exit 1; }
case "$*" in
*"config view"*) echo '{"contexts": [{"name": "mock"}], "clusters": [{"cluster": {"server": "https://mock.invalid"}}]}' ;;
*--raw=*) [ ! -e "$here/down" ] || refuse "connection refused" ;;
*customresourcedefinition/*)
	if once polled; then echo '{"status": {"conditions": null}}'
	else echo '{"status": {"conditions": [{"type": "Established", "status": "True"}]}}'; fi ;;
*"get --output=json secrets"*) [ ! -e "$here/record" ] || sed 's/"resourceVersion":""/"resourceVersion":"1"/' "$here/record" ;;
*--validate=false*) [ ! -e "$here/refusal" ] || refuse "$(cat "$here/refusal")"; cat >"$here/record"; printf 1 ;;
*--server-side*)
	object=$(cat)
	case $object in
	*'"big"'*) ! once discovered || refuse 'no matches for kind "Kettle"' ;;
	*'"breaks"'*) once down; refuse "unexpected EOF" ;;
	*'"hangs"'*) once hanging; exec sleep 600 ;;
	esac
	printf %s "$object" ;;
esac
`

const threeMaps = `{apiVersion: v1, kind: ConfigMap, metadata: {name: first}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: "${SECOND}"}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: third}, parameters: [{name: SECOND}]}
`

func TestFaultyCluster(t *testing.T) {
	binary := testenv.Binary(t)
	mocked := func(t *testing.T) (kyaml command, dir string) {
		dir = t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "kubectl"), []byte(mockKubectl), 0o700); err != nil {
			t.Fatal(err)
		}
		return command{binary: binary, env: []string{"PATH=" + dir + ":" + os.Getenv("PATH"), "KUBECONFIG=" + os.DevNull}}, dir
	}

	t.Run("it waits for a CRD's conditions, and then for its kind", func(t *testing.T) {
		kyaml, _ := mocked(t)
		kyaml.apply(t, backwards).has(t, 0, `created +Kettle/big.*Applied 4 objects`)
	})

	t.Run("nothing more is sent once the cluster is gone", func(t *testing.T) {
		kyaml, _ := mocked(t)
		kyaml.apply(t, threeMaps, "-p", "SECOND=breaks").has(t, 1,
			`stopped answering.*Applied: ConfigMap/first.\nNot applied: ConfigMap/third.\nNo answer for: ConfigMap/breaks`)
	})

	t.Run("an interruption still gives the report", func(t *testing.T) {
		kyaml, dir := mocked(t)
		cmd := kyaml.with(threeMaps, flags("apply - -p SECOND=hangs"))
		running := testenv.Start(t, cmd)
		running.Await(t, "the second object", func() bool {
			_, err := os.Stat(filepath.Join(dir, "hanging"))
			return err == nil
		})
		if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		running.Await(t, "the report", func() bool { return strings.Contains(running.Output(), "deploy again") })
		matches(t, running.Output(), `Applied: ConfigMap/first.\nNot applied: ConfigMap/third.\nNo answer for: ConfigMap/hangs`)
	})

	t.Run("only a new record that is refused for good lets the run go on", func(t *testing.T) {
		const lasting, passing, stopped = "secrets is forbidden", "etcdserver: leader changed", "nothing was deployed, since the record"
		for _, c := range []struct {
			exists  bool
			refusal string
			status  int
			want    string
		}{{false, lasting, 0, "record cannot be kept"}, {false, passing, 2, stopped}, {true, passing, 2, stopped}, {true, lasting, 2, stopped}} {
			kyaml, dir := mocked(t)
			if c.exists {
				kyaml.apply(t, "configmap", "-p", "NAME=a").has(t, 0, "Applied")
			}
			if err := os.WriteFile(filepath.Join(dir, "refusal"), []byte(c.refusal), 0o600); err != nil {
				t.Fatal(err)
			}
			kyaml.apply(t, "configmap", "-p", "NAME=a").has(t, c.status, c.want)
		}
	})

	t.Run("a missing tool is named", func(t *testing.T) {
		kyaml := command{binary: binary, env: []string{"PATH=" + t.TempDir()}}
		kyaml.apply(t, "secret").has(t, 2, `^kyaml: kubectl is not on PATH`)
		kyaml.apply(t, "stack").has(t, 2, `^kyaml: docker is not on PATH`)
	})
}

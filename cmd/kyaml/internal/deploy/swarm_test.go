package deploy_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
)

const withDollars = `version: "3.9"
services:
  db:
    image: db:${TAG:-1}
    environment:
      PASSWORD: ${PASSWORD}
      LITERAL: $$HOME
    deploy: {replicas: 0}
    configs: [motd]
  web:
    image: web:1
    deploy:
      replicas: 0
      placement: {constraints: ["${WHERE}"]}
configs:
  motd: {file: ./motd.txt}
parameters:
  - {name: PASSWORD, type: password, generate: expression, from: "[a-z]{12}"}
  - {name: WHERE, value: node.role==manager}
`

// dockerEnv points docker at a socket in dir, and away from the user's own settings.
func dockerEnv(dir string) []string {
	return []string{"DOCKER_HOST=unix://" + filepath.Join(dir, "d.sock"), "DOCKER_CONFIG=" + filepath.Join(dir, "client"), "DOCKER_CONTEXT=",
		"XDG_STATE_HOME=" + filepath.Join(dir, "user"), "KUBECONFIG=" + os.DevNull}
}

func TestSwarmWithoutDaemon(t *testing.T) {
	testenv.Program(t, "docker")
	kyaml := command{binary: testenv.Binary(t), env: dockerEnv(t.TempDir())}

	kyaml.expect(t, "stack", flags("--dry-run --stack=demo"), "valid service/demo_web")
	report := kyaml.expect(t, "services: {web: {image: '${I}', colour: red}}\nparameters: [{name: I, value: a}]\n", flags("--dry-run --stack=demo"), "failed stack/demo")
	matches(t, report.Results[0].Message, "colour")
	kyaml.apply(t, "stack").has(t, 2, `stack "stack".*cannot reach the Docker daemon of context "default" at unix://\S+d.sock`)
}

func TestSwarmManager(t *testing.T) {
	t.Parallel()
	env, docker := startDaemon(t)
	kyaml := command{binary: testenv.Binary(t), env: env}
	offline := func(line string) []string { return flags(line + " --resolve-image=never") }

	kyaml.apply(t, "stack", offline("")...).has(t, 2, "is not a Swarm manager")
	docker("swarm", "init", "--listen-addr=127.0.0.1:2377", "--advertise-addr=127.0.0.1")
	kyaml.expect(t, "stack", offline("--stack=base -p REPLICAS=0"), "created network/base_default", "created service/base_web")
	kyaml.expect(t, "stack", offline("--stack=base -p REPLICAS=0 -p PUBLISHED_PORT=9090"), "updated service/base_web")
	matches(t, docker("service", "inspect", "--format={{json .Spec.EndpointSpec}}", "base_web"), `"PublishedPort":9090`)

	dir := t.TempDir()
	template := filepath.Join(dir, "shop.yaml")
	for path, text := range map[string]string{template: withDollars, filepath.Join(dir, "motd.txt"): "hello"} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const password = `pa$word $$ ${HOME} "x" 0755`
	kyaml.apply(t, template, append(offline(""), "-p", "PASSWORD="+password)...).has(t, 0, `created +config/shop_motd.*Applied 4 objects`)
	var container struct {
		Image string
		Env   []string
	}
	if err := json.Unmarshal([]byte(docker("service", "inspect", "--format={{json .Spec.TaskTemplate.ContainerSpec}}", "shop_db")), &container); err != nil {
		t.Fatal(err)
	}
	if want := []string{"LITERAL=$HOME", "PASSWORD=" + password}; container.Image != "db:1" || !slices.Equal(container.Env, want) {
		t.Errorf("the service has %q, want db:1 and %q", container, want)
	}

	kyaml.apply(t, template, offline("-p WHERE=nonsense --name=other --stack=shop")...).has(t, 1, `service/shop_db is deployed already, and its generated value.*failed +service/shop_web.*Not applied: service/shop_web`)

	t.Run("cycle", func(t *testing.T) { testSwarmCycle(t, kyaml, docker) })
}

// privateDaemon runs in namespaces of its own, so it has no network and leaves the machine's Docker alone.
const privateDaemon = `
ip link set lo up
mount -t tmpfs none /run
printf 'version = 2\ndisabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.internal.v1.opt"]\n' >containerd.toml
printf '{"deprecated-key-path": "%s/key.json"}' "$PWD" >daemon.json
containerd --config containerd.toml --root "$PWD/root" --state "$PWD/state" --address "$PWD/c.sock" &
until [ -S c.sock ]; do sleep 0.1; done
exec dockerd --config-file daemon.json --containerd "$PWD/c.sock" --host "unix://$PWD/d.sock" \
	--data-root "$PWD/data" --exec-root "$PWD/exec" --pidfile "$PWD/pid" \
	--iptables=false --bridge=none --ip-forward=false --ip-masq=false --storage-driver vfs
`

func startDaemon(t *testing.T) (env []string, docker func(args ...string) string) {
	t.Helper()
	isolated := []string{"--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"}
	if out, err := exec.Command("unshare", append(isolated, "true")...).CombinedOutput(); err != nil {
		t.Skipf("this machine permits no private Docker daemon: %v %s", err, out)
	}
	for _, program := range []string{"docker", "dockerd", "containerd", "runc", "ip"} {
		testenv.Program(t, program)
	}
	daemon := func() *exec.Cmd {
		cmd := exec.Command("unshare", append(isolated, "sh", "-ec", privateDaemon)...)
		cmd.Dir = t.TempDir()
		env = dockerEnv(cmd.Dir)
		return cmd
	}
	run := func(args ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "docker", args...)
		cmd.Env = append(os.Environ(), env...)
		out, err := cmd.CombinedOutput()
		return strings.TrimSpace(string(out)), err
	}
	testenv.StartServer(t, daemon, func(*testenv.Process) bool {
		_, err := run("version")
		return err == nil
	})
	return env, func(args ...string) string {
		t.Helper()
		out, err := run(args...)
		if err != nil {
			t.Fatalf("docker %q: %v\n%s", args, err, out)
		}
		return out
	}
}

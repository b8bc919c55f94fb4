package deploy_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
)

const press = `services:
  web:
    image: web:${TAG}
    command: [serve, --fast]
    environment: {PASSWORD: "${PASSWORD}", SIZE: "${SIZE}", EMPTY: ""}
    ports: ["8181:80"]
    labels: {tier: front}
    deploy: {replicas: "${COPIES}", resources: {limits: {memory: "${MEMORY}"}}}
  cache:
    image: cache
    networks: [back]
    deploy: {replicas: 0}
networks: {back: {}}
parameters:
  - {name: TAG, value: "1"}
  - {name: SIZE, value: small}
  - {name: MEMORY, value: 64M}
  - {name: COPIES, type: integer, value: 0}
  - {name: PASSWORD, type: password, generate: expression, from: "[a-z]{12}$[a-z]{12}"}
`

func testSwarmCycle(t *testing.T, kyaml command, docker func(...string) string) {
	named := func(line string) []string { return flags("--name=press --resolve-image=never " + line) }
	environment := func() string {
		return docker("service", "inspect", "--format={{.Spec.TaskTemplate.ContainerSpec.Env}}", "press_web")
	}
	kyaml.apply(t, press, named("--stack=press -p SIZE=large --wait")...).has(t, 0, "Applied 4 objects.\nReady: service/press_cache, service/press_web")
	first := environment()
	password := strings.TrimPrefix(strings.Fields(first)[1], "PASSWORD=")

	state := kyaml.env[slices.IndexFunc(kyaml.env, func(v string) bool { return strings.HasPrefix(v, "XDG_STATE_HOME=") })]
	records, _ := filepath.Glob(filepath.Join(strings.TrimPrefix(state, "XDG_STATE_HOME="), "kyaml", "swarm", "*", "press.json"))
	if len(records) != 1 {
		t.Fatalf("the records are %q", records)
	} else if info, err := os.Stat(records[0]); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the record has %v (%v)", info, err)
	}

	kyaml.expect(t, press, named("--reuse-values --diff"),
		"unchanged network/press_back", "unchanged network/press_default", "unchanged service/press_cache", "unchanged service/press_web")
	docker("service", "update", "--detach", "--env-add=STRAY=1", "press_web")
	o := kyaml.apply(t, press, named("--reuse-values --diff -p TAG=2 -p MEMORY=128M --regenerate=PASSWORD")...)
	o.has(t, 0, `~ deploy.resources.limits.memory: "67108864" -> "134217728"\n +~ environment.PASSWORD: "\*+" -> "\*+"\n +- environment.STRAY: "1"\n +~ image: "web:1" -> "web:2"\nDry`)
	o.lacks(t, password[:12])

	kyaml.apply(t, press, named("--stack=elsewhere")...).has(t, 2, `is in the stack "press", and cannot move to "elsewhere"`)

	smaller := regexp.MustCompile(`(?s)  cache:.*(parameters:)`).ReplaceAllString(press, "$1")
	kyaml.expect(t, smaller, named("--reuse-values -p TAG=2 --prune"), "updated service/press_web", "pruned service/press_cache", "pruned network/press_back")
	if environment() != first {
		t.Errorf("the environment was %s, and is %s", first, environment())
	}
	kyaml.run(t, "list").has(t, 0, `^NAME.*\npress +stack press +<stdin> +2 +deployed`)

	// No node can run the image, so this run holds the record for as long as the test likes.
	cmd := kyaml.with(smaller, append(flags("apply -"), named("--reuse-values -p COPIES=1 --wait --timeout=1h")...))
	waiting := testenv.Start(t, cmd)
	waiting.Await(t, "the wait", func() bool { return strings.Contains(waiting.Output(), "waiting") })
	kyaml.apply(t, smaller, named("")...).has(t, 2, "another run")
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	waiting.Ended(t)
	kyaml.apply(t, smaller, named("--reuse-values --wait --timeout=1s")...).has(t, 1, "failed +service/press_web.*Not ready")

	kyaml.run(t, "delete press").has(t, 2, `stack "press".*to delete +service/press_web.*--yes`)
	kyaml.run(t, "delete press --yes").has(t, 0, `deleted +service/press_web\ndeleted +network/press_default\nDeleted 2 objects`)
	if left := docker("service", "ls", "--format={{.Name}}"); strings.Contains(left, "press") || !strings.Contains(left, "base_web") {
		t.Errorf("the services are now %s", left)
	}
	kyaml.run(t, "list").lacks(t, "press")

	stored := strings.Replace(smaller, "parameters:", "    volumes: ['data:/data']\nvolumes: {data: {}}\nparameters:", 1)
	kyaml.apply(t, stored, named("")...).has(t, 0, "Applied")
	kyaml.run(t, "delete press --yes").has(t, 0, "record stays, since the volumes of service/press_web")
	kyaml.run(t, "delete press --yes --delete-volumes").lacks(t, "record stays")

	// A second template joins a stack, and the first one's deletion leaves their network.
	guest := strings.Replace(smaller, "  web:", "  guest:", 1)
	kyaml.apply(t, guest, flags("--stack=base --resolve-image=never --prune")...).has(t, 0, `named "base-stdin".*Applied 1 object`)
	testSwarmInForm(t, kyaml)
}

// testSwarmInForm sends what the form's page does.
func testSwarmInForm(t *testing.T, kyaml command) {
	post := serve(t, kyaml, t.TempDir())
	for _, call := range [][3]string{
		{"deployments", `"stack": ""`, `"name":"base","platform":"swarm","stack":"base"`},
		{"deployment", `"name": "base"`, `"PUBLISHED_PORT":"9090"`},
		{"apply", `"stack": "base", "values": {"REPLICAS": 0}, "diff": true, "stream": true`, `\n\{"result":\{"object":"service/base_web","status":"updated".*"before":9090`},
		{"delete", `"name": "base"`, `"service/base_web","status":"deleted".*"network/base_default","status":"kept"`},
	} {
		matches(t, post(call[0], `{"template": "stack", `+call[1]+`}`), call[2])
	}
}

// serve starts the form's server, and returns a function that calls its API.
func serve(t *testing.T, kyaml command, dir string) func(route, body string) string {
	server, address := testenv.Start(t, kyaml.with("", []string{"serve", dir, "--allow-apply"})), regexp.MustCompile(`(http://\S+)#token=(\S+)\n`)
	server.Await(t, "its address", func() bool { return address.MatchString(server.Output()) })
	parts := address.FindStringSubmatch(server.Output())
	return func(route, body string) string {
		request, _ := http.NewRequest(http.MethodPost, parts[1]+"api/"+route, strings.NewReader(body))
		request.Header.Set("Authorization", "Bearer "+parts[2])
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		answer, _ := io.ReadAll(response.Body)
		return string(answer)
	}
}

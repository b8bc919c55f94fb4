package form

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/deploy"
	"github.com/kyaml/kyaml/format/render"
)

const account = `apiVersion: v1
kind: ServiceAccount
metadata:
  name: ${NAME}
  annotations: {password: "${PASSWORD}", version: "${VERSION}"}
parameters:
  - {name: NAME, displayName: Account name, required: true}
  - {name: VERSION, value: none}
  - {name: PASSWORD, type: password, generate: expression, from: "[a-z]{16}"}
`

type fixture struct {
	*Server
	t   *testing.T
	dir string
}

func start(t *testing.T, options Options) fixture {
	t.Helper()
	t.Setenv("KYAML_OFFLINE", "1")
	options.Dir = filepath.Join(t.TempDir(), "served")
	f := fixture{t: t, dir: options.Dir}
	f.write("team/account.yaml", account)
	options.Workspace = workspace.New(workspace.Options{Roots: []string{f.dir}})
	var err error
	if f.Server, err = Listen(options); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- f.Serve(ctx) }()
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		stop()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return f
}

func (f fixture) write(name, text string) {
	f.t.Helper()
	path := filepath.Join(f.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		f.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		f.t.Fatal(err)
	}
}

// expect posts the body, or with none gets the path. Headers come as pairs of name and value.
func (f fixture) expect(path, body string, status int, pattern string, headers ...string) string {
	f.t.Helper()
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	request, err := http.NewRequest(method, "http://"+f.listener.Addr().String()+path, strings.NewReader(body))
	if err != nil {
		f.t.Error(err)
		return ""
	}
	request.Header.Set("Authorization", "Bearer "+f.token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		f.t.Error(err)
		return ""
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	if response.StatusCode != status || !regexp.MustCompile("(?s)"+pattern).Match(answer) {
		f.t.Errorf("%s %s %q: got %d, want %d and %s:\n%s", method, path, headers, response.StatusCode, status, pattern, answer)
	}
	if policy := response.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") {
		f.t.Errorf("%s has the policy %q", path, policy)
	}
	return string(answer)
}

func TestFindsTemplatesByNameOrKind(t *testing.T) {
	f := start(t, Options{})
	f.write("deployment.json", `{"apiVersion": "v1", "kind": "Template", "objects": [], "parameters": [{"name": "OWN"}]}`)
	f.expect("/api/templates", "", 200, `"allowApply":false.*"id":"deployment.json".*"id":"team/account.yaml".*"id":"webapp"`)
	for _, name := range []string{"team/account.yaml", "team%2Faccount.yaml", "team/account", "ServiceAccount", "serviceaccount"} {
		f.expect("/api/templates/"+name, "", 200, `"id":"team/account.yaml".*"displayName":"Account name"`)
	}
	f.expect("/api/templates/Deployment", "", 200, `"id":"deployment",`)
	f.expect("/api/templates/deployment.json", "", 200, `"name":"OWN"`)
	f.expect("/api/templates/Nothing", "", 404, "no template has the name or kind")
}

func TestRereadsChangedTemplates(t *testing.T) {
	f := start(t, Options{})
	const path = "/api/templates/team/account.yaml"
	f.expect(path, "", 200, "Account name")
	f.write("team/account.yaml", strings.Replace(account, "Account name", "Account NAME", 1))
	f.expect(path, "", 200, "Account NAME")
	f.write("team/account.yaml", strings.Replace(account, "kind: ServiceAccount", `kind: "ServiceAccount`, 1))
	f.expect(path, "", 422, `account.yaml:2:\d+: `)
	f.expect("/api/templates", "", 200, `"problem":"[^"]*account.yaml:2:`)
	if err := os.Remove(filepath.Join(f.dir, "team", "account.yaml")); err != nil {
		t.Fatal(err)
	}
	f.expect(path, "", 404, "no template")
}

func TestRenders(t *testing.T) {
	f := start(t, Options{})
	render := func(fields string, status int, pattern string) {
		t.Helper()
		f.expect("/api/render", `{"template": "team/account", `+fields+`}`, status, pattern)
	}
	render(`"values": {"PASSWORD": "hunter22"}`, 200, `\$\{NAME\}.*password: \\"\*+\\".*"name":"NAME","message":"Account name needs a value"`)
	render(`"final": true`, 200, `^\{"manifest":"","errors":\[\{"name":"NAME"`)
	render(`"final": true, "values": {"NAME": "a", "VERSION": 1.20, "PASSWORD": null}`, 200, `version: \\"1.20\\".*"generated":\{"PASSWORD":"[a-z]{16}"\}`)
	render(`"output": "xml"`, 422, "no output")
	render(`"values": {"NAME": ["a"]}`, 400, "value of NAME must be")
	render(`"valeus": {}`, 400, "unknown field")
	render(`"values": {"NAME": "`+strings.Repeat("a", maxRequestBytes)+`"}`, 413, "limit of 1 MiB")
}

func TestAnswersOnlyItsOwnPage(t *testing.T) {
	f := start(t, Options{})
	own := f.listener.Addr().String()
	if !strings.HasPrefix(f.URL(), "http://127.0.0.1:") || len(f.token) < 26 {
		t.Errorf("the address is %s", f.URL())
	}
	f.expect("/", "", 200, "<!doctype html>", "Authorization", "")
	f.expect("/api/templates", "", 200, "webapp", "Origin", "http://"+own)
	f.expect("/api/templates", "", 200, "webapp", "Host", "localhost:9", "Origin", "http://localhost:9")
	for _, wrong := range []string{"", "Bearer", "Bearer " + f.token[1:], f.token} {
		f.expect("/api/templates", "", 401, "token", "Authorization", wrong)
		f.expect("/api/render", "{}", 401, "token", "Authorization", wrong)
	}
	for _, host := range []string{"other.invalid", "localhost.other.invalid", "127.0.0.1.other.invalid"} {
		f.expect("/", "", 403, "only as localhost", "Host", host)
	}
	for _, origin := range []string{"null", "http://other.invalid", "http://127.0.0.1:9", "https://" + own} {
		f.expect("/api/render", "{}", 403, "only its own page", "Origin", origin)
	}
}

func TestServesOnlyTheFoldersTemplates(t *testing.T) {
	f := start(t, Options{})
	f.write("../outside.yaml", account)
	f.write(".hidden/account.yaml", account)
	f.write("plain.yaml", "parameters: {password: hunter22}\n")
	for link, to := range map[string]string{"file.yaml": "../outside.yaml", "folder": "..", "inside.yaml": "team/account.yaml"} {
		if err := os.Symlink(to, filepath.Join(f.dir, link)); err != nil {
			t.Skipf("this machine makes no links: %v", err)
		}
	}
	f.expect("/api/templates", "", 200, `\[\{"id":"inside.yaml"[^}]*\},\{"id":"team/account.yaml"[^}]*\},\{"id":"namespace"`)
	for _, name := range []string{"../outside.yaml", filepath.Join(f.dir, "../outside.yaml"), "file.yaml", "folder/outside.yaml", ".hidden/account.yaml", "plain.yaml"} {
		f.expect("/api/render", fmt.Sprintf(`{"template": %q}`, name), 404, "no template")
	}
	f.expect("/plain.yaml", "", 404, "")
}

func TestDeploysOnlyIfAllowed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	f := start(t, Options{})
	for _, body := range []string{`{"template": "secret"}`, `{"template": "secret", "dryRun": true}`} {
		f.expect("/api/apply", body, 403, "--allow-apply")
	}
	for _, route := range []string{"target", "deployments", "deployment", "delete"} {
		f.expect("/api/"+route, `{"template": "secret"}`, 403, "--allow-apply")
	}
	start(t, Options{AllowApply: true, Cluster: deploy.Options{Kubeconfig: os.DevNull}}).
		expect("/api/apply", `{"template": "secret"}`, 422, "kubectl is not on PATH")
}

func TestFiftyUsersGetOnlyTheirOwnValues(t *testing.T) {
	f := start(t, Options{})
	const users, rounds = 50, 20
	passwords := make(chan string, users*rounds)
	inParallel(users, func(user int) {
		for round := range rounds {
			name := fmt.Sprintf("user-%d-%d", user, round)
			f.expect("/api/templates", "", 200, "team/account.yaml")
			var answer render.Answer
			var list struct {
				Items []struct {
					Metadata struct {
						Name        string
						Annotations map[string]string
					}
				}
			}
			text := f.expect("/api/render", fmt.Sprintf(`{"template": "team/account.yaml", "final": true, "output": "json", "values": {"NAME": %q, "VERSION": %d}}`, name, user), 200, "")
			if json.Unmarshal([]byte(text), &answer) != nil || json.Unmarshal([]byte(answer.Manifest), &list) != nil || len(list.Items) != 1 {
				t.Errorf("%s got %s", name, text)
				return
			}
			if got := list.Items[0].Metadata; got.Name != name || got.Annotations["version"] != fmt.Sprint(user) || got.Annotations["password"] != answer.Generated["PASSWORD"] {
				t.Errorf("%s got %s", name, text)
			}
			passwords <- answer.Generated["PASSWORD"]
			f.expect("/api/render", `{"template": "team/account.yaml"}`, 200, `name: \\"\$\{NAME\}\\".*version: \\"none\\"`)
		}
	})
	close(passwords)
	distinct := map[string]bool{}
	for password := range passwords {
		distinct[password] = true
	}
	if len(distinct) != users*rounds {
		t.Errorf("%d renderings made %d passwords", users*rounds, len(distinct))
	}
}

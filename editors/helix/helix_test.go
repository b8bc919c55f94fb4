package helix

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kyaml/kyaml/.ci/testenv"
)

const template = `apiVersion: v1
kind:    Namespace
metadata:
  labels:
    country: NO
  name: shop-
parameters:
  - name: TEAM
    description: Who owns it.
`

func TestMainJob(t *testing.T) {
	hx := startHelix(t, map[string]string{"team.yaml": template, "flow.kyaml": "{a: b}\n"}, "team.yaml")
	hx.await("● 1")
	hx.keys("]", "d")
	hx.await("Kubernetes reads `NO` as false")
	hx.keys("Space", "a")
	hx.await("KYAML")
	hx.keys("Enter")
	hx.await(`country: "NO"`)

	hx.keys("j", "A", "$", "{")
	hx.await("TEAM variable")
	hx.keys("Tab")
	hx.await("Who owns it.")
	hx.keys("Enter", "Escape")
	hx.await("NOR ")
	hx.keys(":write", "Enter")
	hx.awaitFile("team.yaml", strings.NewReplacer("    N", " N", "NO", `"NO"`, "shop-", "shop-${TEAM}").Replace(template))

	hx.keys(":open flow.kyaml", "Enter")
	hx.await("{a: b}")
	hx.keys(":write", "Enter")
	hx.awaitFile("flow.kyaml", "---\n{\n  a: \"b\",\n}\n")
}

func TestSchemaCompletion(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: NO\nspec:\n  containers:\n    - name: web\n"
	hx := startHelix(t, map[string]string{"pod.yaml": pod}, "pod.yaml")
	hx.await("● ")
	hx.keys("g", "e", "A", "Enter", "ports")
	hx.await("ports property")
	hx.keys("Tab", "Enter")
	hx.await("- containerPort:")
	hx.keys("80", "Escape")
	hx.await("NOR ")
	hx.keys(":write", "Enter")
	hx.awaitFile("pod.yaml", pod+"      ports:\n        - containerPort: 80\n")
}

func TestTabbingOutOfAnObjectSnippet(t *testing.T) {
	hx := startHelix(t, map[string]string{"team.yaml": "a: NO\n---\n\n"}, "team.yaml")
	hx.await("● ")
	hx.keys("3", "G", "i", "Namespace")
	hx.await("Namespace snippet")
	hx.keys("Tab", "Enter")
	hx.await("name: team")
	hx.keys("shop", "Tab", "Escape")
	hx.await("NOR ")
	hx.keys(":write", "Enter")
	hx.awaitFile("team.yaml", "a: NO\n---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n")
}

func TestFilesThatHelixNamesOtherwise(t *testing.T) {
	const chartTemplate = "a:   {{ .Release.Name }}\n"
	hx := startHelix(t, map[string]string{
		"templates/team.yaml": template, ".clang-format": "a:   1\n",
		"chart/Chart.yaml": "", "chart/templates/a.yaml": chartTemplate, "chart/templates/_helpers.tpl": "{{ define \"a\" }}\n",
	}, "templates/team.yaml")
	hx.await("● 8 - name: TEAM") // the parameter that nothing uses
	hx.keys(":write", "Enter")
	hx.awaitFile("templates/team.yaml", strings.Replace(template, "    N", " N", 1))
	hx.keys(":open .clang-format", "Enter", ":write", "Enter")
	hx.awaitFile(".clang-format", "a: 1\n")
	// The added line shows that the save has happened. Its message may be gone before it is seen.
	hx.keys(":open chart/templates/a.yaml", "Enter", "]", "Space", ":write", "Enter")
	hx.awaitFile("chart/templates/a.yaml", chartTemplate+"\n")
	hx.keys(":open chart/templates/_helpers.tpl", "Enter")
	hx.await("● 1")
}

func TestSettingsAndConversion(t *testing.T) {
	page, err := os.ReadFile("../../docs/editors.md")
	if err != nil {
		t.Fatal(err)
	}
	_, settings, _ := strings.Cut(string(page), "```toml\n")
	settings, _, _ = strings.Cut(settings, "```")
	hx := startHelix(t, map[string]string{"a.yaml": "a: 1\n", "b.yaml": "version: 1.20\n"}, "b.yaml", settings)
	hx.await("● ")
	hx.keys("Space", "a")
	hx.await("Convert the document to KYAML")
	hx.keys("Enter")
	hx.await("`1.20` is now")
	hx.keys(":open a.yaml", "Enter", ":write", "Enter")
	hx.awaitFile("a.yaml", "---\n{\n  a: 1,\n}\n")
}

type helix struct {
	t               *testing.T
	socket, project string
	env             []string
}

func startHelix(t *testing.T, files map[string]string, open string, settings ...string) *helix {
	t.Helper()
	program := testenv.Program(t, "hx")
	testenv.Program(t, "tmux")
	languages, err := os.ReadFile("languages.toml")
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	hx := &helix{t: t, socket: filepath.Join(home, "tmux"), project: t.TempDir()}
	hx.env = append(os.Environ(), "XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home, "KYAML_OFFLINE=1",
		"PATH="+filepath.Dir(testenv.Binary(t))+string(filepath.ListSeparator)+os.Getenv("PATH"))
	hx.write(filepath.Join(home, "helix", "languages.toml"), string(languages)+strings.Join(settings, ""))
	for name, text := range files {
		hx.write(filepath.Join(hx.project, name), text)
	}
	hx.tmux("-u", "-f", os.DevNull, "new-session", "-d", "-x", "160", "-y", "40", "-c", hx.project, program, open)
	t.Cleanup(func() { hx.tmux("kill-server") })
	return hx
}

func (hx *helix) write(path, text string) {
	hx.t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		hx.t.Fatal(err)
	}
}

// tmux talks to a server of the test's own.
func (hx *helix) tmux(args ...string) string {
	hx.t.Helper()
	command := exec.Command("tmux", append([]string{"-S", hx.socket}, args...)...)
	command.Env = hx.env
	out, err := command.CombinedOutput()
	if err != nil {
		hx.t.Fatalf("tmux %q: %v\n%s", args, err, out)
	}
	return string(out)
}

func (hx *helix) keys(keys ...string) {
	hx.t.Helper()
	hx.tmux(append([]string{"send-keys"}, keys...)...)
}

func (hx *helix) screen() string { return hx.tmux("capture-pane", "-p") }

// await looks for a text on the screen, taking any run of spaces for one.
func (hx *helix) await(text string) {
	hx.t.Helper()
	hx.poll(text, func() bool { return strings.Contains(strings.Join(strings.Fields(hx.screen()), " "), text) })
}

func (hx *helix) awaitFile(name, want string) {
	hx.t.Helper()
	hx.poll(want, func() bool {
		got, _ := os.ReadFile(filepath.Join(hx.project, name))
		return string(got) == want
	})
}

func (hx *helix) poll(what string, holds func() bool) {
	hx.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			hx.t.Fatalf("gave up waiting for %q:\n%s", what, hx.screen())
		}
	}
}

package vscode_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
)

func TestOffersEveryProjectSetting(t *testing.T) {
	type schema struct{ Properties map[string]any }
	var project schema
	var manifest struct {
		Contributes struct{ Configuration schema }
	}
	for path, into := range map[string]any{"../../analysis/internal/settings/settings.schema.json": &project, "package.json": &manifest} {
		text, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(text, into)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if len(project.Properties) == 0 {
		t.Fatal("the settings' schema lists no key")
	}
	for key := range project.Properties {
		if key != "$schema" && manifest.Contributes.Configuration.Properties["kyaml."+key] == nil {
			t.Errorf("package.json lacks the setting kyaml.%s", key)
		}
	}
}

func TestPackagedExtension(t *testing.T) { useEditor(t, "testdata/editor.mjs") }

func TestTypingKeyByKey(t *testing.T) {
	cluster, kyaml, dir := useEditor(t, "testdata/typing.mjs")
	testenv.CheckTyped(t, cluster, kyaml, filepath.Join(dir, "project"))
}

// useEditor installs the .vsix in real VS Code, and has a script use it in a copy of testdata.
func useEditor(t *testing.T, scriptPath string) (cluster *testenv.Cluster, kyaml, dir string) {
	t.Helper()
	script := testenv.Browser(t, scriptPath)
	codeServer := testenv.Program(t, "code-server")
	cluster, kyaml, dir = testenv.StartCluster(t), testenv.Binary(t), t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	vsix := filepath.Join(dir, "kyaml.vsix")
	target := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	testenv.Start(t, testenv.Node(t, "package.mjs", "--target", target, "--binary", kyaml, "--out", vsix)).Wait(t)

	shared := append(cluster.Env(), "SCRATCH="+dir, "KYAML="+kyaml)
	editor := func(args ...string) *exec.Cmd {
		cmd := exec.Command(codeServer, append([]string{
			"--config", filepath.Join(dir, "code-server.yaml"),
			"--user-data-dir", filepath.Join(dir, "profile"), "--extensions-dir", filepath.Join(dir, "extensions"),
			"--disable-telemetry", "--disable-update-check",
		}, args...)...)
		cmd.Env = append(append(os.Environ(), shared...),
			// On an older Node than code-server's own, extensions silently never start.
			"PATH="+filepath.Dir(codeServer)+string(os.PathListSeparator)+os.Getenv("PATH"),
			"HOME="+dir, "XDG_CACHE_HOME="+filepath.Join(dir, ".cache"), "XDG_CONFIG_HOME=", "XDG_DATA_HOME=", "EXTENSIONS_GALLERY={}",
			// The only schema is on the script's own loopback server, which shows whether it is fetched.
			"KYAML_OFFLINE=")
		return cmd
	}
	testenv.Start(t, editor("--install-extension", vsix)).Wait(t)
	address := regexp.MustCompile(`listening on (http://[\d.:]+)/`)
	server := testenv.StartServer(t,
		func() *exec.Cmd { return editor("--bind-addr", "127.0.0.1:0", "--disable-proxy") },
		func(p *testenv.Process) bool { return address.MatchString(p.Output()) })

	script.Env = append(append(script.Env, shared...), "EDITOR_URL="+address.FindStringSubmatch(server.Output())[1])
	testenv.Start(t, script).Wait(t)
	return cluster, kyaml, dir
}
